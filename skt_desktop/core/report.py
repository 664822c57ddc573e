"""A report as a plain value. Every string in it is plain text, never markup."""

from dataclasses import dataclass
from enum import Enum

from skt_desktop.core.figures import Figure


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class Code:
    """A command to type. A line may break only between its `words`."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]

    @staticmethod
    def first(items: tuple[str, ...], most: int) -> Bullets:
        return Bullets(items if len(items) <= most else (*items[:most], f"And {len(items) - most:,} more."))


@dataclass(frozen=True)
class Table:
    """`numeric` lists the columns to align right, and `unbroken` others that must not wrap.

    A cell's second line is its small print.
    """

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[int, ...] = ()
    unbroken: tuple[int, ...] = ()


@dataclass(frozen=True)
class Tile:
    """One headline figure."""

    label: str
    value: str
    detail: str
    meaning: str


@dataclass(frozen=True)
class Tiles:
    tiles: tuple[Tile, ...]


@dataclass(frozen=True)
class Figures:
    figures: tuple[Figure, ...]


Block = Paragraph | Code | Bullets | Table | Tiles | Figures


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]


class Paper(Enum):
    A4 = "A4"
    LETTER = "Letter"


@dataclass(frozen=True)
class Report:
    """`cover` is page one, which stands alone. `footer` is repeated on every page.

    One that `is_one_page` is drawn smaller if it must be.
    """

    title: str
    subtitle: str
    footer: str
    cover: tuple[Block, ...]
    sections: tuple[Section, ...]
    authors: str = ""
    paper: Paper = Paper.A4
    is_one_page: bool = False

    def figures(self) -> list[Figure]:
        blocks = (*self.cover, *(block for section in self.sections for block in section.blocks))
        return [figure for block in blocks if isinstance(block, Figures) for figure in block.figures]

"""What the readers of text and of spreadsheets both hand over."""

from collections.abc import Iterable
from dataclasses import dataclass

from skt_desktop.core.arrays import Integers
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.reading import Row

TOP_ROWS = 160
FEWEST_TOP_ROWS = 12
TOP_CELLS = 50_000


@dataclass(frozen=True)
class Body:
    """All rows under the headings, the first of which has the number `first`.

    `lengths` counts each row's cells, in a text file whose rows differ.
    """

    columns: list[Cells]
    first: int
    lengths: Integers | None = None
    notes: tuple[str, ...] = ()


def top_rows(rows: Iterable[list[str]]) -> tuple[Row, ...]:
    """The first rows that hold anything: enough to find the headings, and to show in a preview."""
    top: list[Row] = []
    size = 0
    for number, cells in enumerate(rows, start=1):
        if "".join(cells).strip():
            top.append(Row(number, cells))
            size += len(cells)
            if len(top) >= TOP_ROWS or (size > TOP_CELLS and len(top) >= FEWEST_TOP_ROWS):
                break
    return tuple(top)

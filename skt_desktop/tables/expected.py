"""What a model expects of a table, so that its few rows are not left to guesswork."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from skt_desktop.core.text import category_key
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.numbers import NO_NUMBER, is_number
from skt_desktop.tables.reading import Row


@dataclass(frozen=True)
class Expected:
    """The type to read each column as, and the categories of some. All texts are `category_key`s.

    In place of those, `every` column may be of one kind, as a recording's are.
    """

    kinds: Mapping[str, ColumnKind] = field(default_factory=dict)
    categories: Mapping[str, frozenset[str]] = field(default_factory=dict)
    every: ColumnKind | None = None

    def kind_of(self, name: str) -> ColumnKind | None:
        return self.kinds.get(category_key(name)) if self.kinds else self.every

    def count_among(self, names: Sequence[str]) -> int:
        return len(self.kinds.keys() & set(map(category_key, names))) if self.kinds else 0

    def is_patient(self, row: Row, names: Sequence[str]) -> bool:
        """Whether any of its cells is a value that its column should hold."""
        return bool(self.kinds) and any(
            category_key(cell) in self.categories.get(category_key(name), ())
            or (self.kind_of(name) is ColumnKind.NUMBER and (is_number(cell) or _says_unknown(cell)))
            for name, cell in zip(names, row.cells, strict=False)
        )


def _says_unknown(cell: str) -> bool:
    """Not a dash, which a row of units has where there is no unit."""
    return category_key(cell) in NO_NUMBER and cell.strip()[0].isalpha()


NOTHING = Expected()

"""An opened table."""

from dataclasses import dataclass, replace
from pathlib import Path

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.columns import Column, read_column
from skt_desktop.tables.delimited import read_rows
from skt_desktop.tables.layout import Grid, find_table
from skt_desktop.tables.numbers import decimal_mark
from skt_desktop.tables.repeats import Repeats, find_repeats

SAMPLE_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """`repeats` stands in for the patient column where there is none."""

    name: str
    columns: dict[str, Column]
    row_count: int
    notes: tuple[str, ...]
    repeats: Repeats | None
    path: Path | None = None
    credit: str = ""
    is_simulated: bool = False

    def column(self, name: str) -> Column:
        """The column of this name, or else the only one whose name differs in case or spaces."""
        if name in self.columns:
            return self.columns[name]
        alike = [each for each in self.columns if category_key(each) == category_key(name)]
        if len(alike) != 1:
            choices = listed(list(self.columns), most=15)
            raise DataError(f"'{self.name}' has no column '{name}'. Its columns are {choices}.")
        return self.columns[alike[0]]


def read_dataset(path: Path, monitor: Monitor = UNWATCHED) -> Dataset:
    file = read_rows(path, monitor.part(0, 0.5, "Opening"))
    grid = find_table(file.rows, path.name)
    dataset = typed_dataset(path.name, grid, file.separator, monitor.part(0.5, 1, "Opening"))
    return replace(dataset, path=path, notes=file.notes + dataset.notes)


def typed_dataset(name: str, grid: Grid, separator: str = ",", monitor: Monitor = UNWATCHED) -> Dataset:
    step = max(len(grid.rows) * len(grid.names) // SAMPLE_CELLS, 1)
    mark = decimal_mark({cell for row in grid.rows[::step] for cell in row})
    columns = {}
    for j, column_name in enumerate(grid.names):
        monitor.report(j / len(grid.names), "reading the columns")
        columns[column_name] = read_column(column_name, [row[j] for row in grid.rows], mark, separator)
    notes = (*grid.notes, *(note for column in columns.values() for note in column.notes))
    return Dataset(name, columns, len(grid.rows), notes, find_repeats(list(columns.values())))

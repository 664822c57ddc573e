"""An opened table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.columns import Column, read_column
from skt_desktop.tables.delimited import read_rows
from skt_desktop.tables.layout import Grid, find_table
from skt_desktop.tables.numbers import decimal_mark

SAMPLE_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """`copies` gives identical rows one number, where the table has any that chance cannot explain."""

    name: str
    columns: dict[str, Column]
    row_count: int
    notes: tuple[str, ...]
    copies: Integers | None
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
    rows, separator = read_rows(path, monitor.part(0, 0.5, "Opening"))
    grid = find_table(rows, path.name)
    return typed_dataset(path.name, grid, separator, path, monitor.part(0.5, 1, "Opening"))


def typed_dataset(
    name: str, grid: Grid, separator: str = ",", path: Path | None = None, monitor: Monitor = UNWATCHED
) -> Dataset:
    step = max(len(grid.rows) * len(grid.names) // SAMPLE_CELLS, 1)
    mark = decimal_mark({cell for row in grid.rows[::step] for cell in row})
    columns = {}
    for j, column_name in enumerate(grid.names):
        monitor.report(j / len(grid.names), "reading the columns")
        columns[column_name] = read_column(column_name, [row[j] for row in grid.rows], mark, separator)
    notes = (*grid.notes, *(note for column in columns.values() for note in column.notes))
    return Dataset(name, columns, len(grid.rows), notes, _copies(list(columns.values())), path)


def _copies(columns: list[Column]) -> Integers | None:
    """Chance explains identical rows in a table of a few coarse columns; there they are different people."""
    rows = len(columns[0].values)
    identity = np.zeros(rows, dtype=np.intp)
    pairs_by_chance = rows * (rows - 1) / 2
    for column in columns:
        codes = pd.factorize(column.values, use_na_sentinel=False)[0]
        identity = pd.factorize(identity * rows + codes)[0]
        if identity.max() == rows - 1:
            return None
        pairs_by_chance *= np.sum((np.bincount(codes) / rows) ** 2)
    return identity if pairs_by_chance < 0.01 else None

"""The step that adds another table's columns, by identifier."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Change, Dataset, Scope
from skt_desktop.tables.limits import check_size
from skt_desktop.tables.recipe.other_tables import comparable_labels, drawing_on
from skt_desktop.tables.recipe.replay import with_columns


@dataclass(frozen=True)
class Join:
    """Another table's columns, for the rows whose `key` it has under `other_key`. No row is lost or added."""

    scope: ClassVar[Scope] = Scope.OTHER_TABLE
    other: Dataset
    key: str
    other_key: str

    @staticmethod
    def suggested(dataset: Dataset, other: Dataset, key: str | None, other_key: str | None) -> Join:
        """By the tables' patient columns, or else by a column that they share."""
        shared = [name for name in dataset.columns if other.find(name)]
        key = key or next(iter(shared or dataset.columns))
        return Join(
            other,
            key,
            namesake.name if (namesake := other.find(key)) else other_key or next(iter(other.columns)),
        )

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        other_key = self.other.column(self.other_key)
        check_size(self.other.name, dataset.row_count, len(dataset.columns) + len(self.other.columns))
        rows = self._matching_rows(dataset.column(self.key), other_key)
        columns, renamed = {}, []
        for column in self.other.columns.values():
            monitor.check()
            if column is not other_key:
                name = column.name
                if dataset.find(name):
                    name = self.other.unused_name(dataset.unused_name(name))
                    renamed.append(name)
                columns[name] = replace(column.take(rows), name=name)
        joined = drawing_on(with_columns(dataset, columns.values()), self.other, "joined")
        unused = self.other.row_count - len(np.unique(rows[rows >= 0]))
        counts = (
            f"added {counted(len(columns), 'column')}. It matched {np.sum(rows >= 0):,} of "
            f"{counted(len(rows), 'row')}, and {unused:,} of the other table's rows went unused."
        )
        clash = f" Names that were taken became {listed(renamed)}." if renamed else ""
        text = f"Joining '{self.other.name}' by '{self.key}' {counts}{clash}"
        return joined, Change(self, text, f"A join {counts}")

    def _matching_rows(self, key: Column, other_key: Column) -> Integers:
        """Each row's partner in the other table, or -1."""
        if repeats := self.other.row_count - other_key.gaps - other_key.distinct:
            raise DataError(
                f"'{other_key.name}' repeats in {counted(repeats, 'row')} of '{self.other.name}', so a "
                "patient would match several. Keep one row for each patient there, or open that table and "
                "join this one."
            )
        here, there = key.cells.spelled(), other_key.cells.spelled()
        mine, theirs = comparable_labels(here, there)
        row_of_text = np.full(len(there.texts) + 1, -1)
        row_of_text[there.codes] = np.where(there.codes < 0, -1, np.arange(len(there)))
        rows = here.by_row(row_of_text[theirs.get_indexer(mine)], -1)
        if (rows < 0).all():
            raise DataError(
                f"No value of '{key.name}' is in '{other_key.name}' of '{self.other.name}'. "
                "Choose the columns that hold the same identifiers."
            )
        return rows

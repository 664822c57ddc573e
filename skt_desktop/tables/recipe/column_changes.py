"""Steps that change how columns are read. Each passes over a column that a table of new patients lacks."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from skt_desktop.core.errors import DataError, UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import category_key, counted, listed
from skt_desktop.tables.categories import category_keys
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Change, Dataset, Scope
from skt_desktop.tables.kinds import read_again
from skt_desktop.tables.recipe.conditions import absent_values, matches
from skt_desktop.tables.recipe.replay import with_columns

MOST_LISTED = 20


def _present(dataset: Dataset, names: tuple[str, ...]) -> list[Column]:
    return [column for name in names if (column := dataset.find(name))]


@dataclass(frozen=True)
class SetType:
    scope: ClassVar[Scope] = Scope.COLUMNS
    columns: tuple[str, ...]
    kind: ColumnKind

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        changed, notes = [], []
        for column in _present(dataset, self.columns):
            monitor.check()
            try:
                new, own = read_again(column, column.cells, self.kind)
            except UnsettledError as error:
                raise DataError(f"{error} That is set when the file is opened.") from None
            changed.append(new)
            notes += own
        text = f"Set the type of {listed(self.columns, MOST_LISTED)} to {self.kind.value}."
        return with_columns(dataset, changed), Change(self, " ".join([text, *notes]))


@dataclass(frozen=True)
class DeclareMissing:
    """Outliers are patients' own values, so a report only counts them."""

    scope: ClassVar[Scope] = Scope.COLUMNS
    columns: tuple[str, ...]
    codes: tuple[str, ...]
    are_outliers: bool = False

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        if not self.codes:
            raise DataError("Give a code that stands for a missing value, such as 9999.")
        changed, count, notes = [], 0, []
        for column in _present(dataset, self.columns):
            monitor.check()
            if (found := matches(column, self.codes)).any():
                count += int(found.sum())
                emptied = column.emptied(found)
                # Without its word for 'unknown', a column of categories may turn out to hold numbers.
                if column.kind is ColumnKind.CATEGORY:
                    emptied, own = read_again(emptied, emptied.cells)
                    notes += [f"'{column.name}' now holds numbers.", *own] if emptied.is_numeric else []
                changed.append(emptied)
        rest = " ".join([f"in {listed(self.columns, MOST_LISTED)}: {counted(count, 'cell')}.", *notes])
        public = f"Treated {counted(len(self.codes), 'value')} as missing {rest}"
        text = f"Treated {listed(self.codes, MOST_LISTED)} as missing {rest}"
        return with_columns(dataset, changed), Change(
            self, text, public, () if self.are_outliers else self.columns
        )


@dataclass(frozen=True)
class Describe:
    """A unit and a label for plots and reports. None leaves one as it is. No value changes."""

    scope: ClassVar[Scope] = Scope.COLUMNS
    columns: tuple[str, ...]
    unit: str | None = None
    label: str | None = None

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        given = {k: v.strip() for k, v in [("unit", self.unit), ("label", self.label)] if v is not None}
        if not given:
            raise DataError("Give a unit or a label.")
        changed = [
            replace(column, unit=given.get("unit", column.unit), label=given.get("label", column.label))
            for column in _present(dataset, self.columns)
        ]
        parts = [f"the {what} '{text}'" if text else f"no {what}" for what, text in given.items()]
        text = f"Gave {listed(self.columns, MOST_LISTED)} {' and '.join(parts)}."
        return with_columns(dataset, changed), Change(self, text)


@dataclass(frozen=True)
class MergeCategories:
    """A number column becomes one of categories, and an identifier stays one. Merging one renames it."""

    scope: ClassVar[Scope] = Scope.COLUMNS
    column: str
    categories: tuple[str, ...]
    into: str

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        if not self.categories or not self.into.strip():
            raise DataError("Choose the categories to merge, and name the result.")
        changed, count = [], 0
        absent: tuple[str, ...] = ()
        for column in _present(dataset, (self.column,)):
            absent = absent_values(column, self.categories)
            cells = column.cells.spelled()
            keys = {category_key(each) for each in self.categories}
            is_merged = np.array([key in keys for key in category_keys(cells.texts)], dtype=bool)
            count = int(cells.counts[is_merged].sum())
            renamed = cells.renamed(np.where(is_merged, self.into.strip(), cells.texts).astype(object))
            kind = column.kind if column.kind is ColumnKind.IDENTIFIER else ColumnKind.CATEGORY
            changed.append(read_again(column, renamed, kind)[0])
        rows = counted(count, "row")
        text = (
            f"In '{self.column}', merged {listed(self.categories, MOST_LISTED)} into '{self.into}': {rows}."
        )
        public = f"In '{self.column}', merged {counted(len(self.categories), 'value')}: {rows}."
        return with_columns(dataset, changed), Change(self, text, public, (self.column,), absent)

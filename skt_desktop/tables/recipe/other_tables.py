"""Steps that bring in another table: its rows, or its columns."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import category_key, counted, listed
from skt_desktop.tables.categories import category_keys
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Change, Dataset
from skt_desktop.tables.kinds import read_again
from skt_desktop.tables.limits import check_size
from skt_desktop.tables.recipe.replay import with_columns


def _drawing_on(dataset: Dataset, other: Dataset, verb: str) -> Dataset:
    return replace(
        dataset,
        notes=(*dataset.notes, *(f"In the {verb} table: {note}" for note in other.notes)),
        other_paths=(*dataset.other_paths, *other.paths),
        is_simulated=dataset.is_simulated or other.is_simulated,
    )


@dataclass(frozen=True)
class Append:
    """Another site's rows, with columns matched by name, and a column that says where each row is from.

    An identifier that both sites use is one patient, unless `patients_differ`.
    """

    is_column_change: ClassVar[bool] = False
    other: Dataset
    site_column: str
    this_site: str
    other_site: str
    patients_differ: bool = False

    @staticmethod
    def suggested(dataset: Dataset, other: Dataset) -> "Append":
        """The sites are named after their files."""
        earlier = next((step for step in dataset.steps if isinstance(step, Append)), None)
        column = earlier.site_column if earlier else other.unused_name(dataset.unused_name("Site"))
        this_site, other_site = earlier.this_site if earlier else _title(dataset), _title(other)
        if category_key(this_site) == category_key(other_site):
            sheet = other.reading and other.reading.found.sheet
            other_site = f"{other_site} {sheet or len(dataset.steps) + 2}"
        return Append(other, column, this_site, other_site)

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        here, there = self._with_sites(dataset)
        pairs = {c.name: there.find(c.name) for c in here.columns.values()}
        matched = {column.name for column in pairs.values() if column}
        only_here = [name for name, column in pairs.items() if column is None]
        only_there = [name for name in there.columns if name not in matched]
        if len(matched) < 2:
            raise DataError(
                f"'{dataset.name}' and '{there.name}' share no column name. Name their columns alike."
            )
        rows = here.row_count + there.row_count
        check_size(there.name, rows, len(pairs) + len(only_there))
        columns: list[Column] = []
        notes: list[str] = []
        for name, second in pairs.items():
            monitor.check()
            if second:
                columns.append(self._stacked(here.columns[name], second, notes))
            else:
                columns.append(here.columns[name].take(_padded(0, here.row_count, there.row_count)))
        columns += [there.columns[n].take(_padded(here.row_count, there.row_count, 0)) for n in only_there]
        for names, where in [(only_here, "first"), (only_there, "appended")]:
            if names:
                notes.append(f"Only the {where} table has {listed(names)}; the other rows have gaps there.")
        text = f"Appended {counted(there.row_count, 'row')} as '{self.site_column}' = {self.other_site}."
        places = np.concatenate([here.rows, here.rows[-1] + 1 + np.arange(there.row_count)])
        whole = _drawing_on(replace(with_columns(here, columns), rows=places), there, "appended")
        return whole, Change(self, " ".join([text, *notes]))

    def _with_sites(self, dataset: Dataset) -> tuple[Dataset, Dataset]:
        name = self.site_column
        if not all(text.strip() for text in (name, self.this_site, self.other_site)):
            raise DataError("Name the site column and both sites.")
        if not any(isinstance(step, Append) and step.site_column == name for step in dataset.steps):
            if dataset.find(name):
                raise DataError(f"There is already a column '{name}'. Give the site column another name.")
            dataset = with_columns(dataset, [_constant(name, self.this_site, dataset.row_count)])
        if self.other.find(name):
            raise DataError(f"'{self.other.name}' has a column '{name}'. Give the site column another name.")
        if category_key(self.other_site) in category_keys(dataset.columns[name].cells.texts):
            raise DataError(f"There is already a site '{self.other_site}'. Give the new one another name.")
        return dataset, with_columns(self.other, [_constant(name, self.other_site, self.other.row_count)])

    def _stacked(self, first: Column, second: Column, notes: list[str]) -> Column:
        if first.unit and second.unit and category_key(first.unit) != category_key(second.unit):
            raise DataError(
                f"'{first.name}' is in {first.unit} here and in {second.unit} in '{self.other.name}'. "
                "Convert one of them, and append it again."
            )
        cells, kind = second.cells, None
        if ColumnKind.IDENTIFIER in (first.kind, second.kind):
            cells, kind = cells.spelled(), ColumnKind.IDENTIFIER
            shared = pd.Index(category_keys(cells.texts)).isin(category_keys(first.cells.spelled().texts))
            if self.patients_differ:
                cells = replace(cells, texts=f"{self.other_site}: " + cells.texts)
            elif shared.any():
                count = counted(shared.sum(), "value")
                notes.append(f"Both tables have {count} of '{first.name}', each taken as the same patient.")
        elif first.name != self.site_column and _look_differently_coded(first, second):
            notes.append(f"'{first.name}' looks differently coded in the two tables.")
        stacked = replace(Cells.stacked([first.cells, cells]), is_ordered=not first.is_numeric)
        column, own = read_again(first, stacked, kind)
        notes += own if not first.is_numeric == second.is_numeric == column.is_numeric else []
        return column


@dataclass(frozen=True)
class Join:
    """Another table's columns, for the rows whose `key` it has under `other_key`. No row is lost or added."""

    is_column_change: ClassVar[bool] = False
    other: Dataset
    key: str
    other_key: str

    @staticmethod
    def suggested(dataset: Dataset, other: Dataset, key: str | None, other_key: str | None) -> "Join":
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
        joined = _drawing_on(with_columns(dataset, columns.values()), self.other, "joined")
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
        keys = [pd.Index(category_keys(cells.texts), dtype=str) for cells in (here, there)]
        # A spreadsheet drops the zeros in front of 007, which matters only beside another patient 7.
        bare = [each.str.replace(r"^0+(?=\d+$)", "", regex=True) for each in keys]
        mine, theirs = bare if all(each.is_unique for each in bare) else keys
        row_of_text = np.full(len(there.texts) + 1, -1)
        row_of_text[there.codes] = np.where(there.codes < 0, -1, np.arange(len(there)))
        rows = np.append(row_of_text[theirs.get_indexer(mine)], -1)[here.codes]
        if (rows < 0).all():
            raise DataError(
                f"No value of '{key.name}' is in '{other_key.name}' of '{self.other.name}'. "
                "Choose the columns that hold the same identifiers."
            )
        return rows


def _title(dataset: Dataset) -> str:
    return Path(dataset.name).stem if dataset.path else dataset.name


def _constant(name: str, text: str, rows: int) -> Column:
    values = pd.Categorical.from_codes(np.zeros(rows, dtype=np.intp), pd.Index([text.strip()], dtype=str))
    return Column(name, ColumnKind.CATEGORY, values, is_settled=True)


def _padded(before: int, rows: int, after: int) -> Integers:
    return np.pad(np.arange(rows), (before, after), constant_values=-1)


def _look_differently_coded(first: Column, second: Column) -> bool:
    """Categories with nothing in common, ranges that do not meet, or flags beside amounts."""
    if min(first.distinct, second.distinct) < 2 or ColumnKind.DATE in (first.kind, second.kind):
        return False
    if first.is_numeric and second.is_numeric:
        (low, high), (other_low, other_high) = ((c.values.min(), c.values.max()) for c in (first, second))
        are_two = first.distinct == second.distinct == 2 and (low, high) != (other_low, other_high)
        is_flag_and_amount = min(high, other_high) == 1 and max(high, other_high) > 10
        return bool(high < other_low or other_high < low or are_two or is_flag_and_amount)
    keys = [set(category_keys(column.cells.spelled().texts)) for column in (first, second)]
    return first.kind is not ColumnKind.TEXT and not keys[0] & keys[1]

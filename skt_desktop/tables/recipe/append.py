"""The step that puts another site's rows under a table's."""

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
from skt_desktop.tables.checks.sites import look_differently_coded
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Change, Dataset, Scope
from skt_desktop.tables.kinds import read_again
from skt_desktop.tables.limits import check_size
from skt_desktop.tables.recipe.other_tables import comparable_labels, drawing_on
from skt_desktop.tables.recipe.replay import with_columns


@dataclass(frozen=True)
class Append:
    """Another site's rows, with columns matched by name, and a column that says where each row is from.

    The two patient columns are matched whatever their names. An identifier that both sites use is one
    patient, unless `patients_differ`.
    """

    scope: ClassVar[Scope] = Scope.OTHER_TABLE
    other: Dataset
    site_column: str
    this_site: str
    other_site: str
    patient: str | None = None
    other_patient: str | None = None
    patients_differ: bool = False

    @staticmethod
    def suggested(dataset: Dataset, other: Dataset, patient: str | None, other_patient: str | None) -> Append:
        """The sites are named after their files."""
        earlier = next((step for step in dataset.steps if isinstance(step, Append)), None)
        column = earlier.site_column if earlier else other.unused_name(dataset.unused_name("Site"))
        this_site, other_site = earlier.this_site if earlier else _title(dataset), _title(other)
        if category_key(this_site) == category_key(other_site):
            sheet = other.reading and other.reading.found.sheet
            other_site = f"{other_site} {sheet or len(dataset.steps) + 2}"
        namesake = other.find(patient) if patient else None
        other_patient = (
            namesake.name if namesake else None if dataset.find(other_patient or "") else other_patient
        )
        return Append(other, column, this_site, other_site, patient, other_patient)

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        here, there = self._with_sites(dataset)
        pairs = {c.name: there.find(c.name) for c in here.columns.values()}
        notes: list[str] = []
        if self.patient and self.other_patient and pairs[here.column(self.patient).name] is None:
            pairs[self.patient] = there.column(self.other_patient)
            notes.append(f"Its '{self.other_patient}' went under '{self.patient}'.")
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
        odd = tuple(
            n for n, second in pairs.items() if second and look_differently_coded(here.columns[n], second)
        )
        odd = tuple(name for name in odd if name != self.site_column)
        notes += [f"The two tables seem to code {listed(odd)} differently."] if odd else []
        text = f"Appended {counted(there.row_count, 'row')} as '{self.site_column}' = {self.other_site}."
        places = np.concatenate([here.rows, here.rows[-1] + 1 + np.arange(there.row_count)])
        whole = replace(with_columns(here, columns), rows=places, appended=(*here.appended, self.other))
        return drawing_on(whole, there, "appended"), Change(self, " ".join([text, *notes]), doubtful=odd)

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
        if second.has_another_unit(first.unit):
            raise DataError(
                f"'{first.name}' is in {first.unit} here and in {second.unit} in '{self.other.name}'. "
                "Convert one of them, and append it again."
            )
        cells, kind = second.cells, None
        if first.kind is ColumnKind.IDENTIFIER or first.name == self.patient:
            cells, kind = self._identifiers(first, cells.spelled(), notes), ColumnKind.IDENTIFIER
        stacked = replace(Cells.stacked([first.cells, cells]), is_ordered=not first.is_numeric)
        column, own = read_again(first, stacked, kind)
        notes += own if not first.is_numeric == second.is_numeric == column.is_numeric else []
        return column

    def _identifiers(self, first: Column, cells: Cells, notes: list[str]) -> Cells:
        """One that both tables have gets the first table's spelling, or else its site in front."""
        known = first.cells.spelled()
        mine, theirs = comparable_labels(known, cells)
        twins, texts = mine.get_indexer(theirs), cells.texts.copy()
        if (shared := twins >= 0).any():
            texts[shared] = (
                f"{self.other_site}: " + texts[shared] if self.patients_differ else known.texts[twins[shared]]
            )
            meaning = (
                "kept apart by the site's name" if self.patients_differ else "each taken as the same patient"
            )
            if self.patient in (None, first.name):
                notes.append(
                    f"Both tables have {counted(shared.sum(), 'value')} of '{first.name}', {meaning}."
                )
        return replace(cells, texts=texts)


def _title(dataset: Dataset) -> str:
    return Path(dataset.name).stem if dataset.path else dataset.name


def _constant(name: str, text: str, rows: int) -> Column:
    values = pd.Categorical.from_codes(np.zeros(rows, dtype=np.intp), pd.Index([text.strip()], dtype=str))
    return Column(name, ColumnKind.CATEGORY, values, is_settled=True, is_made=True)


def _padded(before: int, rows: int, after: int) -> Integers:
    return np.pad(np.arange(rows), (before, after), constant_values=-1)

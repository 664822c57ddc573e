"""The rows and columns that a model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.groups import join_groups, number_groups
from skt_desktop.core.text import listed
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.dates import as_years
from skt_desktop.tables.features import unmeasured
from skt_desktop.tables.notes import table_notes
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.target import Target, outcome_values


@dataclass(frozen=True, eq=False)
class Cohort:
    """`positions` are in the dataset, and `rows` in the table as it was read, before any filter.

    `patients` numbers each row's patient from 0. Rows with one number in `together` must share a fold: a
    patient's rows, or copies of a row.
    """

    target: Target
    y: Floats
    positions: Integers
    rows: Integers
    patients: Integers
    together: Integers
    predictors: tuple[Column, ...]
    notes: tuple[str, ...]

    @property
    def patient_count(self) -> int:
        return int(self.patients.max()) + 1

    @property
    def has_repeats(self) -> bool:
        return self.patient_count < len(self.rows)

    @property
    def class_shares(self) -> Floats:
        return np.bincount(self.y.astype(np.intp)) / len(self.y)

    def among(self, kept: Booleans) -> Cohort:
        return replace(
            self,
            y=self.y[kept],
            positions=self.positions[kept],
            rows=self.rows[kept],
            patients=number_groups(self.patients[kept]),
            together=number_groups(self.together[kept]),
        )

    def frame(self) -> pd.DataFrame:
        return frame_of(self.predictors).iloc[self.positions]


def frame_of(columns: Sequence[Column]) -> pd.DataFrame:
    """As an estimator takes them, with a date as its year."""
    return pd.DataFrame(
        {
            c.name: as_years(c.values) if c.kind is ColumnKind.DATE and not c.is_numeric else c.array
            for c in columns
        }
    )


def choose_cohort(dataset: Dataset, roles: Roles, target: Target) -> Cohort:
    assignment = assign(dataset, roles)
    predictors = assignment.predictors(dataset)
    if not predictors:
        later = [name for name in assignment.giveaways if assignment.comes_later(name)]
        telling = [name for name in assignment.giveaways if not assignment.comes_later(name)]
        cause = f" {listed(telling)} would give the outcome away." if telling else ""
        cause += f" {listed(later)} would be known only afterwards." if later else ""
        raise DataError(f"No column is left to predict from.{cause} Include a predictor that varies.")
    y = outcome_values(dataset.columns[target.column], target)
    rows = np.flatnonzero(~np.isnan(y) & ~unmeasured(dataset))
    patients = number_groups(row_patients(dataset, roles)[rows])
    together = join_groups(patients, dataset.repeats.groups[rows]) if dataset.repeats else patients
    notes = tuple(table_notes(dataset, assignment))
    return Cohort(target, y[rows], rows, dataset.rows[rows], patients, together, predictors, notes)


def row_patients(dataset: Dataset, roles: Roles) -> Integers:
    """Each row's patient, numbered from 0."""
    if roles.patient is not None:
        return number_groups(dataset.columns[roles.patient].values)
    if dataset.repeats and dataset.repeats.are_widespread:
        return dataset.repeats.groups
    return np.arange(dataset.row_count)

"""What is explored: the patients or the columns as points, with the plane on which they are drawn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.text import counted
from skt_desktop.learners.exploring.kernel_pca import KernelPca
from skt_desktop.learners.exploring.pca import Pca
from skt_desktop.learners.exploring.space import Space
from skt_desktop.tables.assignment import Assignment, Role, assign
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.target import Target

GAPS_WEAKEN = " Missing values stand at the mean, which weakens a column’s correlations."


@dataclass(frozen=True, eq=False)
class Outcome:
    """`y` is as in a cohort, with NaN for a gap. Two classes with no event named are just classes."""

    target: Target
    y: Floats

    def measures(self) -> list[tuple[str, Floats]]:
        """What is averaged over a group: the outcome, the event, or each class."""
        if not self.target.classes:
            return [(self.target.label, self.y)]
        return [
            (f"{self.target.column} = {name}", np.where(np.isnan(self.y), np.nan, self.y == k))
            for k, name in enumerate(self.target.classes)
        ]


@dataclass(frozen=True, eq=False)
class Scene:
    """`X` is the dataset in the `space`. The `points` are its rows or, `by_columns`, its columns.

    `patients` numbers each row's patient, and counts copies of a row as one.
    """

    dataset: Dataset
    roles: Roles
    predictors: tuple[Column, ...]
    space: Space
    X: Floats
    points: Floats
    by_columns: bool
    patients: Integers
    patient_count: int
    outcome: Outcome | None
    notes: tuple[str, ...]

    @cached_property
    def names(self) -> list[str]:
        """Of the space's columns."""
        return self.space.names([column.name for column in self.predictors])

    @cached_property
    def captions(self) -> list[str]:
        return self.space.names([column.caption for column in self.predictors])

    @property
    def giveaways(self) -> list[str]:
        """The columns that would be explored, were there no outcome."""
        assignment, plain = assign(self.dataset, self.roles), Assignment(self.roles, {})
        held = filter(assignment.is_held_back, assignment.giveaways)
        return [
            name for name in held if (c := self.dataset.columns.get(name)) and plain.of(c) is Role.PREDICTOR
        ]

    @property
    def has_gaps(self) -> bool:
        return any(column.gaps for column in self.predictors)

    @property
    def noun(self) -> str:
        """What a point is."""
        return "column" if self.by_columns else "row" if self.patient_count < len(self.X) else "patient"

    @property
    def rows(self) -> Integers | None:
        """The points' places in the table, unless they are columns."""
        return None if self.by_columns else self.dataset.rows

    @property
    def size(self) -> str:
        people = counted(self.patient_count, "patient")
        rows = f"{len(self.X):,} rows from {people}" if self.patient_count < len(self.X) else people
        return f"{rows} and {counted(len(self.predictors), 'predictor')}"

    def subtitle(self, text: str) -> str:
        is_said = "(simulated)" in text or not self.dataset.is_simulated
        return text if is_said else f"{text} (simulated)"


@dataclass(frozen=True, eq=False)
class Components:
    """The points' `scores` on the components of a `model`, as (points, components).

    A lone component gets a second, all zero, so that there is a plane to draw.
    """

    model: Pca | KernelPca
    scores: Floats

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.model.outputs_, "None")[: self.scores.shape[1]]

    @property
    def shares(self) -> Floats:
        return _two_or_more(self.model.explained_variance_ratio_)

    @classmethod
    def of(cls, model: Pca | KernelPca, scores: Floats) -> Components:
        return cls(model, _two_or_more(scores))

    def place(self, others: Floats) -> Floats:
        return _two_or_more(self.model.project(others))


def _two_or_more(values: Floats) -> Floats:
    return values if values.shape[-1] > 1 else np.concatenate([values, np.zeros_like(values)], axis=-1)

"""The predictions of models that had not seen those patients, and how they become one figure."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.groups import count_groups
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.measures import Measure
from skt_desktop.validation.plan import Plan
from skt_desktop.validation.predictions import ClassPredictions, Predictions, ratio
from skt_desktop.validation.resampling import Resamples


class Source(Enum):
    """Where a threshold came from."""

    SHARE = "the share of events"
    SET = "set before the run"
    PICKED = "picked on the results, so optimistic"


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Some or all of a plan's predictions. With several classes, `predicted` has a risk for each.

    `models` are those of the folds finished so far. Where another cohort was tested, any after the first
    scored nothing here: they are the training patients' folds', kept for their terms. `picked` is a threshold
    chosen on these predictions. `refused` has the test file's rows, by reason, that the model would not
    score.
    """

    plan: Plan
    index: Integers
    fold: Integers
    predicted: Floats
    models: tuple[Any, ...] = ()
    picked: float | None = None
    refused: Mapping[str, Booleans] = field(default_factory=dict)

    @property
    def cohort(self) -> Cohort:
        return self.plan.tested

    @property
    def target(self) -> Target:
        return self.cohort.target

    @cached_property
    def observed(self) -> Floats:
        return self.cohort.y[self.index]

    @property
    def patients(self) -> Integers:
        return self.cohort.patients[self.index]

    @cached_property
    def row_count(self) -> int:
        return count_groups(self.index)

    @property
    def rows(self) -> Integers | None:
        """Each prediction's place in the open table, which a test file's have not."""
        return None if self.plan.external else self.cohort.rows[self.index]

    @property
    def source(self) -> Source:
        if self.picked is not None:
            return Source.PICKED
        return Source.SHARE if self.plan.validation.threshold is None or not self.target.event else Source.SET

    @property
    def threshold(self) -> float:
        given = self.picked or self.plan.validation.threshold
        return given if given and self.target.event else float(self.plan.cohort.y.mean())

    @cached_property
    def resamples(self) -> Resamples:
        """Every learner, and every subset, meets the same ones."""
        return Resamples.of(self.cohort.patients, self.plan.validation.seed).take(self.index)

    @cached_property
    def rounds(self) -> list[slice]:
        starts = np.flatnonzero(np.diff(self.plan.rounds[self.fold], prepend=-1)).tolist()
        return [slice(*ends) for ends in pairwise([*starts, len(self.index)])]

    def among(self, kept: Booleans | slice) -> HeldOut:
        return replace(self, index=self.index[kept], fold=self.fold[kept], predicted=self.predicted[kept])

    def scored_cohort(self) -> Cohort:
        """Those of the tested rows that have a prediction here."""
        if self.row_count == len(self.cohort.y):
            return self.cohort
        return self.cohort.among(np.bincount(self.index, minlength=len(self.cohort.y)) > 0)

    def by_row(self) -> HeldOut:
        """One prediction for each row, the mean of those that it got. It is for plots of patients."""
        if self.plan.scores_rows_once:
            return self
        index, places, counts = np.unique(self.index, return_inverse=True, return_counts=True)
        sums = np.zeros((len(index), *self.predicted.shape[1:]))
        np.add.at(sums, places, self.predicted)
        return replace(self, index=index, fold=0 * index, predicted=(sums.T / counts).T)

    def predictions(self, part: slice = slice(None), *, resampled: bool = False) -> Any:
        """`ClassPredictions` for several classes, and otherwise `Predictions`."""
        resamples = self.resamples.take(part) if resampled else None
        if self.target.classes:
            shares = self.plan.cohort.class_shares
            return ClassPredictions(self.observed[part], self.predicted[part], shares, resamples)
        return Predictions(self.observed[part], self.predicted[part], self.threshold, resamples)

    def value(self, measure: Measure, *, resampled: bool = False) -> Any:
        """Unless it is pooled, the weighted mean over the rounds in which it is defined."""
        if measure.is_pooled or len(self.rounds) == 1:
            return measure.compute(self.predictions(resampled=resampled))
        return weighted_mean(*self.by_round(measure, resampled=resampled))

    def by_round(self, measure: Measure, *, resampled: bool = False) -> tuple[Floats, Floats]:
        """Its value in each round, and each round's weight."""
        rounds = [self.predictions(part, resampled=resampled) for part in self.rounds]
        return np.array(list(map(measure.compute, rounds))), np.array(list(map(measure.weight, rounds)))


def weighted_mean(values: Floats, weights: Floats) -> Any:
    """Along the first axis, over the values that are defined."""
    return ratio(np.sum(weights * np.nan_to_num(values), axis=0), np.sum(weights * ~np.isnan(values), axis=0))

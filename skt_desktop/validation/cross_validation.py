"""K-fold cross-validation, with the whole model rebuilt in each fold."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.folds import Validation, assign_folds
from skt_desktop.validation.measures import MEASURES, Estimate, Predictions
from skt_desktop.validation.roc import bootstrap_interval, delong_interval


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The folds finished so far. `predicted` has an entry for each row of the cohort, NaN until its turn."""

    cohort: Cohort
    validation: Validation
    fold: Integers
    predicted: Floats
    models: tuple[Any, ...] = ()

    @property
    def scored(self) -> Booleans:
        return self.fold < len(self.models)

    @property
    def rows(self) -> Integers:
        """The table positions of the rows scored so far."""
        return self.cohort.rows[self.scored]

    def predictions(self, among: Booleans | None = None) -> Predictions:
        """The threshold is the cohort's share of events, which no prediction has any say in."""
        among = self.scored if among is None else among
        return Predictions(self.cohort.y[among], self.predicted[among], float(self.cohort.y.mean()))

    def estimates(self, among: Booleans | None = None) -> tuple[Estimate, ...]:
        predictions = self.predictions(among)
        return tuple(Estimate(each, each.compute(predictions)) for each in MEASURES[self.cohort.target.kind])


def cross_validate(
    estimator: Any, cohort: Cohort, frame: pd.DataFrame, validation: Validation, monitor: Monitor
) -> Iterator[HeldOut]:
    """Yield the state after each fold."""
    state = HeldOut(cohort, validation, assign_folds(cohort, validation), np.full(len(cohort.y), np.nan))
    for k in range(validation.folds):
        test = state.fold == k
        part = monitor.part(
            k / validation.folds, (k + 1) / validation.folds, f"Fold {k + 1} of {validation.folds}"
        )
        model = clone(estimator).fit(
            frame[~test], cohort.y[~test], groups=cohort.patients[~test], monitor=part
        )
        predicted = state.predicted.copy()
        if cohort.target.kind is OutcomeKind.BINARY:
            predicted[test] = model.predict_proba(frame[test])[:, 1]
        else:
            predicted[test] = model.predict(frame[test])
        state = replace(state, predicted=predicted, models=(*state.models, model))
        yield state


def final_estimates(held_out: HeldOut, monitor: Monitor) -> tuple[Estimate, ...]:
    """The measures over all held-out predictions pooled, with an interval on the AUC."""
    cohort = held_out.cohort
    first, *rest = held_out.estimates()
    if cohort.target.kind is not OutcomeKind.BINARY:
        return (first, *rest)
    if cohort.has_repeats:
        seed = held_out.validation.seed
        interval = bootstrap_interval(cohort.y, held_out.predicted, cohort.patients, seed, monitor)
    else:
        interval = delong_interval(cohort.y, held_out.predicted)
    return (replace(first, interval=interval), *rest)

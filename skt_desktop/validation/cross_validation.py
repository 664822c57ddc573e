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
from skt_desktop.learners.opaque import Opaque
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.folds import Validation, assign_folds
from skt_desktop.validation.measures import AUC, MEASURES, SENSITIVITY, SPECIFICITY, Estimate
from skt_desktop.validation.predictions import ClassPredictions, Predictions
from skt_desktop.validation.roc import bootstrap_interval, delong_interval


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The folds finished so far. `predicted` has an entry for each row of the cohort, NaN until its turn.

    With several classes, that entry is a risk for each.
    """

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

    def class_predictions(self, among: Booleans | None = None) -> ClassPredictions:
        among = self.scored if among is None else among
        return ClassPredictions(self.cohort.y[among], self.predicted[among], self.cohort.class_shares)

    def estimates(self, among: Booleans | None = None) -> tuple[Estimate, ...]:
        predictions = self.class_predictions(among) if self.cohort.target.classes else self.predictions(among)
        return tuple(Estimate(each, each.compute(predictions)) for each in MEASURES[self.cohort.target.kind])


def cross_validate(
    estimator: Any, cohort: Cohort, frame: pd.DataFrame, validation: Validation, monitor: Monitor
) -> Iterator[HeldOut]:
    """Yield the state after each fold."""
    classes = cohort.target.classes
    unscored = np.full((len(cohort.y), len(classes)) if classes else len(cohort.y), np.nan)
    state = HeldOut(cohort, validation, assign_folds(cohort, validation), unscored)
    for k in range(validation.folds):
        test = state.fold == k
        part = monitor.part(
            k / validation.folds, (k + 1) / validation.folds, f"Fold {k + 1} of {validation.folds}"
        )
        model = clone(estimator).fit(
            frame[~test], cohort.y[~test], groups=groups_for(estimator, cohort)[~test], monitor=part
        )
        predicted = state.predicted.copy()
        predicted[test] = predict(model, frame[test], cohort.target.kind)
        state = replace(state, predicted=predicted, models=(*state.models, model))
        yield state


def groups_for(estimator: Any, cohort: Cohort) -> Integers:
    """A model that can learn rows by heart must keep even a stray copy with its twin while it is tuned."""
    return cohort.together if isinstance(estimator, Opaque) else cohort.patients


def predict(model: Any, frame: pd.DataFrame, kind: OutcomeKind) -> Floats:
    """The outcome's value, the event's risk, or a risk for each class."""
    if kind is OutcomeKind.CONTINUOUS:
        return model.predict(frame)
    risks = model.predict_proba(frame)
    return risks[:, 1] if kind is OutcomeKind.BINARY else risks


def final_estimates(held_out: HeldOut, monitor: Monitor) -> tuple[Estimate, ...]:
    """The measures over all held-out predictions pooled, with an interval on the AUC."""
    cohort = held_out.cohort
    first, *rest = held_out.estimates()
    if cohort.target.kind is OutcomeKind.CONTINUOUS:
        return (first, *rest)
    return (replace(first, interval=_auc_interval(cohort.y, held_out.predicted, held_out, monitor)), *rest)


def class_estimates(held_out: HeldOut, monitor: Monitor) -> dict[str, tuple[Estimate, ...]]:
    """Each of several classes against the rest: its AUC, and how often it is rightly named or ruled out."""
    estimates: dict[str, tuple[Estimate, ...]] = {}
    for k, label in enumerate(held_out.cohort.target.classes):
        monitor.check()
        predictions = held_out.class_predictions()
        risks, calls = predictions.risks_of(k), predictions.calls_of(k)
        interval = _auc_interval(risks.observed, risks.predicted, held_out, monitor)
        estimates[label] = (
            Estimate(AUC, AUC.compute(risks), interval),
            *(Estimate(each, each.compute(calls)) for each in (SENSITIVITY, SPECIFICITY)),
        )
    return estimates


def _auc_interval(y: Floats, risk: Floats, held_out: HeldOut, monitor: Monitor) -> tuple[float, float]:
    if held_out.cohort.has_repeats:
        return bootstrap_interval(y, risk, held_out.cohort.patients, held_out.validation.seed, monitor)
    return delong_interval(y, risk)

"""Carrying out a plan, with the whole model rebuilt in each fold."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import DataError, SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.text import listed
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.records import Account
from skt_desktop.tables.admission import Input, objections
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.plan import Plan

MOST_KEPT_WHOLE = 20


@dataclass(frozen=True)
class Remnant:
    """What is kept of a model that may hold its training rows, where hundreds are built."""

    account_: Account


def fit_rows(estimator: Any, plan: Plan, rows: Integers | slice, monitor: Monitor) -> Any:
    """A fresh model. A bootstrap's copies of a row have one patient, so no inner split parts them.

    A model that can learn rows by heart must keep even a stray copy with its twin while it is tuned.
    """
    cohort = plan.cohort
    groups = cohort.together if isinstance(estimator, Opaque) else cohort.patients
    return clone(estimator).fit(plan.frame.iloc[rows], cohort.y[rows], groups=groups[rows], monitor=monitor)


def for_bootstraps(model: Any) -> Any:
    """With any setting held that the fitted model has `settled_` by counting patients.

    A bootstrap has a third fewer different ones, and would otherwise stand for another kind of model.
    """
    return clone(model).set_params(**getattr(model, "settled_", {}))


def cross_validate(estimator: Any, plan: Plan, monitor: Monitor) -> Iterator[HeldOut]:
    """Yields the predictions after each fold. They are NaN in the folds still to come."""
    classes, count = plan.cohort.target.classes, len(plan.names)
    predicted = np.full((len(plan.index), len(classes)) if classes else len(plan.index), np.nan)
    models: list[Any] = []
    for k, rows in enumerate(plan.training_rows()):
        name, own = f"{plan.noun.capitalize()} {k + 1} of {count}", plan.fold == k
        try:
            model = fit_rows(estimator, plan, rows, monitor.part(k / count, (k + 1) / count, name))
        except SktError as error:
            raise type(error)(f"In {name.lower()}, which has fewer patients: {error}") from None
        predicted[own] = predict(model, plan.test_frame.iloc[plan.index[own]], plan.cohort.target.kind)
        is_spare = isinstance(model, Opaque) and k >= MOST_KEPT_WHOLE and not plan.scores_rows_once
        models.append(Remnant(model.account_) if is_spare else model)
        yield HeldOut(plan, plan.index, plan.fold, predicted, tuple(models))


def cross_validated(estimator: Any, plan: Plan, monitor: Monitor) -> HeldOut:
    """The predictions once every fold is done."""
    return deque(cross_validate(estimator, plan, monitor), maxlen=1)[0]


def score_separately(model: Any, plan: Plan) -> HeldOut:
    """The final model on the patients set apart. Of a test file, it scores only the rows that it can."""
    predicted = predict(model, plan.test_frame, plan.cohort.target.kind)
    held_out = HeldOut(plan, plan.index, plan.fold, predicted, (model,))
    if (external := plan.external) is None:
        return held_out
    used, file = dict.fromkeys(used_predictors(model, plan.frame)), f"the test file '{external.dataset.name}'"
    if lacking := [f"'{name}' {external.unusable[name]}" for name in used if name in external.unusable]:
        raise DataError(
            f"The model cannot score {file}: {listed(lacking, most=3, quote='')}. Mend the file, or leave "
            "such columns out of the model."
        )
    refused = {
        each.text: each.rows
        for column in plan.cohort.predictors
        if column.name in used
        for each in objections(Input.of(column, plan.frame[column.name]), plan.test_frame[column.name])
        if each.refuses
    }
    is_scored = ~np.any([np.zeros(len(predicted), dtype=bool), *refused.values()], axis=0)
    if is_scored.sum() < min(len(is_scored), 2):
        commonest = sorted(refused, key=lambda why: -refused[why].sum())
        raise DataError(
            f"The model can score {'no row' if not is_scored.any() else 'only one row'} of {file}: "
            f"{listed(commonest, most=3, quote='')}. Code both files alike, or leave such columns out."
        )
    return replace(held_out.among(is_scored), refused=refused)


def used_predictors(model: Any, frame: pd.DataFrame) -> list[str]:
    if isinstance(model, HasTerms):
        return list(dict.fromkeys(name for term in model.terms_ for name in term))
    return list(frame.columns[np.unique(model.encoding_.owners)])


def predict(model: Any, frame: pd.DataFrame, kind: OutcomeKind) -> Floats:
    """The outcome's value, the event's risk, or a risk for each class."""
    if kind is OutcomeKind.CONTINUOUS:
        return model.predict(frame)
    risks = model.predict_proba(frame)
    return risks[:, 1] if kind is OutcomeKind.BINARY else risks

"""How well predictions match outcomes. Each measure is declared here once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.risks import surprise
from skt_desktop.validation.predictions import ClassPredictions, Predictions
from skt_desktop.validation.roc import delong, weighted_auc


@dataclass(frozen=True)
class Measure:
    """`detail` is the small print under a headline figure."""

    key: str
    label: str
    meaning: str
    compute: Callable[[Any], Any]
    is_headline: bool = False
    detail: str = ""
    in_outcome_units: bool = False
    is_higher_better: bool = False


@dataclass(frozen=True)
class Estimate:
    """NaN stands for a measure that is undefined on these rows."""

    measure: Measure
    value: float
    interval: tuple[float, float] | None = None


def find_estimate(estimates: Sequence[Estimate], key: str) -> Estimate:
    return next(each for each in estimates if each.measure.key == key)


def is_guessing(estimates: Sequence[Estimate]) -> bool:
    """Whether they fail to show that a model is better than guessing, by an interval where there is one."""
    if (first := estimates[0]).measure.key == "auc":
        return min(first.interval or [first.value]) <= 0.5
    unexplained = find_estimate(estimates, "Q2")
    return max(unexplained.interval or [unexplained.value]) >= 1


def _mean(p: Predictions | ClassPredictions, values: Floats | Booleans, among: Booleans | None = None) -> Any:
    if p.weights is None:
        values = values if among is None else values[among]
        return float(values.mean()) if len(values) else np.nan
    counted = np.ones(len(values)) if among is None else 1.0 * among
    return _ratio(p.weights @ (values * counted), p.weights @ counted)


def _ratio(top: Any, bottom: Any) -> Any:
    return (top / np.where(bottom > 0, bottom, np.nan))[()]


def _covariance(p: Predictions, first: Floats, second: Floats) -> Any:
    # Taken from the first row, equal values give exactly 0, and large ones lose no digits.
    first, second = first - first[0], second - second[0]
    return _mean(p, first * second) - _mean(p, first) * _mean(p, second)


def auc(p: Predictions) -> Any:
    return _area(p) if np.ptp(p.observed) else np.nan


def _area(p: Predictions | ClassPredictions) -> Any:
    return (
        delong(p.observed, p.predicted)[0]
        if p.weights is None
        else weighted_auc(p.observed, p.predicted, p.weights)
    )


def sensitivity(p: Predictions) -> Any:
    return _mean(p, p.predicts_event, p.observed == 1)


def specificity(p: Predictions) -> Any:
    return _mean(p, ~p.predicts_event, p.observed == 0)


def balanced_accuracy(p: Predictions) -> Any:
    return (sensitivity(p) + specificity(p)) / 2


def squared_error(p: Predictions) -> Any:
    return _mean(p, (p.observed - p.predicted) ** 2)


def log_loss(p: Predictions) -> Any:
    return _mean(p, surprise(np.where(p.observed == 1, p.predicted, 1 - p.predicted)))


def mean_auc(p: ClassPredictions) -> Any:
    return _area(p) if p.has_every_class else np.nan


def mean_sensitivity(p: ClassPredictions) -> Any:
    return sum(sensitivity(p.calls_of(k)) for k in range(len(p.shares))) / len(p.shares)


def accuracy(p: ClassPredictions) -> Any:
    return _mean(p, p.predicted_class == p.observed)


def summed_brier(p: ClassPredictions) -> Any:
    return sum(squared_error(p.risks_of(k)) for k in range(len(p.shares)))


def class_log_loss(p: ClassPredictions) -> Any:
    return _mean(p, surprise(p.predicted[np.arange(len(p.observed)), p.observed.astype(np.intp)]))


def rmse(p: Predictions) -> Any:
    return squared_error(p) ** 0.5


def uncorrelated_share(p: Predictions) -> Any:
    y, f = p.observed, p.predicted
    return 1 - _ratio(_covariance(p, y, f) ** 2, _covariance(p, y, y) * _covariance(p, f, f))


def unexplained_share(p: Predictions) -> Any:
    return _ratio(squared_error(p), _covariance(p, p.observed, p.observed))


AUC = Measure(
    "auc",
    "AUC",
    "The chance that a patient with the event gets a higher risk than one without. "
    "0.5 is guessing; 1 is perfect.",
    auc,
    is_higher_better=True,
    is_headline=True,
    detail="0.5 is guessing",
)
SENSITIVITY = Measure(
    "sensitivity",
    "Sensitivity",
    "Of the patients with the event, the share at or above the threshold.",
    sensitivity,
    is_higher_better=True,
    is_headline=True,
    detail="at threshold {threshold}",
)
SPECIFICITY = Measure(
    "specificity",
    "Specificity",
    "Of the patients without the event, the share below the threshold.",
    specificity,
    is_higher_better=True,
    is_headline=True,
    detail="at threshold {threshold}",
)
MEASURES = {
    OutcomeKind.BINARY: (
        AUC,
        Measure(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean of sensitivity and specificity. 0.5 is guessing.",
            balanced_accuracy,
            is_higher_better=True,
            is_headline=True,
            detail="at threshold {threshold}",
        ),
        SENSITIVITY,
        SPECIFICITY,
        Measure(
            "brier", "Brier score", "The mean squared error of the risks. Lower is better.", squared_error
        ),
        Measure(
            "log_loss", "Log loss", "An error that punishes confident mistakes. Lower is better.", log_loss
        ),
    ),
    OutcomeKind.CLASSES: (
        Measure(
            "auc",
            "Mean AUC",
            "The mean over the classes of each one’s AUC against the rest. 0.5 is guessing; 1 is perfect.",
            mean_auc,
            is_higher_better=True,
            is_headline=True,
            detail="0.5 is guessing",
        ),
        Measure(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean over the classes of the share of its patients put in it. Guessing gives 1 over the "
            "number of classes.",
            mean_sensitivity,
            is_higher_better=True,
            is_headline=True,
            detail="{chance} is guessing",
        ),
        Measure(
            "accuracy",
            "Accuracy",
            "The share of all patients put in their own class. The commonest class weighs most in it.",
            accuracy,
            is_higher_better=True,
        ),
        Measure(
            "brier",
            "Brier score",
            "The mean squared error of the risks, summed over the classes: from 0 to 2. Lower is better.",
            summed_brier,
            is_headline=True,
            detail="lower is better",
        ),
        Measure(
            "log_loss",
            "Log loss",
            "An error that punishes confident mistakes. Lower is better.",
            class_log_loss,
            is_headline=True,
            detail="lower is better",
        ),
    ),
    OutcomeKind.CONTINUOUS: (
        Measure(
            "rmse",
            "RMSE",
            "The root mean squared error, in the outcome's units. Lower is better.",
            rmse,
            is_headline=True,
            detail="lower is better",
            in_outcome_units=True,
        ),
        Measure(
            "q2",
            "q2",
            "1 minus the squared correlation of predicted and observed. Lower is better.",
            uncorrelated_share,
            is_headline=True,
            detail="lower is better",
        ),
        Measure(
            "Q2",
            "Q2",
            "The squared error over the outcome's variance. Lower is better; 1 is guessing the mean.",
            unexplained_share,
            is_headline=True,
            detail="lower is better",
        ),
    ),
}

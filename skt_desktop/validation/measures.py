"""How well predictions match outcomes. Each measure is declared here once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.validation.predictions import ClassPredictions, Predictions
from skt_desktop.validation.roc import delong

RISK_FLOOR = 1e-6


@dataclass(frozen=True)
class Measure:
    """`detail` is the small print under a headline figure."""

    key: str
    label: str
    meaning: str
    compute: Callable[[Any], float]
    is_headline: bool = False
    detail: str = ""
    in_outcome_units: bool = False


@dataclass(frozen=True)
class Estimate:
    """NaN stands for a measure that is undefined on these rows."""

    measure: Measure
    value: float
    interval: tuple[float, float] | None = None


def _mean(values: Floats | Booleans) -> float:
    return float(values.mean()) if len(values) else np.nan


def auc(p: Predictions) -> float:
    return delong(p.observed, p.predicted)[0] if np.ptp(p.observed) else np.nan


def sensitivity(p: Predictions) -> float:
    return _mean(p.predicts_event[p.observed == 1])


def specificity(p: Predictions) -> float:
    return _mean(~p.predicts_event[p.observed == 0])


def balanced_accuracy(p: Predictions) -> float:
    return (sensitivity(p) + specificity(p)) / 2


def squared_error(p: Predictions) -> float:
    return _mean((p.observed - p.predicted) ** 2)


def log_loss(p: Predictions) -> float:
    return _surprise(np.where(p.observed == 1, p.predicted, 1 - p.predicted))


def _surprise(risk_of_observed: Floats) -> float:
    return _mean(-np.log(np.maximum(risk_of_observed, RISK_FLOOR)))


def mean_auc(p: ClassPredictions) -> float:
    return delong(p.observed, p.predicted)[0] if p.has_every_class else np.nan


def mean_sensitivity(p: ClassPredictions) -> float:
    return float(np.mean([sensitivity(p.calls_of(k)) for k in range(len(p.shares))]))


def accuracy(p: ClassPredictions) -> float:
    return _mean(p.predicted_class == p.observed)


def summed_brier(p: ClassPredictions) -> float:
    return sum(squared_error(p.risks_of(k)) for k in range(len(p.shares)))


def class_log_loss(p: ClassPredictions) -> float:
    return _surprise(p.predicted[np.arange(len(p.observed)), p.observed.astype(np.intp)])


def rmse(p: Predictions) -> float:
    return squared_error(p) ** 0.5


def uncorrelated_share(p: Predictions) -> float:
    if not (np.ptp(p.observed) and np.ptp(p.predicted)):
        return np.nan
    return float(1 - np.corrcoef(p.observed, p.predicted)[0, 1] ** 2)


def unexplained_share(p: Predictions) -> float:
    return squared_error(p) / float(p.observed.var()) if np.ptp(p.observed) else np.nan


AUC = Measure(
    "auc",
    "AUC",
    "The chance that a patient with the event gets a higher risk than one without. "
    "0.5 is guessing; 1 is perfect.",
    auc,
    is_headline=True,
    detail="0.5 is guessing",
)
SENSITIVITY = Measure(
    "sensitivity",
    "Sensitivity",
    "Of the patients with the event, the share at or above the threshold.",
    sensitivity,
    is_headline=True,
    detail="at threshold {threshold}",
)
SPECIFICITY = Measure(
    "specificity",
    "Specificity",
    "Of the patients without the event, the share below the threshold.",
    specificity,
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
            is_headline=True,
            detail="0.5 is guessing",
        ),
        Measure(
            "balanced_accuracy",
            "Balanced accuracy",
            "The mean over the classes of the share of its patients put in it. Guessing gives 1 over the "
            "number of classes.",
            mean_sensitivity,
            is_headline=True,
            detail="{chance} is guessing",
        ),
        Measure(
            "accuracy",
            "Accuracy",
            "The share of all patients put in their own class. The commonest class weighs most in it.",
            accuracy,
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

"""How well predictions match outcomes. Each measure is declared here once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.risks import log_odds
from skt_desktop.validation.calibration import (
    calibration_intercept,
    calibration_slope,
    observed_to_expected,
    slope_error,
)
from skt_desktop.validation.formulas import (
    auc,
    class_log_loss,
    covariance,
    log_loss,
    mean,
    mean_auc,
    rmse,
    squared_error,
    summed_brier,
    uncorrelated_share,
    unexplained_share,
)
from skt_desktop.validation.predictions import ClassPredictions, Predictions, ratio, totals

SHARES, AMOUNTS, ANY = (0.0, 1.0), (0.0, np.inf), (-np.inf, np.inf)


@dataclass(frozen=True)
class Measure:
    """`detail` is the small print under a headline figure, and `why_undefined` follows "It is undefined".

    A measure that is a share of some rows names them in `among`. `short` is its label in a narrow column.
    `of_class` marks one class’s measure against the rest, and `mean_of` gives the shares that it averages.
    `error` is its standard error over independent rows, where it has one of its own.

    Over several rounds it `is_pooled`, or else is their mean. A round counts by its rows, times the variance
    of `spread` where it has one: a slope through nearly equal predictions is mostly noise.
    """

    key: str
    label: str
    meaning: str
    compute: Callable[[Any], Any]
    _: KW_ONLY
    short: str = ""
    detail: str = ""
    why_undefined: str = ""
    limits: tuple[float, float] = AMOUNTS
    among: Callable[[Any], Booleans] | None = None
    of_class: int | None = None
    mean_of: Callable[[Any], Sequence[Measure]] | None = None
    error: Callable[[Any], float] | None = None
    spread: Callable[[Any], Floats] | None = None
    is_pooled: bool = False
    at_threshold: bool = False
    in_outcome_units: bool = False
    is_higher_better: bool = False

    def weight(self, p: Any) -> Any:
        """Of one round, in each resample if there are any."""
        (rows,) = totals(p, self.among(p) if self.among else np.ones(len(p.observed)))
        return rows * np.nan_to_num(covariance(p, *[self.spread(p)] * 2)) if self.spread else rows

    @property
    def in_a_sentence(self) -> str:
        return self.label[0].lower() + self.label[1:] if self.label[1:2].islower() else self.label


def _share(
    key: str,
    label: str,
    meaning: str,
    hits: Callable[[Any], Booleans],
    among: Callable[[Any], Booleans],
    **more: Any,
) -> Measure:
    return Measure(
        key,
        label,
        meaning,
        lambda p: mean(p, hits(p), among(p)),
        limits=SHARES,
        among=among,
        is_pooled=True,
        at_threshold=True,
        is_higher_better=True,
        **more,
    )


def _mean_sensitivity(p: ClassPredictions) -> Any:
    return sum(SENSITIVITY.compute(p.calls_of(k)) for k in range(len(p.shares))) / len(p.shares)


def _is_right(p: Predictions) -> Booleans:
    return p.predicts_event == (p.observed == 1)


_ONE_OUTCOME = "where the patients all have the same outcome"
_LOWER = "lower is better"
AUC = Measure(
    "auc",
    "AUC",
    "The chance that a patient with the event gets a higher risk than one without. "
    "0.5 is guessing; 1 is perfect.",
    auc,
    detail="0.5 is guessing",
    why_undefined=_ONE_OUTCOME,
    limits=SHARES,
    is_higher_better=True,
)
BRIER = Measure(
    "brier",
    "Brier score",
    "The mean squared error of the risks. Lower is better.",
    squared_error,
    detail=_LOWER,
)
LOG_LOSS = Measure(
    "log_loss",
    "Log loss",
    "An error that punishes confident mistakes. Lower is better.",
    log_loss,
    detail=_LOWER,
)
SLOPE = Measure(
    "calibration_slope",
    "Calibration slope",
    "1 is ideal. Below 1 the predictions are too extreme, and above 1 too cautious.",
    calibration_slope,
    short="Slope",
    detail="1 is ideal",
    why_undefined="where the predictions are all alike, or part the outcomes perfectly",
    error=slope_error,
    spread=lambda p: log_odds(p.predicted),
    limits=ANY,
)
INTERCEPT = Measure(
    "calibration_intercept",
    "Calibration intercept",
    "In log-odds, with the slope held at 1. 0 is ideal; above 0 the risks are too low.",
    calibration_intercept,
    short="Intercept",
    is_pooled=True,
    why_undefined=_ONE_OUTCOME,
    limits=ANY,
)
OBSERVED_TO_EXPECTED = Measure(
    "observed_to_expected",
    "Observed ÷ expected",
    "The events seen over the events predicted. 1 is ideal; above 1 the risks are too low.",
    observed_to_expected,
    short="O/E",
    is_pooled=True,
    why_undefined="where no event is expected",
)
SENSITIVITY = _share(
    "sensitivity",
    "Sensitivity",
    "Of the patients with the event, the share at or above the threshold.",
    _is_right,
    lambda p: p.observed == 1,
    detail="at threshold {threshold}",
    why_undefined="where no patient has the event",
)
SPECIFICITY = _share(
    "specificity",
    "Specificity",
    "Of the patients without the event, the share below the threshold.",
    _is_right,
    lambda p: p.observed == 0,
    detail="at threshold {threshold}",
    why_undefined="where every patient has the event",
)
PPV = _share(
    "ppv",
    "Positive predictive value",
    "Of the patients at or above the threshold, the share with the event.",
    _is_right,
    lambda p: p.predicts_event,
    short="PPV",
    why_undefined="where no risk reaches the threshold",
)
NPV = _share(
    "npv",
    "Negative predictive value",
    "Of the patients below the threshold, the share without the event.",
    _is_right,
    lambda p: ~p.predicts_event,
    short="NPV",
    why_undefined="where no risk is below the threshold",
)
BALANCED_ACCURACY = Measure(
    "balanced_accuracy",
    "Balanced accuracy",
    "The mean of sensitivity and specificity. 0.5 is guessing.",
    lambda p: (SENSITIVITY.compute(p) + SPECIFICITY.compute(p)) / 2,
    detail="at threshold {threshold}",
    why_undefined=_ONE_OUTCOME,
    limits=SHARES,
    mean_of=lambda _: (SENSITIVITY, SPECIFICITY),
    is_pooled=True,
    at_threshold=True,
    is_higher_better=True,
)
_A_CLASS_IS_ABSENT = "where a class has no patient"
MEASURES = {
    OutcomeKind.BINARY: (
        *(AUC, BRIER, LOG_LOSS, SLOPE, INTERCEPT, OBSERVED_TO_EXPECTED),
        *(SENSITIVITY, SPECIFICITY, PPV, NPV, BALANCED_ACCURACY),
    ),
    OutcomeKind.CLASSES: (
        replace(
            AUC,
            label="Mean AUC",
            meaning=(
                "The mean over the classes of each one’s AUC against the rest. 0.5 is guessing; 1 is perfect."
            ),
            compute=mean_auc,
            why_undefined=_A_CLASS_IS_ABSENT,
        ),
        replace(
            BRIER,
            meaning=(
                "The mean squared error of the risks, summed over the classes: from 0 to 2. Lower is better."
            ),
            compute=summed_brier,
        ),
        replace(LOG_LOSS, compute=class_log_loss),
        replace(
            BALANCED_ACCURACY,
            meaning=(
                "The mean over the classes of the share of its patients put in it. Guessing gives 1 over "
                "the number of classes."
            ),
            compute=_mean_sensitivity,
            mean_of=lambda p: [_for_class(SENSITIVITY, k) for k in range(len(p.shares))],
            detail="{chance} is guessing",
            why_undefined=_A_CLASS_IS_ABSENT,
        ),
        _share(
            "accuracy",
            "Accuracy",
            "The share of all patients put in their own class. The commonest class weighs most in it.",
            lambda p: p.predicted_class == p.observed,
            lambda p: np.ones(len(p.observed), dtype=bool),
        ),
    ),
    OutcomeKind.CONTINUOUS: (
        Measure(
            "rmse",
            "RMSE",
            "The root mean squared error, in the outcome’s units. Lower is better.",
            rmse,
            detail=_LOWER,
            in_outcome_units=True,
        ),
        Measure(
            "mae",
            "MAE",
            "The mean absolute error, in the outcome’s units. Lower is better.",
            lambda p: mean(p, np.abs(p.observed - p.predicted)),
            detail=_LOWER,
            in_outcome_units=True,
        ),
        Measure(
            "r2",
            "R²",
            "The share of the outcome’s variance that is explained. 1 is perfect; 0 is guessing the mean.",
            lambda p: 1 - unexplained_share(p),
            detail="0 is guessing",
            why_undefined=_ONE_OUTCOME,
            limits=(-np.inf, 1),
            spread=lambda p: p.observed,
            is_higher_better=True,
        ),
        Measure(
            "q2",
            "q2",
            "1 minus the squared correlation of predicted and observed. Lower is better.",
            uncorrelated_share,
            detail=_LOWER,
            why_undefined="where the predictions or the outcomes are all alike",
            limits=SHARES,
        ),
        Measure(
            "Q2",
            "Q2",
            "The squared error over the outcome’s variance, or 1 − R². Lower is better; some fields use Q2 "
            "for 1 minus this.",
            unexplained_share,
            detail=_LOWER,
            spread=lambda p: p.observed,
            why_undefined=_ONE_OUTCOME,
        ),
        replace(
            SLOPE,
            compute=lambda p: ratio(
                covariance(p, p.observed, p.predicted), covariance(p, p.predicted, p.predicted)
            ),
            why_undefined="where the predictions are all alike",
            error=None,
            spread=lambda p: p.predicted,
        ),
        Measure(
            "calibration_intercept",
            "Calibration intercept",
            "The mean of observed minus predicted. 0 is ideal; above 0 the predictions are too low.",
            lambda p: mean(p, p.observed - p.predicted),
            short="Intercept",
            limits=ANY,
            in_outcome_units=True,
        ),
    ),
}
HEADLINE = {
    OutcomeKind.BINARY: ("auc", "calibration_slope", "sensitivity", "specificity", "balanced_accuracy"),
    OutcomeKind.CLASSES: ("auc", "balanced_accuracy", "brier", "log_loss"),
    OutcomeKind.CONTINUOUS: ("rmse", "mae", "r2", "q2", "Q2"),
}
COMPARED = {
    OutcomeKind.BINARY: ("auc", "balanced_accuracy", "sensitivity", "specificity", "brier", "log_loss"),
    OutcomeKind.CLASSES: ("auc", "balanced_accuracy", "accuracy", "brier", "log_loss"),
    OutcomeKind.CONTINUOUS: ("rmse", "mae", "q2", "Q2"),
}
BY_GROUP = {
    OutcomeKind.BINARY: ("auc", "calibration_slope", "observed_to_expected", "sensitivity", "specificity"),
    OutcomeKind.CLASSES: ("auc", "balanced_accuracy", "brier", "log_loss"),
    OutcomeKind.CONTINUOUS: ("rmse", "mae", "r2", "calibration_slope", "calibration_intercept"),
}


def measures_of(kind: OutcomeKind, choice: Mapping[OutcomeKind, tuple[str, ...]]) -> tuple[Measure, ...]:
    by_key = {measure.key: measure for measure in MEASURES[kind]}
    return tuple(by_key[key] for key in choice[kind])


def threshold_free(kind: OutcomeKind) -> list[Measure]:
    return [measure for measure in MEASURES[kind] if not measure.at_threshold]


def class_measures(k: int) -> tuple[Measure, ...]:
    """Class k against the rest: its risks, and how often it is rightly named or ruled out."""
    measures = AUC, SLOPE, INTERCEPT, OBSERVED_TO_EXPECTED, SENSITIVITY, SPECIFICITY, PPV, NPV
    return tuple(_for_class(measure, k) for measure in measures)


def _for_class(measure: Measure, k: int) -> Measure:
    view = ClassPredictions.calls_of if measure.at_threshold else ClassPredictions.risks_of

    def seen(function: Callable[[Predictions], Any]) -> Callable[[ClassPredictions], Any]:
        return lambda p: function(view(p, k))

    among, error, spread = (each and seen(each) for each in (measure.among, measure.error, measure.spread))
    return replace(
        measure, compute=seen(measure.compute), among=among, error=error, spread=spread, of_class=k
    )

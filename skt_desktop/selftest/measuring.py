"""The checks of the validation: its folds, its measures and their intervals."""

from functools import partial

import numpy as np

from skt_desktop.selftest import known
from skt_desktop.selftest.bench import LINEAR, LOGISTIC, SUPANOVA, THRESHOLD, Bench, Trial
from skt_desktop.selftest.check import Check
from skt_desktop.selftest.learning import ROUNDING
from skt_desktop.validation.differences import differences
from skt_desktop.validation.estimates import Estimate, find_estimate
from skt_desktop.validation.measures import AUC


def _values(trial: Trial, keys: tuple[str, ...], bench: Bench) -> list[float]:
    return [find_estimate(bench.run(trial).findings.estimates, key).value for key in keys]


def _of(name: str, source: str, expected: tuple[float, ...], trial: Trial, *keys: str) -> Check:
    return Check(name, source, expected, partial(_values, trial, keys), ROUNDING)


def _with_limits(estimate: Estimate) -> list[float]:
    return [estimate.value, *(estimate.interval or ())]


def _auc(bench: Bench) -> list[float]:
    return _with_limits(find_estimate(bench.run(LOGISTIC).findings.estimates, AUC.key))


def _auc_difference(bench: Bench) -> list[float]:
    (difference,) = differences(bench.comparison.standings.scored, AUC)
    return _with_limits(difference.from_side_of("grnn").estimate)


def _folds(bench: Bench) -> list[int]:
    held_out = bench.run(SUPANOVA).findings.held_out
    return [np.bincount(held_out.index).tolist().count(1), *np.bincount(held_out.fold).tolist()]


CHECKS = (
    Check("AUC, with DeLong’s interval", "R’s pROC", known.AUC, _auc, ROUNDING),
    Check(
        "Difference of two AUCs, with its interval",
        "R’s pROC",
        known.AUC_DIFFERENCE,
        _auc_difference,
        ROUNDING,
    ),
    _of("Brier score and log loss", "Their formulas, in R", known.LOSSES, LOGISTIC, "brier", "log_loss"),
    _of(
        "Calibration slope, intercept and O/E",
        "R’s glm",
        known.CALIBRATION,
        LOGISTIC,
        *("calibration_slope", "calibration_intercept", "observed_to_expected"),
    ),
    _of(
        f"Sensitivity, specificity, PPV and NPV at {THRESHOLD}",
        "R’s pROC",
        known.AT_THRESHOLD,
        LOGISTIC,
        *("sensitivity", "specificity", "ppv", "npv"),
    ),
    _of("RMSE, MAE and R²", "Their formulas, in R", known.AMOUNT_ERRORS, LINEAR, "rmse", "mae", "r2"),
    Check(
        "The default run: patients scored once, and each fold’s",
        "300 patients in 5 folds",
        (300, *[60] * 5),
        _folds,
    ),
    Check(
        "The default run: AUC",
        "That of the simulated true risks, by R’s pROC",
        known.TRUE_AUC,
        partial(_values, SUPANOVA, (AUC.key,)),
        0.04,
    ),
)

"""Whether risks can be taken at face value: the outcome regressed on the prediction (Cox, 1958).

x is the log-odds of a risk, or a predicted amount. In a resample, a line is one Newton step from the fit to
all rows.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq
from scipy.special import expit

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.core.risks import log_odds
from skt_desktop.learners.likelihood import Gaussian, Logistic
from skt_desktop.learners.regression.newton import Family, information, minimise
from skt_desktop.validation.predictions import Predictions, ratio, totals, undefined

FLAT = 1e-9
POINTS = 101
TAIL = 0.01
KNOTS = {0: (0.1, 0.5, 0.9), 50: (0.05, 0.35, 0.65, 0.95), 250: (0.05, 0.275, 0.5, 0.725, 0.95)}
"""Harrell's quantiles, from this many patients in the smaller class on."""
RIDGE = 0.02
"""Keeps the curve finite where a stretch of risks has one outcome only."""


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats
    low: Floats
    high: Floats


def calibration_slope(p: Predictions) -> Any:
    if (fit := _slope(p)) is None:
        return undefined(p)
    slope, scores, precision = fit
    return slope + ratio(totals(p, scores)[0], precision)


def slope_error(p: Predictions) -> float:
    """The regression's own standard error. On few patients, that of the resamples is too small."""
    return np.nan if (fit := _slope(p)) is None else float(ratio(1, fit[2]) ** 0.5)


def _slope(p: Predictions) -> tuple[float, Floats, Any] | None:
    """With each row's score and the slope's precision. None if the risks are alike or part the outcomes."""
    x, y = log_odds(p.predicted), p.observed
    events, others = x[y == 1], x[y == 0]
    if np.ptp(x) < FLAT or not np.ptp(y) or events.min() >= others.max() or events.max() <= others.min():
        return None
    z = (x - x.mean()) / x.std()
    level, slope = _fit(np.array([np.ones(len(x)), z]), y, is_risk=True)
    risks = expit(level + slope * z)
    curvature = risks * (1 - risks)
    x = x - np.average(x, weights=curvature)
    return slope / x.std(), x * (y - risks), curvature @ x**2


def calibration_intercept(p: Predictions) -> Any:
    """With the slope held at 1."""
    x, y = log_odds(p.predicted), p.observed
    if not np.ptp(y):
        return undefined(p)
    shift = brentq(lambda shift: expit(x + shift).sum() - y.sum(), -50, 50, xtol=1e-6)
    risks = expit(x + shift)
    return shift + ratio(*totals(p, y - risks, risks * (1 - risks)))


def observed_to_expected(p: Predictions) -> Any:
    return ratio(*totals(p, p.observed, p.predicted))


def smooth(predicted: Floats, observed: Floats, patients: Integers, *, is_risk: bool) -> Curve | None:
    """The mean outcome along the middle 98% of the predictions, by a restricted cubic spline.

    The pointwise 95% band is cluster-robust, so a patient counts once however often they were scored.
    """
    x, count = log_odds(predicted) if is_risk else predicted, np.count_nonzero(np.bincount(patients))
    size = count * (min(observed.mean(), 1 - observed.mean()) if is_risk else 0.5)
    knots = np.unique(np.quantile(x, KNOTS[max(least for least in KNOTS if least <= size)]))
    knots = knots[np.diff(knots, prepend=-np.inf) > 1e-3 * x.std() + FLAT * np.abs(x).max()]
    if len(knots) < 2 or not np.ptp(observed) or count <= 2 * len(knots):
        return None
    design, ridge = _basis(x, knots), RIDGE * is_risk * len(x) / count
    beta = _fit(design, observed, is_risk=is_risk, ridge=ridge)
    link = expit if is_risk else np.asarray
    fitted = link(beta @ design)
    curvature = fitted * (1 - fitted) if is_risk else np.ones(len(x))
    inverse = np.linalg.pinv(information(design[None], curvature[None, None, None], ridge)[0], hermitian=True)
    pulls = inverse @ np.array([np.bincount(patients, column * (observed - fitted)) for column in design])
    covariance = pulls @ pulls.T * count / (count - len(knots))

    start, end = np.quantile(predicted, [TAIL, 1 - TAIL])
    grid = np.linspace(start, end, POINTS)
    along = _basis(log_odds(grid) if is_risk else grid, knots)
    variance = np.sum(along * (covariance @ along), axis=0)
    if is_risk:
        # The robust variance vanishes where one outcome is absent, which is where least is known.
        variance = np.maximum(variance, np.sum(along * (inverse @ along), axis=0))
    middle, margin = beta @ along, 1.96 * np.sqrt(variance.clip(0))
    return Curve(grid, link(middle), link(middle - margin), link(middle + margin))


def _basis(x: Floats, knots: Floats) -> Floats:
    """Shape (knots, rows): a constant, and then natural splines that go on straight past the outer knots."""
    spline, inside = CubicSpline(knots, np.eye(len(knots)), bc_type="natural"), x.clip(knots[0], knots[-1])
    slopes = spline(knots[[0, -1]], 1)[1 * (x > inside)]
    basis = (spline(inside) + slopes * (x - inside)[:, None]).T.copy()
    basis[0] = 1
    return basis


def _fit(design: Floats, y: Floats, *, is_risk: bool, ridge: float = 0.0) -> Floats:
    family = Family(y[None], Logistic(floor=0.0) if is_risk else Gaussian(), np.ones((1, 1)))
    return minimise(design[None], family, family.null(len(design)), UNWATCHED, ridge=ridge).beta[0, 0]

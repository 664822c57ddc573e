"""The area under the ROC curve, and its 95% interval.

`risk` is the event's, with `y` 1 or 0; or it has a column for each class, with `y` the class's position.
The area is then the mean over the classes, each against the rest.
"""

import numpy as np
from scipy.special import ndtri

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.validation.resampling import Resamples


def delong(y: Floats, risk: Floats) -> tuple[float, float]:
    """The AUC and its variance (DeLong, DeLong and Clarke-Pearson, 1988), by midranks.

    The variance is NaN with fewer than two rows of a class.
    """
    area, pulls = _mean_area(y, risk)
    return area, _variance(y, pulls)


def delong_difference(y: Floats, first: Floats, second: Floats) -> tuple[float, float]:
    """The first risks' AUC minus the second's on the same rows, and the variance of that."""
    (area, pulls), (other_area, other_pulls) = _mean_area(y, first), _mean_area(y, second)
    return area - other_area, _variance(y, pulls - other_pulls)


def _mean_area(y: Floats, risk: Floats) -> tuple[float, Floats]:
    areas, pulls = zip(*(_area(event, each) for event, each in _contrasts(y, risk)), strict=True)
    return float(np.mean(areas)), np.mean(pulls, axis=0)


def _variance(y: Floats, pulls: Floats) -> float:
    by_class = [pulls[y == value] for value in np.unique(y)]
    if min(map(len, by_class)) < 2:
        return np.nan
    return float(sum(len(each) * each.var(ddof=1) for each in by_class))


def _contrasts(y: Floats, risk: Floats) -> list[tuple[Booleans, Floats]]:
    """The event against the non-event, or each class against the rest."""
    return [(y == 1, risk)] if risk.ndim == 1 else [(y == k, column) for k, column in enumerate(risk.T)]


def _area(event: Booleans, risk: Floats) -> tuple[float, Floats]:
    """The AUC, and how far each row pulls it."""
    levels = np.unique(risk, return_inverse=True)[1]
    counts = np.array([np.bincount(levels, side) for side in (event, ~event)])
    # For each row, the share of its pairs with the other side that are in order, a tie counting half.
    below = (counts.cumsum(axis=1) - counts / 2) / counts.sum(axis=1, keepdims=True)
    in_order = np.where(event, below[1, levels], 1 - below[0, levels])
    area = float(in_order[event].mean())
    return area, (in_order - area) / np.where(event, np.sum(event), np.sum(~event))


def delong_interval(y: Floats, risk: Floats) -> tuple[float, float]:
    auc, variance = delong(y, risk)
    low, high = np.clip(auc + ndtri([0.025, 0.975]) * np.sqrt(variance), 0, 1)
    return float(low), float(high)


def resampled_auc(y: Floats, risk: Floats, resamples: Resamples) -> Floats:
    """To first order, which needs no sorting: each side's rows move the area by their mean pull.

    It is NaN for a resample that leaves a class out.
    """
    areas = []
    for event, each in _contrasts(y, risk):
        area, pulls = _area(event, each)
        sides = np.array([event, ~event], dtype=float)
        counts, sums = np.split(resamples.totals(*sides, *(sides * pulls)), 2)
        shifts = sums * sides.sum(axis=1, keepdims=True) / np.where(counts > 0, counts, np.nan)
        areas.append((area + shifts.sum(axis=0)).clip(0, 1))
    return np.mean(areas, axis=0)

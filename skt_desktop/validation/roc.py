"""The area under the ROC curve, and its 95% interval.

`risk` is the event's, with `y` 1 or 0; or it has a column for each class, with `y` the class's position.
The area is then the mean over the classes, each against the rest.
"""

import numpy as np
from scipy.stats import norm, rankdata

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.validation.resampling import percentile_interval, resample_weights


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
    ranks = rankdata(risk)
    # For each row, the share of its pairs with the other side that are in order, a tie counting half.
    in_order = np.empty(len(risk))
    in_order[event] = (ranks[event] - rankdata(risk[event])) / np.sum(~event)
    in_order[~event] = 1 - (ranks[~event] - rankdata(risk[~event])) / np.sum(event)
    area = float(in_order[event].mean())
    return area, (in_order - area) / np.where(event, np.sum(event), np.sum(~event))


def delong_interval(y: Floats, risk: Floats) -> tuple[float, float]:
    auc, variance = delong(y, risk)
    low, high = np.clip(auc + norm.ppf([0.025, 0.975]) * np.sqrt(variance), 0, 1)
    return float(low), float(high)


def bootstrap_interval(
    y: Floats, risk: Floats, patients: Integers, seed: int, monitor: Monitor = UNWATCHED
) -> tuple[float, float]:
    """Percentiles over resampled patients, since one patient's rows are not independent."""
    areas = [weighted_auc(y, risk, weights) for weights in resample_weights(patients, seed, monitor)]
    return percentile_interval(np.concatenate(areas))


def weighted_auc(y: Floats, risk: Floats, weights: Floats) -> Floats:
    """For each row of `weights`. It is NaN for one that leaves a class out."""
    areas = []
    for event, each in _contrasts(y, risk):
        order = np.argsort(each[~event])
        others = each[~event][order]
        below = np.zeros((len(weights), len(others) + 1))
        np.cumsum(weights[:, np.flatnonzero(~event)[order]], axis=1, out=below[:, 1:])
        under, not_over = (np.searchsorted(others, each[event], side) for side in ("left", "right"))
        events = weights[:, event]
        pairs = events.sum(axis=1) * below[:, -1]
        areas.append(
            np.vecdot(events, below[:, under] + below[:, not_over]) / np.where(pairs > 0, 2 * pairs, np.nan)
        )
    return np.mean(areas, axis=0)

"""The area under the ROC curve, and its 95% interval.

`risk` is the event's, with `y` 1 or 0; or it has a column for each class, with `y` the class's position.
The area is then the mean over the classes, each against the rest.
"""

import numpy as np
from scipy.stats import norm, rankdata

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import UNWATCHED, Monitor

RESAMPLES = 1000


def delong(y: Floats, risk: Floats) -> tuple[float, float]:
    """The AUC and its variance (DeLong, DeLong and Clarke-Pearson, 1988), by midranks.

    The variance is NaN with fewer than two rows of a class.
    """
    areas, pulls = zip(*(_area(event, each) for event, each in _contrasts(y, risk)), strict=True)
    by_class = [np.mean(pulls, axis=0)[y == value] for value in np.unique(y)]
    if min(map(len, by_class)) < 2:
        return float(np.mean(areas)), np.nan
    return float(np.mean(areas)), float(sum(len(each) * each.var(ddof=1) for each in by_class))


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
    random = np.random.default_rng(seed)
    contrasts = [(event, np.unique(each, return_inverse=True)[1]) for event, each in _contrasts(y, risk)]
    count = patients.max() + 1
    areas = []
    for _ in range(RESAMPLES):
        monitor.check()
        weights = np.bincount(random.integers(count, size=count), minlength=count)[patients]
        areas.append(np.mean([_weighted_area(event, level, weights) for event, level in contrasts]))
    low, high = np.nanquantile(areas, [0.025, 0.975])
    return float(low), float(high)


def _weighted_area(event: Booleans, level: Integers, weights: Integers) -> float:
    events, others = np.bincount(level, weights * event), np.bincount(level, weights * ~event)
    pairs = events.sum() * others.sum()
    return events @ (others.cumsum() - others / 2) / pairs if pairs else np.nan

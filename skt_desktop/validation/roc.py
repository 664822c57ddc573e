"""The area under the ROC curve, and its 95% interval."""

import numpy as np
from scipy.stats import norm, rankdata

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import UNWATCHED, Monitor

RESAMPLES = 1000


def delong(y: Floats, risk: Floats) -> tuple[float, float]:
    """The AUC and its variance (DeLong, DeLong and Clarke-Pearson, 1988), by midranks.

    The variance is NaN with fewer than two rows of a class.
    """
    event = y == 1
    ranks = rankdata(risk)
    # For each row, the share of the other class that it outranks, a tie counting half.
    of_events = (ranks[event] - rankdata(risk[event])) / np.sum(~event)
    of_others = (ranks[~event] - rankdata(risk[~event])) / np.sum(event)
    if min(len(of_events), len(of_others)) < 2:
        return float(of_events.mean()), np.nan
    variance = of_events.var(ddof=1) / len(of_events) + of_others.var(ddof=1) / len(of_others)
    return float(of_events.mean()), float(variance)


def delong_interval(y: Floats, risk: Floats) -> tuple[float, float]:
    auc, variance = delong(y, risk)
    low, high = np.clip(auc + norm.ppf([0.025, 0.975]) * np.sqrt(variance), 0, 1)
    return float(low), float(high)


def bootstrap_interval(
    y: Floats, risk: Floats, patients: Integers, seed: int, monitor: Monitor = UNWATCHED
) -> tuple[float, float]:
    """Percentiles over resampled patients, since one patient's rows are not independent."""
    random = np.random.default_rng(seed)
    level = np.unique(risk, return_inverse=True)[1]
    count = patients.max() + 1
    areas = []
    for _ in range(RESAMPLES):
        monitor.check()
        weights = np.bincount(random.integers(count, size=count), minlength=count)[patients]
        events, others = np.bincount(level, weights * y), np.bincount(level, weights * (1 - y))
        if events.any() and others.any():
            areas.append(events @ (others.cumsum() - others / 2) / (events.sum() * others.sum()))
    low, high = np.quantile(areas, [0.025, 0.975])
    return float(low), float(high)

"""Resamples of whole patients, as weights on the rows. The same seed gives the same resamples."""

from collections.abc import Iterator

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor

RESAMPLES = 1000
CELLS_AT_ONCE = 500_000


def resample_weights(patients: Integers, seed: int, monitor: Monitor) -> Iterator[Floats]:
    """A few resamples at a time, as (resamples, rows): how often each row's patient was drawn."""
    random, count = np.random.default_rng(seed), int(patients.max()) + 1
    step = max(CELLS_AT_ONCE // len(patients), 1)
    for done in range(0, RESAMPLES, step):
        monitor.check()
        size = min(step, RESAMPLES - done)
        draws = random.integers(count, size=(size, count)) + count * np.arange(size)[:, None]
        yield (
            np.bincount(draws.ravel(), minlength=size * count).reshape(size, count).astype(float)[:, patients]
        )


def percentile_interval(samples: Floats) -> tuple[float, float]:
    """The middle 95% of the resamples in which a measure is defined."""
    defined = samples[np.isfinite(samples)]
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)

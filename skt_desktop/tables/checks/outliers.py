"""Values that cannot be right, or that lie too far from the rest to trust.

`values` are a column's numbers in order, without its gaps and codes.
"""

import math

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.tables.checks.missing_codes import NEVER_ZERO
from skt_desktop.tables.checks.vocabulary import UNITS

OLDEST_YEARS = 120
ADULT_YEARS = (18, 100)
FAR_OVER_ALL = 200
IMPOSSIBLE_SHARE = 0.05
FEWEST_VALUES = 20
MOST_STRAYS = 3
ROWS_PER_STRAY = 200
# A stray lies this many times further from the median than any other value on its side.
FAR = 5
# Laboratory values and image features have long tails, in which one far value is no surprise.
LONG_TAIL = 5
FAR_ON_LOG_SCALE = 1.5

_PERCENT = {"percent", "percentage", "pct", "perc"}
_NOT_YEARS = UNITS["days"] | UNITS["weeks"] | UNITS["months"] | {"gestational"}
_SIGNED = {"change", "diff", "difference", "delta", "loss", "gain", "z", "sd", "log", "centred", "centered"}


def impossible_values(values: Floats, words: frozenset[str]) -> Floats:
    """Those outside the limits of what the name says is measured. Many would mean another scale."""
    if not len(values) or words & _SIGNED:
        return values[:0]
    median = values[len(values) // 2]
    highest = math.inf
    if "age" in words:
        if not words & _NOT_YEARS and ADULT_YEARS[0] <= median <= ADULT_YEARS[1]:
            highest = OLDEST_YEARS
    elif words & _PERCENT:
        highest = FAR_OVER_ALL
    elif not words & NEVER_ZERO:
        return values[:0]
    outside = np.concatenate(
        [values[: values.searchsorted(0)], values[values.searchsorted(highest, "right") :]]
    )
    return outside if len(outside) <= max(IMPOSSIBLE_SHARE * len(values), 1) else values[:0]


def stray_values(values: Floats) -> Floats:
    """The few at either end that an empty stretch parts from all the others."""
    n = len(values)
    if n < FEWEST_VALUES:
        return values[:0]
    median, spread = float(values[n // 2]), float(values[-n // 10] - values[n // 10])
    most = min(MOST_STRAYS + n // ROWS_PER_STRAY, n // FEWEST_VALUES)
    low = _strays(median - values[: most + 1], spread, -median)
    high = _strays(values[: -most - 2 : -1] - median, spread, median)
    return np.concatenate([values[:low], values[n - high :]])


def _strays(distances: Floats, spread: float, median: float) -> int:
    """How many of the values at these falling distances from the median are strays.

    `spread` spans the middle four fifths. `median` is positive at the end that points away from zero.
    """
    if not spread or distances[0] <= FAR * max(distances[-1], spread / 2):
        return 0
    reach = np.maximum(distances[1:], spread / 2)
    is_apart = (distances[:-1] > FAR * reach) & (reach < LONG_TAIL * spread / 2)
    if median > 0:
        is_apart &= np.log1p(distances[:-1] / median) > (1 + FAR_ON_LOG_SCALE) * np.log1p(reach / median)
    return int(np.flatnonzero(is_apart)[-1]) + 1 if is_apart.any() else 0

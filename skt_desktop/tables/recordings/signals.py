"""What a recording's file holds, whatever its format."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats

CLIPPED_SHARE = 0.005


@dataclass(frozen=True, eq=False)
class Signals:
    """`values` is (channels, samples) at the pipeline's rate, and no longer at the file's `rate_hz`.

    A channel may have no name or unit. `start_s` is on the file's own clock, if it has one. `flags` say
    what is wrong with the file.
    """

    names: tuple[str, ...]
    units: tuple[str, ...]
    values: Floats
    rate_hz: float
    is_clipped: Booleans
    start_s: float | None = None
    flags: tuple[str, ...] = ()


def are_clipped(values: Floats) -> Booleans:
    """Which channels, as recorded, rest at their highest or lowest value far from their baseline."""
    high, low = (pick.reduce(values, axis=1) for pick in (np.fmax, np.fmin))
    found = np.zeros(len(values), dtype=bool)
    for end in (high, low):
        is_at_end = values == end[:, None]
        rests = (is_at_end[:, 2:] & is_at_end[:, 1:-1] & is_at_end[:, :-2]).mean(axis=1)
        for row in np.flatnonzero(rests > CLIPPED_SHARE):
            found[row] |= abs(end[row] - np.nanmedian(values[row])) > 0.2 * (high[row] - low[row])
    return found

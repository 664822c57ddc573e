"""What is gripped in a plot, and where a threshold goes when it is dragged or nudged."""

from collections.abc import Sequence

import numpy as np

from skt_desktop.core.figures import Handle
from skt_desktop.core.marks import Cursor

GRIP_PIXELS = 10
Pair = tuple[float, float]


def is_on(handle: Handle, place: Pair, pixel: Pair) -> bool:
    """`pixel` is one pixel's width and height in the data."""
    x, y = handle.place
    return bool(
        np.hypot((x - place[0]) / pixel[0], 0 if y is None else (y - place[1]) / pixel[1]) < GRIP_PIXELS
    )


def nearest_cursor(cursors: Sequence[Cursor], place: Pair, pixel: Pair, *, is_low: bool) -> Cursor | None:
    """Of two in one place, the one whose flag is in the pointer's half of the plot."""
    gaps = {each: abs((each.x or 0) - place[0]) / pixel[0] for each in cursors}
    near = [each for each in cursors if gaps[each] < GRIP_PIXELS]
    return min(near, key=lambda each: (each.is_low != is_low, gaps[each]), default=None)


def nearest_stop(handle: Handle, place: Pair, pixel: Pair) -> float:
    """Of the stops that share the nearest point, the middle one."""
    distances = np.hypot(
        (handle.x - place[0]) / pixel[0], 0 if handle.y is None else (handle.y - place[1]) / pixel[1]
    )
    nearest = handle.stops[distances == distances.min()]
    return float(nearest[len(nearest) // 2])


def next_stop(handle: Handle, *, is_up: bool) -> float:
    place = np.searchsorted(handle.stops, handle.value, "right" if is_up else "left") - (not is_up)
    return float(handle.stops[np.clip(place, 0, len(handle.stops) - 1)])

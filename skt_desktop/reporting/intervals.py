"""The 95% intervals around the lines of one plot."""

from collections.abc import Sequence

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.marks import Band, ClassColour, Line, Mark, Points
from skt_desktop.reporting.scores import margins_of

MOST_BANDS = 3
WHISKER_GROUPS = 4
GROUP_WIDTH = 0.12


def whisker_places(line: int, lines: int) -> Floats:
    """From 0 to 1 along the axis, with the lines' whiskers side by side."""
    return np.linspace(0, 1 - GROUP_WIDTH, WHISKER_GROUPS) + GROUP_WIDTH * (line + 0.5) / lines


def with_intervals(lines: Sequence[Line], sds: Floats) -> list[Mark]:
    """`sds` has a column for each line.

    Bands would overlap into mud around many lines, or around classes, whose lines all cross at the
    average. Those get whiskers, side by side at a few places.
    """
    margins = margins_of(sds)
    if margins is None:
        return list(lines)
    are_banded = len(lines) <= MOST_BANDS and not isinstance(lines[0].colour, ClassColour)
    marks: list[Mark] = list(lines)
    for k, line in enumerate(lines):
        drawn = ~np.isnan(line.y)
        if not drawn.any():
            continue
        x, y, margin = line.x[drawn], line.y[drawn], margins[drawn, k]
        name = "95% band" if are_banded else "95% interval"
        key = f"{name}: {line.label}" if len(lines) > 1 else name
        if are_banded:
            marks.append(Band(key=key, label=name, x=x, low=y - margin, high=y + margin, colour=line.colour))
            continue
        at = line.x[0] + np.ptp(line.x) * whisker_places(k, len(lines))
        at = np.unique(at.clip(x[0], x[-1]))
        marks.append(
            Points(
                key=key,
                label=name,
                x=at,
                y=np.interp(at, x, y),
                margins=np.interp(at, x, margin),
                colour=line.colour,
                shape="whisker",
            )
        )
    return marks

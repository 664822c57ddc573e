"""The colours of a Scale, and of each point in a Cloud."""

import numpy as np
from PySide6.QtGui import QColor

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.marks import Cloud, Colour, Paint, Scale
from skt_desktop.render.theme import Theme

STEPS = 25


def scale_colours(scale: Scale, colour: Paint, theme: Theme) -> list[QColor]:
    shares = np.linspace(0, 1, STEPS)
    if scale.is_vivid:
        stops = np.array([[each.red(), each.green(), each.blue()] for each in map(QColor, theme.ramp)])
        places = np.linspace(0, 1, len(stops))
        return [QColor(*(round(np.interp(share, places, own)) for own in stops.T)) for share in shares]
    if scale.middle is None:
        return [theme.shade(colour, share) for share in shares]
    return [theme.shade(Colour.EVENT if s > 0 else Colour.NON_EVENT, abs(s)) for s in 2 * shares - 1]


def scale_steps(scale: Scale, values: Floats) -> Integers:
    """Each value's place among the scale's colours, or -1 for NaN."""
    stops = [scale.low, scale.high] if scale.middle is None else [scale.low, scale.middle, scale.high]
    steps = np.interp(values, stops, np.linspace(0, STEPS - 1, len(stops)))
    steps = steps if scale.high > scale.low else np.full(len(values), STEPS // 2)
    return np.where(np.isnan(values), -1, steps.round()).astype(np.intp)


def cloud_colours(cloud: Cloud, theme: Theme) -> tuple[list[QColor], Integers]:
    """The colours in use, and each point's among them. The last is for a point with no value."""
    tint, blank = cloud.tint, theme.colour(Colour.BLANK)
    if tint is None:
        return [theme.colour(cloud.colour)], np.zeros(len(cloud.x), dtype=np.intp)
    if tint.scale:
        return [*scale_colours(tint.scale, cloud.colour, theme), blank], scale_steps(tint.scale, tint.values)
    return [*(theme.colour(paint) for _, paint in tint.groups), blank], tint.codes

"""A value for each site, drawn where the site lies."""

from collections.abc import Mapping, Sequence

import numpy as np

from skt_desktop.cardiac.layout import Layout
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Scale, Sites

HIDDEN = Axis("", is_hidden=True)
FROM_THE_FRONT = "From the front: the head is up, and the patient’s left is on the right."


def sites_figure(
    title: str,
    subtitle: str,
    layout: Layout,
    values: Mapping[str, float],
    label: str,
    scale: Scale,
    pairs: Sequence[tuple[str, str, float]] = (),
    note: str = "",
) -> Figure:
    names, (x, y) = tuple(layout.places), np.array([*layout.places.values()], dtype=float).T
    mark = Sites(
        key="sites",
        label=label,
        x=x,
        y=y,
        names=names,
        values=np.array([values.get(name, np.nan) for name in names]),
        scale=scale,
        pitch=layout.pitch,
        pairs=tuple((names.index(first), names.index(second), weight) for first, second, weight in pairs),
    )
    return Figure(title, subtitle, HIDDEN, Axis("", is_hidden=True), (mark,), note=note, aspect=1)

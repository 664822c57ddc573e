"""Which patients lie in a part of a plot, and where the selected ones are."""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Figure
from skt_desktop.core.marks import Cloud, Nodes, Points
from skt_desktop.gui.dragging import Pair


def has_patients(figure: Figure) -> bool:
    return any(isinstance(mark, Points | Cloud | Nodes) and mark.rows is not None for mark in figure.marks)


def rows_within(figure: Figure, across: Pair, up: Pair) -> Integers:
    found = [np.empty(0, dtype=np.intp)]
    for mark in figure.marks:
        if isinstance(mark, Points | Cloud | Nodes) and mark.rows is not None:
            inside = (
                (min(across) <= mark.x) & (mark.x <= max(across)) & (min(up) <= mark.y) & (mark.y <= max(up))
            )
            found.append(mark.rows[inside[mark.homes] if isinstance(mark, Nodes) else inside])
    return np.concatenate(found)


def selected_places(figure: Figure, selection: Integers) -> tuple[Floats, Floats]:
    """On a map, each node that holds any of them is given once."""
    across: list[Floats] = [np.empty(0)]
    up = across.copy()
    for mark in figure.marks if len(selection) else ():
        if isinstance(mark, Points | Cloud | Nodes) and mark.rows is not None:
            at = np.flatnonzero(np.isin(mark.rows, selection))
            at = np.flatnonzero(np.bincount(mark.homes[at])) if isinstance(mark, Nodes) else at
            across.append(mark.x[at])
            up.append(mark.y[at])
    return np.concatenate(across), np.concatenate(up)

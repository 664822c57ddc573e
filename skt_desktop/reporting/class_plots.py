"""The held-out risks of an outcome with several classes."""

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Points
from skt_desktop.reporting.scores import scores_of
from skt_desktop.reporting.shown import held_out_subtitle, units_of
from skt_desktop.validation.held_out import HeldOut


def own_risk_figure(held_out: HeldOut) -> Figure:
    """The risk that each patient was given for the class that they turned out to be in."""
    held_out, target = held_out.by_row(), held_out.target
    marks, start, rows = [], 1.0, held_out.rows
    for k, score in enumerate(scores_of(target)):
        members = np.flatnonzero(held_out.observed == k)
        members = members[np.argsort(held_out.predicted[members, k], kind="stable")]
        marks.append(
            Points(
                key=f"class {k}",
                label=score.name,
                x=start + np.arange(len(members)),
                y=held_out.predicted[members, k],
                rows=None if rows is None else rows[members],
                colour=score.colour,
            )
        )
        start += len(members)
    across = Axis(f"{units_of(held_out.cohort)}, by observed class and then by risk")
    up = Axis("Risk of own class", covers=(0, 1))
    return Figure("Predicted and observed", held_out_subtitle(target), across, up, tuple(marks))

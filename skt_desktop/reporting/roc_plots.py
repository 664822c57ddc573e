"""ROC curves of the held-out patients."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Band, Colour, Line, Mark, Paint
from skt_desktop.reporting.scores import scores_of
from skt_desktop.reporting.shown import held_out_subtitle, shown_value
from skt_desktop.tables.target import Target
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.measures import AUC, class_measures
from skt_desktop.validation.operating import roc_band, roc_points

MOST_WITH_AREAS = 4
"""With more classes, the legend has room for their names only."""


def roc_plot(title: str, marks: Sequence[Mark], target: Target) -> Figure:
    corners = np.array([0.0, 1.0])
    guessing = Line(key="guessing", label="Guessing", x=corners, y=corners, colour=Colour.GUIDE, dashed=True)
    return Figure(
        title, held_out_subtitle(target), Axis("1 − specificity"), Axis("Sensitivity"), (guessing, *marks)
    )


def roc_figure(held_out: HeldOut, *, with_band: bool = True) -> Figure:
    target, mean = held_out.target, "Mean " * (len(held_out.rounds) > 1)
    if target.classes:
        lines = [_line(held_out, k, f"{s.name}, ", s.colour) for k, s in enumerate(scores_of(target))]
        if len(lines) > MOST_WITH_AREAS:
            lines = [replace(line, label=s.name) for line, s in zip(lines, scores_of(target), strict=True)]
        return roc_plot(f"{mean}ROC curves, each class against the rest", lines, target)
    line = _line(held_out, None, "", Colour.MODEL)
    marks: list[Mark] = [line]
    if with_band and (band := roc_band(held_out, (line.x, line.y))):
        marks.append(Band(key="band", label="95% band", x=band[0], low=band[1], high=band[2]))
    return roc_plot(f"{mean}ROC curve", marks, target)


def _line(held_out: HeldOut, k: int | None, name: str, colour: Paint) -> Line:
    measure, (x, y) = AUC if k is None else class_measures(k)[0], roc_points(held_out, k)
    area = shown_value(Estimate(measure, held_out.value(measure)))
    return Line(key="roc" if k is None else f"roc {k}", label=f"{name}AUC {area}", x=x, y=y, colour=colour)

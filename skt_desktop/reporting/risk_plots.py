"""The held-out risks of a binary outcome: who got which, and what acting on them would gain."""

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Band, Colour, Line, Mark, Paint, Points
from skt_desktop.reporting.shown import held_out_subtitle, unit_of, units_of
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.operating import net_benefit

BINS = 20
TOP_RISKS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0)


def top_risk(risks: Floats) -> float:
    """A round end for an axis of risks."""
    return next(top for top in TOP_RISKS if top >= risks.max())


def histogram(key: str, label: str, values: Floats, edges: Floats, colour: Paint) -> list[Mark]:
    """In percent of the values."""
    return steps(key, label, 100 * np.histogram(values, edges)[0] / max(len(values), 1), edges, colour)


def steps(key: str, label: str, heights: Floats, edges: Floats, colour: Paint) -> list[Mark]:
    x, y = edges.repeat(2), np.pad(heights.repeat(2), 1)
    return [
        Band(key=f"{key} area", x=x, low=0 * y, high=y, colour=colour),
        Line(key=key, label=label, x=x, y=y, colour=colour),
    ]


def _sides(held_out: HeldOut) -> list[tuple[int, str, Colour]]:
    return [(1, held_out.target.event, Colour.EVENT), (0, held_out.target.non_event, Colour.NON_EVENT)]


def distribution_figure(held_out: HeldOut) -> Figure:
    edges = np.linspace(0, top_risk(held_out.predicted), BINS + 1)
    marks = [
        mark
        for value, label, colour in _sides(held_out)
        for mark in histogram(
            f"observed {value}",
            f"Observed {label}",
            held_out.predicted[held_out.observed == value],
            edges,
            colour,
        )
    ]
    axes = Axis("Predicted risk"), Axis(f"% of those {unit_of(held_out.cohort)}s")
    return Figure("Risk in each outcome", held_out_subtitle(held_out.target), *axes, tuple(marks))


def observed_ticks(places: Floats, held_out: HeldOut, prefix: str = "Observed ") -> list[Points]:
    """A tick for each patient, at 1 with the event and at 0 without."""
    marks, rows = [], held_out.rows
    for value, label, colour in _sides(held_out):
        own = np.flatnonzero(held_out.observed == value)
        own = own[np.argsort(places[own], kind="stable")]
        marks.append(
            Points(
                key=f"observed {value}",
                label=prefix + label,
                x=places[own],
                y=held_out.observed[own],
                rows=None if rows is None else rows[own],
                colour=colour,
                shape="tick",
            )
        )
    return marks


def sorted_risk_figure(held_out: HeldOut) -> Figure:
    held_out = held_out.by_row()
    order = np.argsort(held_out.predicted, kind="stable")
    ranks = np.argsort(order) + 1.0
    line = Line(key="risk", label="Risk", x=ranks[order], y=held_out.predicted[order])
    axes = Axis(f"{units_of(held_out.cohort)}, from lowest risk to highest"), Axis("Predicted risk")
    marks: tuple[Mark, ...] = (line, *observed_ticks(ranks, held_out))
    return Figure("Predicted and observed", held_out_subtitle(held_out.target), *axes, marks)


def decision_figure(held_out: HeldOut) -> Figure:
    """The curves stop a little under 0: how far below is of no interest."""
    top = top_risk(np.append(np.quantile(held_out.predicted, 0.99), held_out.observed.mean()))
    thresholds = np.linspace(0, top, 201)[1:-1]
    model, everyone = net_benefit(held_out.predictions(), thresholds)
    floor = -0.15 * max(held_out.observed.mean(), 0.01)
    model, everyone = (np.where(each < floor, np.nan, each) for each in (model, everyone))
    marks = (
        Line(key="none", label="Treat none", x=thresholds, y=0 * thresholds, colour=Colour.INK, dashed=True),
        Line(key="all", label="Treat all", x=thresholds, y=everyone, colour=Colour.GUIDE),
        Line(key="model", label="Treat by the model", x=thresholds, y=model),
    )
    axes = Axis("Risk at which one would act"), Axis("Net benefit", covers=(floor,))
    return Figure("Decision curve", held_out_subtitle(held_out.target), *axes, marks)

"""The observed outcome against the held-out prediction, as a smooth curve."""

from collections.abc import Sequence

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Band, Colour, Line, Mark, Paint
from skt_desktop.reporting.rates import binned, rate_points
from skt_desktop.reporting.scores import scores_of
from skt_desktop.reporting.shown import held_out_subtitle
from skt_desktop.tables.target import Target
from skt_desktop.validation.calibration import Curve, smooth
from skt_desktop.validation.held_out import HeldOut


def curve_of(held_out: HeldOut, observed: Floats, predicted: Floats) -> Curve | None:
    patients = held_out.patients.repeat(len(observed) // len(held_out.index))
    return smooth(predicted, observed, patients, is_risk=bool(held_out.target.levels))


def curve_marks(curve: Curve | None, key: str, label: str, colour: Paint, *, with_band: bool) -> list[Mark]:
    if curve is None:
        return []
    band = Band(key=f"{key} band", label="95% band", x=curve.x, low=curve.low, high=curve.high, colour=colour)
    return [Line(key=key, label=label, x=curve.x, y=curve.y, colour=colour), *[band] * with_band]


def calibration_plot(title: str, marks: Sequence[Mark], target: Target) -> Figure:
    """Both axes have one range."""
    drawn = [values for mark in marks for values in mark.columns().values()] or [np.arange(2.0)]
    places = np.concatenate(drawn)
    ends = np.array([0 if target.levels else places.min(), places.max()])
    perfect = Line(key="perfect", label="Perfect", x=ends, y=ends, colour=Colour.GUIDE, dashed=True)
    across, up = ("risk", "rate") if target.levels else (target.column, target.column)
    axes = Axis(f"Predicted {across}"), Axis(f"Observed {up}")
    return Figure(title, held_out_subtitle(target), *axes, (perfect, *marks))


def calibration_figure(held_out: HeldOut) -> Figure:
    target, marks = held_out.target, []
    if target.classes:
        for k, score in enumerate(scores_of(target)):
            risks = held_out.predictions().risks_of(k)
            curve = curve_of(held_out, risks.observed, risks.predicted)
            marks += curve_marks(curve, f"class {k}", score.name, score.colour, with_band=False)
        return calibration_plot("Calibration of each class", marks, target)
    curve = curve_of(held_out, held_out.observed, held_out.predicted)
    marks = curve_marks(curve, "smooth", "Smoothed", Colour.MODEL, with_band=True)
    if target.event:
        are_independent = held_out.plan.scores_rows_once and not held_out.cohort.has_repeats
        bins = binned(held_out.predicted, held_out.observed, len(held_out.index) / held_out.row_count)
        label = "Groups" + " (95% CI)" * are_independent
        marks.append(rate_points("groups", bins, Colour.INK, with_intervals=are_independent, label=label))
    return calibration_plot("Calibration", marks, target)

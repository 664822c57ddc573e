"""The held-out predictions of a continuous outcome, and their errors."""

from dataclasses import replace

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Line, Points, Rule
from skt_desktop.reporting.calibration_plots import curve_marks, curve_of
from skt_desktop.reporting.risk_plots import BINS, histogram
from skt_desktop.reporting.shown import held_out_subtitle, unit_of, units_of
from skt_desktop.validation.held_out import HeldOut

RESIDUAL = "Observed − predicted"


def sorted_values_figure(held_out: HeldOut) -> Figure:
    held_out, target = held_out.by_row(), held_out.target
    order, rows = np.argsort(held_out.observed, kind="stable"), held_out.rows
    rank, rows = np.arange(1.0, len(order) + 1), None if rows is None else rows[order]
    marks = (
        Points(key="predicted", label="Predicted", x=rank, y=held_out.predicted[order], rows=rows),
        Line(key="observed", label="Observed", x=rank, y=held_out.observed[order], colour=Colour.INK),
    )
    across = Axis(f"{units_of(held_out.cohort)}, from lowest observed value to highest")
    return Figure(
        "Predicted and observed, sorted", held_out_subtitle(target), across, Axis(target.column), marks
    )


def _patients(held_out: HeldOut) -> Points:
    label = units_of(held_out.cohort) + ", mean prediction" * (not held_out.plan.scores_rows_once)
    return Points(key="patients", label=label, x=held_out.observed, y=held_out.predicted, rows=held_out.rows)


def scatter_figure(held_out: HeldOut) -> Figure:
    target, ends = held_out.target, np.array([held_out.cohort.y.min(), held_out.cohort.y.max()])
    perfect = Line(
        key="perfect", label="Perfect prediction", x=ends, y=ends, colour=Colour.GUIDE, dashed=True
    )
    axes = Axis(f"Observed {target.column}"), Axis(f"Predicted {target.column}")
    marks = (_patients(held_out.by_row()), perfect)
    return Figure("Predicted against observed", held_out_subtitle(target), *axes, marks)


def residuals_figure(held_out: HeldOut) -> Figure:
    held_out, target = held_out.by_row(), held_out.target
    residuals = held_out.observed - held_out.predicted
    marks = (
        replace(_patients(held_out), x=held_out.predicted, y=residuals),
        Rule(key="zero", y=0.0, colour=Colour.GUIDE),
        *curve_marks(
            curve_of(held_out, residuals, held_out.predicted),
            "smooth",
            "Smoothed",
            Colour.INK,
            with_band=False,
        ),
    )
    return Figure(
        "Residuals", held_out_subtitle(target), Axis(f"Predicted {target.column}"), Axis(RESIDUAL), marks
    )


def errors_figure(held_out: HeldOut) -> Figure:
    residuals = held_out.observed - held_out.predicted
    marks = histogram("residuals", "", residuals, np.histogram_bin_edges(residuals, BINS), Colour.MODEL)
    axes = Axis(f"{RESIDUAL} {held_out.target.column}"), Axis(f"% of {unit_of(held_out.cohort)}s")
    zero = Rule(key="zero", x=0.0, colour=Colour.GUIDE)
    return Figure("Distribution of the residuals", held_out_subtitle(held_out.target), *axes, (*marks, zero))

"""Several learners' held-out curves on one plot. A learner keeps its colour in all of them."""

from collections.abc import Mapping

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Line, Mark
from skt_desktop.reporting.calibration_plots import calibration_plot, curve_marks, curve_of
from skt_desktop.reporting.roc_plots import roc_plot
from skt_desktop.reporting.shown import held_out_subtitle, units_of
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.operating import mean_curve, roc_points

POINTS = 501
USUAL_ERRORS = 0.98
Styles = Mapping[str, tuple[str, int]]
"""Each curve's label and colour."""


def overlays(cohort: Cohort, held_outs: Mapping[str, HeldOut], styles: Styles) -> tuple[Figure, Figure]:
    return (_roc if cohort.target.levels else _errors)(cohort, held_outs, styles), _calibration(
        cohort, held_outs, styles
    )


def _roc(cohort: Cohort, held_outs: Mapping[str, HeldOut], styles: Styles) -> Figure:
    """Several classes' curves are averaged, so that the area is the mean AUC."""
    lines, classes = [], range(len(cohort.target.classes))
    for name, each in held_outs.items():
        curves = [roc_points(each, k) for k in classes] or [roc_points(each)]
        if all(len(x) for x, _ in curves):
            x, y = mean_curve(curves) if classes else curves[0]
            lines.append(Line(key=name, label=styles[name][0], x=x, y=y, colour=styles[name][1]))
    return roc_plot("Mean ROC curves" if classes else "ROC curves", lines, cohort.target)


def _errors(cohort: Cohort, held_outs: Mapping[str, HeldOut], styles: Styles) -> Figure:
    """What a ROC curve is for a continuous outcome: the higher, the better."""
    shares = np.linspace(0, USUAL_ERRORS, POINTS)
    lines = tuple(
        Line(
            key=name,
            label=styles[name][0],
            x=np.quantile(np.abs(each.predicted - each.observed), shares),
            y=100 * shares,
            colour=styles[name][1],
        )
        for name, each in held_outs.items()
    )
    up = Axis(f"{units_of(cohort)} within it (%)", covers=(0, 100))
    return Figure(
        "Size of the errors",
        held_out_subtitle(cohort.target),
        Axis(f"Error in {cohort.target.column}"),
        up,
        lines,
    )


def _calibration(cohort: Cohort, held_outs: Mapping[str, HeldOut], styles: Styles) -> Figure:
    """With several classes, every class's risks are pooled."""
    classes = np.arange(len(cohort.target.classes))
    marks: list[Mark] = []
    for name, each in held_outs.items():
        observed = 1.0 * (each.observed[:, None] == classes).ravel() if len(classes) else each.observed
        curve = curve_of(each, observed, each.predicted.ravel())
        marks += curve_marks(curve, name, *styles[name], with_band=False)
    return calibration_plot("Calibration" + ", classes pooled" * bool(len(classes)), marks, cohort.target)

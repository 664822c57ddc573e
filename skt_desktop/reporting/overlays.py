"""Several learners' held-out curves on one plot. A learner keeps its colour in all of them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_curve

from skt_desktop.core.figures import Axis, Colour, Figure, Line, Mark, Points
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.performance import held_out_subtitle, roc_line, roc_plot, unit_of
from skt_desktop.reporting.rates import binned
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.cross_validation import HeldOut

POINTS = 501
ROWS_IN_A_BIN = 75
"""With fewer, several learners' curves zigzag through each other."""
USUAL_ERRORS = 0.98


def overlays(cohort: Cohort, held_outs: Mapping[str, HeldOut]) -> tuple[Figure, Figure]:
    return (_roc if cohort.target.levels else _errors)(cohort, held_outs), _calibration(cohort, held_outs)


def _roc(cohort: Cohort, held_outs: Mapping[str, HeldOut]) -> Figure:
    if not cohort.target.classes:
        lines = [
            replace(roc_line(name, "", each.predictions(), LEARNERS[name].colour), label=LEARNERS[name].label)
            for name, each in held_outs.items()
        ]
        return roc_plot("ROC curves", lines, cohort.target)
    return roc_plot("Mean ROC curves", [_mean_roc(*each) for each in held_outs.items()], cohort.target)


def _mean_roc(name: str, held_out: HeldOut) -> Line:
    """The classes' sensitivities, averaged at each specificity, so that its area is the mean AUC."""
    predictions, grid = held_out.class_predictions(), np.linspace(0, 1, POINTS)
    curves = (
        roc_curve(predictions.observed == k, risks)[:2] for k, risks in enumerate(predictions.predicted.T)
    )
    hits = np.mean([np.interp(grid, *curve) for curve in curves], axis=0)
    label = LEARNERS[name].label
    return Line(
        key=name, label=label, x=np.append(0, grid), y=np.append(0, hits), colour=LEARNERS[name].colour
    )


def _errors(cohort: Cohort, held_outs: Mapping[str, HeldOut]) -> Figure:
    """What a ROC curve is for a continuous outcome: the higher, the better."""
    shares = np.linspace(0, USUAL_ERRORS, POINTS)
    lines = tuple(
        Line(
            key=name,
            label=LEARNERS[name].label,
            x=np.quantile(np.abs(each.predicted - cohort.y), shares),
            y=100 * shares,
            colour=LEARNERS[name].colour,
        )
        for name, each in held_outs.items()
    )
    up = Axis(f"{unit_of(cohort).capitalize()}s within it (%)", covers=(0, 100))
    return Figure(
        "Size of the errors",
        held_out_subtitle(cohort.target),
        Axis(f"Error in {cohort.target.column}"),
        up,
        lines,
    )


def _calibration(cohort: Cohort, held_outs: Mapping[str, HeldOut]) -> Figure:
    """With several classes, every class's risks are pooled."""
    target = cohort.target
    observed = (
        (1.0 * (cohort.y[:, None] == np.arange(len(target.classes)))).ravel() if target.classes else cohort.y
    )
    marks: list[Mark] = []
    for name, each in held_outs.items():
        bins, colour = binned(each.predicted.ravel(), observed, ROWS_IN_A_BIN), LEARNERS[name].colour
        marks.append(Line(key=name, label=LEARNERS[name].label, x=bins.x, y=bins.y, colour=colour))
        marks.append(Points(key=f"{name} bins", x=bins.x, y=bins.y, colour=colour, shape="whisker"))
    places = np.concatenate(
        [[0.0] if target.levels else [cohort.y.mean()], *(v for m in marks for v in m.columns().values())]
    )
    ends = np.array([places.min(), places.max() if marks else 1.0])
    perfect = Line(key="perfect", label="Perfect", x=ends, y=ends, colour=Colour.GUIDE, dashed=True)
    across, up = ("risk", "rate") if target.levels else (target.column, target.column)
    axes = Axis(f"Predicted {across}, in bins of equal size"), Axis(f"Observed {up}")
    return Figure(
        "Calibration" + ", classes pooled" * bool(target.classes),
        held_out_subtitle(target),
        *axes,
        (perfect, *marks),
    )

"""What depends on the threshold: its marks on other figures, and the confusion matrix."""

from dataclasses import replace

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure, Handle, matrix_axes
from skt_desktop.core.marks import Cells, Colour, Points, Rule
from skt_desktop.reporting.risk_plots import top_risk
from skt_desktop.reporting.shown import held_out_subtitle, shown_threshold
from skt_desktop.validation.held_out import HeldOut, Source
from skt_desktop.validation.operating import rates_at
from skt_desktop.validation.schemes import LEAST_THRESHOLD, MOST_THRESHOLD

STOPS = 200


def _label(held_out: HeldOut) -> str:
    return f"Threshold {shown_threshold(held_out)}" + ", optimistic" * (held_out.source is Source.PICKED)


def _stops(held_out: HeldOut) -> Floats:
    """Round values, so that the threshold shown is exactly the one used."""
    return (
        np.linspace(0, top_risk(held_out.predicted), STOPS + 1)
        .round(4)
        .clip(LEAST_THRESHOLD, MOST_THRESHOLD)[1:-1]
    )


def marked_roc(figure: Figure, held_out: HeldOut) -> Figure:
    if not np.ptp(held_out.observed):
        return figure
    stops, share = _stops(held_out), held_out.observed.mean()
    false, true = rates_at(held_out.predictions(), np.append(stops, held_out.threshold))
    x, y = false / (1 - share), true / share
    marker = Points(
        key="threshold", label=_label(held_out), x=x[-1:], y=y[-1:], colour=Colour.INK, shape="marker"
    )
    handle = Handle(held_out.threshold, (x[-1], y[-1]), stops, x[:-1], y[:-1])
    return replace(figure, marks=(*figure.marks, marker), handle=handle)


def marked_distribution(figure: Figure, held_out: HeldOut) -> Figure:
    stops, threshold = _stops(held_out), held_out.threshold
    rule = Rule(key="threshold", label=_label(held_out), x=threshold, colour=Colour.INK)
    return replace(
        figure, marks=(*figure.marks, rule), handle=Handle(threshold, (threshold, None), stops, stops)
    )


def marked_risks(figure: Figure, held_out: HeldOut) -> Figure:
    rule = Rule(key="threshold", label="Threshold", y=held_out.threshold, colour=Colour.GUIDE)
    return replace(figure, marks=(*figure.marks, rule))


def confusion_figure(held_out: HeldOut) -> Figure:
    """Where rows were scored more than once, the counts are scaled to their number in each class."""
    target, is_mean = held_out.target, not held_out.plan.scores_rows_once
    counts = held_out.predictions().confusion().T
    if is_mean:
        rows = np.bincount(held_out.scored_cohort().y.astype(np.intp), minlength=len(counts))
        counts *= (rows if target.classes else rows[::-1]) / np.maximum(counts.sum(axis=0), 1)
    texts = [f"{count:,.{int(is_mean)}f}" for count in counts.ravel()]
    if target.classes:
        axes = matrix_axes(target.classes, "Predicted class", "Observed")
    else:
        names = ("true positive", "false positive", "false negative", "true negative")
        texts = [f"{text}\n{name}" for text, name in zip(texts, names, strict=True)]
        labels = (target.event, target.non_event)
        axes = (
            Axis(f"Predicted, at {_label(held_out).lower()}", categories=labels),
            Axis("Observed", categories=labels),
        )
    places = np.arange(float(len(counts)))
    cells = Cells(key="count", x=places, y=places, values=counts, texts=tuple(texts))
    return Figure("Confusion matrix" + ", on average" * is_mean, held_out_subtitle(target), *axes, (cells,))

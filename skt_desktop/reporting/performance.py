"""Figures and tables of how well the held-out patients were predicted."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_curve

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Axis, Cells, Colour, Figure, Line, Mark, Paint, Points, Rule
from skt_desktop.core.report import Table, Tile
from skt_desktop.core.text import significant
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.measures import Estimate, auc, sensitivity, specificity
from skt_desktop.validation.predictions import Predictions


def unit_of(cohort: Cohort) -> str:
    return "row" if cohort.has_repeats else "patient"


def shown_value(estimate: Estimate) -> str:
    if np.isnan(estimate.value):
        return "undefined"
    if estimate.measure.in_outcome_units:
        return significant(estimate.value)
    return ">0.999" if 0.9995 <= estimate.value < 1 else f"{estimate.value:.3f}"


def shown_interval(estimate: Estimate) -> str:
    if estimate.interval is None or np.isnan(estimate.interval).any():
        return ""
    style = significant if estimate.measure.in_outcome_units else "{:.3f}".format
    return "–".join(map(style, estimate.interval))


def shown_threshold(predictions: Predictions) -> str:
    return significant(predictions.threshold)


def threshold_rule(cohort: Cohort) -> str:
    """How a class follows from the risks. A continuous outcome has no such rule."""
    if cohort.target.classes:
        return (
            "A patient’s predicted class is the one whose risk is the greatest multiple of its share of the "
            "data, so that a rare class can be predicted too. The shares are not tuned."
        )
    if not cohort.target.event:
        return ""
    return (
        f"A risk at or above the threshold, {significant(cohort.y.mean())}, predicts the event. That is the "
        f"share of events in the data ({cohort.y.sum():,.0f} of {len(cohort.y):,}), and is not tuned."
    )


def shown_with_interval(estimate: Estimate) -> str:
    interval = shown_interval(estimate)
    return shown_value(estimate) + (f" ({interval})" if interval else "")


def tiles(estimates: tuple[Estimate, ...], held_out: HeldOut) -> tuple[Tile, ...]:
    classes = held_out.cohort.target.classes
    facts = (
        {"chance": f"{1 / len(classes):.3f}"}
        if classes
        else {"threshold": shown_threshold(held_out.predictions())}
    )

    def detail(estimate: Estimate) -> str:
        if interval := shown_interval(estimate):
            return f"95% CI {interval}"
        return estimate.measure.detail.format(**facts)

    headline = [each for each in estimates if each.measure.is_headline]
    return tuple(Tile(e.measure.label, shown_value(e), detail(e), e.measure.meaning) for e in headline)


def held_out_subtitle(target: Target) -> str:
    return f"Held out · {target.label}"


def roc_line(key: str, name: str, predictions: Predictions, colour: Paint = Colour.MODEL) -> Line:
    """Empty while the folds so far lack one side."""
    if not np.ptp(predictions.observed):
        return Line(key=key, label=name, x=np.empty(0), y=np.empty(0), colour=colour)
    false_alarms, hits, _ = roc_curve(predictions.observed, predictions.predicted)
    return Line(key=key, label=f"{name}, AUC {auc(predictions):.3f}", x=false_alarms, y=hits, colour=colour)


def roc_plot(title: str, marks: Sequence[Mark], target: Target) -> Figure:
    corners = np.array([0.0, 1.0])
    guessing = Line(key="guessing", label="Guessing", x=corners, y=corners, colour=Colour.GUIDE, dashed=True)
    return Figure(
        title, held_out_subtitle(target), Axis("1 − specificity"), Axis("Sensitivity"), (guessing, *marks)
    )


def roc_figure(predictions: Predictions, target: Target) -> Figure:
    marks = (
        roc_line("roc", "Model", predictions),
        Points(
            key="threshold",
            label=f"Threshold {shown_threshold(predictions)}",
            x=np.array([1 - specificity(predictions)]),
            y=np.array([sensitivity(predictions)]),
            colour=Colour.INK,
            shape="marker",
        ),
    )
    return roc_plot("ROC curve", marks, target)


def confusion_figure(predictions: Predictions, target: Target) -> Figure:
    counts = predictions.confusion().T
    labels = (target.event, target.non_event)
    names = ("true positive", "false positive", "false negative", "true negative")
    texts = tuple(f"{count:,.0f}\n{name}" for count, name in zip(counts.ravel(), names, strict=True))
    places = np.arange(2.0)
    return Figure(
        "Confusion matrix",
        held_out_subtitle(target),
        Axis(f"Predicted, at threshold {shown_threshold(predictions)}", categories=labels),
        Axis("Observed", categories=labels),
        (Cells(key="count", x=places, y=places, values=counts, texts=texts),),
    )


def observed_ticks(
    places: Floats, observed: Floats, rows: Integers, target: Target, prefix: str = "Observed "
) -> list[Points]:
    """A tick for each patient, at 1 with the event and at 0 without."""
    return [
        Points(
            key=f"observed {value}",
            label=prefix + label,
            x=places[observed == value],
            y=observed[observed == value],
            rows=rows[observed == value],
            colour=colour,
            shape="tick",
        )
        for value, label, colour in [(1, target.event, Colour.EVENT), (0, target.non_event, Colour.NON_EVENT)]
    ]


def sorted_risk_figure(held_out: HeldOut) -> Figure:
    target, predictions = held_out.cohort.target, held_out.predictions()
    order = np.argsort(predictions.predicted, kind="stable")
    rank = np.arange(1.0, len(order) + 1)
    observed, rows = predictions.observed[order], held_out.rows[order]
    marks: tuple[Mark, ...] = (
        Line(key="risk", label="Risk", x=rank, y=predictions.predicted[order]),
        *observed_ticks(rank, observed, rows, target),
        Rule(key="threshold", label="Threshold", y=predictions.threshold, colour=Colour.GUIDE),
    )
    across = Axis(f"{unit_of(held_out.cohort).capitalize()}s, from lowest risk to highest")
    return Figure("Predicted and observed", held_out_subtitle(target), across, Axis("Predicted risk"), marks)


def sorted_values_figure(held_out: HeldOut) -> Figure:
    target, predictions = held_out.cohort.target, held_out.predictions()
    order = np.argsort(predictions.observed, kind="stable")
    rank = np.arange(1.0, len(order) + 1)
    marks = (
        Points(
            key="predicted",
            label="Predicted",
            x=rank,
            y=predictions.predicted[order],
            rows=held_out.rows[order],
        ),
        Line(key="observed", label="Observed", x=rank, y=predictions.observed[order], colour=Colour.INK),
    )
    across = Axis(f"{unit_of(held_out.cohort).capitalize()}s, from lowest observed value to highest")
    return Figure(
        "Predicted and observed, sorted", held_out_subtitle(target), across, Axis(target.column), marks
    )


def scatter_figure(held_out: HeldOut) -> Figure:
    target, predictions = held_out.cohort.target, held_out.predictions()
    ends = np.array([held_out.cohort.y.min(), held_out.cohort.y.max()])
    label = f"{unit_of(held_out.cohort).capitalize()}s"
    marks = (
        Points(
            key="patients", label=label, x=predictions.observed, y=predictions.predicted, rows=held_out.rows
        ),
        Line(key="perfect", label="Perfect prediction", x=ends, y=ends, colour=Colour.GUIDE, dashed=True),
    )
    axes = Axis(f"Observed {target.column}"), Axis(f"Predicted {target.column}")
    return Figure("Predicted against observed", held_out_subtitle(target), *axes, marks)


def measures_table(estimates: tuple[Estimate, ...]) -> Table:
    heading = "Value (95% CI)" if any(map(shown_interval, estimates)) else "Value"
    rows = tuple((each.measure.label, shown_with_interval(each), each.measure.meaning) for each in estimates)
    return Table(("Measure", heading, "Meaning"), rows)


def folds_table(held_out: HeldOut) -> Table:
    rows = []
    for k in range(held_out.validation.folds):
        estimates = held_out.estimates(held_out.fold == k)
        rows.append((str(k + 1), f"{np.sum(held_out.fold == k):,}", *map(shown_value, estimates)))
    header = (
        "Fold",
        f"{unit_of(held_out.cohort).capitalize()}s",
        *(each.measure.label for each in estimates),
    )
    return Table(header, tuple(rows), numeric=tuple(range(1, len(header))))

"""Figures and tables of how well the held-out patients were put in one of several classes."""

from collections.abc import Mapping

import numpy as np

from skt_desktop.core.figures import Axis, Cells, Figure, Points, matrix_axes
from skt_desktop.core.report import Table
from skt_desktop.core.text import significant
from skt_desktop.reporting.performance import (
    held_out_subtitle,
    roc_line,
    roc_plot,
    shown_with_interval,
    unit_of,
)
from skt_desktop.reporting.scores import scores_of
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.measures import Estimate


def roc_figure(held_out: HeldOut) -> Figure:
    target, predictions = held_out.cohort.target, held_out.class_predictions()
    lines = [
        roc_line(f"roc {k}", score.name, predictions.risks_of(k), score.colour)
        for k, score in enumerate(scores_of(target))
    ]
    return roc_plot("ROC curves, each class against the rest", lines, target)


def confusion_figure(held_out: HeldOut) -> Figure:
    target, counts = held_out.cohort.target, held_out.class_predictions().confusion().T
    places = np.arange(len(counts), dtype=float)
    texts = tuple(f"{count:,.0f}" for count in counts.ravel())
    return Figure(
        "Confusion matrix",
        held_out_subtitle(target),
        *matrix_axes(target.classes, "Predicted, by risk ÷ share of the data", "Observed"),
        (Cells(key="count", x=places, y=places, values=counts, texts=texts),),
    )


def own_risk_figure(held_out: HeldOut) -> Figure:
    """The risk that each patient was given for the class that they turned out to be in."""
    target, predictions = held_out.cohort.target, held_out.class_predictions()
    marks, start = [], 1.0
    for k, score in enumerate(scores_of(target)):
        members = np.flatnonzero(predictions.observed == k)
        members = members[np.argsort(predictions.predicted[members, k], kind="stable")]
        marks.append(
            Points(
                key=f"class {k}",
                label=score.name,
                x=start + np.arange(len(members)),
                y=predictions.predicted[members, k],
                rows=held_out.rows[members],
                colour=score.colour,
            )
        )
        start += len(members)
    across = Axis(f"{unit_of(held_out.cohort).capitalize()}s, by observed class and then by risk")
    up = Axis("Risk of own class", covers=(0, 1))
    return Figure("Predicted and observed", held_out_subtitle(target), across, up, tuple(marks))


def classes_table(cohort: Cohort, estimates: Mapping[str, tuple[Estimate, ...]]) -> Table:
    rows = tuple(
        (label, f"{share * len(cohort.y):,.0f}", significant(share), *map(shown_with_interval, own))
        for (label, own), share in zip(estimates.items(), cohort.class_shares, strict=True)
    )
    header = (
        "Class",
        f"{unit_of(cohort).capitalize()}s",
        "Share",
        "AUC (95% CI)",
        "Sensitivity",
        "Specificity",
    )
    return Table(header, rows, numeric=tuple(range(1, len(header))))

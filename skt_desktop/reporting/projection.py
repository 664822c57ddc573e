"""The patients on the axes that best separate their classes."""

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Paint, Points
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.text import percent
from skt_desktop.learners.explanation import HasProjection
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.scores import scores_of
from skt_desktop.tables.target import Target

JITTER = 0.3
GOLDEN = (5**0.5 - 1) / 2


def projection_sections(findings: Findings) -> list[Section]:
    if not isinstance(findings.model, HasProjection):
        return []
    text = (
        "Each axis is the weighted sum of the predictors that best parts the classes, in standard deviations "
        "within a class. The model was fitted to these same patients, so they part more cleanly than new "
        "ones would, and far more so with many predictors."
    )
    return [Section("Projection", (Paragraph(text), Figures((projection_figure(findings),))))]


def in_strips(classes: Floats) -> Floats:
    """Each row's height, spread evenly about its class's position."""
    return classes + JITTER * (2 * (np.arange(len(classes)) * GOLDEN % 1) - 1)


def class_groups(target: Target) -> tuple[tuple[str, Paint], ...]:
    if target.classes:
        return tuple((score.name, score.colour) for score in scores_of(target))
    return (f"Observed {target.non_event}", Colour.NON_EVENT), (f"Observed {target.event}", Colour.EVENT)


def projection_figure(findings: Findings) -> Figure:
    """With a single axis, each class is a strip."""
    model, cohort, target = findings.model, findings.cohort, findings.cohort.target
    places = model.transform(findings.frame)
    if places.shape[1] > 1:
        across, up = (
            Axis(f"Discriminant {k + 1} ({percent(model.axis_shares_[k])} of the separation)") for k in (0, 1)
        )
        heights = places[:, 1]
    else:
        across, up = Axis("Discriminant"), Axis(target.column, categories=target.levels)
        heights = in_strips(cohort.y)
    marks = tuple(
        Points(
            key=f"class {k}",
            label=name,
            x=places[own, 0],
            y=heights[own],
            rows=cohort.rows[own],
            colour=colour,
        )
        for k, (name, colour) in enumerate(class_groups(target))
        if (own := cohort.y == k).any()
    )
    return Figure(
        "Discriminant projection", f"Final model, training rows · {target.label}", across, up, marks
    )

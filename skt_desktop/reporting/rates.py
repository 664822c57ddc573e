"""Observed rates in bins, and the S-shaped response that shows them against the linear predictor."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Colour, Figure, Line, Mark, Paint, Points
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.risks import RISK_FLOOR
from skt_desktop.reporting.performance import held_out_subtitle, observed_ticks
from skt_desktop.reporting.scores import SDS_FOR_95_PERCENT, scores_of
from skt_desktop.validation.cross_validation import HeldOut

ROWS_IN_A_BIN = 30
FEWEST_BINS, MOST_BINS = 3, 10


@dataclass(frozen=True)
class Bins:
    """The mean place and the mean outcome of each bin's rows."""

    x: Floats
    y: Floats
    counts: Floats


def binned(x: Floats, y: Floats, size: int = ROWS_IN_A_BIN) -> Bins:
    """Bins of about equal size. Equal values share one."""
    count = int(np.clip(len(x) // size, FEWEST_BINS, MOST_BINS))
    which = np.unique(np.searchsorted(np.sort(x), x) * count // len(x), return_inverse=True)[1]
    counts = np.bincount(which).astype(float)
    return Bins(np.bincount(which, x) / counts, np.bincount(which, y) / counts, counts)


def rate_points(key: str, bins: Bins, colour: Paint, *, with_intervals: bool, label: str = "") -> Points:
    """The intervals are Wilson's, which take the rows as independent."""
    pull = SDS_FOR_95_PERCENT**2 / bins.counts
    middle = (bins.y + pull / 2) / (1 + pull)
    half = np.sqrt(pull * bins.y * (1 - bins.y) + pull**2 / 4) / (1 + pull)
    return Points(
        key=key,
        label=label or "Observed rate" + " (95% CI)" * with_intervals,
        x=bins.x,
        y=bins.y,
        limits=(middle - half, middle + half) if with_intervals else None,
        colour=colour,
        shape="whisker",
    )


def s_curve_sections(held_out: HeldOut) -> list[Section]:
    """For several classes. With two, the figure is in the overview."""
    if not held_out.cohort.target.classes:
        return []
    text = "Where the risks are right, each class’s observed rates lie on the curve."
    return [Section("Response", (Paragraph(text), Figures((s_curve_figure(held_out),))))]


def s_curve_figure(held_out: HeldOut) -> Figure:
    """Of several classes, each is set against the rest."""
    cohort, target = held_out.cohort, held_out.cohort.target
    marks: list[Mark] = []
    if target.classes:
        risks = held_out.class_predictions()
        scores = logit(risks.predicted.clip(RISK_FLOOR, 1 - RISK_FLOOR))
        for k, score in enumerate(scores_of(target)):
            bins = binned(scores[:, k], risks.risks_of(k).observed)
            marks.append(
                rate_points(
                    f"rate {k}", bins, score.colour, with_intervals=False, label=f"Observed {score.name}"
                )
            )
    else:
        predictions = held_out.predictions()
        scores = logit(predictions.predicted.clip(RISK_FLOOR, 1 - RISK_FLOOR))
        bins = binned(scores, predictions.observed)
        marks += [rate_points("rate", bins, Colour.INK, with_intervals=not cohort.has_repeats)]
        marks += observed_ticks(scores, predictions.observed, held_out.rows, target, prefix="")
    grid = np.linspace(min(scores.min(), -3), max(scores.max(), 3), 201)
    curve = Line(
        key="risk",
        label="Risk",
        x=grid,
        y=expit(grid),
        colour=Colour.GUIDE if target.classes else Colour.MODEL,
    )
    across = Axis(
        "Log-odds of each class against the rest" if target.classes else "Linear predictor (log-odds)"
    )
    return Figure(
        "S-shaped response", held_out_subtitle(target), across, Axis("Risk", covers=(0, 1)), (curve, *marks)
    )

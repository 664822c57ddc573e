"""Observed rates in bins, and the S-shaped response that shows them against the linear predictor."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Line, Mark, Paint, Points
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.risks import log_odds
from skt_desktop.reporting.risk_plots import observed_ticks
from skt_desktop.reporting.scores import scores_of
from skt_desktop.reporting.shown import held_out_subtitle
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.intervals import wilson

ROWS_IN_A_BIN = 30
FEWEST_BINS, MOST_BINS = 3, 10


@dataclass(frozen=True)
class Bins:
    """The mean place and the mean outcome of each bin's rows."""

    x: Floats
    y: Floats
    counts: Floats


def binned(x: Floats, y: Floats, copies: float = 1.0) -> Bins:
    """Bins of about equal size. Equal values share one. Each row may be there in so many `copies`."""
    count = int(np.clip(len(x) // (ROWS_IN_A_BIN * copies), FEWEST_BINS, MOST_BINS))
    which = np.unique(np.searchsorted(np.sort(x), x) * count // len(x), return_inverse=True)[1]
    counts = np.bincount(which).astype(float)
    return Bins(np.bincount(which, x) / counts, np.bincount(which, y) / counts, counts)


def rate_points(key: str, bins: Bins, colour: Paint, *, with_intervals: bool, label: str = "") -> Points:
    """The intervals are Wilson's, which take the rows as independent."""
    return Points(
        key=key,
        label=label or "Observed rate" + " (95% CI)" * with_intervals,
        x=bins.x,
        y=bins.y,
        limits=wilson(bins.y, bins.counts) if with_intervals else None,
        colour=colour,
        shape="whisker",
    )


def s_curve_section(held_out: HeldOut) -> Section:
    text = "Where the risks are right, the observed rates lie on the curve."
    return Section("Response", (Paragraph(text), Figures((s_curve_figure(held_out.by_row()),))))


def s_curve_figure(held_out: HeldOut) -> Figure:
    """Of several classes, each is set against the rest."""
    target, scores = held_out.target, log_odds(held_out.predicted)
    marks: list[Mark] = []
    if target.classes:
        for k, score in enumerate(scores_of(target)):
            bins = binned(scores[:, k], 1.0 * (held_out.observed == k))
            label = f"Observed {score.name}"
            marks.append(rate_points(f"rate {k}", bins, score.colour, with_intervals=False, label=label))
    else:
        bins = binned(scores, held_out.observed)
        marks += [rate_points("rate", bins, Colour.INK, with_intervals=not held_out.cohort.has_repeats)]
        marks += observed_ticks(scores, held_out, prefix="")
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

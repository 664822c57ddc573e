"""One predictor's effect: a curve for a number, and bars for a category. Effects here are `by_score`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.figures import Axis
from skt_desktop.core.marks import Bars, Colour, Line, Mark, Points, Rule
from skt_desktop.learners.explanation import MISSING, Effect
from skt_desktop.reporting.grids import counts_on, usual_range
from skt_desktop.reporting.intervals import with_intervals
from skt_desktop.reporting.scores import Score, margins_of

MOST_CATEGORIES = 10
MOST_BARS = 30
RUG_TICKS = 100
MISSING_WIDTH = 0.4
ZERO = Rule(key="zero", y=0.0, colour=Colour.GUIDE)

Drawing = tuple[Axis, Axis, tuple[Mark, ...]]


def draw_single(effect: Effect, column: pd.Series, scale: Axis, scores: Sequence[Score]) -> Drawing:
    (grid,) = effect.grids
    if isinstance(grid, tuple):
        return _categories(effect, grid, column, scale, scores)
    across = Axis(effect.predictors[0])
    marks = _curves(effect, grid, scores)
    if effect.missing is not None:
        across = replace(across, missing=(grid[-1], grid[-1] + MISSING_WIDTH * np.ptp(grid)))
        marks += _missing(*effect.missing, grid, int(column.isna().sum()), scores)
    return across, scale, (ZERO, *marks, data_ticks(column, marks, scale))


def _key(name: str, score: Score) -> str:
    return f"{name}: {score.name}" if score.name else name


def _curves(effect: Effect, grid: Floats, scores: Sequence[Score]) -> list[Mark]:
    lines = [
        Line(key=_key("effect", score), label=score.name or "Effect", x=grid, y=values, colour=score.colour)
        for score, values in zip(scores, effect.values.T, strict=True)
    ]
    return with_intervals(lines, effect.sd)


def _missing(values: Floats, sd: Floats, grid: Floats, count: int, scores: Sequence[Score]) -> list[Mark]:
    """Points side by side, past the end of the curve."""
    places = grid[-1] + MISSING_WIDTH * np.ptp(grid) * np.linspace(0.1, 0.9, len(scores) + 2)[1:-1]
    return [
        Points(
            key=_key("missing", score),
            label=f"Missing (n = {count:,})",
            x=places[[k]],
            y=values[[k]],
            margins=margins_of(sd[[k]]),
            colour=score.colour,
            shape="marker",
        )
        for k, score in enumerate(scores)
    ]


def vertical_extent(marks: Iterable[Mark], also: Sequence[float]) -> tuple[float, float]:
    heights = [values for mark in marks for name, values in mark.columns().items() if name != "x"]
    every = np.concatenate([*heights, also])
    return np.nanmin(every), np.nanmax(every)


def data_ticks(
    column: pd.Series, marks: Sequence[Mark], scale: Axis, among: Booleans | None = None
) -> Points:
    """A tick for each patient `among` the rows, or for each percentile if there are more, under the marks."""
    extent = vertical_extent(marks, scale.covers)
    values = (column if among is None else column[among]).dropna()
    usual = values[values.between(*usual_range(column))].to_numpy()
    ticks = np.sort(usual)[np.linspace(0, len(usual) - 1, min(len(usual), RUG_TICKS)).round().astype(np.intp)]
    beyond = len(values) - len(usual)
    return Points(
        key="spread",
        label=f"Data ({beyond:,} off the axis)" if beyond else "Data",
        x=ticks,
        y=np.full(len(ticks), extent[0] - 0.06 * np.ptp(extent)),
        colour=Colour.GUIDE,
        shape="tick",
    )


def _categories(
    effect: Effect, labels: tuple[str, ...], column: pd.Series, scale: Axis, scores: Sequence[Score]
) -> Drawing:
    values, sd = effect.values, effect.sd
    if effect.missing is not None:
        labels = (*labels, MISSING)
        values, sd = np.vstack([values, effect.missing[0]]), np.vstack([sd, effect.missing[1]])
    most = min(MOST_CATEGORIES, MOST_BARS // len(scores))
    sizes = np.where(np.array(labels) == MISSING, np.inf, np.abs(values).max(axis=1))
    shown = np.sort(np.argsort(-sizes, kind="stable")[:most])
    counts = counts_on(labels, column)
    up = Axis(effect.predictors[0], categories=tuple(f"{labels[i]} (n = {counts[i]:,})" for i in shown))
    if len(shown) < len(labels):
        scale = replace(scale, label=f"{scale.label}; {len(shown)} of {len(labels)} categories")
    bars = tuple(
        Bars(
            key=_key("effect", score),
            label=score.name or ("Effect" if margins_of(sd) is None else "Effect, with 95% interval"),
            values=values[shown, k],
            margins=margins_of(sd[shown, k]),
            colour=score.colour,
            lane=k,
            lanes=len(scores),
        )
        for k, score in enumerate(scores)
    )
    return scale, up, bars

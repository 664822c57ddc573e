"""Each term's curve or surface, along its predictors' own units."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.ndimage import binary_dilation

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.figures import (
    SERIES_COLOURS,
    Axis,
    Band,
    Bars,
    Cells,
    Colour,
    Figure,
    Line,
    Mark,
    Points,
    Rule,
)
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.text import percent
from skt_desktop.learners.explanation import MISSING, Effect, Grid
from skt_desktop.learners.inputs import locate_categories
from skt_desktop.reporting.terms import term_name
from skt_desktop.tables.target import Target

MOST_CATEGORIES = 10
RUG_TICKS = 100
NEARBY_CELLS = 3
MARGIN = "±2 SD"

Drawing = tuple[Axis, Axis, Sequence[Mark]]


def effect_figures(
    effects: Sequence[Effect], shares: Floats, frame: pd.DataFrame, target: Target
) -> tuple[Figure, ...]:
    """Every axis covers the strongest single effect, so that a weak one looks weak."""
    singles = np.concatenate([[0.0], *(each.values for each in effects if len(each.grids) == 1)])
    label = "Change in log-odds" if target.kind is OutcomeKind.BINARY else f"Change in {target.column}"
    scale = Axis(label, covers=(singles.min(), singles.max()))
    figures = []
    for rank, (effect, share) in enumerate(zip(effects, shares, strict=True), start=1):
        x, y, marks = _draw(_with_own_terms(effect, effects), frame, scale)
        subtitle = f"{percent(share)} of variation · {target.label}"
        figures.append(Figure(f"{rank}. {term_name(effect.predictors)}", subtitle, x, y, tuple(marks)))
    return tuple(figures)


def _with_own_terms(effect: Effect, effects: Sequence[Effect]) -> Effect:
    """A pair is drawn with its predictors' own terms added. Alone, a weaker rise would look like a fall."""
    if len(effect.grids) == 1:
        return effect
    singles = {each.predictors[0]: each for each in effects if len(each.grids) == 1}
    values = effect.values
    for axis, (name, grid) in enumerate(zip(effect.predictors, effect.grids, strict=True)):
        if own := singles.get(name):
            added = (
                own.values if isinstance(grid, tuple) else np.interp(grid, np.array(own.grids[0]), own.values)
            )
            values = values + np.expand_dims(added, 1 - axis)
    return replace(effect, values=values)


def _draw(effect: Effect, frame: pd.DataFrame, scale: Axis) -> Drawing:
    if len(effect.grids) == 2:
        return _pair(effect, frame, scale)
    grid = effect.grids[0]
    if isinstance(grid, tuple):
        return _categories(effect, grid, scale)
    return _curve(effect, grid, frame[effect.predictors[0]], scale)


def _curve(effect: Effect, grid: Floats, column: pd.Series, scale: Axis) -> Drawing:
    low, high = effect.values - 2 * effect.sd, effect.values + 2 * effect.sd
    extent = np.concatenate([low, high, scale.covers, (effect.missing or [0.0])[:1]])
    rug = np.nanquantile(column, np.linspace(0, 1, RUG_TICKS))
    floor = np.full(RUG_TICKS, extent.min() - 0.06 * np.ptp(extent))
    marks: list[Mark] = [
        Rule(key="zero", y=0.0, colour=Colour.GUIDE),
        Line(key="effect", label="Effect", x=grid, y=effect.values),
        Band(key="margin", label=MARGIN, x=grid, low=low, high=high),
        Points(key="spread", label="Data", x=rug, y=floor, colour=Colour.GUIDE, shape="tick"),
    ]
    if effect.missing is not None:
        label = f"Missing ({column.isna().sum():,})"
        marks.append(Rule(key="missing", label=label, y=float(effect.missing[0]), colour=Colour.INK))
    return Axis(effect.predictors[0]), scale, marks


def _categories(effect: Effect, labels: tuple[str, ...], scale: Axis) -> Drawing:
    values, sd = effect.values, effect.sd
    if effect.missing is not None:
        labels, values, sd = (
            (*labels, MISSING),
            np.append(values, effect.missing[0]),
            np.append(sd, effect.missing[1]),
        )
    shown = np.sort(np.argsort(-np.abs(values), kind="stable")[:MOST_CATEGORIES])
    note = "" if len(shown) == len(labels) else f", largest {len(shown)} of {len(labels)} categories"
    bars = Bars(key="effect", label=f"Effect {MARGIN}{note}", values=values[shown], margins=2 * sd[shown])
    return scale, Axis(effect.predictors[0], categories=tuple(labels[i] for i in shown)), [bars]


def _pair(effect: Effect, frame: pd.DataFrame, scale: Axis) -> Drawing:
    """Numbers go across. Nothing is drawn far from every patient, where the surface is only a guess."""
    names, grids = effect.predictors, effect.grids
    scale = replace(scale, label=scale.label.replace("Change", "Joint change", 1))
    values = np.where(_has_patients(effect, frame), effect.values, np.nan)
    if isinstance(grids[0], tuple):
        names, grids, values = names[::-1], grids[::-1], values.T
    across, up = grids
    if not isinstance(across, tuple) and isinstance(up, tuple) and len(up) <= SERIES_COLOURS:
        # Labels such as 0 and 1 mean nothing without their column's name.
        prefix = f"{names[1]} = " if max(map(len, up)) <= 3 else ""
        lines = [
            Line(key=f"line {j}", label=prefix + label, x=across, y=values[:, j], colour=j)
            for j, label in enumerate(up)
        ]
        return Axis(names[0]), scale, [Rule(key="zero", y=0.0, colour=Colour.GUIDE), *lines]
    x, y = (np.arange(len(grid), dtype=float) if isinstance(grid, tuple) else grid for grid in grids)
    first, second = (
        Axis(name, categories=grid if isinstance(grid, tuple) else ())
        for name, grid in zip(names, grids, strict=True)
    )
    return first, second, [Cells(key="effect", label=scale.label, x=x, y=y, values=values, signed=True)]


def _has_patients(effect: Effect, frame: pd.DataFrame) -> Booleans:
    first, second = (_places(frame[p], grid) for p, grid in zip(effect.predictors, effect.grids, strict=True))
    known = (first >= 0) & (second >= 0)
    occupied = np.zeros(effect.values.shape, dtype=bool)
    occupied[first[known], second[known]] = True
    reach = [1 if isinstance(grid, tuple) else 2 * NEARBY_CELLS + 1 for grid in effect.grids]
    return binary_dilation(occupied, np.ones(reach))


def _places(column: pd.Series, grid: Grid) -> Integers:
    """Each row's nearest place on the grid, or -1."""
    if isinstance(grid, tuple):
        return locate_categories(column, grid)
    places = np.interp(column.to_numpy(), grid, np.arange(len(grid)))
    return np.where(np.isnan(places), -1, places.round()).astype(np.intp)

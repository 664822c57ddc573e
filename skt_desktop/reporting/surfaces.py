"""A pair's effect as a heat map or lines, and a triple's as a few slices. Effects here are `by_score`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.ndimage import binary_dilation

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.figures import SERIES_COLOURS, Axis, Cells, Line
from skt_desktop.learners.explanation import Effect, Grid
from skt_desktop.reporting.curves import ZERO, Drawing
from skt_desktop.reporting.grids import count_outliers, counts_on, places_on, resampled, usual_range
from skt_desktop.reporting.scores import Score, are_cryptic

NEARBY_SHARE = 0.1
SLICE_QUANTILES = (1 / 6, 1 / 2, 5 / 6)
MOST_SLICES = 4


@dataclass(frozen=True)
class _Slice:
    """`values` is (across, up, scores), and NaN far from every patient, where it is only a guess."""

    caption: str
    values: Floats


def with_own_terms(effect: Effect, effects: Sequence[Effect]) -> Effect:
    """The term plus the smaller terms of its predictors. Alone, a weaker rise would look like a fall."""
    values = effect.values
    for own in effects:
        if set(own.predictors) < set(effect.predictors):
            added, axes = own.values, [effect.predictors.index(name) for name in own.predictors]
            for axis, (grid, joint_axis) in enumerate(zip(own.grids, axes, strict=True)):
                added = resampled(added, axis, grid, effect.grids[joint_axis])
            values = values + np.expand_dims(added, [a for a in range(len(effect.grids)) if a not in axes])
    return replace(effect, values=values)


def draw_surfaces(
    effect: Effect, frame: pd.DataFrame, scale: Axis, scores: Sequence[Score]
) -> list[tuple[str, Drawing]]:
    """Captioned drawings, all on one scale."""
    effect = _numbers_first(effect)
    slices = _slices(effect, frame)
    slices = [each for each in slices if not np.isnan(each.values).all()] or slices
    every = np.array([each.values for each in slices])
    low, high = float(np.nanmin(every, initial=0)), float(np.nanmax(every, initial=0))
    scale = Axis(scale.label.replace("Change", "Joint change", 1), covers=(*scale.covers, low, high))
    (across, up), columns = effect.grids[:2], [frame[name] for name in effect.predictors]
    first, second = _axis(across, columns[0]), _axis(up, columns[1])
    if not isinstance(across, tuple) and isinstance(up, tuple) and len(up) <= SERIES_COLOURS:
        first = replace(first, covers=(across[0], across[-1]))
        return [
            (_joined(each.caption, caption), (first, scale, (ZERO, *lines)))
            for each in slices
            for caption, lines in _lines(across, second, each.values, scores)
        ]
    x, y = (np.arange(len(grid), dtype=float) if isinstance(grid, tuple) else grid for grid in (across, up))
    cells = partial(Cells, key="effect", label=scale.label, x=x, y=y, signed=True, limit=max(-low, high))
    return [
        (
            _joined(score.name, each.caption),
            (first, second, (cells(values=each.values[..., k], colour=score.colour),)),
        )
        for k, score in enumerate(scores)
        for each in slices
    ]


def _joined(*captions: str) -> str:
    return " · ".join(filter(None, captions))


def _numbers_first(effect: Effect) -> Effect:
    """Numbers go across, and the category with the fewest values is the one to slice by."""
    sizes = [len(grid) if isinstance(grid, tuple) else np.inf for grid in effect.grids]
    order = sorted(range(len(sizes)), key=lambda axis: -sizes[axis])
    return Effect(
        tuple(effect.predictors[axis] for axis in order),
        tuple(effect.grids[axis] for axis in order),
        effect.values.transpose(*order, -1),
        effect.sd.transpose(*order, -1),
    )


def _slices(effect: Effect, frame: pd.DataFrame) -> list[_Slice]:
    places = [
        places_on(grid, frame[name]) for name, grid in zip(effect.predictors, effect.grids, strict=True)
    ]

    def cut(caption: str, values: Floats, rows: Booleans) -> _Slice:
        near = _near_patients(effect.grids[:2], places[0][rows], places[1][rows])
        return _Slice(caption, np.where(near[..., None], values, np.nan))

    if len(effect.grids) == 2:
        return [cut("", effect.values, np.ones(len(frame), dtype=bool))]
    name, grid = effect.predictors[2], effect.grids[2]
    if isinstance(grid, tuple):
        commonest = np.sort(np.argsort(-counts_on(grid, frame[name]), kind="stable")[:MOST_SLICES])
        return [cut(f"{name} = {grid[i]}", effect.values[:, :, i], places[2] == i) for i in commonest]
    levels = np.unique(np.quantile(frame[name].dropna(), SLICE_QUANTILES, method="nearest"))
    if len(levels) == 1:
        levels = np.unique([*levels, *usual_range(frame[name])])
    values, nearest = resampled(effect.values, 2, grid, levels), places_on(levels, frame[name])
    return [cut(f"{name} = {level:g}", values[:, :, i], nearest == i) for i, level in enumerate(levels)]


def _near_patients(grids: Sequence[Grid], across: Integers, up: Integers) -> Booleans:
    known = (across >= 0) & (up >= 0)
    occupied = np.zeros([len(grid) for grid in grids], dtype=bool)
    occupied[across[known], up[known]] = True
    reach = [1 if isinstance(grid, tuple) else 2 * round(NEARBY_SHARE * len(grid)) + 1 for grid in grids]
    return binary_dilation(occupied, np.ones(reach))


def _lines(x: Floats, groups: Axis, values: Floats, scores: Sequence[Score]) -> list[tuple[str, list[Line]]]:
    """One plot with a line for each category or, where colours mean classes, a plot for each category."""
    if len(scores) == 1:
        prefix = f"{groups.label} = " if are_cryptic(groups.categories) else ""
        lines = [
            Line(key=f"line {j}", label=prefix + label, x=x, y=values[:, j, 0], colour=j)
            for j, label in enumerate(groups.categories)
        ]
        return [("", lines)]
    return [
        (
            f"{groups.label} = {label}",
            [
                Line(key=s.name, label=s.name, x=x, y=y, colour=s.colour)
                for s, y in zip(scores, values[:, j].T, strict=True)
            ],
        )
        for j, label in enumerate(groups.categories)
        if not np.isnan(values[:, j]).all()
    ]


def _axis(grid: Grid, column: pd.Series) -> Axis:
    if isinstance(grid, tuple):
        return Axis(str(column.name), categories=grid)
    beyond = count_outliers(column)
    return Axis(f"{column.name} ({beyond:,} off the axis)" if beyond else str(column.name))

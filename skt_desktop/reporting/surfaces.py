"""A pair's effect as a heat map or lines, and a triple's as a few slices. Effects here are `by_score`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from statistics import median

import numpy as np
import pandas as pd
from scipy.ndimage import binary_dilation

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.figures import Axis
from skt_desktop.core.marks import SERIES_COLOURS, Cells, Line, Mark
from skt_desktop.learners.explanation import Effect, Grid
from skt_desktop.reporting.curves import ZERO, Drawing, data_ticks, vertical_extent
from skt_desktop.reporting.grids import count_outliers, counts_on, places_on, resampled, usual_range
from skt_desktop.reporting.intervals import with_intervals
from skt_desktop.reporting.scores import Score, are_cryptic

NEARBY_SHARE = 0.1
SLICE_QUANTILES = (1 / 6, 1 / 2, 5 / 6)
MOST_SLICES = 4


@dataclass(frozen=True)
class _Slice:
    """`values` and `sd` are (across, up, scores). Away from `near` the patients, they are only a guess."""

    caption: str
    values: Floats
    sd: Floats
    rows: Booleans
    near: Booleans

    @property
    def shown(self) -> Floats:
        return np.where(self.near[..., None], self.values, np.nan)


def joint_effect(effect: Effect, own_terms: Sequence[Effect]) -> Effect:
    """The term plus terms of some of its predictors. Alone, a weaker rise would look like a fall.

    Their variances are added, as if their errors were independent.
    """

    def spread_out(values: Floats, own: Effect) -> Floats:
        axes = [effect.predictors.index(name) for name in own.predictors]
        for axis, (grid, joint_axis) in enumerate(zip(own.grids, axes, strict=True)):
            values = resampled(values, axis, grid, effect.grids[joint_axis])
        return np.expand_dims(values, [a for a in range(len(effect.grids)) if a not in axes])

    values = sum((spread_out(own.values, own) for own in own_terms), effect.values)
    variances = sum((spread_out(own.sd, own) ** 2 for own in own_terms), effect.sd**2)
    return replace(effect, values=values, sd=np.sqrt(variances))


def draw_surfaces(
    effect: Effect, frame: pd.DataFrame, scale: Axis, scores: Sequence[Score]
) -> list[tuple[str, Drawing]]:
    """Captioned drawings. Lines share one axis; the caller sets the heat maps' scale."""
    effect = _numbers_first(effect)
    slices = _slices(effect, frame)
    slices = [each for each in slices if each.near.any()] or slices
    (across, up), columns = effect.grids[:2], [frame[name] for name in effect.predictors]
    if not isinstance(across, tuple) and isinstance(up, tuple) and len(up) <= SERIES_COLOURS:
        groups = places_on(up, columns[1])
        plots = [
            (_joined(each.caption, caption), marks, each.rows & np.isin(groups, shown))
            for each in slices
            for caption, marks, shown in _lines(across, _axis(up, columns[1]), _unbroken(each), scores)
        ]
        extent = vertical_extent((mark for _, marks, _ in plots for mark in marks), [0.0])
        scale = replace(scale, covers=(*scale.covers, *extent))
        first = Axis(effect.predictors[0], covers=(across[0], across[-1]))
        return [
            (caption, (first, scale, (ZERO, *marks, data_ticks(columns[0], (), scale, rows))))
            for caption, marks, rows in plots
        ]
    first, second = _axis(across, columns[0]), _axis(up, columns[1])
    x, y = (np.arange(len(grid), dtype=float) if isinstance(grid, tuple) else grid for grid in (across, up))
    cells = partial(Cells, key="effect", label=scale.label, x=x, y=y, signed=True)
    return [
        (
            _joined(score.name, each.caption),
            (first, second, (cells(values=each.shown[..., k], colour=score.colour),)),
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

    def cut(caption: str, values: Floats, sd: Floats, rows: Booleans) -> _Slice:
        return _Slice(caption, values, sd, rows, _near_patients(effect.grids[:2], places[:2], rows))

    if len(effect.grids) == 2:
        return [cut("", effect.values, effect.sd, np.ones(len(frame), dtype=bool))]
    name, grid = effect.predictors[2], effect.grids[2]
    if isinstance(grid, tuple):
        commonest = np.sort(np.argsort(-counts_on(grid, frame[name]), kind="stable")[:MOST_SLICES])
        return [
            cut(f"{name} = {grid[i]}", effect.values[:, :, i], effect.sd[:, :, i], places[2] == i)
            for i in commonest
        ]
    levels = np.unique(np.quantile(frame[name].dropna(), SLICE_QUANTILES, method="nearest"))
    if len(levels) == 1:
        levels = np.unique([*levels, *usual_range(frame[name])])
    values, sd = (resampled(each, 2, grid, levels) for each in (effect.values, effect.sd))
    nearest = places_on(levels, frame[name])
    return [
        cut(f"{name} = {level:g}", values[:, :, i], sd[:, :, i], nearest == i)
        for i, level in enumerate(levels)
    ]


def _near_patients(grids: Sequence[Grid], places: Sequence[Integers], rows: Booleans) -> Booleans:
    across, up = places
    known = rows & (across >= 0) & (up >= 0)
    occupied = np.zeros([len(grid) for grid in grids], dtype=bool)
    occupied[across[known], up[known]] = True
    return binary_dilation(
        occupied, np.ones([2 * _reach(*each) + 1 for each in zip(grids, places, strict=True)])
    )


def _reach(grid: Grid, places: Integers) -> int:
    """How many places either side of a patient are near. A count's values reach half way to the next."""
    if isinstance(grid, tuple):
        return 0
    steps = np.diff(np.unique(places[places >= 0])).tolist()
    return max(round(NEARBY_SHARE * len(grid)), math.ceil(median(steps) / 2) if steps else 0)


def _unbroken(cut: _Slice) -> _Slice:
    """A line runs from its first patient to its last."""
    after_first, before_last = (np.logical_or.accumulate(near) for near in (cut.near, cut.near[::-1]))
    return replace(cut, near=after_first & before_last[::-1])


def _lines(
    x: Floats, groups: Axis, cut: _Slice, scores: Sequence[Score]
) -> list[tuple[str, list[Mark], list[int]]]:
    """One plot with a line for each category or, where colours mean classes, a plot for each category.

    Each is a caption, its marks, and the positions of the categories that it shows.
    """
    values = cut.shown
    if len(scores) == 1:
        prefix = f"{groups.label} = " if are_cryptic(groups.categories) else ""
        lines = [
            Line(key=f"line {j}", label=prefix + label, x=x, y=values[:, j, 0], colour=j)
            for j, label in enumerate(groups.categories)
        ]
        return [("", with_intervals(lines, cut.sd[..., 0]), list(range(len(lines))))]
    plots = []
    for j in np.flatnonzero(cut.near.any(axis=0)).tolist():
        lines = [
            Line(key=s.name, label=s.name, x=x, y=y, colour=s.colour)
            for s, y in zip(scores, values[:, j].T, strict=True)
        ]
        plots.append((f"{groups.label} = {groups.categories[j]}", with_intervals(lines, cut.sd[:, j]), [j]))
    return plots


def _axis(grid: Grid, column: pd.Series) -> Axis:
    if isinstance(grid, tuple):
        return Axis(str(column.name), categories=grid)
    beyond = count_outliers(column)
    return Axis(f"{column.name} ({beyond:,} off the axis)" if beyond else str(column.name))

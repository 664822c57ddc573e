"""The places at which an effect is drawn, and which of them the patients occupy."""

from dataclasses import replace

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.explanation import MISSING, Effect, Grid, HasTerms
from skt_desktop.learners.inputs import locate_categories
from skt_desktop.reporting.scores import contributions_by_score

TAIL = 0.02


def usual_range(column: pd.Series) -> tuple[float, float]:
    """The range without far outliers: those further from the middle 96% of values than that is wide."""
    values = column.dropna().to_numpy()
    low, high = np.quantile(values, TAIL, method="higher"), np.quantile(values, 1 - TAIL, method="lower")
    if high > low:
        values = values[(values >= 2 * low - high) & (values <= 2 * high - low)]
    return float(values.min()), float(values.max())


def count_outliers(column: pd.Series) -> int:
    return int(column.count() - column.between(*usual_range(column)).sum())


def places_on(grid: Grid, column: pd.Series) -> Integers:
    """Each row's nearest place on the grid, or -1."""
    if isinstance(grid, tuple):
        if column.dtype.kind == "f":
            # A number with few values has labels, which may be rounded.
            labels = [label for label in grid if label != MISSING]
            distances = np.abs(np.subtract.outer(column.to_numpy(), np.array(labels, dtype=float)))
            column = pd.Series(np.array(labels, dtype=object)[distances.argmin(axis=1)]).mask(
                column.isna().to_numpy()
            )
        return locate_categories(column, grid)
    places = np.interp(column.to_numpy(), grid, np.arange(len(grid)))
    return np.where(np.isnan(places), -1, places.round()).astype(np.intp)


def counts_on(grid: Grid, column: pd.Series) -> Integers:
    return np.bincount(places_on(grid, column) + 1, minlength=len(grid) + 1)[1:]


def resampled(values: Floats, axis: int, old: Grid, new: Grid) -> Floats:
    """`values` with one axis moved to another grid of the same predictor. An unknown category gets 0."""
    if isinstance(old, tuple) or isinstance(new, tuple):
        places = places_on(old, pd.Series(new, dtype=float if isinstance(old, np.ndarray) else None))
        weights = np.equal.outer(places, np.arange(len(old))).astype(float)
    else:
        weights = np.column_stack([np.interp(new, old, unit) for unit in np.eye(len(old))])
    return np.moveaxis(np.tensordot(weights, values, (1, axis)), 0, axis)


def where_patients_are(effect: Effect, term: int, model: HasTerms, frame: pd.DataFrame) -> Effect:
    """The effect over each number's usual range, and evenly spaced if it is a surface.

    A grid that stretches to a far outlier has few places among the other patients, so the model is asked
    again rather than interpolated.
    """
    grids = tuple(
        grid if isinstance(grid, tuple) else _narrowed(grid, frame[name], evenly=len(effect.grids) > 1)
        for name, grid in zip(effect.predictors, effect.grids, strict=True)
    )
    if all(new is old for new, old in zip(grids, effect.grids, strict=True)):
        return effect
    shape = tuple(map(len, grids))
    cells = np.indices(shape).reshape(len(shape), -1)
    probes = frame.iloc[np.zeros(cells.shape[1], dtype=np.intp)].reset_index(drop=True)
    sd = effect.sd
    for axis, (name, grid) in enumerate(zip(effect.predictors, grids, strict=True)):
        if isinstance(grid, tuple):
            examples = np.equal.outer(np.arange(len(grid)), places_on(grid, frame[name])).argmax(axis=1)
            probes[name] = frame[name].array[examples[cells[axis]]]
        else:
            probes[name] = grid[cells[axis]]
            sd = resampled(sd, axis, effect.grids[axis], grid)
    values = contributions_by_score(model, probes)[:, term].reshape(*shape, -1)
    return replace(effect, grids=grids, values=values, sd=sd)


def _narrowed(grid: Floats, column: pd.Series, *, evenly: bool) -> Floats:
    low, high = usual_range(column)
    steps = np.diff(grid)
    is_uneven = not np.allclose(steps, steps[:1], atol=0)
    if grid[0] < low or grid[-1] > high or (evenly and is_uneven):
        return np.linspace(low, high, len(grid))
    return grid

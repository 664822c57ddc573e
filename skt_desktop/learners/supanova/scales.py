"""Where a value stands on its predictor's scale.

Every function of a predictor is a table of WIDTH entries, and a value is a place in that table: from 0 to
STEPS for a number, a whole place for a category, and GAP for what is unknown.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.explanation import MISSING, Grid, number_label
from skt_desktop.learners.inputs import (
    Categories,
    as_categories,
    locate_categories,
    number_columns,
    number_rows,
    quantiles_of,
)

STEPS = 100
GAP = STEPS + 1
WIDTH = GAP + 1
MOST_CATEGORIES = STEPS
QUANTILES = 65
FEW_VALUES = 10
RANK_WEIGHT = 0.4
LONGEST_TAIL = 2.0
BATCH_VALUES = 500_000


@dataclass(frozen=True)
class NumberScale:
    """A value's place lies between its rank and its position in the range, and is flat beyond the range.

    Nothing is known between the few values of a count or a grade. They take neighbouring places, so that
    every function joins them directly, and `grades` keeps where they stand from 0 to 1.
    """

    knots: Floats
    places: Floats
    distinct: int
    grades: Floats = field(default_factory=lambda: np.empty(0))

    def locate(self, values: Floats) -> Floats:
        return np.fmin(np.interp(values, self.knots, self.places), GAP)

    def grid(self, points: int, *, evenly: bool) -> tuple[Grid, Floats]:
        """Where to draw this predictor, and the places there. Two values are shown as categories."""
        if self.distinct == 2:
            return tuple(map(number_label, self.knots)), self.places
        values = np.linspace(self.knots[0], self.knots[-1], points)
        if not evenly:
            # The knots follow the data, so a curve keeps its detail where an outlier stretches the range.
            values = np.union1d(values, self.knots)
        return values, self.locate(values)


@dataclass(frozen=True)
class CategoryScale:
    labels: tuple[str, ...]

    @property
    def distinct(self) -> int:
        return len(self.labels)

    def grid(self, points: int, *, evenly: bool) -> tuple[Grid, Floats]:
        return self.labels, np.arange(self.distinct, dtype=float)


Scale = NumberScale | CategoryScale


def learn_scales(frame: pd.DataFrame, monitor: Monitor) -> tuple[dict[int, Scale], Floats]:
    """The scales of the columns that vary, by position, and their places, as (those columns, rows)."""
    found: dict[int, tuple[Scale, Floats]] = {}
    numeric = number_columns(frame)
    for some in row_blocks(len(numeric), len(frame), BATCH_VALUES):
        monitor.check()
        batch = numeric[some]
        values = number_rows(frame, batch)
        for p, scale, column in zip(batch, _number_scales(values), values, strict=True):
            if scale:
                found[p] = scale, scale.locate(column)
    # A number with one value and gaps, as a tick box gives, is a category too.
    for p in set(range(frame.shape[1])).difference(found):
        monitor.check()
        if learned := _category_scale(as_categories(frame.iloc[:, p])):
            found[p] = learned
    order = sorted(found)
    return {p: found[p][0] for p in order}, np.array([found[p][1] for p in order])


def locate_rows(frame: pd.DataFrame, scales: Mapping[int, Scale]) -> Floats:
    """Shape (scales, rows)."""
    numeric = [p for p, scale in scales.items() if isinstance(scale, NumberScale)]
    values = dict(zip(numeric, number_rows(frame, numeric), strict=True))
    places = np.empty((len(scales), len(frame)))
    for row, (p, scale) in zip(places, scales.items(), strict=True):
        if isinstance(scale, NumberScale):
            row[:] = scale.locate(values[p])
        else:
            row[:] = locate_categories(frame.iloc[:, p], scale.labels) % WIDTH
    return places


def _category_scale(categories: Categories) -> tuple[CategoryScale, Floats] | None:
    kept, _ = categories.learnable(MOST_CATEGORIES)
    if len(kept) < 2:
        return None
    known = {label: place for place, label in enumerate(kept)}
    places = np.array([known.get(label, GAP) for label in (*categories.labels, MISSING)], dtype=float)
    return CategoryScale(kept), places[categories.codes]


def _number_scales(values: Floats) -> list[NumberScale | None]:
    """A scale for each row of `values` that varies."""
    ordered = np.sort(values)
    rises = ordered[:, 1:] > ordered[:, :-1]
    quantiles = quantiles_of(ordered, _INDEX / (QUANTILES - 1))
    least, most = quantiles[:, :1], quantiles[:, -1:]
    span = np.where(most > least, most - least, 1)
    # Rounding makes tied quantiles equal again after the running mean.
    shares = _smoothed((quantiles - least) / span).round(12)
    places = STEPS * ((1 - RANK_WEIGHT) * _tails_shortened(shares) + RANK_WEIGHT * _middle_ranks(shares))
    knots = np.where(shares == 1, most, least + span * shares)

    scales: list[NumberScale | None] = []
    for j, distinct in enumerate((1 + rises.sum(axis=1)).tolist()):
        if distinct > FEW_VALUES:
            scales.append(NumberScale(knots[j], places[j], distinct))
        elif distinct > 2:
            seen = np.concatenate([ordered[j, :1], ordered[j, 1:][rises[j]]])
            grades = np.interp(seen, knots[j], places[j]) / STEPS
            scales.append(NumberScale(seen, np.arange(distinct, dtype=float), distinct, grades))
        elif distinct == 2:
            scales.append(NumberScale(knots[j, :: QUANTILES - 1], np.array([0.0, STEPS]), distinct))
        else:
            scales.append(None)
    return scales


def _smoothed(quantiles: Floats) -> Floats:
    """Each stays within two of its own place, and the extremes take no part, so outliers cannot drag them."""
    low, high = (quantiles[:, (_INDEX + step).clip(1, QUANTILES - 2)] for step in (-2, 2))
    smooth = (quantiles @ _SMOOTHER.T).clip(low, high)
    smooth[:, :: QUANTILES - 1] = quantiles[:, :: QUANTILES - 1]
    return smooth


def _tails_shortened(ordered: Floats) -> Floats:
    """From 0 to 1 along each row, with no gap longer than LONGEST_TAIL times the span of the middle."""
    middle = ordered[:, -4:-3] - ordered[:, 3:4]
    gaps = np.minimum(np.diff(ordered, prepend=0), np.where(middle > 0, LONGEST_TAIL * middle, 1)).cumsum(
        axis=1
    )
    return gaps / np.maximum(gaps[:, -1:], 1e-300)


def _middle_ranks(ordered: Floats) -> Floats:
    """From 0 to 1 along each row, with ties sharing their middle rank."""
    is_tie = ordered[:, 1:] == ordered[:, :-1]
    first, last = np.tile(_INDEX, (2, len(ordered), 1))
    first[:, 1:][is_tie], last[:, :-1][is_tie] = 0, QUANTILES
    ranks = np.maximum.accumulate(first, axis=1) + np.minimum.accumulate(last[:, ::-1], axis=1)[:, ::-1]
    ranks = ranks - ranks[:, :1]
    spans = np.maximum(ranks[:, -1:], 1)
    return ranks / spans


def _quantile_smoother() -> Floats:
    """A running mean that narrows towards both ends, so it keeps the quantiles' order and range."""
    reach = (np.minimum(_INDEX, _INDEX[::-1]) - 1).clip(0, 6)
    window = np.abs(_INDEX[:, None] - _INDEX) <= reach[:, None]
    return window / window.sum(axis=1, keepdims=True)


_INDEX = np.arange(QUANTILES)
_SMOOTHER = _quantile_smoother()

"""Each predictor as its kernel takes it: a number scaled to [0, 1], or a category's code."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.explanation import MISSING, Grid, number_label
from skt_desktop.learners.inputs import (
    as_categories,
    as_numbers,
    locate_categories,
    number_columns,
    number_rows,
)

MOST_CATEGORIES_SHOWN = 100
WILD_GAP = 3 + 1e-6
"""In ranges of the other values. Just off a whole number, so that rounding never decides for a count."""
WILD_MARGIN = 0.25
"""How far beyond the others a wild value stands, in their range, so that it can still have its own effect."""


@dataclass(frozen=True)
class NumberScale:
    """`low` to `high` is [0, 1], and a value beyond them is clipped. A gap stays NaN."""

    low: float
    high: float
    is_two_valued: bool
    has_gaps: bool

    def read(self, column: pd.Series) -> Floats:
        return self.place(as_numbers(column))

    def place(self, values: Floats) -> Floats:
        return (values.clip(self.low, self.high) - self.low) / (self.high - self.low)

    def grid(self, points: int, categories: int) -> tuple[Grid, Floats]:
        """Where to draw this predictor, and the same places as `read` gives them."""
        if self.is_two_valued:
            labels = (number_label(self.low), number_label(self.high))
            return labels[:categories], np.array([0.0, 1.0])[:categories]
        return np.linspace(self.low, self.high, points), np.linspace(0, 1, points)


@dataclass(frozen=True)
class CategoryScale:
    """A category is its position in `labels`, or -1 if training never saw it. A gap is a category."""

    labels: tuple[str, ...]
    counts: Integers

    def read(self, column: pd.Series) -> Floats:
        return locate_categories(column, self.labels).astype(float)

    def grid(self, points: int, categories: int) -> tuple[Grid, Floats]:
        commonest = np.sort(np.argsort(-self.counts, kind="stable")[:categories])
        return tuple(self.labels[i] for i in commonest), commonest.astype(float)


Scale = NumberScale | CategoryScale


def learn_scales(frame: pd.DataFrame) -> dict[int, tuple[Scale, Floats]]:
    """For each column that varies, by position: its scale, and the column as that reads it."""
    positions = number_columns(frame)
    numbers = dict(zip(positions, number_rows(frame, positions), strict=True))
    return {
        p: found
        for p in range(frame.shape[1])
        if (found := _learn_numbers(numbers[p]) if p in numbers else _learn_categories(frame.iloc[:, p]))
    }


def _learn_numbers(values: Floats) -> tuple[Scale, Floats] | None:
    ordered = np.sort(values[~np.isnan(values)])
    seen = np.concatenate([ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]]])
    if len(seen) < 2:
        return None
    scale = NumberScale(*_tame_range(ordered, seen), len(seen) == 2, len(ordered) < len(values))
    return scale, scale.place(values)


def _learn_categories(column: pd.Series) -> tuple[Scale, Floats] | None:
    labels = (*as_categories(column).labels, MISSING)
    present, codes, counts = np.unique(
        locate_categories(column, labels), return_inverse=True, return_counts=True
    )
    if len(present) < 2:
        return None
    return CategoryScale(tuple(labels[i] for i in present), counts), codes.astype(float)


def _tame_range(ordered: Floats, seen: Floats) -> tuple[float, float]:
    """The least and greatest of the `ordered` values, but with wild ones, such as a code of 999, drawn in.

    The published range would squeeze all other rows into a corner. This one starts from the middle half of
    the rows and of the distinct values `seen`, and grows until it meets a gap of WILD_GAP times itself.
    """
    quarter, distinct_quarter = len(ordered) // 4, max(len(seen) // 4, 1)
    low = min(ordered[quarter], seen[distinct_quarter])
    high = max(ordered[-1 - quarter], seen[-1 - distinct_quarter])
    while True:
        reach = WILD_GAP * (high - low or np.diff(seen).min())
        near = seen[seen.searchsorted(low - reach) : seen.searchsorted(high + reach, "right")]
        if len(near) == len(seen) or (near[0], near[-1]) == (low, high):
            margin = WILD_MARGIN * (near[-1] - near[0])
            return float(max(near[0] - margin, seen[0])), float(min(near[-1] + margin, seen[-1]))
        low, high = near[0], near[-1]

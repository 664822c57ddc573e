"""Each predictor as its kernel takes it: a number scaled to [0, 1], or a category's code."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.explanation import MISSING, Grid
from skt_desktop.learners.inputs import as_categories, as_numbers, holds_numbers, locate_categories

MOST_CATEGORIES_SHOWN = 100


@dataclass(frozen=True)
class NumberScale:
    """The training range is [0, 1], and a value beyond it is clipped. A gap stays NaN."""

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
            labels = (f"{self.low:.10g}", f"{self.high:.10g}")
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


def learn_scale(column: pd.Series) -> tuple[Scale, Floats] | None:
    """The scale, and the column as it reads it. None where the column does not vary."""
    if holds_numbers(column):
        values = as_numbers(column)
        seen = np.unique(values[~np.isnan(values)])
        if len(seen) < 2:
            return None
        number = NumberScale(float(seen[0]), float(seen[-1]), len(seen) == 2, bool(np.isnan(values).any()))
        return number, number.place(values)
    labels = (*as_categories(column).labels, MISSING)
    present, codes, counts = np.unique(
        locate_categories(column, labels), return_inverse=True, return_counts=True
    )
    if len(present) < 2:
        return None
    return CategoryScale(tuple(labels[i] for i in present), counts), codes.astype(float)

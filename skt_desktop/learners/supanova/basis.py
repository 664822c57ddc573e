"""Each predictor's spline kernel, replaced by a few leading functions centred on the training rows.

A basis is scaled by its prior, so its coefficients share one variance within each part.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.explanation import MISSING, Grid
from skt_desktop.learners.inputs import (
    Categories,
    as_categories,
    as_numbers,
    holds_numbers,
    locate_categories,
)

FEWEST_GAPS = 5
MOST_CATEGORIES = 100
QUANTILES = 65
FEW_VALUES = 10
DECAY = 1.25
RANK_WEIGHT = 0.4
INDICATOR_SIZE = 2.0
"""An even yes-or-no predictor then has unit variance, as a number's straight line does."""


class Part(IntEnum):
    """The parts of a term that have a prior variance each."""

    STRAIGHT = 0
    CURVED = 1
    GAPS = 2
    PAIR = 3


def _quantile_smoother() -> Floats:
    """A running mean that narrows towards both ends, so it keeps the quantiles' order and range."""
    index = np.arange(QUANTILES)
    reach = np.minimum(np.minimum(index, index[::-1]), 6)
    window = np.abs(index[:, None] - index) <= reach[:, None]
    return window / window.sum(axis=1, keepdims=True)


_LEVELS = np.linspace(0, 1, QUANTILES)
_SMOOTHER = _quantile_smoother()


@dataclass(frozen=True)
class NumberBasis:
    """A straight line and cosines of u, where u in [0, 1] interpolates `scale` at `knots`.

    u lies between the value's rank and its place in the range, and is flat beyond the range.
    A gap is zero on every function, and has one function of its own if `gap_share` is above zero.
    """

    knots: Floats
    scale: Floats
    centres: Floats
    sizes: Floats
    gap_share: float

    @property
    def parts(self) -> Integers:
        curved = [Part.CURVED] * (len(self.sizes) - 1)
        return np.array([Part.STRAIGHT, *curved] + [Part.GAPS] * (self.gap_share > 0))

    @property
    def pairable(self) -> int:
        return len(self.sizes)

    def read(self, column: pd.Series) -> Floats:
        return self.expand(as_numbers(column))

    def expand(self, values: Floats) -> Floats:
        """Shape (rows, functions)."""
        gaps = np.isnan(values)
        functions = _line_and_cosines(np.interp(values, self.knots, self.scale), len(self.sizes))
        functions = (functions - self.centres) * self.sizes
        functions[gaps] = 0
        if not self.gap_share:
            return functions
        return np.vstack([functions.T, INDICATOR_SIZE * (gaps - self.gap_share)]).T

    def grid(self, points: int, *, evenly: bool) -> tuple[Grid, Floats]:
        """Where to draw this predictor, and its functions there. Two values are shown as categories."""
        if len(self.knots) == 2:
            return tuple(f"{value:.10g}" for value in self.knots), self.expand(self.knots)
        values = np.linspace(self.knots[0], self.knots[-1], points)
        # The knots follow the data, so a curve keeps its detail where an outlier stretches the range.
        values = values if evenly else np.union1d(values, self.knots)
        return values, self.expand(values)


@dataclass(frozen=True)
class CategoryBasis:
    """The eigenfunctions of the centred indicator kernel: `functions` has a row for each of `labels`.

    One last row of zeros gives an unknown category the average effect.
    """

    labels: tuple[str, ...]
    functions: Floats

    @property
    def parts(self) -> Integers:
        return np.full(self.pairable, Part.STRAIGHT)

    @property
    def pairable(self) -> int:
        return self.functions.shape[1]

    def read(self, column: pd.Series) -> Floats:
        return self.functions[locate_categories(column, self.labels)]

    def grid(self, points: int, *, evenly: bool) -> tuple[Grid, Floats]:
        return self.labels, self.functions[:-1]


Basis = NumberBasis | CategoryBasis


def learn_basis(column: pd.Series, cosines: int) -> Basis | None:
    """None where the column does not vary."""
    if holds_numbers(column):
        return _number_basis(as_numbers(column), cosines)
    return _category_basis(as_categories(column))


def _line_and_cosines(u: Floats, count: int) -> Floats:
    """u, cos(2 pi u), cos(3 pi u), ...: the line stands in for cos(pi u), which nearly is one."""
    functions = np.polynomial.chebyshev.chebvander(np.cos(np.pi * u), count)[:, 1:]
    functions[:, 0] = u
    return functions


def _number_basis(values: Floats, cosines: int) -> NumberBasis | None:
    seen = np.sort(values[~np.isnan(values)])
    if len(seen) == 0 or seen[0] == seen[-1]:
        return None
    span = seen[-1] - seen[0]
    quantiles = np.interp(_LEVELS * (len(seen) - 1), np.arange(len(seen)), (seen - seen[0]) / span)
    # Rounding makes tied quantiles equal again after the running mean.
    places, tie = np.unique((_SMOOTHER @ quantiles).round(12), return_inverse=True)
    ranks = np.bincount(tie, _LEVELS) / np.bincount(tie)
    scale = (1 - RANK_WEIGHT) * places + RANK_WEIGHT * (ranks - ranks[0]) / (ranks[-1] - ranks[0])
    knots = np.append(seen[0] + span * places[:-1], seen[-1])

    distinct = 1 + int(np.count_nonzero(np.diff(seen)))
    if distinct <= FEW_VALUES:
        # Nothing is known between the values of a count or a grade, so they are joined directly.
        knots, scale = np.unique(seen), np.interp(np.unique(seen), knots, scale)
    count = min(cosines + 1, distinct - 1)
    functions = _line_and_cosines(np.interp(seen, knots, scale), count)
    sizes = (np.arange(1, count + 1) / 2) ** -DECAY
    sizes[0] = 1 / functions[:, 0].std() if distinct > 2 else INDICATOR_SIZE
    gaps = len(values) - len(seen)
    gap_share = gaps / len(values) if gaps >= FEWEST_GAPS else 0.0
    return NumberBasis(knots, scale, functions.mean(axis=0), sizes, gap_share)


def _category_basis(categories: Categories) -> CategoryBasis | None:
    labels = (*categories.labels, MISSING)
    counts = np.bincount(categories.codes % len(labels), minlength=len(labels))
    if counts[-1] < FEWEST_GAPS:
        counts[-1] = 0
    kept = np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_CATEGORIES)])
    if len(kept) < 2:
        return None
    shares = counts[kept] / counts[kept].sum()
    vectors = np.linalg.eigh(np.diag(shares) - np.outer(shares, shares))[1][:, :0:-1]
    functions = INDICATOR_SIZE / np.sqrt(2) * (vectors - shares @ vectors)
    return CategoryBasis(tuple(labels[i] for i in kept), np.vstack([functions, np.zeros(len(kept) - 1)]))

"""Each predictor's spline kernel, replaced by its leading functions, centred on the training rows.

The functions are scaled by their prior, so the coefficients of one part of a term share one variance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.inputs import FEWEST_GAPS
from skt_desktop.learners.supanova.functions import Places, centred
from skt_desktop.learners.supanova.scales import GAP, STEPS, WIDTH, NumberScale, Scale

MOST_COSINES = 30
DECAY = 1.25
INDICATOR_SIZE = 2.5
"""A change of category is taken to matter as much as this many standard deviations of a number."""


class Part(IntEnum):
    """The kinds of part that a term may have. Each part has a prior variance of its own."""

    STRAIGHT = 0
    CURVED = 1
    GAPS = 2
    ADDED = 3


@dataclass(frozen=True)
class Curves:
    """Functions of one predictor each: `tables` is (functions, WIDTH). They are sorted by part."""

    predictors: Integers
    tables: Floats
    kinds: Integers
    cosines: int


class Basis:
    """Predictors are numbered as `scales` are. `shares[p]` is the share of rows at each place."""

    def __init__(self, scales: Sequence[Scale], places: Floats) -> None:
        self.count, self.rows = places.shape
        self.places = Places(places)
        self.shares = self.places.totals(np.arange(self.count), np.ones((1, 1, self.rows)))[:, 0] / self.rows
        self.distinct = np.array([scale.distinct for scale in scales])
        self.is_number = np.array([isinstance(scale, NumberScale) for scale in scales])
        self.has_gaps = self.is_number & (self.shares[:, GAP] * self.rows > FEWEST_GAPS - 0.5)
        self._grades = {
            p: scale.grades
            for p, scale in enumerate(scales)
            if isinstance(scale, NumberScale) and len(scale.grades)
        }
        self._contrasts = {
            p: _contrasts(self.shares[p, : self.distinct[p]])
            for p in np.flatnonzero(~self.is_number).tolist()
        }

    def leading(self, predictors: Integers, count: int) -> Floats:
        """Shape (predictors, count, WIDTH), with zeros where a predictor has fewer functions."""
        shares, distinct = self.shares[predictors], self.distinct[predictors]
        tables = np.tile(_EVEN_STEPS[:count], (len(predictors), 1, 1))
        for j, p in enumerate(predictors.tolist()):
            if p in self._grades:
                tables[j, :, : distinct[j]] = _line_and_cosines(self._grades[p], count)
        tables = centred(tables, shares)
        sd = np.sqrt(np.sum(tables[:, 0] ** 2 * shares, axis=1) / (1 - shares[:, GAP]))
        tables[:, 0] *= np.where(distinct > 2, 1 / sd, INDICATOR_SIZE)[:, None]
        tables[np.arange(count) >= distinct[:, None] - 1] = 0
        for j in np.flatnonzero(~self.is_number[predictors]).tolist():
            contrasts = self._contrasts[predictors[j]][:count]
            tables[j, : len(contrasts)] = contrasts
        return tables

    def main_effects(self, cosines: int) -> Curves:
        """A number has a line, cosines and perhaps an indicator of gaps. A category has its contrasts."""
        numbers = np.flatnonzero(self.is_number)
        tables = self.leading(numbers, cosines + 1)
        is_curve = np.arange(cosines) < self.distinct[numbers, None] - 2
        gappy = numbers[self.has_gaps[numbers]]
        gaps = INDICATOR_SIZE * ((np.arange(WIDTH) == GAP) - self.shares[gappy, GAP:])
        categories = np.flatnonzero(~self.is_number)
        predictors = [
            numbers,
            categories.repeat(self.distinct[categories] - 1),
            numbers[is_curve.nonzero()[0]],
            gappy,
        ]
        return Curves(
            np.concatenate(predictors),
            np.concatenate([tables[:, 0], *self._contrasts.values(), tables[:, 1:][is_curve], gaps]),
            np.repeat(
                [Part.STRAIGHT, Part.STRAIGHT, Part.CURVED, Part.GAPS], [len(each) for each in predictors]
            ),
            cosines,
        )


def _contrasts(shares: Floats) -> Floats:
    """The eigenfunctions of the centred indicator kernel. An unknown category gets the average effect."""
    shares = shares / shares.sum()
    vectors = np.linalg.eigh(np.diag(shares) - shares[:, None] * shares)[1][:, :0:-1]
    tables = np.zeros((len(shares) - 1, WIDTH))
    tables[:, : len(shares)] = INDICATOR_SIZE / np.sqrt(2) * (vectors - shares @ vectors).T
    return tables


def _line_and_cosines(u: Floats, count: int) -> Floats:
    """u, cos(2 pi u), cos(3 pi u), ...: the line stands in for cos(pi u), which nearly is one."""
    k = np.arange(1, count + 1)[:, None]
    functions = np.cos(np.pi * k * u) * (k / 2) ** -DECAY
    functions[0] = u
    return functions


_EVEN_STEPS = _line_and_cosines(np.arange(WIDTH) / STEPS, MOST_COSINES + 1)

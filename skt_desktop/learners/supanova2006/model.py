"""A fitted 2006 SUPANOVA. It holds the training rows' values of the predictors that it uses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.learners.explanation import GRID_POINTS, Effect
from skt_desktop.learners.supanova2006.kernels import Kernels, Predictors
from skt_desktop.learners.supanova2006.scales import MOST_CATEGORIES_SHOWN, NumberScale, Scale
from skt_desktop.learners.supanova2006.terms import term_values

MOST_CELLS = 1024
"""For a term of four or more predictors, which nobody draws."""


@dataclass(frozen=True)
class Term:
    """Contributes weight * K_j a - centre; `variance` is that over the training rows."""

    predictors: Predictors
    weight: float
    centre: Floats
    variance: float


@dataclass(frozen=True)
class Model:
    """`scales` is keyed by column position, in the order of the predictors of `kernels`."""

    intercept: Floats
    terms: tuple[Term, ...]
    scales: dict[int, Scale]
    kernels: Kernels
    a: Floats

    def contributions(self, frame: pd.DataFrame) -> Floats:
        if not self.terms:
            return np.empty((len(frame), 0, len(self.intercept)))
        places = np.array([scale.read(frame.iloc[:, p]) for p, scale in self.scales.items()])
        terms = [tuple(map(list(self.scales).index, term.predictors)) for term in self.terms]
        values = term_values(self.kernels, terms, self.a, places, UNWATCHED)
        return values * [[term.weight] for term in self.terms] - [term.centre for term in self.terms]

    def effects(self, names: Sequence[str]) -> list[Effect]:
        return [self._effect(term, names) for term in self.terms]

    def _effect(self, term: Term, names: Sequence[str]) -> Effect:
        size = len(term.predictors)
        points = GRID_POINTS.get(size) or int(MOST_CELLS ** (1 / size))
        categories = MOST_CATEGORIES_SHOWN if size in GRID_POINTS else points
        scales = [self.scales[p] for p in term.predictors]
        grids, places = zip(*(scale.grid(points, categories) for scale in scales), strict=True)
        values = self._on_grid(term, places)
        missing = None
        if size == 1 and isinstance(scales[0], NumberScale) and scales[0].has_gaps:
            missing = self._on_grid(term, [np.array([np.nan])])[0], np.full(len(self.intercept), np.nan)
        predictors = tuple(names[p] for p in term.predictors)
        return Effect(predictors, grids, values, np.full(values.shape, np.nan), missing)

    def _on_grid(self, term: Term, places: Sequence[Floats]) -> Floats:
        factors = []
        for p, each in zip(term.predictors, places, strict=True):
            kernel = self.kernels.of_predictors([list(self.scales).index(p)])
            factors.append(np.vstack([k[0] for _, k in kernel.blocks(each[None], UNWATCHED)]))
        return term.weight * _contracted(factors, self.a) - term.centre


def _contracted(factors: Sequence[Floats], a: Floats) -> Floats:
    """K_j a on a grid, from each predictor's kernel as (grid points, training rows)."""
    if len(factors) == 1:
        return factors[0] @ a
    return np.array([_contracted(factors[1:], row[:, None] * a) for row in factors[0]])

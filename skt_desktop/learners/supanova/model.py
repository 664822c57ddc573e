"""A fitted SUPANOVA: knots and coefficients, with no patient's row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.explanation import Effect
from skt_desktop.learners.supanova.basis import Basis, NumberBasis
from skt_desktop.learners.supanova.pairs import leading_functions, products

CURVE_POINTS = 201
SURFACE_POINTS = 31


@dataclass(frozen=True)
class Term:
    """Contributes (functions - centres) @ coefficients; `variance` is that over the training rows."""

    predictors: tuple[int, ...]
    centres: Floats
    coefficients: Floats
    covariance: Floats
    variance: float


@dataclass(frozen=True)
class Model:
    """The score is the intercept plus the terms, strongest first. `bases` is keyed by column position."""

    intercept: Floats
    terms: tuple[Term, ...]
    bases: dict[int, Basis]

    def contributions(self, frame: pd.DataFrame) -> Floats:
        expanded = {p: basis.read(frame.iloc[:, p]) for p, basis in self.bases.items()}
        parts = np.empty((len(frame), len(self.terms), 1))
        for j, term in enumerate(self.terms):
            parts[:, j, 0] = self._functions(term, [expanded[p] for p in term.predictors]) @ term.coefficients
        return parts

    def rescaled(self, centre: float, spread: float) -> "Model":
        """The model whose score is centre + spread * this one's."""
        terms = tuple(
            replace(
                term,
                coefficients=term.coefficients * spread,
                covariance=term.covariance * spread**2,
                variance=term.variance * spread**2,
            )
            for term in self.terms
        )
        return Model(centre + spread * self.intercept, terms, self.bases)

    def effects(self, names: Sequence[str]) -> list[Effect]:
        return [self._effect(term, names) for term in self.terms]

    def _effect(self, term: Term, names: Sequence[str]) -> Effect:
        bases = [self.bases[p] for p in term.predictors]
        points = CURVE_POINTS if len(bases) == 1 else SURFACE_POINTS
        grids, expanded = zip(*(basis.grid(points, evenly=len(bases) > 1) for basis in bases), strict=True)
        shape = tuple(len(grid) for grid in grids)
        cells = np.indices(shape).reshape(len(shape), -1)
        values, sd = self._evaluate(term, [each[index] for each, index in zip(expanded, cells, strict=True)])
        missing = None
        if len(bases) == 1 and isinstance(bases[0], NumberBasis) and bases[0].gap_share:
            gap_value, gap_sd = self._evaluate(term, [bases[0].expand(np.array([np.nan]))])
            missing = gap_value, gap_sd
        predictors = tuple(names[p] for p in term.predictors)
        return Effect(predictors, grids, values.reshape(*shape, 1), sd.reshape(*shape, 1), missing)

    def _evaluate(self, term: Term, expanded: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The term's contributions, and their posterior standard deviations."""
        functions = self._functions(term, expanded)
        variances = np.sum((functions @ term.covariance) * functions, axis=1)
        return functions @ term.coefficients, np.sqrt(np.maximum(variances, 0))

    def _functions(self, term: Term, expanded: Sequence[Floats]) -> Floats:
        if len(expanded) == 1:
            return expanded[0] - term.centres
        pairs = zip(term.predictors, expanded, strict=True)
        return (
            products([leading_functions(self.bases[p], functions) for p, functions in pairs]) - term.centres
        )

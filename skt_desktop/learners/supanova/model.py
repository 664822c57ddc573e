"""A fitted SUPANOVA: knots, tables and coefficients, with no patient's row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.explanation import GRID_POINTS, Effect
from skt_desktop.learners.supanova.functions import Block, Places
from skt_desktop.learners.supanova.scales import GAP, Scale, locate_rows


@dataclass(frozen=True)
class Term:
    """It contributes coefficients' (functions - centres), where the functions are those of its `blocks`.

    `coefficients` is (functions, outputs), and `covariances` is (outputs, functions, functions).
    """

    predictors: tuple[int, ...]
    blocks: tuple[Block, ...]
    centres: Floats
    coefficients: Floats
    covariances: Floats
    variance: float

    def functions(self, places: Floats) -> Floats:
        """`places` has a row for each of the term's own predictors."""
        own = tuple(range(len(places)))
        return (
            np.concatenate([Block(own, each.tables).values(Places(places)) for each in self.blocks])
            - self.centres[:, None]
        )

    def values(self, places: Floats) -> Floats:
        """Shape (outputs, rows). A curve's functions are summed before they are read, for speed."""
        if len(self.predictors) > 1:
            return self.coefficients.T @ self.functions(places)
        return _read(self.coefficients.T @ self._tables(), places)

    def evaluate(self, places: Floats) -> tuple[Floats, Floats]:
        """The contributions and their posterior variances, each (outputs, rows)."""
        if len(self.predictors) > 1:
            functions = self.functions(places)
            return self.coefficients.T @ functions, self._variances(functions)
        # Between two entries the functions are linear, so the variance sags below a line by a parabola.
        tables, below = self._tables(), places[0].astype(np.intp)
        share, sags = places[0] - below, self._variances(np.diff(tables, append=0))
        variances = _read(self._variances(tables), places) - share * (1 - share) * sags.take(below, axis=1)
        return self.values(places), variances

    def _tables(self) -> Floats:
        return np.concatenate([each.tables[0] for each in self.blocks]) - self.centres[:, None]

    def _variances(self, functions: Floats) -> Floats:
        return np.einsum("oir,ir->or", self.covariances @ functions, functions)


def _with_sd(term: Term, places: Floats) -> tuple[Floats, Floats]:
    values, variances = term.evaluate(places)
    return values.T, np.sqrt(variances.T.clip(0))


def _read(tables: Floats, places: Floats) -> Floats:
    return Places(places).read(np.array([0]), tables[None])[0]


@dataclass(frozen=True)
class Model:
    """The score is the intercept plus the terms, strongest first. Predictors are column positions."""

    intercept: Floats
    terms: tuple[Term, ...]
    scales: dict[int, Scale]
    with_gaps: frozenset[int]
    intercept_variances: Floats

    def contributions(self, frame: pd.DataFrame) -> Floats:
        values = np.empty((len(self.terms), len(self.intercept), len(frame)))
        for j, (term, places) in enumerate(self._placed(frame)):
            values[j] = term.values(places)
        return values.transpose(2, 0, 1)

    def scores_with_sd(self, frame: pd.DataFrame) -> tuple[Floats, Floats]:
        """The terms' errors are taken as independent. Several classes' are not, so they get no sd."""
        totals = np.zeros((2, len(self.intercept), len(frame)))
        for term, places in self._placed(frame):
            totals += term.evaluate(places)
        scores, variances = totals[0].T + self.intercept, totals[1].T.clip(0) + self.intercept_variances
        return scores, np.sqrt(variances) if len(self.intercept) == 1 else np.full_like(scores, np.nan)

    def _placed(self, frame: pd.DataFrame) -> Iterator[tuple[Term, Floats]]:
        places = dict(zip(self.scales, locate_rows(frame, self.scales), strict=True))
        return ((term, np.array([places[p] for p in term.predictors])) for term in self.terms)

    def effects(self, names: Sequence[str]) -> list[Effect]:
        return [self._effect(term, names) for term in self.terms]

    def _effect(self, term: Term, names: Sequence[str]) -> Effect:
        order = len(term.predictors)
        grids, places = zip(
            *(self.scales[p].grid(GRID_POINTS[order], evenly=order > 1) for p in term.predictors), strict=True
        )
        values, sd = _with_sd(term, np.reshape(np.meshgrid(*places, indexing="ij"), (order, -1)))
        missing = None
        if order == 1 and term.predictors[0] in self.with_gaps:
            gap_value, gap_sd = _with_sd(term, np.array([[float(GAP)]]))
            missing = gap_value[0], gap_sd[0]
        shape = (*map(len, grids), -1)
        return Effect(
            tuple(names[p] for p in term.predictors), grids, values.reshape(shape), sd.reshape(shape), missing
        )

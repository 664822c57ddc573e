"""A fitted SUPANOVA: knots, tables and coefficients, with no patient's row."""

from collections.abc import Sequence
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

    def evaluate(self, places: Floats) -> tuple[Floats, Floats]:
        """The contributions and their posterior standard deviations, each (rows, outputs)."""
        functions = self.functions(places)
        variances = np.sum(self.covariances @ functions * functions, axis=1)
        return functions.T @ self.coefficients, np.sqrt(np.maximum(variances.T, 0))


@dataclass(frozen=True)
class Model:
    """The score is the intercept plus the terms, strongest first. Predictors are column positions."""

    intercept: Floats
    terms: tuple[Term, ...]
    scales: dict[int, Scale]
    with_gaps: frozenset[int]

    def contributions(self, frame: pd.DataFrame) -> Floats:
        places = dict(zip(self.scales, locate_rows(frame, self.scales), strict=True))
        values = np.empty((len(frame), len(self.terms), len(self.intercept)))
        for j, term in enumerate(self.terms):
            values[:, j] = (
                term.functions(np.array([places[p] for p in term.predictors])).T @ term.coefficients
            )
        return values

    def effects(self, names: Sequence[str]) -> list[Effect]:
        return [self._effect(term, names) for term in self.terms]

    def _effect(self, term: Term, names: Sequence[str]) -> Effect:
        order = len(term.predictors)
        grids, places = zip(
            *(self.scales[p].grid(GRID_POINTS[order], evenly=order > 1) for p in term.predictors), strict=True
        )
        values, sd = term.evaluate(np.reshape(np.meshgrid(*places, indexing="ij"), (order, -1)))
        missing = None
        if order == 1 and term.predictors[0] in self.with_gaps:
            gap_value, gap_sd = term.evaluate(np.array([[float(GAP)]]))
            missing = gap_value[0], gap_sd[0]
        shape = (*map(len, grids), -1)
        return Effect(
            tuple(names[p] for p in term.predictors), grids, values.reshape(shape), sd.reshape(shape), missing
        )

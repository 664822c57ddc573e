"""The dense fit, sorted into terms that don't overlap."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.supanova.basis import Part
from skt_desktop.learners.supanova.design import summing_matrix
from skt_desktop.learners.supanova.functions import Block
from skt_desktop.learners.supanova.growth import Growth
from skt_desktop.learners.supanova.scales import GAP

RESOLVED = 200.0
"""The variance of a curve, on the evidence's grid, at which its next cosines start to matter."""
FINER_SHARE = 0.1
"""Growth did not ask for those cosines, so they get only this share of the curve's variance."""


@dataclass(frozen=True)
class Piece:
    """A block of a term. `coefficients` is (functions, scores), and `variances` their prior's."""

    block: Block
    coefficients: Floats
    variances: Floats

    def scaled(self, weight: float) -> Piece:
        return Piece(self.block, weight * self.coefficients, max(weight, 1) ** 2 * self.variances)


class DenseTerms:
    """`terms` starts with every predictor's main effect, in order."""

    def __init__(self, growth: Growth) -> None:
        self._basis, self._curves, self._dense = growth.basis, growth.curves, growth.dense
        self._variances = growth.dense.solution.variances
        self._most_cosines = growth.most_cosines
        self._added: dict[tuple[int, ...], list[Piece]] = defaultdict(list)
        for block, functions in growth.blocks:
            self._separate(Piece(block, self._dense.coefficients[functions], self._variances[functions]))
        self.terms = [(p,) for p in range(self._basis.count)] + [
            each for each in self._added if len(each) > 1
        ]

    def contributions(self) -> Floats:
        """Shape (terms, scores, rows)."""
        b, count = self._dense.coefficients, len(self._curves.tables)
        summing = summing_matrix(self._curves.predictors, b[1 : 1 + count], len(self.terms))
        values = np.empty((len(self.terms), b.shape[1], self._basis.rows))
        for (rows, places), X in zip(self._basis.places.chunks, self._dense.design.chunks, strict=True):
            values[..., rows] = (summing @ X[1 : 1 + count]).reshape(*values.shape[:2], -1)
            for term, pieces in self._added.items():
                for piece in pieces:
                    values[self.terms.index(term), :, rows] += piece.coefficients.T @ piece.block.values(
                        places
                    )
        return values

    def pieces(self, term: tuple[int, ...]) -> list[Piece]:
        added = self._added.get(term, [])
        if len(term) > 1:
            return added
        own = np.flatnonzero(self._curves.predictors == term[0])
        block = Block(term, (self._curves.tables[own],))
        piece = Piece(block, self._dense.coefficients[1 + own], self._variances[1 + own])
        return [piece, *added, *self._finer(term, piece.variances[self._curves.kinds[own] == Part.CURVED])]

    def _finer(self, term: tuple[int, ...], curved_variances: Floats) -> list[Piece]:
        """The next cosines, where the rows could resolve them. Without them a band would be too narrow."""
        if not len(curved_variances) or curved_variances[0] * self._dense.ridge.weight < RESOLVED:
            return []
        first = self._curves.cosines + 1
        tables = self._basis.leading(np.array(term), min(2 * first, self._most_cosines + 1))[0, first:]
        tables = tables[tables.any(axis=1)]
        if not len(tables):
            return []
        zeros = np.zeros((len(tables), len(self._dense.f)))
        return [Piece(Block(term, (tables,)), zeros, FINER_SHARE * curved_variances[:1].repeat(len(tables)))]

    def _separate(self, piece: Piece) -> None:
        """Centre each factor on the training rows, and hand what that removes to the term without it."""
        predictors, tables = piece.block.predictors, list(piece.block.tables)
        shape = [len(each) for each in tables]
        for d, p in enumerate(predictors):
            means = tables[d] @ self._basis.shares[p]
            tables[d] = tables[d] - means[:, None]
            if not self._basis.has_gaps[p]:
                tables[d][:, GAP] = 0
            if len(predictors) > 1 and np.abs(means).max() > 1e-9:
                rest = Block(predictors[:d] + predictors[d + 1 :], (*tables[:d], *tables[d + 1 :]))
                b = np.tensordot(means, piece.coefficients.reshape(*shape, -1), (0, d))
                v = np.tensordot(means**2, piece.variances.reshape(shape), (0, d))
                self._separate(Piece(rest, b.reshape(rest.size, -1), v.ravel()))
        self._added[predictors].append(
            Piece(Block(predictors, tuple(tables)), piece.coefficients, piece.variances)
        )

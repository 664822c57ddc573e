"""Blocks of functions that could join the model, and the test that they must pass."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.dense import DenseFit
from skt_desktop.learners.supanova.evidence import GRID, added_gain, log_gain
from skt_desktop.learners.supanova.functions import Block, Places, products

OPTIMISM = 10.0
"""A screen's rough gain can understate the true one, so it need only reach the price over this."""
LEAST_GAIN_PER_ROW = 5e-5
"""In a long table, a gain below this is not worth the time, however sure it is."""


@dataclass(frozen=True)
class Offers:
    """Blocks of one shape: `predictors` is (blocks, d), and each of the d `tables` is (blocks, k, WIDTH).

    A block must gain more than its price in log evidence.
    """

    predictors: Integers
    tables: tuple[Floats, ...]
    prices: Floats

    def values(self, places: Places) -> Floats:
        return products(
            [places.read(p, each) for p, each in zip(self.predictors.T, self.tables, strict=True)]
        )

    def block(self, j: int) -> Block:
        """In order of predictor, less any function that is zero and any factor that is constant."""
        factors = {
            int(p): tables[j][np.abs(tables[j]).max(axis=1) > 1e-6]
            for p, tables in zip(self.predictors[j], self.tables, strict=True)
            if np.ptp(tables[j]) > 0
        }
        return Block(tuple(sorted(factors)), tuple(factors[p] for p in sorted(factors)))


@dataclass(frozen=True)
class Accepted:
    block: Block
    price: float
    profit: float
    variance: float


def shortlist(rough_gains: Floats, prices: Floats, most: int, dense: DenseFit) -> Integers:
    """The positions of the best few that are worth an exact test."""
    hopeful = np.flatnonzero(
        rough_gains > np.maximum(prices / OPTIMISM, LEAST_GAIN_PER_ROW * dense.outcome.rows)
    )
    # Rounded, so that the last bits cannot reorder equal gains.
    return hopeful[np.argsort((prices - rough_gains)[hopeful].round(6), kind="stable")[:most]]


def appraise(offers: Offers, dense: DenseFit) -> Iterator[Accepted]:
    """The blocks whose exact gain in log evidence, given the model, beats their price.

    A block's score is discounted where the residuals that it rests on are larger than the likelihood
    expects, as in a sandwich estimate. Otherwise one outlier, or uneven noise, would buy many blocks.
    """
    count = len(offers.prices)
    if not count:
        return
    ridge, residuals = dense.ridge, dense.residuals()
    noises = np.array([np.mean(residuals**2, axis=0), ridge.row_weights]).T
    values = []
    scores, spreads = np.zeros((1, 1, 1)), np.zeros((count, 2))
    for rows, places in dense.design.places.chunks:
        values.append(Z := np.ascontiguousarray(offers.values(places)))
        scores = scores + Z @ residuals[:, rows].T
        spreads += np.einsum("jki,jki->ji", Z, Z) @ noises[rows]
    dispersion = np.maximum(spreads[:, :1] / (spreads[:, 1:] + 1e-300), 1)

    information, axes = np.linalg.eigh(ridge.information(dense.solution, values))
    squared_scores = (scores.reshape(count, 1, -1) @ axes)[:, 0] ** 2 / dispersion
    variances = GRID / ridge.weight
    gains = log_gain(np.maximum(information, 0)[..., None], squared_scores[..., None], variances).sum(axis=1)
    profits = added_gain(gains) - offers.prices
    for j in np.flatnonzero(profits > 0).tolist():
        yield Accepted(offers.block(j), offers.prices[j], round(profits[j], 6), variances[gains[j].argmax()])

"""Blocks of functions that could join the model, and the test that they must pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.dense import DenseFit
from skt_desktop.learners.supanova.evidence import GRID, added_gain, log_gain
from skt_desktop.learners.supanova.functions import Block, Places, products

LOOSE_VARIANCE = 100.0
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
    """The blocks whose exact gain in log evidence, given the model, beats their price."""
    if not len(offers.prices):
        return
    ridge, residuals, chunks = dense.ridge, dense.residuals(), dense.design.places.chunks
    values = [np.ascontiguousarray(offers.values(places)) for _, places in chunks]
    scores = reduce(np.add, (Z @ residuals[:, rows].T for Z, (rows, _) in zip(values, chunks, strict=True)))
    information, axes = np.linalg.eigh(ridge.information(dense.solution, values))
    information = np.maximum(information, 0)[..., None]
    squared_scores = (axes.mT @ scores.reshape(len(scores), -1, 1)) ** 2
    variances = GRID / ridge.weight

    hopeful = added_gain(log_gain(information, squared_scores, variances).sum(axis=1)) > offers.prices
    for j in np.flatnonzero(hopeful).tolist():
        dense.design.monitor.check()
        Z = np.concatenate([each[j] for each in values], axis=1)
        discounted = squared_scores[j] / _dispersion(Z, residuals, ridge.row_weights)
        gains = log_gain(information[j], discounted, variances).sum(axis=0, keepdims=True)
        if (profit := added_gain(gains).item() - offers.prices[j]) > 0:
            yield Accepted(offers.block(j), offers.prices[j], round(profit, 6), variances[gains.argmax()])


def _dispersion(Z: Floats, residuals: Floats, weights: Floats) -> float:
    """How much larger than expected the residuals are where the functions Z (k, rows) are large.

    Discounting by it, as a sandwich estimate does, stops an outlier or uneven noise from buying blocks.
    The residuals as they are would take a real effect for noise, and those left by fitting Z to the other
    rows would let two outliers vouch for each other. This is the geometric mean of both.
    """
    weighted = Z * weights
    influence = np.linalg.inv(weighted @ Z.T + np.eye(len(Z)) * weights.sum() / LOOSE_VARIANCE) @ Z
    leverage = np.sum(influence * weighted, axis=0)
    left_out = (residuals - residuals @ influence.T @ weighted) / (1 - leverage)
    sizes = np.sum(Z**2, axis=0)
    before, after = (sizes @ np.mean(each**2, axis=0) for each in (residuals, left_out))
    return max(float(np.sqrt(before * after) / (sizes @ weights)), 1.0)

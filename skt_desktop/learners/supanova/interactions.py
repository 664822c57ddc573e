"""Screening every pair of predictors, and the likeliest triples."""

from collections.abc import Callable

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.dense import DenseFit
from skt_desktop.learners.supanova.evidence import log_gain
from skt_desktop.learners.supanova.functions import products
from skt_desktop.learners.supanova.offers import Offers, shortlist
from skt_desktop.learners.supanova.shapes import Shapes

PAIR_PRICE = 1.5
TRIPLE_PRICE = 1.5
STRONG_PREDICTORS = 20
SHORTLIST = 16
TRIPLE_FUNCTIONS = 2
TYPICAL_VARIANCES = (4.0, 60.0)


def offer_pairs(dense: DenseFit, shapes: Shapes, found: int) -> Offers:
    """The more interactions have been `found`, the likelier another is, and the lower its price."""
    first, second = np.triu_indices(len(shapes.predictors), 1)
    prices = np.maximum(PAIR_PRICE - np.log1p(found) + shapes.log_ranks[first] + shapes.log_ranks[second], 0)
    gains = _rough_gains(dense, shapes.predictors, shapes.tables, lambda values: values)
    best = shortlist(gains[first, second], prices, SHORTLIST, dense)
    ranks = np.array([first[best], second[best]])
    return Offers(shapes.predictors[ranks.T], tuple(shapes.tables[ranks]), prices[best])


def offer_triples(dense: DenseFit, shapes: Shapes, pairs: Integers) -> Offers:
    """Those that extend one of `pairs`, given as ranks, and, at a higher price, any on two strong ones."""
    tables, log_ranks = shapes.tables[:, :TRIPLE_FUNCTIONS], shapes.log_ranks
    strong = np.transpose(np.triu_indices(min(len(tables), STRONG_PREDICTORS), 1))
    stems = np.vstack([pairs, strong])
    gains = _rough_gains(dense, shapes.predictors, tables, lambda values: products(list(values[stems.T])))
    ranks = np.arange(len(tables))
    stem, third = np.vstack([(pairs[:, :, None] != ranks).all(axis=1), strong[:, 1:] < ranks]).nonzero()
    stem_prices = np.append(
        np.full(len(pairs), np.log1p(len(pairs))), PAIR_PRICE + log_ranks[strong].sum(axis=1)
    )
    prices = TRIPLE_PRICE + stem_prices[stem] + log_ranks[third]
    best = shortlist(gains[stem, third], prices, SHORTLIST, dense)
    triples = np.vstack([stems[stem[best]].T, third[best]])
    return Offers(shapes.predictors[triples.T], tuple(tables[triples]), prices[best])


def _rough_gains(
    dense: DenseFit, predictors: Integers, tables: Floats, stems: Callable[[Floats], Floats]
) -> Floats:
    """The gain of each stem times each predictor, as if all their products were uncorrelated.

    `stems` makes the stems' values from the predictors' values B, and A diag(residual) B' scores them all.
    """
    residuals, weights = dense.residuals(), dense.ridge.row_weights
    scores = information = np.zeros(1)
    for rows, places in dense.design.places.chunks:
        dense.design.monitor.check()
        values = np.ascontiguousarray(places.read(predictors, tables))
        stem_values = stems(values)
        A, B = (each.reshape(-1, each.shape[-1]) for each in (stem_values, values))
        scores = scores + (A * residuals[:, None, rows]) @ B.T
        information = information + (A * A * weights[rows]) @ (B * B).T
    squared_scores, (m, k, _) = np.mean(scores**2, axis=0), values.shape
    gains = [log_gain(information, squared_scores, each / dense.ridge.weight) for each in TYPICAL_VARIANCES]
    totals = [each.reshape(len(stem_values), -1, m, k).sum(axis=1) @ np.ones(k) for each in gains]
    return len(residuals) * np.max(totals, axis=0)

"""Screening finer waves and sharp steps, for a predictor's own curve or for its side of a pair."""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.basis import Basis
from skt_desktop.learners.supanova.dense import DenseFit
from skt_desktop.learners.supanova.evidence import log_gain
from skt_desktop.learners.supanova.functions import centred
from skt_desktop.learners.supanova.offers import Offers, shortlist
from skt_desktop.learners.supanova.scales import FEW_VALUES, GAP, STEPS, WIDTH
from skt_desktop.learners.supanova.shapes import SMOOTH_FUNCTIONS, Shapes

WAVE_PRICE = 1.5
STEP_PRICE = 5.0
SIDE_PRICE = 1.5
MOST_CURVES = 40
SHORTLIST = 8
WAVE_SIZE = 3.0
TYPICAL_VARIANCE = 50.0
RAMPS = ((1, 1), (5, 2), (15, 4))
"""The widths of the steps on offer, and how far apart they are, in places."""
TEMPERING = 0.5
"""A real edge need not be any one of the steps on offer, so their evidence is softened."""


def offer_detail(
    dense: DenseFit, basis: Basis, shapes: Shapes, pairs: Integers, cosines: int, most_cosines: int
) -> list[Offers]:
    """Each offer is a function of one predictor times a partner: another's shape, or the constant.

    `pairs` are those in the model, as ranks. The main effects have `cosines` already.
    """
    is_rich = basis.is_number & (basis.distinct > FEW_VALUES)
    alone = np.flatnonzero(is_rich[shapes.predictors])[:MOST_CURVES]
    sides = np.vstack([pairs, pairs[:, ::-1]])
    # In steps, since mypy takes minutes over NumPy's overloads when indexing is nested this deeply.
    firsts = shapes.predictors[sides[:, 0]]
    sides = sides[basis.distinct[firsts] > SMOOTH_FUNCTIONS + 1]
    ranks = np.vstack([np.column_stack([alone, alone]), sides])
    predictors = shapes.predictors[ranks]
    if not len(predictors):
        return []
    partners = np.concatenate([np.ones((len(alone), 1, WIDTH)), shapes.tables[sides[:, 1], :1]])
    prices = np.append(shapes.log_ranks[alone], np.full(len(sides), SIDE_PRICE))
    weights, residuals = _totals(dense, predictors, partners)
    variance = TYPICAL_VARIANCE / dense.ridge.weight

    waves = basis.leading(predictors[:, 0], most_cosines + 1)
    steps, step_gains = _likely_steps(waves[:, : cosines + 1], weights, residuals, variance)
    step_gains[~is_rich[predictors[:, 0]]] = 0
    best = shortlist(step_gains, prices + STEP_PRICE, SHORTLIST, dense)
    steps = centred(steps[best], weights[best, 0])
    offers = [Offers(predictors[best], (steps, partners[best]), prices[best] + STEP_PRICE)]

    waves[: len(alone), : cosines + 1] = waves[:, :SMOOTH_FUNCTIONS] = 0
    waves *= WAVE_SIZE
    wave_gains = log_gain(waves**2 @ weights.mT, (waves @ residuals.mT) ** 2, variance).sum(axis=(1, 2))
    best = shortlist(wave_gains, prices + WAVE_PRICE, SHORTLIST, dense)
    return [*offers, Offers(predictors[best], (waves[best], partners[best]), prices[best] + WAVE_PRICE)]


def _totals(dense: DenseFit, predictors: Integers, partners: Floats) -> tuple[Floats, Floats]:
    """At each place, the weight and the residuals that a function times its partner would meet."""
    weights, residuals = dense.ridge.row_weights, dense.residuals()
    totals = np.zeros((len(predictors), 1 + len(residuals), WIDTH))
    for rows, places in dense.design.places.chunks:
        dense.design.monitor.check()
        partner = places.read(predictors[:, 1], partners)[:, 0]
        by_row = np.concatenate([[partner**2 * weights[rows]], partner * residuals[:, None, rows]])
        totals += places.totals(predictors[:, 0], by_row)
    return totals[:, :1], totals[:, 1:]


def _likely_steps(
    smooth: Floats, weights: Floats, residuals: Floats, variance: float
) -> tuple[Floats, Floats]:
    """A step for each predictor, as (predictors, 1, WIDTH), and its gain given the smooth curve.

    It is the average of all steps in one direction, weighted by their evidence. So it is sharp only where
    the data fix its place, and a slope where they do not.
    """
    known = np.broadcast_to(np.arange(WIDTH) < GAP, (len(smooth), 1, WIDTH))
    smooth = np.concatenate([known, smooth], axis=1)
    weighted = smooth * weights
    overlaps = weighted @ _STEPS.T
    imitation = np.linalg.inv(weighted @ smooth.mT + np.eye(smooth.shape[1]) / variance) @ overlaps
    information = np.maximum(weights @ _STEPS.T**2 - np.sum(overlaps * imitation, axis=1, keepdims=True), 0)
    scores = residuals @ _STEPS.T - residuals @ smooth.mT @ imitation
    gains = log_gain(information, scores**2, 4 * variance).sum(axis=1, keepdims=True)
    best = np.take_along_axis(scores, gains.round(6).argmax(axis=2, keepdims=True), axis=2)
    belief = np.exp(TEMPERING * (gains - gains.max(axis=2, keepdims=True))) * (best.mT @ scores >= 0)
    return belief @ _STEPS / belief.sum(axis=2, keepdims=True), gains.max(axis=(1, 2))


def _steps() -> Floats:
    places = np.arange(GAP)
    ramps = [(places - at) / width + 0.5 for width, apart in RAMPS for at in np.arange(0.5, STEPS, apart)]
    return np.pad(2 * np.clip(ramps, 0, 1), ((0, 0), (0, 1)))


_STEPS = _steps()

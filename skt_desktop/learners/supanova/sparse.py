"""Steps S2 and S3: the short model that stands for the dense fit."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.supanova.dense import INTERCEPT_VARIANCE, DenseFit, Newton
from skt_desktop.learners.supanova.design import Design
from skt_desktop.learners.supanova.growth import Growth
from skt_desktop.learners.supanova.model import Term
from skt_desktop.learners.supanova.ridge import Solution
from skt_desktop.learners.supanova.selection import select_terms
from skt_desktop.learners.supanova.terms import DenseTerms, Piece

TERM_PRICE = 0.1
FEW_TERMS = 15
IDLE_PRICE = 2.0
LEAST_SHARE_OF_LOSS = 7e-4
SURE_GAIN = 15.0
"""A term that changes the loss by less than that share is not worth reading, unless it gains this much."""
LOOSENING = 50.0
REFIT_STEPS = 15
MODERATION_POWER = 0.7
"""Below 1, because leaving out terms moderates the risks too."""
BAND_VARIANCE = 5.0
"""Bands allow every function at least this prior variance, on the evidence's grid."""


def shorten(
    growth: Growth, most_terms: int, forced: Collection[int], units: Floats
) -> tuple[Floats, Floats, list[Term]]:
    """The intercept, its variance and the terms.

    `units` (scores, outputs) turns the fit's scores into the model's.
    """
    dense, all_terms = growth.dense, DenseTerms(growth)
    weights, lost = _select(dense, all_terms.contributions(), most_terms, forced)
    # The dense design is the largest array, and S3 is about to build another.
    dense.design.chunks.clear()
    chosen = [[piece.scaled(c) for piece in all_terms.pieces(all_terms.terms[j])] for j, c in weights.items()]
    pieces = [piece for term in chosen for piece in term]
    variances = np.concatenate([[INTERCEPT_VARIANCE], *(piece.variances for piece in pieces)])
    # The only noise in the dense fit's predictions is what the chosen terms lose, so the prior is loosened.
    sparse = _refit(dense, pieces, variances / np.clip(lost, 1 / LOOSENING, 1))
    cautious = _cautious_fit(sparse, dense, variances)

    rows = growth.basis.rows
    centres = sparse.design.project(np.ones((1, rows)))[:, 0] / rows
    b = sparse.coefficients @ units
    terms, end = [], 1
    for term in chosen:
        blocks = tuple(piece.block for piece in term)
        own = slice(end, end := end + sum(block.size for block in blocks))
        bias = (cautious.coefficients - sparse.coefficients)[own]
        errors = dense.noise * sparse.ridge.covariance(cautious, own) + np.outer(bias, bias)
        covariances = np.einsum("isjt,so,to->oij", errors.reshape(bias.shape * 2), units, units)
        squares = sum(np.sum((b[own].T @ (X[own] - centres[own, None])) ** 2) for X in sparse.design.chunks)
        terms.append(
            Term(blocks[0].predictors, blocks, centres[own], b[own], covariances, float(squares) / rows)
        )
    variances = dense.noise / sparse.ridge.weight * np.sum(units**2, axis=0)
    return centres @ b, variances, sorted(terms, key=lambda term: -term.variance)


def _select(
    dense: DenseFit, contributions: Floats, most: int, forced: Collection[int]
) -> tuple[dict[int, float], float]:
    """S2: the chosen terms' weights, and the deviance that they lose for each row and score.

    Rows are weighted by their curvature, so that a squared error is a deviance. Where the candidates are
    many, or most have no effect, a weak term is likelier to be chance, and must gain more.
    """
    count, S, _ = contributions.shape
    W = dense.derivatives()[1] / dense.noise
    totals = contributions.reshape(count, -1) @ W.reshape(S, -1).T
    contributions -= np.linalg.solve(W.sum(axis=2), totals.T).T[:, :, None]
    columns = np.einsum("ist,jsi->jti", np.linalg.cholesky(W.T), contributions).reshape(count, -1)
    chance = TERM_PRICE * max(count / FEW_TERMS, 1) ** 0.75 + IDLE_PRICE * dense.parts.idle_share**2
    deviance = 2 * dense.loss(dense.f) / dense.noise
    price = max(chance, min(LEAST_SHARE_OF_LOSS * deviance, SURE_GAIN))
    weights = select_terms(columns, price, most, list(forced))
    lost = (1 - np.array([weights.get(j, 0) for j in range(count)])) @ columns
    return weights, float(lost @ lost) / (S * dense.outcome.rows)


def _refit(dense: DenseFit, pieces: list[Piece], variances: Floats) -> Newton:
    """S3: fit the chosen terms to the dense fit's predictions."""
    design = Design.constant(dense.design.places, len(dense.outcome.weights), dense.design.monitor)
    design.extend(lambda places: [piece.block.values(places) for piece in pieces])
    target = dense.outcome.likelihood.mean(dense.f * dense.moderation**MODERATION_POWER)
    start = np.vstack([dense.coefficients[:1], *(piece.coefficients for piece in pieces)])
    sparse = Newton(replace(dense.outcome, y=target), design, start * dense.moderation.min())
    sparse.converge(variances, REFIT_STEPS)
    return sparse


def _cautious_fit(sparse: Newton, dense: DenseFit, variances: Floats) -> Solution:
    """The chosen terms fitted to the outcome itself, with a prior that rules out no part.

    A band from the fit's own prior would be too narrow wherever a faint curve was shrunk away.
    """
    residuals = dense.outcome.likelihood.derivatives(dense.outcome.y, sparse.f)[0]
    sparse.ridge.aim_from(sparse.f, residuals * dense.outcome.weights)
    return sparse.ridge.solve(variances + BAND_VARIANCE / sparse.ridge.weight)

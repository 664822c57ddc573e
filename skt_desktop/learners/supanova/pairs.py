"""Finding the pairs of predictors whose interaction the evidence supports."""

from collections.abc import Sequence

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova.basis import Basis, Part
from skt_desktop.learners.supanova.dense import Candidate, DenseFit
from skt_desktop.learners.supanova.evidence import log_evidence_gain

SCREENED_FUNCTIONS = 3
PAIR_FUNCTIONS = 5
MOST_SCREENED = 300
SHORTLIST = 24
MOST_PER_ROUND = 6
PRICE = 2.0
_VARIANCES = np.geomspace(1e-4, 10, 16)


def leading_functions(basis: Basis, functions: Floats) -> Floats:
    """The functions of a predictor that enter its pairs."""
    return functions[:, : min(basis.pairable, PAIR_FUNCTIONS)]


def products(functions: Sequence[Floats]) -> Floats:
    """Each function of one predictor times each of the other's: (n, a), (n, b) to (n, ab)."""
    first, second = functions
    return (first.T[:, None] * second.T).reshape(-1, len(first)).T


def admit_pairs(dense: DenseFit, leading: dict[int, Floats], monitor: Monitor) -> list[Candidate]:
    """Pairs whose gain in log evidence beats PRICE + log(rank_p rank_q), ranking main effects by strength.

    `leading` holds each predictor's leading functions. The price makes a pair of weak predictors, of
    which there are many, prove more than a pair of strong ones.
    """
    strength = [dense.precision @ dense.contribution((p,)) ** 2 for p in leading]
    ranked = [list(leading)[i] for i in np.argsort(-np.round(strength, 9), kind="stable")[:MOST_SCREENED]]
    log_rank = np.log(np.arange(1, len(ranked) + 1))
    prices = PRICE + log_rank[:, None] + log_rank
    root_weights = dense.ridge.root_weights
    residuals = dense.ridge.residuals(dense.solution) / np.sqrt(dense.noise)
    rough = _rough_gains([leading[p] for p in ranked], root_weights, residuals)

    first, second = np.triu_indices(len(ranked), 1)
    shortlist: dict[tuple[int, ...], float] = {}
    for k in np.argsort((prices - rough)[first, second].round(9), kind="stable"):
        pair = tuple(sorted((ranked[first[k]], ranked[second[k]])))
        if pair not in dense.blocks:
            shortlist[pair] = prices[first[k], second[k]]
        if len(shortlist) == SHORTLIST:
            break

    offers = []
    information_of = dense.ridge.information(dense.solution)
    for pair, price in shortlist.items():
        monitor.check()
        functions = products([leading[p] for p in pair])
        weighted = functions * root_weights[:, None]
        gain, variance = _gain(information_of(weighted), residuals @ weighted)
        if gain > price:
            k = functions.shape[1]
            candidate = Candidate(pair, functions, np.full(k, Part.PAIR), np.full(k, variance))
            offers.append((round(price - gain, 9), candidate))
    return [candidate for _, candidate in sorted(offers, key=lambda offer: offer[0])[:MOST_PER_ROUND]]


def _gain(information: Floats, score: Floats) -> tuple[float, float]:
    """The best gain in log evidence from a block of new functions, and the variance that gives it."""
    eigenvalues, vectors = np.linalg.eigh(information)
    gains = log_evidence_gain(np.maximum(eigenvalues, 0), score @ vectors, _VARIANCES[:, None]).sum(axis=1)
    return float(gains.max()), float(_VARIANCES[gains.argmax()])


def _rough_gains(leading: Sequence[Floats], root_weights: Floats, residuals: Floats) -> Floats:
    """Every pair's gain at once, from B' diag(residual) B, as if all products were uncorrelated."""
    m, k = len(leading), SCREENED_FUNCTIONS
    B = np.zeros((len(residuals), m * k))
    for p, functions in enumerate(leading):
        B[:, p * k : p * k + min(k, functions.shape[1])] = functions[:, :k]
    scores = B.T @ (B * (root_weights * residuals)[:, None])
    weighted_squares = B**2 * root_weights[:, None]
    information = weighted_squares.T @ weighted_squares
    best = np.full((m, m), -np.inf)
    for variance in _VARIANCES[::3]:
        gains = log_evidence_gain(information, scores, variance)
        best = np.maximum(best, gains.reshape(m, k, m, k).sum(axis=(1, 3)))
    return best

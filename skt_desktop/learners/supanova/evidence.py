"""Prior variances chosen by the evidence, which is the likelihood with the coefficients integrated out.

All variances here are in units of the noise variance.
"""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.ridge import Solution

GRID_POINTS = 16
LEAST_FREEDOM = 0.002
EM_ROUNDS = 30
PSEUDO_PARTS = 0.5
DAMPING = 0.4


def log_evidence_gain(information: Floats, score: Floats, variance: Floats | float) -> Floats:
    """The gain from letting one coefficient vary, given the rest (Tipping and Faul's fast marginal form).

    `score` and `information` are the slope and curvature of the log likelihood where the coefficient is 0.
    """
    growth = variance * information
    return (variance * score**2 / (1 + growth) - np.log1p(growth)) / 2


def update_variances(
    solution: Solution, starts: Integers, kinds: Integers, weight: float, noise: float
) -> Floats:
    """A new variance for each part. Part j is of `kinds[j]`, and its coefficients begin at `starts[j]`.

    `weight` is the sum of the rows' weights, which sets how small a variance amounts to none.

    Parts of one kind draw their variances from one distribution on a grid, which is learned by EM. So
    a table with few real effects shrinks the rest to nothing, and one with many small effects keeps
    them. Pooling towards one typical variance instead lets a few strong terms keep dozens of false ones.
    """
    current = solution.prior_sd**2
    freedom = np.clip(solution.freedom, 1e-12, 1 - 1e-9)
    posterior_variance = current * (1 - freedom)
    information = freedom / posterior_variance
    score = solution.coefficients / posterior_variance / np.sqrt(noise)

    grid = np.geomspace(LEAST_FREEDOM / weight, 30 / noise, GRID_POINTS)
    gains = np.add.reduceat(log_evidence_gain(information[:, None], score[:, None], grid), starts)
    belief = np.exp(gains - gains.max(axis=1, keepdims=True))
    for kind in np.unique(kinds):
        belief[kinds == kind] *= _learn_mixture(belief[kinds == kind])

    # The one variance that shrinks a part's leading function as much as the whole belief would.
    belief /= 1 + np.maximum.reduceat(information, starts)[:, None] * grid
    proposed = belief @ grid / belief.sum(axis=1)
    # Correlated parts all move at once, and would overshoot together without damping.
    return current[starts] ** DAMPING * proposed ** (1 - DAMPING)


def _learn_mixture(likelihoods: Floats) -> Floats:
    """Unnormalised weights on the grid that best explain `likelihoods`, of shape (parts, grid)."""
    weights = np.ones(GRID_POINTS)
    for _ in range(EM_ROUNDS):
        weights = weights * ((1 / (likelihoods @ weights)) @ likelihoods) + PSEUDO_PARTS / GRID_POINTS
    return weights

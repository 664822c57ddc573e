"""A GRNN's prediction: the outcomes of its patterns, averaged with weights exp(-D² / 2 sigma²)."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.libraries import cluster
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.problem import SEED, Problem

ROUNDS, STEPS_IN_A_ROUND = 6, 3
QUICK_SEEDING = 10**8
"""In centres by cells. Past it, k-means++ would take longer than the clustering, and could not be stopped."""
LEAST_SUM = 1e-300
LEAST_EXPONENT = -700.0
"""Below it a weight is as good as 0, and exp takes a far slower path."""


def targets_of(problem: Problem) -> Floats:
    """What each row adds to its pattern: a count in its class, or else its outcome and a count."""
    return (
        np.column_stack([problem.y, np.ones(len(problem.y))]) if problem.is_continuous else problem.indicators
    )


@dataclass(frozen=True)
class Patterns:
    """The training rows, or their clusters' centres. `totals` are the sums of their rows' targets."""

    holds_rows = True

    places: Floats
    totals: Floats

    def excess(self, X: Floats) -> Floats:
        """Squared distances, less a constant for each row of `X`."""
        distances = (-2 * X) @ self.places.T
        distances += np.einsum("ij,ij->i", self.places, self.places)
        return distances


def find_patterns(problem: Problem, centres: int | None, monitor: Monitor) -> tuple[Patterns, Integers]:
    """The patterns, and each row's among them."""
    rows = len(problem.X)
    if centres is None or centres >= rows:
        order = np.argsort(problem.outcome, kind="stable")
        return Patterns(problem.X[order], targets_of(problem)[order]), np.argsort(order)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # It warns where there are fewer distinct rows than centres. Those then stay empty, and are dropped.
        start: str | Floats = "k-means++" if centres * problem.X.size < QUICK_SEEDING else "random"
        for _ in range(ROUNDS):
            monitor.check()
            found = cluster.KMeans(
                centres, init=start, n_init=1, max_iter=STEPS_IN_A_ROUND, random_state=SEED
            ).fit(problem.X)
            start = found.cluster_centers_
            if found.n_iter_ < STEPS_IN_A_ROUND:
                break
    own = np.unique(found.labels_, return_inverse=True)[1]
    members = csr_array((np.ones(rows), (own, np.arange(rows))))
    return Patterns(members @ problem.X / np.bincount(own)[:, None], members @ targets_of(problem)), own


@dataclass(frozen=True)
class Model:
    patterns: Patterns
    sigma: float
    is_continuous: bool

    def scores(self, X: Floats) -> Floats:
        sums = np.empty((len(X), self.patterns.totals.shape[1]))
        for rows in row_blocks(len(X), len(self.patterns.places)):
            exponents = self.patterns.excess(X[rows])
            # The nearest pattern gets a weight of 1, or a distant patient would give 0 / 0.
            exponents -= exponents.min(axis=1, keepdims=True)
            exponents *= -0.5 / self.sigma**2
            np.maximum(exponents, LEAST_EXPONENT, out=exponents)
            sums[rows] = np.exp(exponents, out=exponents) @ self.patterns.totals
        if self.is_continuous:
            return sums[:, :1] / sums[:, 1:]
        logs = np.log(np.maximum(sums, LEAST_SUM))
        return np.diff(logs) if sums.shape[1] == 2 else logs

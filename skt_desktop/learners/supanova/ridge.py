"""Weighted ridge regression, solved many times over for different priors.

Only `numpy.linalg` is used: SciPy's solvers hold the GIL, and would freeze the window.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats

PINNED = 0.02


@dataclass(frozen=True)
class Solution:
    """`freedom` is each coefficient's effective degrees of freedom, from 0 (the prior rules) to 1."""

    coefficients: Floats
    freedom: Floats
    prior_sd: Floats
    inverse: Floats


class Ridge:
    """Minimises sum_i w_i (z_i - X_i b)^2 + sum_k b_k^2 / v_k, for X of shape (n, p).

    With A = sqrt(w) X sqrt(v), it inverts the smaller of I + A'A (the primal) and I + AA' (the dual).
    """

    def __init__(self, X: Floats, w: Floats) -> None:
        self.root_weights = np.sqrt(w)
        self._X = X * self.root_weights[:, None]
        self._is_dual = X.shape[1] > X.shape[0]
        if not self._is_dual:
            self._gram = self._X.T @ self._X

    def aim_at(self, z: Floats) -> None:
        """Set the target, which is cheap beside a change of weights."""
        self._z = z * self.root_weights
        self._moment = self._z @ self._X

    def solve(self, v: Floats) -> Solution:
        sd = np.sqrt(v)
        if self._is_dual:
            A = self._X * sd
            inverse = _inverse_plus_identity(A @ A.T)
            influence = inverse @ A
            return Solution(sd * (self._z @ influence), np.einsum("ik,ik->k", A, influence), sd, inverse)
        inverse = _inverse_plus_identity(self._gram * np.outer(sd, sd))
        return Solution(sd * (inverse @ (sd * self._moment)), 1 - inverse.diagonal(), sd, inverse)

    def residuals(self, solution: Solution) -> Floats:
        """sqrt(w) (z - X b)."""
        return self._z - self._X @ solution.coefficients

    def information(self, solution: Solution) -> Callable[[Floats], Floats]:
        """Z to Z'(I + AA')^-1 Z: the Gram matrix of new, weighted columns, less what the model can absorb.

        Columns that the prior pins to zero absorb nothing, and leaving them out saves most of the work.
        """
        if self._is_dual:
            return lambda Z: Z.T @ solution.inverse @ Z
        free = self._gram.diagonal() * solution.prior_sd**2 > PINNED
        sd = solution.prior_sd[free]
        A = self._X[:, free] * sd
        inverse = _inverse_plus_identity(self._gram[np.ix_(free, free)] * np.outer(sd, sd))

        def of(Z: Floats) -> Floats:
            overlap = Z.T @ A
            return Z.T @ Z - overlap @ inverse @ overlap.T

        return of

    def covariance(self, solution: Solution, block: slice) -> Floats:
        """One diagonal block of (X'WX + 1/v)^-1."""
        sd = solution.prior_sd[block]
        if self._is_dual:
            A = self._X[:, block] * sd
            return (np.eye(len(sd)) - A.T @ solution.inverse @ A) * np.outer(sd, sd)
        return solution.inverse[block, block] * np.outer(sd, sd)


def _inverse_plus_identity(matrix: Floats) -> Floats:
    matrix[np.diag_indices_from(matrix)] += 1
    return np.linalg.inv(matrix)

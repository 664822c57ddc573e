"""Weighted ridge regression, solved many times over for different priors.

With X (p, n), S scores and curvatures W (S, S, n), it minimises over the coefficients b (p, S)

    sum_i (z_i - b'x_i)' W_i (z_i - b'x_i) + sum_k |b_k|^2 / v_k.

The target is held as W_i z_i. Only `numpy.linalg` is used: SciPy's solvers hold the GIL, and would
freeze the window.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova.design import Design, weighted_products

SMALL_MATRIX = 80


@dataclass(frozen=True)
class Solution:
    """`freedom[k]` is (S, S). Its eigenvalues run from 0, where the prior rules, to 1, where the data do."""

    variances: Floats
    coefficients: Floats
    freedom: Floats
    inverse: Floats


class Ridge(ABC):
    def __init__(self, design: Design, W: Floats) -> None:
        self.design, self.W, self.size = design, W, len(design)
        self.row_weights = W.trace() / len(W)
        self.weight = float(self.row_weights.sum())

    def weigh(self, f: Floats) -> Floats:
        """W_i f_i for each row."""
        return (self.W * f).sum(axis=1)

    def aim_from(self, f: Floats, residuals: Floats) -> None:
        """Set the target to Newton's, W f + residuals, which is cheap beside a change of W."""
        self.target = self.weigh(f) + residuals
        self._moments = self.design.project(self.target)

    def squared_error(self, solution: Solution) -> float:
        """The weighted residual sum of squares, where there is one score."""
        b = solution.coefficients[:, 0]
        explained = b @ (self._moments[:, 0] + b / solution.variances)
        return float(self.target[0] @ (self.target[0] / self.row_weights) - explained)

    @abstractmethod
    def solve(self, variances: Floats) -> Solution: ...

    @abstractmethod
    def score_variances(self, solution: Solution) -> Floats:
        """The posterior variance of each row's score, averaging several scores by their curvature."""

    @abstractmethod
    def information(self, solution: Solution, values: list[Floats]) -> Floats:
        """The weighted Gram matrices of blocks of new functions, less what the model can absorb.

        `values` are (blocks, k, rows) in chunks, and the result is (blocks, k S, k S).
        """

    @abstractmethod
    def covariance(self, solution: Solution, functions: slice) -> Floats:
        """The posterior covariance of some coefficients, as (k S, k S)."""


def make_ridge(design: Design, W: Floats, earlier: Ridge | None = None) -> Ridge:
    """`earlier` has the same W and fewer functions, and saves the work on those."""
    if len(design) > W.shape[-1]:
        return Dual(design, W)
    return Primal(design, W, earlier.gram if isinstance(earlier, Primal) else np.empty((0, 0)))


class Primal(Ridge):
    """Inverts X W X' + 1 / v."""

    def __init__(self, design: Design, W: Floats, known: Floats) -> None:
        super().__init__(design, W)
        self.gram = np.zeros((len(design) * len(W),) * 2)
        k = len(known)
        for rows, X in design.pieces():
            design.monitor.check()
            self.gram[k:] += weighted_products(X[k // len(W) :] if k else X, X, W[..., rows])
        self.gram[:k, :k], self.gram[:k, k:] = known, self.gram[k:, :k].T

    def solve(self, variances: Floats) -> Solution:
        p, S = self._moments.shape
        matrix = self.gram.copy()
        matrix.ravel()[:: p * S + 1] += 1 / variances.repeat(S)
        inverse = _inverse(matrix, self.design.monitor)
        freedom = np.eye(S) - _diagonal_blocks(inverse, S) / variances[:, None, None]
        return Solution(variances, (inverse @ self._moments.ravel()).reshape(p, S), freedom, inverse)

    def score_variances(self, solution: Solution) -> Floats:
        p, S = self._moments.shape
        mean_curvature = self.W.sum(axis=2) / (S * self.weight)
        covariance = np.einsum("isjt,st->ij", solution.inverse.reshape(p, S, p, S), mean_curvature)
        return np.concatenate([np.einsum("ki,ki->i", covariance @ X, X) for X in self.design.chunks])

    def information(self, solution: Solution, values: list[Floats]) -> Floats:
        blocks, k, _ = values[0].shape
        size = k * len(self.W)
        own, overlap = np.zeros((blocks, size, size)), np.zeros((blocks * size, len(self.gram)))
        for (rows, X), Z in zip(self.design.pieces(), values, strict=True):
            self.design.monitor.check()
            own += weighted_products(Z, Z, self.W[..., rows])
            overlap += weighted_products(Z.reshape(blocks * k, -1), X, self.W[..., rows])
        absorbed = (overlap @ solution.inverse).reshape(blocks, size, -1)
        return own - absorbed @ overlap.reshape(blocks, size, -1).mT

    def covariance(self, solution: Solution, functions: slice) -> Floats:
        block = slice(functions.start * len(self.W), functions.stop * len(self.W))
        return solution.inverse[block, block]


class Dual(Ridge):
    """For more functions than rows: inverts X' v X + 1 / W."""

    def __init__(self, design: Design, W: Floats) -> None:
        super().__init__(design, W)
        self._X = np.concatenate(design.chunks, axis=1) if len(design.chunks) > 1 else design.chunks[0]
        self._noise = np.linalg.inv(W.T)

    def solve(self, variances: Floats) -> Solution:
        S, n = self.target.shape
        A = self._X * np.sqrt(variances)[:, None]
        matrix = np.kron(A.T @ A, np.eye(S))
        _diagonal_blocks(matrix, S)[:] += self._noise
        inverse = _inverse(matrix, self.design.monitor)
        weights = inverse @ (self._noise @ self.target.T[:, :, None]).ravel()
        coefficients = variances[:, None] * (self._X @ weights.reshape(n, S))
        return Solution(variances, coefficients, self._sandwich(inverse, A[:, None]), inverse)

    def score_variances(self, solution: Solution) -> Floats:
        S = len(self.W)
        covariances = self._noise - self._noise @ _diagonal_blocks(solution.inverse, S) @ self._noise
        return np.einsum("ist,st->i", covariances, self.W.sum(axis=2) / (S * self.weight))

    def information(self, solution: Solution, values: list[Floats]) -> Floats:
        return self._sandwich(solution.inverse, np.concatenate(values, axis=2))

    def covariance(self, solution: Solution, functions: slice) -> Floats:
        variances = solution.variances[functions]
        explained = self._sandwich(solution.inverse, (self._X[functions] * variances[:, None])[None])[0]
        return np.diag(variances.repeat(len(self.W))) - explained

    def _sandwich(self, inverse: Floats, Z: Floats) -> Floats:
        """kron(z, I) inverse kron(z, I)' for each block z of Z, which is (blocks, k, rows)."""
        (blocks, k, n), S = Z.shape, len(self.W)
        result = np.empty((blocks, k, S, k, S))
        for s in range(S):
            self.design.monitor.check()
            for t in range(s + 1):
                left = Z.reshape(-1, n) @ np.ascontiguousarray(inverse[s::S, t::S])
                result[:, :, s, :, t] = left.reshape(Z.shape) @ Z.mT
                result[:, :, t, :, s] = result[:, :, s, :, t].mT
        return result.reshape(blocks, k * S, k * S)


def _diagonal_blocks(matrix: Floats, size: int) -> Floats:
    """A writable view, as (blocks, size, size)."""
    count = len(matrix) // size
    return np.einsum("isit->ist", matrix.reshape(count, size, count, size))


def _inverse(matrix: Floats, monitor: Monitor) -> Floats:
    """Of a positive definite matrix, in about half the time that NumPy's general inverse takes."""
    if len(matrix) <= SMALL_MATRIX:
        return np.linalg.inv(matrix)
    root = _invert_lower(np.linalg.cholesky(matrix), monitor)
    monitor.check()
    return root.T @ root


def _invert_lower(matrix: Floats, monitor: Monitor) -> Floats:
    """Overwrites a lower triangular matrix with its inverse."""
    half = len(matrix) // 2
    if len(matrix) <= SMALL_MATRIX // 2:
        matrix[:] = np.linalg.inv(matrix)
    else:
        first, second = (
            _invert_lower(matrix[:half, :half], monitor),
            _invert_lower(matrix[half:, half:], monitor),
        )
        monitor.check()
        matrix[half:, :half] = -second @ matrix[half:, :half] @ first
    return matrix

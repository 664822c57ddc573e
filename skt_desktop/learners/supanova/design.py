"""The values of a model's functions at the training rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.sparse import csc_array

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova.functions import Places


@dataclass
class Design:
    """The matrix X, which is (functions, rows), stored in the chunks of `places`."""

    places: Places
    chunks: list[Floats]
    monitor: Monitor

    @staticmethod
    def constant(places: Places, rows: int, monitor: Monitor) -> Design:
        ones = np.ones((1, rows))
        return Design(places, [ones[:, chunk] for chunk, _ in places.chunks], monitor)

    def __len__(self) -> int:
        return len(self.chunks[0])

    def pieces(self) -> list[tuple[slice, Floats]]:
        return [(rows, X) for (rows, _), X in zip(self.places.chunks, self.chunks, strict=True)]

    def extend(self, values_at: Callable[[Places], list[Floats]]) -> None:
        for i, (_, places) in enumerate(self.places.chunks):
            self.monitor.check()
            self.chunks[i] = np.concatenate([self.chunks[i], *values_at(places)])

    def combine(self, coefficients: Floats) -> Floats:
        """Coefficients (k, functions) to values (k, rows)."""
        return np.concatenate([coefficients @ X for X in self.chunks], axis=1)

    def project(self, values: Floats) -> Floats:
        """Values (k, rows) to their dot products with each function, (functions, k)."""
        return reduce(np.add, (X @ values[:, rows].T for rows, X in self.pieces()))


def summing_matrix(groups: Integers, coefficients: Floats, count: int) -> csc_array:
    """Shape (count S, functions): it combines functions into the S scores of each of their groups."""
    k, S = coefficients.shape
    rows = (groups[:, None] * S + np.arange(S)).ravel()
    return csc_array((coefficients.ravel(), rows, np.arange(k + 1) * S), shape=(count * S, k))


def weighted_products(A: Floats, B: Floats, W: Floats) -> Floats:
    """The sum over rows of kron(a b', w), for A (..., a, rows), B (..., b, rows) and W (S, S, rows)."""
    S = len(W)
    if S == 1 and A is B:
        # NumPy halves the work when it sees a matrix times its own transpose.
        A = A * np.sqrt(W[0, 0])
        return A @ A.mT
    result = np.empty((*A.shape[:-1], S, B.shape[-2], S))
    for s in range(S):
        for t in range(s + 1):
            result[..., s, :, t] = result[..., t, :, s] = (A * W[s, t]) @ B.mT
    return result.reshape(*A.shape[:-2], A.shape[-2] * S, -1)

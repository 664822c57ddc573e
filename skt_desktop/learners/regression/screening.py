"""Ruling out, without fitting them, the one-column moves that cannot be a step's best.

The current model's Hessian gives every candidate's first Newton step at once. The loss after that step bounds
the candidate's least loss from above. The risks that the step predicts solve the candidate's score equations,
so where they all lie between 0 and 1 their entropy, the dual objective, bounds it from below.
"""

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.learners.regression.newton import SAFE_REACH, Family, information

SLACK = 1e-4
LEAST_RISK = 1e-300


class Screen:
    """Around one fitted model of one score. Each method gives warm starts, and which of them may yet win."""

    def __init__(self, design: Floats, beta: Floats, family: Family, ridge: float) -> None:
        self._design, self._beta, self._family, self._ridge = design, beta[0], family, ridge
        self._f = beta @ design
        residuals, curvature = family.derivatives(self._f[None])
        self._residuals, self._weights = residuals[0, 0], curvature[0, 0, 0]
        self._inverse = np.linalg.inv(information(design[None], curvature, ridge)[0])

    def adding(self, columns: Floats) -> tuple[Floats, Booleans]:
        """`columns` is (candidates, rows). Each start has the new coefficient last."""
        shared = columns @ (self._design * self._weights).T @ self._inverse
        own = columns - shared @ self._design
        curvature = own**2 @ self._weights + self._ridge * (1 + np.sum(shared[:, 1:] ** 2, axis=1))
        new = ((columns @ self._residuals) / curvature)[:, None]
        starts, moves = np.hstack([self._beta - new * shared, new]), new * own
        return starts[:, None], self._may_win(starts, moves, starts, moves)

    def removing(self, places: Integers) -> tuple[Floats, Booleans]:
        """`places` are the candidates' among the model's columns."""
        steps = -self._inverse[places] * (self._beta[places] / self._inverse[places, places])[:, None]
        starts, moves = self._beta + steps, steps @ self._design
        # The current risks solve a smaller model's equations too, so any part of the step gives a bound.
        part = SAFE_REACH / np.abs(moves).max(axis=1, keepdims=True).clip(SAFE_REACH)
        may_win = self._may_win(starts, moves, self._beta + part * steps, part * moves)
        kept = np.arange(len(self._beta)) != places[:, None]
        return starts[kept].reshape(len(places), 1, -1), may_win

    def _may_win(self, starts: Floats, moves: Floats, dual_starts: Floats, dual_moves: Floats) -> Booleans:
        most = self._family.losses((self._f + moves)[:, None]).sum(axis=1) + self._penalty(starts)
        if self._family.likelihood.is_quadratic:
            return most <= most.min() + SLACK
        # Each row's risk of the outcome that it did not have.
        wrong = np.abs(self._residuals) - dual_moves * ((2 * self._family.y[0] - 1) * self._weights)
        is_feasible = (wrong.min(axis=1) >= 0) & (wrong.max(axis=1) <= 1)
        wrong, right = wrong.clip(LEAST_RISK), (1 - wrong).clip(LEAST_RISK)
        least = -np.vecdot(wrong, np.log(wrong)) - np.vecdot(right, np.log(right)) - self._penalty(dual_starts)
        return ~is_feasible | (least <= most.min() + SLACK) | (most == most.min())

    def _penalty(self, beta: Floats) -> Floats:
        return self._ridge / 2 * np.sum(beta[:, 1:] ** 2, axis=1)

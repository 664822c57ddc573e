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
        """`columns` is (candidates, rows), and is overwritten. Each start has the new coefficient last."""
        slopes = columns @ self._residuals
        shared = columns @ (self._design * self._weights).T @ self._inverse
        columns -= shared @ self._design
        curvature = np.square(columns) @ self._weights
        new = slopes / (curvature + self._ridge * (1 + np.sum(shared[:, 1:] ** 2, axis=1)))
        starts, decrements = np.column_stack([self._beta - new[:, None] * shared, new]), slopes * new
        best = int(decrements.argmax())
        most = self._loss(starts[best], new[best] * columns[best])
        # The decrement gives a looser bound than the entropy, at almost no cost.
        is_safe = np.abs(new) * np.maximum(columns.max(axis=1), -columns.min(axis=1)) < SAFE_REACH
        may_win = ~is_safe | (self._loss(self._beta, 0) - decrements <= most + SLACK)
        may_win[may_win] = self._least(starts[may_win], new[may_win, None] * columns[may_win]) <= most + SLACK
        may_win[best] = True
        return starts[:, None], may_win

    def removing(self, places: Integers) -> tuple[Floats, Booleans]:
        """`places` are the candidates' among the model's columns."""
        shifts = self._beta[places] / self._inverse[places, places]
        steps = -self._inverse[places] * shifts[:, None]
        starts, moves = self._beta + steps, steps @ self._design
        best = int(np.argmin(shifts * self._beta[places]))
        # The current risks solve a smaller model's equations too, so any part of the step gives a bound.
        part = SAFE_REACH / np.abs(moves).max(axis=1, keepdims=True).clip(SAFE_REACH)
        least = self._least(self._beta + part * steps, part * moves)
        may_win = least <= self._loss(starts[best], moves[best]) + SLACK
        may_win[best] = True
        kept = np.arange(len(self._beta)) != places[:, None]
        return starts[kept].reshape(len(places), 1, -1), may_win

    def _loss(self, beta: Floats, move: Floats | float) -> float:
        return float(self._family.likelihood.loss(self._family.y, self._f + move).sum() + self._penalty(beta))

    def _least(self, starts: Floats, moves: Floats) -> Floats:
        """A lower bound on each candidate's least loss. For a squared error it is the loss after the step."""
        if self._family.likelihood.is_quadratic:
            return np.sum((self._residuals - moves) ** 2, axis=1) / 2 + self._penalty(starts)
        # Each row's risk of the outcome that it did not have.
        wrong = np.abs(self._residuals) - moves * ((2 * self._family.y[0] - 1) * self._weights)
        is_feasible = (wrong.min(axis=1) >= 0) & (wrong.max(axis=1) <= 1)
        wrong, right = np.maximum(wrong, LEAST_RISK), np.maximum(1 - wrong, LEAST_RISK)
        entropy = -np.vecdot(wrong, np.log(wrong)) - np.vecdot(right, np.log(right))
        return np.where(is_feasible, entropy - self._penalty(starts), -np.inf)

    def _penalty(self, beta: Floats) -> Floats:
        return self._ridge / 2 * np.sum(beta[..., 1:] ** 2, axis=-1)

"""An epoch of training for a stack of networks. Each network takes its own steps.

SciPy's L-BFGS takes one problem at a time, and on a clinic's table its overhead would outweigh the
arithmetic.
"""

from collections import deque
from typing import Protocol

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.ffnn.stack import Evaluation, Stack

MEMORY = 6
ARMIJO = 1e-4
BACKTRACK = 0.25
FIRST_RATE = 0.03
RATE_HALF_LIFE = 5
MOMENTUM, SMOOTHING = 0.9, 0.99


class Optimiser(Protocol):
    weights: Floats

    def epoch(self, stack: Stack, monitor: Monitor) -> Evaluation:
        """One pass over the rows, and where it leaves the networks."""

    def keep(self, kept: Booleans) -> None: ...


def _dots(first: Floats, second: Floats) -> Floats:
    return np.vecdot(first, second)[:, None]


class Batch:
    """L-BFGS. A network whose step fails stays where it was, and tries a shorter one in the next epoch."""

    def __init__(self, stack: Stack, weights: Floats, monitor: Monitor) -> None:
        self.weights, self._at = weights, stack.evaluate(weights, monitor)
        self._scale = 1 / np.sqrt(1 + _dots(self._at.slopes, self._at.slopes))
        self._length = np.ones_like(self._scale)
        self._pairs: deque[tuple[Floats, Floats, Floats]] = deque(maxlen=MEMORY)

    def epoch(self, stack: Stack, monitor: Monitor) -> Evaluation:
        at = self._at
        step = -self._length * self._newton_step(at.slopes)
        tried = stack.evaluate(self.weights + step, monitor)
        is_better = (tried.objective <= at.objective + ARMIJO * np.vecdot(step, at.slopes))[:, None]
        change = tried.slopes - at.slopes
        curvature, size = _dots(step, change), _dots(change, change)
        is_convex = is_better & (curvature > 1e-10) & (size > 1e-12)
        self._pairs.append((step, change * is_convex, is_convex / np.where(is_convex, curvature, 1)))
        self._scale = np.where(is_convex, curvature / np.where(is_convex, size, 1), self._scale)
        # Where the loss curves downwards there is no pair to learn from, and a longer step is safe.
        self._length = np.where(
            is_convex, 1, np.where(is_better, 2 * self._length, BACKTRACK * self._length)
        ).clip(max=64)
        self.weights = self.weights + step * is_better
        self._at = Evaluation(
            np.where(is_better[:, 0], tried.objective, at.objective),
            np.where(is_better, tried.slopes, at.slopes),
            np.where(is_better, tried.losses, at.losses),
        )
        return self._at

    def keep(self, kept: Booleans) -> None:
        self.weights, self._scale, self._length = self.weights[kept], self._scale[kept], self._length[kept]
        self._at = Evaluation(self._at.objective[kept], self._at.slopes[kept], self._at.losses[kept])
        self._pairs = deque(((s[kept], y[kept], rho[kept]) for s, y, rho in self._pairs), maxlen=MEMORY)

    def _newton_step(self, slopes: Floats) -> Floats:
        """Nocedal's two-loop recursion."""
        step, shares = slopes.copy(), []
        for s, y, rho in reversed(self._pairs):
            shares.append(rho * _dots(s, step))
            step -= shares[-1] * y
        step *= self._scale
        for s, y, rho in self._pairs:
            step += (shares.pop() - rho * _dots(y, step)) * s
        return step


class Sequential:
    """Adam, on a few rows at a time, in an order that is shuffled again for each epoch."""

    def __init__(self, weights: Floats, rows_per_step: int, seed: int) -> None:
        self.weights, self._rows_per_step = weights, rows_per_step
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._random, self._epochs, self._steps = np.random.default_rng(seed), 0, 0

    def epoch(self, stack: Stack, monitor: Monitor) -> Evaluation:
        order = self._random.permutation(len(stack.X))
        starts = range(0, len(order), self._rows_per_step)
        # Noisier steps must be shorter.
        rate = FIRST_RATE * min(4 / len(starts) ** 0.5, 1) / (1 + self._epochs / RATE_HALF_LIFE / 4)
        for start in starts:
            slopes = stack.evaluate(self.weights, monitor, order[start : start + self._rows_per_step]).slopes
            self._steps += 1
            self._mean += (1 - MOMENTUM) * (slopes - self._mean)
            self._square += (1 - SMOOTHING) * (slopes * slopes - self._square)
            unbiased = (1 - SMOOTHING**self._steps) ** 0.5 / (1 - MOMENTUM**self._steps)
            self.weights = self.weights - rate * unbiased * self._mean / (np.sqrt(self._square) + 1e-6)
        self._epochs += 1
        return stack.evaluate(self.weights, monitor)

    def keep(self, kept: Booleans) -> None:
        self.weights, self._mean, self._square = self.weights[kept], self._mean[kept], self._square[kept]

"""What links a model's scores f, which are (scores, rows), to the outcome y."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np
from scipy.linalg import helmert
from scipy.special import expit, logit

from skt_desktop.core.arrays import Floats

LEAST_RISK = 1e-6
"""Added to the curvature by default, so that a row that is fitted exactly keeps some weight."""


class Likelihood(Protocol):
    is_quadratic: ClassVar[bool]
    """Whether the loss is a square over a noise variance that has to be estimated."""

    def start(self, mean: Floats) -> Floats:
        """The constant scores that predict this mean."""

    def mean(self, f: Floats) -> Floats: ...

    def loss(self, y: Floats, f: Floats) -> Floats:
        """Each row's negative log likelihood at unit noise, up to a constant."""

    def derivatives(self, y: Floats, f: Floats) -> tuple[Floats, Floats]:
        """The residual, which is minus the loss's slope, and its curvature, as (scores, scores, rows)."""


class Gaussian:
    """For an outcome scaled to unit variance."""

    is_quadratic: ClassVar = True

    def start(self, mean: Floats) -> Floats:
        return mean

    def mean(self, f: Floats) -> Floats:
        return f

    def loss(self, y: Floats, f: Floats) -> Floats:
        return (y[0] - f[0]) ** 2 / 2

    def derivatives(self, y: Floats, f: Floats) -> tuple[Floats, Floats]:
        return y - f, np.ones((1, *f.shape))


@dataclass(frozen=True)
class Logistic:
    """For an outcome between 0 and 1, with f the log-odds."""

    floor: float = LEAST_RISK
    is_quadratic: ClassVar = False

    def start(self, mean: Floats) -> Floats:
        return logit(mean)

    def mean(self, f: Floats) -> Floats:
        return expit(f)

    def loss(self, y: Floats, f: Floats) -> Floats:
        # NumPy's logaddexp is not vectorised, and takes several times as long.
        return np.maximum(f[0], 0) - y[0] * f[0] + np.log1p(np.exp(-np.abs(f[0])))

    def derivatives(self, y: Floats, f: Floats) -> tuple[Floats, Floats]:
        risk = expit(f)
        return y - risk, (risk * (1 - risk) + self.floor)[None]


@dataclass(frozen=True)
class Softmax:
    """For K classes, with K - 1 scores. `contrasts @ f` are the classes' own scores, which sum to zero."""

    contrasts: Floats
    floor: float = LEAST_RISK
    is_quadratic: ClassVar = False

    @staticmethod
    def of(classes: int, floor: float = LEAST_RISK) -> Softmax:
        """Scaled so that any two classes' log-odds have the prior variance of one score."""
        return Softmax(helmert(classes).T / np.sqrt(2), floor)

    def start(self, mean: Floats) -> Floats:
        return 2 * np.log(mean) @ self.contrasts

    def mean(self, f: Floats) -> Floats:
        return np.exp(self._log_risks(f))

    def loss(self, y: Floats, f: Floats) -> Floats:
        return -(y * self._log_risks(f)).sum(axis=0)

    def derivatives(self, y: Floats, f: Floats) -> tuple[Floats, Floats]:
        risks, C = self.mean(f), self.contrasts.T
        mean = C @ risks
        return C @ y - mean, (C[:, None] * C) @ (risks + self.floor) - mean[:, None] * mean

    def _log_risks(self, f: Floats) -> Floats:
        # SciPy's log_softmax costs several times as much on a small table.
        scores = self.contrasts @ f
        scores -= scores.max(axis=0)
        return scores - np.log(np.exp(scores).sum(axis=0))


@dataclass(frozen=True)
class Outcome:
    """`y` has a column for each row of the table, and `weights` is how much each row counts."""

    y: Floats
    weights: Floats
    likelihood: Likelihood

    @cached_property
    def rows(self) -> float:
        """How many independent rows the table amounts to."""
        return float(self.weights.sum())

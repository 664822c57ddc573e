"""What links a model's score f to the outcome y."""

from typing import Protocol

import numpy as np
from scipy.special import expit, logit

from skt_desktop.core.arrays import Floats


class Likelihood(Protocol):
    def start(self, mean: float) -> float:
        """The constant score that predicts this mean."""

    def mean(self, f: Floats) -> Floats: ...

    def curvature(self, f: Floats) -> Floats:
        """The second derivative of each row's loss."""

    def loss(self, y: Floats, f: Floats) -> Floats:
        """Each row's negative log likelihood at unit noise, up to a constant."""

    def noise(self, squared_error: float, freedom: float) -> float:
        """The noise variance, given the residuals' sum of squares and degrees of freedom."""


class Gaussian:
    """For an outcome scaled to unit variance."""

    def start(self, mean: float) -> float:
        return mean

    def mean(self, f: Floats) -> Floats:
        return f

    def curvature(self, f: Floats) -> Floats:
        return np.ones_like(f)

    def loss(self, y: Floats, f: Floats) -> Floats:
        return (y - f) ** 2 / 2

    def noise(self, squared_error: float, freedom: float) -> float:
        # The floor keeps the equations well conditioned where the fit is exact.
        return max(squared_error / max(freedom, 1.0), 1e-6)


class Logistic:
    """For an outcome between 0 and 1, with f the log-odds."""

    def start(self, mean: float) -> float:
        return float(logit(mean))

    def mean(self, f: Floats) -> Floats:
        return expit(f)

    def curvature(self, f: Floats) -> Floats:
        return np.maximum(expit(f) * expit(-f), 1e-8)

    def loss(self, y: Floats, f: Floats) -> Floats:
        return np.logaddexp(0, f) - y * f

    def noise(self, squared_error: float, freedom: float) -> float:
        return 1.0

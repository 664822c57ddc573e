"""The lasso for any family: scikit-learn's coordinate descent inside reweighted least squares.

It minimises the summed loss plus `strength` times the absolute coefficients. Several classes each have
their own coefficients, and are updated in turn (Friedman, Hastie and Tibshirani, 2010).
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from skt_desktop.core.arrays import Floats
from skt_desktop.core.libraries import linear_model
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.estimator import class_risks

MOST_ROUNDS = 1_000
LEAST_WEIGHT = 1e-4


def fit_lasso(
    design: Floats,
    y: Floats,
    strength: float,
    start: Floats,
    monitor: Monitor,
    *,
    is_continuous: bool,
    tolerance: float,
) -> tuple[Floats, bool]:
    """The coefficients, and whether they settled. They are (scores, columns), and `y` is (scores, rows)."""
    beta = start.copy()
    f = beta @ design
    for _ in range(MOST_ROUNDS):
        change = 0.0
        for k in range(len(y)):
            monitor.check()
            mean = f[k] if is_continuous else class_risks(f.T)[:, k - len(y)]
            weights = np.ones_like(mean) if is_continuous else np.maximum(mean * (1 - mean), LEAST_WEIGHT)
            working = f[k] + (y[k] - mean) / weights
            beta[k] = _weighted_lasso(design[1:], working, weights, strength, beta[k, 1:], tolerance)
            moved = beta[k] @ design
            change, f[k] = max(change, weights @ (moved - f[k]) ** 2), moved
        if change < tolerance * y.shape[1]:
            return beta, True
    return beta, False


def _weighted_lasso(
    columns: Floats, y: Floats, weights: Floats, strength: float, start: Floats, tolerance: float
) -> Floats:
    """The intercept, and then the coefficients."""
    means, mean, roots = columns @ weights / weights.sum(), y @ weights / weights.sum(), np.sqrt(weights)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # The next round carries on from where this one stops.
        _, path, _ = linear_model.lasso_path(
            ((columns - means[:, None]) * roots).T,
            (y - mean) * roots,
            alphas=[strength / len(y)],
            coef_init=start.copy(),
            precompute=False,
            check_input=False,
            tol=100 * tolerance,
        )
    return np.append(mean - means @ path[:, 0], path[:, 0])

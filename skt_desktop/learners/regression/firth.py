"""Firth's fit (1993), whose coefficients are finite even where the classes are separated.

It minimises the loss minus half the log determinant of the information. For several classes this is the
penalty of Bull, Mak and Greenwood (2002).
"""

import numpy as np
from scipy.optimize import minimize

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.estimator import class_risks
from skt_desktop.learners.regression.newton import Family, Fits, information, minimise

ROUNDS = 50
STEPS_IN_A_ROUND = 15
TOLERANCE = 1e-7
LEAST_GAIN = 1e-7
SAME_LOSS = 1e-4
LEAST_INFORMATION = 1e-12
RIDGES = (1, 1e-2, 1e-5, 1e-9)


def fit_firth(design: Floats, family: Family, monitor: Monitor, free: Booleans | None = None) -> Fits:
    """Columns that are not `free` keep a coefficient of 0 but stay in the penalty, as its tests need.

    The objective is not convex. From the null model, one far outlier holds its predictor's coefficient near
    zero, so the descent is made from the best of a few slightly shrunk fits as well.
    """
    free = np.ones(len(design), dtype=bool) if free is None else free
    null = family.null(len(design))
    starts, shrunk = [], null[..., free]
    for ridge in RIDGES:
        shrunk = minimise(design[None, free], family, shrunk, monitor, ridge=ridge, tolerance=1e-4).beta
        starts.append(null[0].copy())
        starts[-1][:, free] = shrunk[0]
    best = min(starts, key=lambda start: _objective(design, family, start)[0])
    first, second = (_descend(design, family, start, free, monitor) for start in (null[0], best))
    is_second = second.loss[0] < first.loss[0] - (SAME_LOSS if first.is_finite[0] else -SAME_LOSS)
    return second if is_second else first


def _descend(design: Floats, family: Family, beta: Floats, free: Booleans, monitor: Monitor) -> Fits:
    """Each round runs L-BFGS in coordinates where the information at its start is nearly the identity."""
    moves = np.tile(free, family.scores)
    for _ in range(ROUNDS):
        loss, slope, hessian = _objective(design, family, beta)
        basis = np.zeros((len(moves), moves.sum()))
        variances, directions = np.linalg.eigh(hessian[np.ix_(moves, moves)])
        basis[moves] = directions / np.sqrt(variances.clip(LEAST_INFORMATION))
        # A direction that runs off has almost no information left, but a slope of a half all the way back.
        basis /= np.maximum(np.abs(slope @ basis), 1)

        def at(offset: Floats, start: Floats = beta, basis: Floats = basis) -> tuple[float, Floats]:
            monitor.check()
            loss, slope, _ = _objective(design, family, start + (basis @ offset).reshape(start.shape))
            return loss, slope @ basis

        options = {"maxiter": STEPS_IN_A_ROUND, "ftol": 0, "gtol": TOLERANCE}
        found = minimize(at, np.zeros(moves.sum()), jac=True, method="L-BFGS-B", options=options)
        beta = beta + (basis @ found.x).reshape(beta.shape)
        # Rounding in the determinant can hide the last digits of the optimum.
        if has_converged := bool(loss - found.fun < LEAST_GAIN):
            break
    return Fits(beta[None], np.array([found.fun]), np.array([has_converged]))


def _objective(design: Floats, family: Family, beta: Floats) -> tuple[float, Floats, Floats]:
    """The penalised loss, its slope, and the information."""
    f, scores = (beta @ design)[None], family.scores
    residuals, curvature = family.derivatives(f)
    hessian = information(design[None], curvature)[0]
    inverse = np.linalg.inv(hessian).reshape(scores, len(design), scores, len(design))
    contrasts = family.contrasts if scores > 1 else np.array([[0.0], [1.0]])
    # For each row, the covariance q of its classes' scores. The information's pull on them is p (d - p'd),
    # with p its risks and d = diag(q) - 2 q p.
    fitted = np.array(
        [[np.sum(design * (part @ design), axis=0) for part in row] for row in inverse.swapaxes(1, 2)]
    )
    q = np.einsum("ks,sti,lt->kli", contrasts, fitted, contrasts, optimize=scores > 1)
    risks = class_risks((family.contrasts @ f[0]).T).T
    d = np.einsum("kki->ki", q) - 2 * np.einsum("kli,li->ki", q, risks)
    pull = contrasts.T @ (risks * (d - np.sum(risks * d, axis=0)))
    loss = family.losses(f).sum() - np.linalg.slogdet(hessian)[1] / 2
    return float(loss), -((residuals[0] + pull / 2) @ design.T).ravel(), hessian

"""Firth's fit (1993), whose coefficients are finite even where the classes are separated.

It minimises the loss minus half the log determinant of the information. For several classes this is the
penalty of Bull, Mak and Greenwood (2002).
"""

import numpy as np
from scipy.optimize import minimize

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.estimator import class_risks
from skt_desktop.learners.regression.newton import Family, Fits, information

ROUNDS = 20
STEPS_IN_A_ROUND = 15
TOLERANCE = 1e-6


def fit_firth(design: Floats, family: Family, monitor: Monitor, free: Booleans | None = None) -> Fits:
    """Columns that are not `free` keep a coefficient of 0 but stay in the penalty, as its tests need.

    Each round runs L-BFGS in coordinates where the information at its start is the identity.
    """
    beta = family.null(len(design))[0]
    moves = np.tile(np.ones(len(design), dtype=bool) if free is None else free, family.scores)
    for _ in range(ROUNDS):
        loss, slope, hessian = _objective(design, family, beta)
        basis = np.zeros((len(moves), moves.sum()))
        basis[moves] = np.linalg.inv(np.linalg.cholesky(hessian[np.ix_(moves, moves)])).T
        if has_converged := bool(np.abs(slope @ basis).max() < TOLERANCE):
            break

        def at(offset: Floats, start: Floats = beta, basis: Floats = basis) -> tuple[float, Floats]:
            monitor.check()
            loss, slope, _ = _objective(design, family, start + (basis @ offset).reshape(start.shape))
            return loss, slope @ basis

        options = {"maxiter": STEPS_IN_A_ROUND, "ftol": 0, "gtol": TOLERANCE / 10}
        found = minimize(at, np.zeros(moves.sum()), jac=True, method="L-BFGS-B", options=options)
        beta = beta + (basis @ found.x).reshape(beta.shape)
        # Rounding in the determinant can hide the last digits of the optimum.
        if has_converged := bool(loss - found.fun < TOLERANCE**2):
            break
    return Fits(beta[None], np.array([found.fun if not has_converged else loss]), np.array([has_converged]))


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

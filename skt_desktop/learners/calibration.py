"""What scores are worth on held-out patients, and the straight line that turns them into log-odds."""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers

CHANCE_VARIANCE = 2.0
"""Of `evidence` on pure noise. It is not 1, as each split's held-out patients train the other splits."""
STEEPEST_SLOPE = 6.0
"""In log-odds for each standard deviation of the training scores: already a risk of 0.25% against 50%."""
LEAST_SPREAD = 0.2
"""Held-out scores that vary less than this, as when a model has learned its rows by heart, ask for a huge
slope. That would magnify any difference between the splits' models and the final one, so the cap falls too.
"""
MOST_STEPS = 100
TOLERANCE = 1e-7
DAMPING = 1e-9


def spread(scores: Floats) -> float:
    """The unit in which a model's scores are calibrated: their standard deviation over its training rows.

    Models of different rows can be shrunk very differently, so a slope in raw scores would not carry over.
    """
    return float(np.sqrt(scores.var(axis=0).mean())) if np.ptp(scores, axis=0).any() else 1.0


def evidence(scores: Floats, y: Floats, patients: Integers) -> float:
    """The covariance of scores and outcome, in standard errors that take each patient as one observation."""
    products = np.sum((scores - scores.mean(axis=0)) * (y - y.mean(axis=0)), axis=1)
    by_patient = np.bincount(patients, products)
    return float(by_patient.sum() / (np.linalg.norm(by_patient) or 1))


def calibrate(
    scores: Floats, y: Floats, patients: Integers, cap: float = STEEPEST_SLOPE
) -> tuple[float, Floats]:
    """The slope, shared by the scores and never negative, and an intercept for each score.

    `scores` and the 0/1 `y` are (rows, scores). As in Platt's method the targets are drawn in a little,
    here towards the base rates by one patient for each class, so perfect scores get a finite slope.
    The slope then loses the share that chance would explain, by the James-Stein rule, and is capped.
    """
    z = evidence(scores, y, patients)
    trust = 1 - CHANCE_VARIANCE / z**2 if z > np.sqrt(CHANCE_VARIANCE) else 0.0
    steepest = cap * min(spread(scores) / LEAST_SPREAD, 1)
    if is_binary := y.shape[1] == 1:
        scores, y = np.hstack([-scores, scores]) / 2, np.hstack([1 - y, y])
    doubt = y.shape[1] / (patients.max() + 1 + y.shape[1])
    targets = (1 - doubt) * y + doubt * y.mean(axis=0)
    scores, targets = np.ascontiguousarray(scores.T), np.ascontiguousarray(targets.T)
    slope = min(trust * max(_fit_line(scores, targets)[0], 0), steepest) if trust else 0.0
    intercepts = _fit_line(scores, targets, slope)[1:]
    return float(slope), np.diff(intercepts) if is_binary else intercepts - intercepts.mean()


def _fit_line(scores: Floats, targets: Floats, slope: float | None = None) -> Floats:
    """The slope, unless it is given, and then the intercepts of least log loss, by Newton's method.

    `scores` and `targets` are (classes, rows).
    """

    def evaluate(line: Floats) -> tuple[float, Floats]:
        f = line[0] * scores + line[1:, None]
        f -= f.max(axis=0)
        odds = np.exp(f)
        totals = odds.sum(axis=0)
        return float(np.log(totals).sum() - np.vdot(targets, f)), odds / totals

    line = np.append(slope or 0.0, np.log(targets.mean(axis=1)))
    # The last intercept stays, since only their differences matter.
    free = slice(0 if slope is None else 1, -1)
    loss, risks = evaluate(line)
    for _ in range(MOST_STEPS):
        spreads = scores - np.sum(risks * scores, axis=0)
        hessian = np.diag(np.append(np.vdot(risks, spreads**2), risks.sum(axis=1)) + DAMPING)
        hessian[0, 1:] = hessian[1:, 0] = np.sum(risks * spreads, axis=1)
        hessian[1:, 1:] -= risks @ risks.T
        slopes = np.append(np.vdot(targets - risks, scores), np.sum(targets - risks, axis=1))
        step = np.zeros_like(line)
        matrix, right = hessian[free, free], slopes[free]
        step[free] = np.linalg.solve(matrix, right)
        if step @ slopes < TOLERANCE:
            return line + step
        while (tried := evaluate(line + step))[0] > loss + TOLERANCE:
            step /= 2
        line, (loss, risks) = line + step, tried
    return line

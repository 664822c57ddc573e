"""Scores into log-odds, by a straight line that is fitted to held-out patients."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from skt_desktop.core.arrays import Floats


def calibrate(scores: Floats, y: Floats, patients: int) -> tuple[float, Floats]:
    """The slope, shared by the scores and never negative, and an intercept for each score.

    `scores` and the 0/1 `y` are (rows, scores). As in Platt's method the targets are drawn in a little,
    here by one patient's worth for each class towards the base rates, so perfect scores get a finite slope.
    """
    if is_binary := y.shape[1] == 1:
        scores, y = np.hstack([-scores, scores]) / 2, np.hstack([1 - y, y])
    rates = y.mean(axis=0)
    doubt = len(rates) / (patients + len(rates))
    targets = (1 - doubt) * y + doubt * rates
    spread = scores.std() or 1.0
    scores = scores / spread

    def loss(line: Floats) -> tuple[float, Floats]:
        log_risks = log_softmax(line[0] * scores + line[1:], axis=1)
        excess = (np.exp(log_risks) - targets) / len(y)
        return -np.sum(targets * log_risks) / len(y), np.append(np.sum(excess * scores), excess.sum(axis=0))

    bounds = [(0, None)] + [(None, None)] * len(rates)
    options = {"ftol": 1e-13, "gtol": 1e-8}
    line = minimize(loss, np.append(0, np.log(rates)), jac=True, bounds=bounds, options=options).x
    intercepts = line[1:] - line[1:].mean()
    return float(line[0] / spread), np.diff(intercepts) if is_binary else intercepts

"""The log loss and the log-odds of a risk, kept finite in the same way everywhere."""

import numpy as np
from scipy.special import logit

from skt_desktop.core.arrays import Floats

RISK_FLOOR = 1e-6


def surprise(risk_of_observed: Floats) -> Floats:
    """The floor keeps one confident mistake from making a mean infinite."""
    return -np.log(np.maximum(risk_of_observed, RISK_FLOOR))


def log_odds(risks: Floats) -> Floats:
    return logit(risks.clip(RISK_FLOOR, 1 - RISK_FLOOR))

"""The log loss of a risk, as both tuning and validation count it."""

import numpy as np

from skt_desktop.core.arrays import Floats

RISK_FLOOR = 1e-6


def surprise(risk_of_observed: Floats) -> Floats:
    """The floor keeps one confident mistake from making a mean infinite."""
    return -np.log(np.maximum(risk_of_observed, RISK_FLOOR))

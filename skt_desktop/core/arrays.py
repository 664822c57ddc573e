"""Names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64 | Any]
"""Doubles as a rule. The network trains in singles."""
Integers = NDArray[np.intp]
Booleans = NDArray[np.bool_]

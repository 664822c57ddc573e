"""Numbering the patients that rows belong to."""

from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Integers


def number_groups(labels: Any) -> Integers:
    """Number the labels from 0 as they first appear. Each gap gets a number of its own."""
    numbers = pd.Series(labels).factorize()[0]
    gaps = numbers < 0
    numbers[gaps] = numbers.max() + 1 + np.arange(gaps.sum())
    return numbers

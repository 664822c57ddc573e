"""Numbering the patients that rows belong to."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from skt_desktop.core.arrays import Integers


def number_groups(labels: Any) -> Integers:
    """Number the labels from 0 as they first appear. Each gap gets a number of its own."""
    numbers = pd.Series(labels).factorize()[0]
    gaps = numbers < 0
    numbers[gaps] = numbers.max() + 1 + np.arange(gaps.sum())
    return numbers


def first_rows(groups: Integers) -> Integers:
    """Each group's first row, in the order of the groups' numbers."""
    return np.unique(groups, return_index=True)[1]


def count_groups(groups: Integers) -> int:
    return int(np.count_nonzero(np.bincount(groups)))


def join_groups(first: Integers, second: Integers) -> Integers:
    """Rows that share a group in either numbering share one in the result."""
    size = int(first.max()) + 1
    links = coo_array(
        (np.ones(len(first)), (first, size + second)), shape=(size + int(second.max()) + 1,) * 2
    )
    return number_groups(connected_components(links, directed=False)[1][first])

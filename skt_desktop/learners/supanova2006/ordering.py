"""An order for the training rows that follows from what they hold, and not from where they stood.

It is colour refinement (Weisfeiler and Leman). A level is the rows that share a value in one column. Each
level is coloured by its rows and each row by its levels, in turn. A number brings only its rank and a
category nothing, so units, names and the order of the columns have no say either.
"""

import numpy as np
from numpy.typing import NDArray

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import Monitor

Colours = NDArray[np.uint64]
"""Their sums wrap round, and so are exact in any order."""


def order_rows(
    places: Floats, is_category: Booleans, outcome: Floats, patients: Integers, monitor: Monitor
) -> Integers:
    """`places` is (predictors, rows). `outcome` and `patients` are taken as categories."""
    ranks = _ranks(np.vstack([np.nan_to_num(places, nan=-1), outcome, patients]))
    widths = ranks.max(axis=1) + 1
    starts, columns = np.cumsum(widths) - widths, np.repeat(np.arange(len(ranks)), widths)
    levels = ranks + starts[:, None]
    is_number = np.append(~is_category, [False, False])[columns]
    roles = np.maximum(columns - len(places) + 1, 0)
    marks = _mixed(np.where(is_number, 3 + np.arange(len(columns)) - starts[columns], roles))
    is_shared = (np.bincount(levels.ravel()) > 1) & (columns <= len(places))

    rows, kinds = np.zeros(len(patients), np.uint64), 0
    while True:
        monitor.check()
        sums = marks.copy()
        np.add.at(sums, levels.ravel(), np.tile(rows, len(levels)))
        colours = _mixed(sums + np.add.reduceat(_mixed(sums), starts)[columns])
        rows = _mixed(rows + colours[levels].sum(axis=0))
        before, kinds = kinds, len(np.unique(rows))
        if kinds == len(rows):
            break
        if kinds == before:
            # Levels that still look alike mirror each other, as in a balanced design. Any one may lead.
            shared = np.flatnonzero(is_shared)
            _, first, counts = np.unique(colours[shared], return_index=True, return_counts=True)
            if not (counts > 1).any():
                break
            leader = shared[first[counts > 1][:1]]
            marks[leader] = _mixed(colours[leader])
    return np.lexsort((outcome, rows))


def _ranks(values: Floats) -> Integers:
    """Along each row, from 0. Equal values share a rank."""
    order, ranks = values.argsort(axis=1), np.zeros(values.shape, np.intp)
    ordered = np.take_along_axis(values, order, axis=1)
    np.put_along_axis(ranks, order[:, 1:], np.cumsum(ordered[:, 1:] > ordered[:, :-1], axis=1), axis=1)
    return ranks


def _mixed(values: Integers | Colours) -> Colours:
    """The SplitMix64 hash."""
    z = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> 27)) * np.uint64(0x94D049BB133111EB)
    return np.asarray(z ^ (z >> 31), np.uint64)

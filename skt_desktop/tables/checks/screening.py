"""Narrowing a wide table to the columns worth a close comparison with the outcome."""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.tables.checks.evidence import MOST_LEVELS, Evidence, as_numbers
from skt_desktop.tables.columns import Column

MOST_OF_A_SORT = 100
ROWS_PER_CLASS = 150
BANDS = 3
COLUMNS_AT_ONCE = 500


def most_tied(columns: list[Column], evidence: Evidence) -> list[Column]:
    """Coarse, patchy and full columns compete apart: the first two give an outcome away on a weaker tie."""
    sorts: dict[tuple[bool, bool], list[Column]] = {}
    for column in columns:
        is_patchy = column.gaps * MOST_LEVELS > len(column.values.values)
        sorts.setdefault((column.distinct <= MOST_LEVELS, is_patchy), []).append(column)
    return [column for sort in sorts.values() for column in _best(sort, evidence)]


def _best(columns: list[Column], evidence: Evidence) -> list[Column]:
    if len(columns) <= MOST_OF_A_SORT:
        return columns
    classes = evidence.classes
    if classes is None:
        classes = np.searchsorted(np.quantile(evidence.y, np.arange(1, BANDS) / BANDS), evidence.y)
    taken = np.sort(
        np.concatenate([np.flatnonzero(classes == c)[:ROWS_PER_CLASS] for c in np.unique(classes)])
    )
    # The rarer class would otherwise gather at the end, and look tied to every column with ties.
    taken = np.random.default_rng(0).permutation(taken)
    rows, ties = evidence.rows[taken], []
    for start in range(0, len(columns), COLUMNS_AT_ONCE):
        block = np.array([as_numbers(column, rows) for column in columns[start : start + COLUMNS_AT_ONCE]])
        ties.append(_bunching(block, classes[taken]))
    return [columns[j] for j in np.argsort(-np.concatenate(ties), kind="stable")[:MOST_OF_A_SORT]]


def _bunching(block: Floats, classes: Integers) -> Floats:
    """Kuiper's statistic for each row of `block`: how far any class gathers in one stretch of values.

    Gaps sort last, so they are such a stretch too.
    """
    order = np.argsort(np.where(np.isnan(block), np.inf, block), axis=1)
    levels = np.unique(classes)
    best = np.zeros(len(block))
    for level in levels[1:] if len(levels) == 2 else levels:
        is_in = (classes == level).astype(np.float32)
        if spread := is_in.std():
            walk = ((is_in - is_in.mean()) / spread)[order].cumsum(axis=1)
            best = np.maximum(best, np.ptp(walk, axis=1))
    return best

"""Whether a column and the outcome say the same thing in other terms.

A `table` holds counts, with a row for each of one column's values, in order, and a column for each class.
`tries` is the number of columns that had the chance to match.
"""

import math

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.tables.checks.evidence import correlation, ranks

# A match counts when the classes could have been dealt to the rows in 10^digits ways for each try.
CHANCE_DIGITS = 3
# A strong measurement often parts the classes of a small table, though chance would not.
THRESHOLD_DIGITS = 11
ROWS_FOR_A_SLIP = 100
MINORITY_FOR_A_SLIP = 20
MINORITY_PER_SLIP = 100
FAR_FROM_THRESHOLD = 0.4
SAME_ORDER = 0.998
FEWEST_VALUES = 12


def _slips_allowed(totals: Integers) -> int:
    minority = int(totals.sum() - totals.max())
    has_room = totals.sum() >= ROWS_FOR_A_SLIP and minority >= MINORITY_FOR_A_SLIP
    return int(has_room) + minority // MINORITY_PER_SLIP


def _digits(totals: Integers) -> float:
    """The logarithm of the number of ways to deal classes of these sizes to the rows."""
    return (math.lgamma(totals.sum() + 1) - sum(math.lgamma(n + 1) for n in totals.tolist())) / math.log(10)


def settles_class(table: Integers, tries: int) -> bool:
    """Whether each value goes with one class, but for a slip."""
    totals = table.sum(axis=0)
    if table.sum() - table.max(axis=1).sum() > _slips_allowed(totals):
        return False
    freedom = len(table) * math.log10(len(totals))
    return _digits(totals) - freedom >= CHANCE_DIGITS + math.log10(tries)


def is_cut_into_classes(table: Integers, tries: int, is_expected: bool) -> bool:
    """Whether thresholds on the values give the classes. `is_expected` where the names suggest it."""
    totals = table.sum(axis=0)
    if _digits(totals) < (CHANCE_DIGITS if is_expected else THRESHOLD_DIGITS) + math.log10(tries):
        return False
    if len(totals) == 2 and _is_normal_range(table):
        return True
    by_position = np.argsort(np.arange(len(table)) @ table / totals)
    lower = table[:, by_position].cumsum(axis=1)
    sizes = lower[:, -1]
    return all(_is_cut(lower[:, j], sizes - lower[:, j], is_expected) for j in range(len(totals) - 1))


def _is_normal_range(table: Integers) -> bool:
    """One class lies between two limits, and the other on both sides of them."""
    return not table.min(axis=1).any() and np.count_nonzero(np.diff(table[:, 0] > 0)) == 2


def _is_cut(low: Integers, high: Integers, is_expected: bool) -> bool:
    totals = np.array([low.sum(), high.sum()])
    misplaced = high.cumsum() + totals[0] - low.cumsum()
    cut = int(misplaced.argmin())
    if misplaced[cut] > _slips_allowed(totals):
        return False
    if is_expected or misplaced[cut] <= totals.min() // MINORITY_PER_SLIP:
        return True
    # A strong predictor errs next to its threshold. A slip of the hand lands anywhere.
    pairs_out_of_order = low @ (high.cumsum() - high / 2)
    return bool(pairs_out_of_order >= FAR_FROM_THRESHOLD * totals.min())


def keeps_order(x: Floats, y: Floats) -> bool:
    """Whether one rises or falls with the other throughout, but for rounding and a slip."""
    if min(len(np.unique(x)), len(np.unique(y))) < FEWEST_VALUES:
        return False
    a, b = ranks(x), ranks(y)
    if correlation(a, b) < 0:
        b = len(b) + 1 - b
    slips = int(len(a) >= 2 * MINORITY_FOR_A_SLIP) + len(a) // (2 * MINORITY_PER_SLIP)
    kept = np.argsort(np.abs(a - b))[: len(a) - slips]
    return correlation(a[kept], b[kept]) >= SAME_ORDER

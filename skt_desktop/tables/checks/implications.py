"""Whether a common value of a column implies one class of the outcome.

A value with no exceptions proves little by itself: a rare category has no events, and neither may the
low-risk group under a rare outcome. So the exceptions are set against those that an ordinary strong
predictor would still have, and the value counts only if so few would be a surprise even then.
"""

import numpy as np
from scipy.special import bdtr

from skt_desktop.core.arrays import Integers

FEWEST_ROWS = 10
COMMON_IN_TABLE = 0.05
COMMON_IN_CLASS = 0.2
UNLIKELY = 0.01
# The odds ratios that a mere predictor is granted: more for ruling the rarer classes out, and less where
# the name already says that it is an outcome.
STRONG_ODDS = 10
RULING_OUT_ODDS = 50
NAMED_ODDS = 2
USUAL_CLASS = 0.6
BEST_ACCURACY = 0.95
# As a share of the exceptions that an unrelated column would have.
SLIPS = 0.005
NAMED_SLIPS = 0.05
EXPECTED_FOR_A_SLIP = 30
NEARLY_RECODED = 0.1


def implied_classes(table: Integers, tries: int, is_expected: bool) -> dict[int, int]:
    """The rows of a table of values by classes that imply a class, each with that class.

    `is_expected` where the column's name suggests an outcome; `tries` counts the columns like it.
    """
    sizes, totals = table.sum(axis=1), table.sum(axis=0)
    if min(table.shape) < 2:
        return {}
    classes = table.argmax(axis=1)
    exceptions = sizes - table.max(axis=1)
    shares = totals[classes] / totals.sum()
    expected = sizes * (1 - shares)
    allowed = (expected >= EXPECTED_FOR_A_SLIP) + (NAMED_SLIPS if is_expected else SLIPS) * expected
    is_common = (sizes >= COMMON_IN_TABLE * totals.sum()) | (sizes >= COMMON_IN_CLASS * totals[classes])
    is_pure = exceptions <= allowed
    # In a column that is all but a recoding, a value with a few exceptions is no step on a scale.
    is_recoding = exceptions.sum() <= NEARLY_RECODED * (totals.sum() - totals.max())
    is_nearly_pure = is_recoding & (exceptions <= (1 - BEST_ACCURACY) * sizes)
    found = {}
    for value in np.flatnonzero(is_pure & is_common & (sizes >= FEWEST_ROWS)).tolist():
        implied = int(classes[value])
        others = ~((is_pure | is_nearly_pure) & (classes == implied))
        purity = _ordinary_purity(table[others, implied], sizes[others], shares[value], is_expected)
        if not is_expected:
            # A test that finds nearly all of a class may well be as good at sparing the rest.
            accuracy = min(table[value, implied] / totals[implied], BEST_ACCURACY)
            missed = (1 - accuracy) * (totals.sum() - totals[implied])
            purity = max(purity, accuracy, 1 - missed / sizes[value])
        if bdtr(exceptions[value], sizes[value], 1 - purity) * tries < UNLIKELY:
            found[value] = implied
    return found


def _ordinary_purity(hits: Integers, sizes: Integers, share: float, is_expected: bool) -> float:
    """The class's share at a value that is a strong step beyond the best of the other values.

    Stepping from the best, not from their average, spares the end of a graded scale.
    """
    if not len(hits):
        return 1.0
    ratio = NAMED_ODDS if is_expected else RULING_OUT_ODDS if share > USUAL_CLASS else STRONG_ODDS
    odds = ratio * float(np.max((hits + 0.5) / (sizes - hits + 0.5)))
    return odds / (1 + odds)

"""Refusing, before any work, a fit that would need too much memory or time.

The limits are fixed, so that a table is accepted or refused alike on every computer.
"""

from bisect import bisect

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.text import counted
from skt_desktop.learners.supanova2006.candidates import count_candidates
from skt_desktop.learners.supanova2006.ridge import PENALTIES

MOST_BYTES = 2 * 10**9
MOST_MULTIPLICATIONS = 10**12
"""In one pass through S1 to S3. The whole fit, with its validation, then takes a minute or two."""
SQUARE_ARRAYS = 7
"""Two kernels, and what LAPACK needs to decompose one."""
WORKING_COLUMNS = 16
DECOMPOSITIONS = 6
"""S1's and S3's together, in multiplications for each of rows^3."""
KERNEL_VALUE = 150
"""One predictor's kernel between two rows, in the multiplications that take as long in a matrix product."""

REMEDY = "use the default method, 'supanova', which takes far larger tables."


def check_cost(patients: Integers, predictors: int, order: int, scores: int) -> None:
    """The message blames the rows or the terms, whichever costs more."""
    rows, terms = len(patients), count_candidates(predictors, order)
    sizes = np.bincount(patients)
    repeats = -(-int(sizes @ sizes) // rows)

    def trouble_with(rows: int) -> tuple[str, bool] | None:
        """What so many rows would exceed, and whether they cost more than the terms."""
        row_bytes = 8 * rows * (SQUARE_ARRAYS * rows + 2 * len(PENALTIES) * scores)
        term_bytes = 8 * terms * (rows * scores + WORKING_COLUMNS)
        row_work = DECOMPOSITIONS * rows**3 + 2 * len(PENALTIES) * rows**2 * min(repeats, rows)
        # The tables of heads by tails hold a pair up to twice, and a triple up to three times.
        term_work = rows**2 * (min(order, 3) * terms * scores + KERNEL_VALUE * predictors)
        if row_bytes + term_bytes > MOST_BYTES:
            return f"would need more than {MOST_BYTES // 10**9} GB of memory", row_bytes > term_bytes
        if row_work + term_work > MOST_MULTIPLICATIONS:
            return "would take too long", row_work > term_work
        return None

    if not (found := trouble_with(rows)):
        return
    trouble, is_rows = found
    if is_rows:
        most = bisect(range(1, rows), False, key=lambda fewer: trouble_with(fewer) is not None)
        most -= most % 10 ** max(len(str(most)) - 2, 0)
        raise DataError(
            f"SUPANOVA 2006 compares every row with every other, and with {counted(rows, 'row')} it "
            f"{trouble}. Its limit for this table is about {counted(most, 'row')}. "
            f"Use fewer rows, or {REMEDY}"
        )
    many = f"{terms:,}" if terms < 10**12 else "over a trillion"
    fewer = "Allow fewer interactions, leave" if order > 1 else "Leave"
    raise DataError(
        f"{counted(predictors, 'predictor')} make {many} candidate terms, and on {counted(rows, 'row')} "
        f"SUPANOVA 2006 {trouble}. {fewer} predictors out, or {REMEDY}"
    )

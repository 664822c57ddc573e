"""Numbers that probably stand for 'not known'.

`values` are a column's numbers in order, without its gaps.
"""

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.tables.checks.vocabulary import word_set

HIGH_CODES = frozenset(
    {9, 77, 88, 97, 98, 99, 99.9, 99.99, 777, 888, 997, 998, 999, 999.9, 999.99, 7777, 8888, 9998}
    | {10**digits - 1 for digits in range(4, 10)}
)
LOW_CODES = frozenset({-1, -7, -8, -9, -77, -88, -98, -99, -99.9, -888, -999, -999.9, -8888, -9999, -99999})
INNER_CODES = (999.0, 9999.0)
FEWEST_VALUES = 10
# How far a code lies beyond the other values, as a share of their range. Many rows with it need less.
APART = 0.5
APART_IF_SHORT = 1.0
APART_IF_PILED = 0.1
LONG_CODE = 777
SMALLEST_STEP = 3
PILE = 5
# A column whose zeros are doubted has a spread of other values, and none of them near zero.
FEWEST_AMOUNTS = 20
MOSTLY_ZERO = 0.6
CLEAR_OF_ZERO = 0.2
CLEAR_OF_ZERO_IF_NAMED = 0.05
STEPS_FROM_ZERO = 5
LOWEST_FEW = 10
HEAPED = 0.15

NEVER_ZERO = word_set(
    """bmi bsa weight height mass glucose plas insulin insu pressure pres bp sbp dbp sysbp diabp meanbp map
    chol cholesterol totchol hdl ldl creatinine crea albumin sodium potassium haemoglobin hemoglobin hb hgb
    hba platelet platelets temperature temp pulse skinfold ph"""
)
CAN_BE_ZERO = word_set(
    """dose doses gy cgy mg units v vs d volume vol cc percent pct count counts number num n nodes cigarettes
    cigs pack packs smoking tobacco alcohol score scale time duration days weeks months years cost costs
    charges loss gain change diff delta min minimum cycles fractions boost chemo chemotherapy induction
    concurrent adjuvant output urine"""
)


def count_of(values: Floats, value: float) -> int:
    return int(values.searchsorted(value, "right") - values.searchsorted(value))


def find_codes(values: Floats, words: frozenset[str]) -> list[float]:
    """The likely codes, in order. `words` are those of the column's name."""
    if len(values) < FEWEST_VALUES:
        return []
    low = _run_of_codes(values, LOW_CODES, from_top=False)
    high = _run_of_codes(values, HIGH_CODES, from_top=True)
    # Codes such as 98 and 99 stand apart only together, so the longest run is tried first.
    while high and not _is_high_code(high[-1], _without(values, low, high), count_of(values, high[-1])):
        high.pop()
    while low and not _is_low_code(low[-1], _without(values, low, high)):
        low.pop()
    rest = _without(values, low, high)
    inner = [code for code in INNER_CODES if rest[0] < code < rest[-1] and _is_spike(rest, code)]
    zero = [0.0] if rest[0] == 0 and _zero_is_code(rest, words) else []
    return sorted(low + zero + inner + high)


def _run_of_codes(values: Floats, codes: frozenset[float], from_top: bool) -> list[float]:
    """The usual codes at one end of the values, outermost first."""
    run = []
    while len(values) and (end := float(values[-1 if from_top else 0])) in codes:
        run.append(end)
        values = _without(values, [], run) if from_top else _without(values, run, [])
    return run


def _without(values: Floats, low: list[float], high: list[float]) -> Floats:
    start = values.searchsorted(low[-1], "right") if low else 0
    return values[start : values.searchsorted(high[-1]) if high else None]


def _is_high_code(code: float, rest: Floats, count: int) -> bool:
    if not len(rest) or code - rest[-1] < SMALLEST_STEP:
        return False
    step, width = code - rest[-1], rest[-1] - rest[0]
    if not width:
        return code >= LONG_CODE
    if step > (APART if code >= LONG_CODE else APART_IF_SHORT) * width:
        return True
    nearest = len(rest) - rest.searchsorted(rest[-1] - APART_IF_PILED * width)
    is_pile = count >= PILE and (count >= nearest or step > APART * width)
    return bool(is_pile and step > APART_IF_PILED * width)


def _is_low_code(code: float, rest: Floats) -> bool:
    if not len(rest):
        return False
    # -1, 0 and 1 are a scale of their own, and so is any that reaches as far up as down.
    if rest[0] >= 0 and rest[-1] > -code:
        return True
    return bool(code < -1 and rest[0] - code > max(rest[-1] - rest[0], SMALLEST_STEP))


def _is_spike(values: Floats, code: float) -> bool:
    count = count_of(values, code)
    near = values[values.searchsorted(0.99 * code) : values.searchsorted(1.01 * code)]
    return count >= PILE and count > len(near) - count


def _zero_is_code(values: Floats, words: frozenset[str]) -> bool:
    rest = values[values.searchsorted(0, "right") :]
    if len(rest) < max((1 - MOSTLY_ZERO) * len(values), FEWEST_VALUES) or words & CAN_BE_ZERO:
        return False
    share_of_typical = rest[0] / rest[len(rest) // 2]
    starts = np.flatnonzero(np.diff(rest, prepend=0))
    if words & NEVER_ZERO:
        return share_of_typical >= CLEAR_OF_ZERO_IF_NAMED and len(starts) >= FEWEST_VALUES
    if share_of_typical < CLEAR_OF_ZERO or len(starts) < FEWEST_AMOUNTS:
        return False
    # Prescribed amounts, for which zero means none given, heap at a few usual values.
    if np.diff(starts, append=len(rest)).max() > HEAPED * len(rest):
        return False
    return bool(rest[0] >= STEPS_FROM_ZERO * np.median(np.diff(rest[starts[:LOWEST_FEW]])))

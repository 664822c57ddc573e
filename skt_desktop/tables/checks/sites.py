"""Columns that two sites seem to have coded differently."""

from skt_desktop.tables.categories import category_keys
from skt_desktop.tables.columns import FEW_NUMBERS, Column, ColumnKind


def look_differently_coded(first: Column, second: Column) -> bool:
    """Categories with nothing in common, ranges that do not meet, or a flag beside amounts."""
    if (
        not first.distinct
        or not second.distinct
        or first.kind not in (ColumnKind.NUMBER, ColumnKind.CATEGORY)
    ):
        return False
    both_vary = min(first.distinct, second.distinct) > 1
    if not (first.is_numeric and second.is_numeric):
        keys = [set(category_keys(column.cells.spelled().texts)) for column in (first, second)]
        return both_vary and not keys[0] & keys[1]
    (low, high), (other_low, other_high) = ((c.values.min(), c.values.max()) for c in (first, second))
    are_two = first.distinct == second.distinct == 2 and (low, high) != (other_low, other_high)
    is_flag = min(first.distinct, second.distinct) <= 2 and min(high, other_high) == 1
    are_apart = both_vary and (high < other_low or other_high < low)
    return bool(are_apart or are_two or (is_flag and max(high, other_high) > FEW_NUMBERS))

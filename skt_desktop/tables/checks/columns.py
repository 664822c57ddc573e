"""What can be said of a column from its own name and values."""

from collections.abc import Iterator

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.text import counted, listed, percent
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.checks.concerns import Concern, Topic
from skt_desktop.tables.checks.evidence import as_numbers
from skt_desktop.tables.checks.missing_codes import HIGH_CODES, LOW_CODES, count_of, find_codes
from skt_desktop.tables.checks.outliers import impossible_values, stray_values
from skt_desktop.tables.checks.vocabulary import TIME, name_words
from skt_desktop.tables.columns import Column, ColumnKind

MOSTLY = 0.5
RARE_ROWS = 5
ROWS_FOR_RARITY = 30
FEWEST_RECORDS = 30
NEARLY_ALL = 0.98
MISSED_TIES = 20
LONG_NUMBER = 100_000
ROUND_SHARE = 0.5

_CODES_AS_TEXT = {cell_text(float(code)) for code in HIGH_CODES | LOW_CODES if code < 0 or code >= 99}


def column_concerns(column: Column) -> tuple[Concern, ...]:
    return tuple(_concerns(column))


def _concern(topic: Topic, column: Column, text: str, codes: tuple[str, ...] = ()) -> Concern:
    return Concern(topic, (column.name,), f"'{column.name}' {text}", codes)


def _concerns(column: Column) -> Iterator[Concern]:
    rows = len(column.array)
    filled = rows - column.gaps
    if column.distinct < 2:
        where = f"its {counted(filled, 'filled cell')}" if column.gaps else "every row"
        found = f"has the same value in {where}" if filled else "is empty"
        remedy = " If an empty cell means 'no', use it as a predictor." if filled and column.gaps else ""
        yield _concern(Topic.CONSTANT, column, f"{found}, so it starts out left out.{remedy}")
        return
    if column.kind in (ColumnKind.IDENTIFIER, ColumnKind.TEXT):
        what = "an identifier" if column.kind is ColumnKind.IDENTIFIER else "an identifier or free text"
        seen = f"looks like {what}, with {column.distinct:,} different values in {counted(filled, 'row')}"
        repeats = " If it tells whose rows these are, make it the patient column." * (
            column.distinct < filled
        )
        yield _concern(Topic.IDENTIFIER, column, f"{seen}. Keep it out of the predictors.{repeats}")
        return
    if column.kind is ColumnKind.DATE:
        return
    if column.gaps > MOSTLY * rows:
        seen = f"is empty in {column.gaps:,} of {counted(rows, 'row')} ({percent(column.gaps / rows)})"
        yield _concern(Topic.MOSTLY_EMPTY, column, f"{seen}. Consider leaving it out.")
    if column.is_numeric:
        yield from _number_concerns(column, filled)
    elif codes := tuple(label for label in column.values.cat.categories if label in _CODES_AS_TEXT):
        yield _code_concern(column, codes, int(column.values.isin(codes).sum()))
    if column.rarest < RARE_ROWS and filled >= ROWS_FOR_RARITY:
        yield from _rarity(column)


def _number_concerns(column: Column, filled: int) -> Iterator[Concern]:
    words = frozenset(name_words(column))
    values = np.sort(as_numbers(column, slice(None)))[:filled]
    if not words & TIME and _are_record_numbers(values, column.distinct):
        seen = (
            f"looks like a record number, with {column.distinct:,} different whole numbers in {filled:,} rows"
        )
        yield _concern(Topic.IDENTIFIER, column, f"{seen}. Leave it out unless it is a measurement.")
        return
    if codes := find_codes(values, words):
        count = sum(count_of(values, code) for code in codes)
        yield _code_concern(column, tuple(map(cell_text, codes)), count)
        values = values[~np.isin(values, codes)]
    what = "outside what is possible for such a measure"
    if not len(odd := impossible_values(values, words)):
        odd, what = stray_values(values), "far from all the others"
    if len(odd):
        remedy = "Check the source, then correct the table or treat as missing."
        labels = tuple(map(cell_text, np.unique(odd).tolist()))
        yield _concern(Topic.OUTLIER, column, f"has {counted(len(odd), 'value')} {what}. {remedy}", labels)


def _code_concern(column: Column, codes: tuple[str, ...], count: int) -> Concern:
    seen = f"has {listed(codes, quote='')} in {counted(count, 'row')}, unlike its other values"
    return _concern(
        Topic.MISSING_CODE, column, f"{seen}. If that means 'not known', treat it as missing.", codes
    )


def _are_record_numbers(values: Floats, distinct: int) -> bool:
    """Whole numbers that all differ, and are either too close for chance to allow that, or equally long."""
    n = len(values)
    if n < FEWEST_RECORDS or distinct < NEARLY_ALL * n or values[0] < 0 or values[n // 2] % 1:
        return False
    if (values != np.floor(values)).any():
        return False
    ties_by_chance = n * n / (4 * max(values[3 * n // 4] - values[n // 4], 1))
    if ties_by_chance >= MISSED_TIES * (1 + n - distinct) or values[-1] - values[0] < 2 * n:
        return True
    is_same_length = len(f"{values[0]:.0f}") == len(f"{values[-1]:.0f}")
    return bool(values[0] >= LONG_NUMBER and is_same_length and np.mean(values % 10 == 0) < ROUND_SHARE)


def _rarity(column: Column) -> Iterator[Concern]:
    if column.distinct == 2:
        seen = f"is the same in all but {counted(column.rarest, 'row')}, too few to learn from"
        yield _concern(Topic.RARE_CATEGORY, column, f"{seen}. Consider leaving it out.")
    elif not column.is_numeric:
        counts = np.bincount(column.values.cat.codes.to_numpy().astype(np.intp) + 1)[1:]
        rare = int(np.count_nonzero((counts > 0) & (counts < RARE_ROWS)))
        seen = f"has fewer than {RARE_ROWS} rows in {rare} of its {column.distinct} categories"
        remedy = "Correct any misspelling, and consider merging rare categories with others."
        yield _concern(Topic.RARE_CATEGORY, column, f"{seen}. {remedy}")

"""One column's cells, typed and summarised."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.dates import look_like_dates
from skt_desktop.tables.names import Person, names_date, names_identifier, names_person
from skt_desktop.tables.numbers import (
    GAP_CODES,
    LIMIT_SIGNS,
    is_gap_among_numbers,
    is_number,
    parse_numbers,
    split_unit,
)

HISTOGRAM_BARS = 12
MOST_CATEGORIES = 100
FEW_NUMBERS = 10
AS_GOOD_AS_INFINITE = 1e100


class ColumnKind(Enum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "free text"
    IDENTIFIER = "identifier"


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are floats or a sorted Categorical, and `rarest` is the count of the rarest value.

    `notes` count every cell that was not taken as written.
    """

    name: str
    kind: ColumnKind
    values: pd.Series
    gaps: int
    distinct: int
    rarest: int
    histogram: tuple[int, ...]
    notes: tuple[str, ...]

    @property
    def is_numeric(self) -> bool:
        return self.values.dtype.kind == "f"


def cell_text(value: object) -> str:
    """A typed value as the user would write it."""
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.12g}"
    return str(value)


def read_column(name: str, cells: Sequence[str], file_mark: str | None, separator: str) -> Column:
    codes, uniques = pd.factorize(np.asarray(cells, dtype=object))
    spellings = ["" if cell.strip().lower() in GAP_CODES else cell.strip() for cell in uniques]
    counts = np.bincount(codes)
    if names_identifier(name) and _could_label_rows(name, spellings, codes):
        # Patients whose identifier is 'unknown' are not one patient.
        labels = ["" if is_gap_among_numbers(cell) else cell for cell in spellings]
        return _summarised(name, ColumnKind.IDENTIFIER, *_categories(name, labels, counts, codes))
    if found := _numbers(name, spellings, counts, file_mark, separator):
        values = found[0][codes]
        return _summarised(name, _number_kind(name, values), pd.Series(values, name=name), found[1])
    series, notes = _categories(name, spellings, counts, codes)
    return _summarised(name, _text_kind(name, series), series, notes)


def _could_label_rows(name: str, spellings: list[str], codes: Integers) -> bool:
    """Not a yes-or-no column, nor a measurement such as the radiomic feature 'glcm_Id'."""
    labels = {category_key(cell) for cell in spellings if cell}
    if names_person(name) is Person.PERHAPS:
        is_in_blocks = int(np.count_nonzero(np.diff(codes))) < len(spellings)
        is_text = not any(map(is_number, labels))
        return len(labels) > FEW_NUMBERS and (is_in_blocks or (is_text and len(labels) > 2 * FEW_NUMBERS))
    return len(labels) > 2 and not all(re.fullmatch(r"-?0[.,]\d+", label) for label in labels)


def _numbers(
    name: str, spellings: list[str], counts: Integers, file_mark: str | None, separator: str
) -> tuple[Floats, list[str]] | None:
    """Each spelling's value, with notes, if this is a column of numbers."""
    written = np.array([not is_gap_among_numbers(cell) for cell in spellings])
    cells, unit = split_unit([spellings[i] for i in np.flatnonzero(written)])
    numbers = np.full(len(spellings), np.nan)
    numbers[written] = parse_numbers(cells, name, file_mark, separator)
    parsed = ~np.isnan(numbers)
    limits = np.array([cell.startswith(LIMIT_SIGNS) for cell in spellings]) & parsed
    plain, odd = np.sum(parsed & ~limits), np.sum(written & ~parsed) + limits.sum()
    # Among many different numbers, a few words or limits are stray cells. Among few, they are categories.
    if (odd and plain <= max(FEW_NUMBERS, odd)) or (not plain and any(spellings)):
        return None
    infinite = np.abs(numbers) > AS_GOOD_AS_INFINITE
    filled = np.array([bool(cell) for cell in spellings])
    changes = [
        (filled & ~parsed, "of text among the numbers, read as missing"),
        (limits, "beyond a limit, such as '<2', read as the limit"),
        (infinite, "with an infinite value, read as missing"),
    ]
    notes = [f"'{name}': {counted(counts[at].sum(), 'cell')} {what}." for at, what in changes if at.any()]
    if unit:
        notes.append(f"'{name}': the unit '{unit}' was taken off its numbers.")
    return np.where(infinite, np.nan, numbers), notes


def _categories(
    name: str, spellings: list[str], counts: Integers, codes: Integers
) -> tuple[pd.Series, list[str]]:
    """Spellings that differ in case or spaces become one category, under the commonest of them."""
    keys = [category_key(spelling) for spelling in spellings]
    labels: dict[str, str] = {}
    for i in np.argsort(-counts, kind="stable"):
        labels.setdefault(keys[i], spellings[i])
    labels.pop("", None)
    order = {key: position for position, key in enumerate(sorted(labels, key=_natural_order))}
    positions = np.array([order.get(key, -1) for key in keys])
    values = pd.Categorical.from_codes(positions[codes], pd.Index([labels[key] for key in order], dtype=str))
    merged = sum(
        n for n, key, text in zip(counts, keys, spellings, strict=True) if text != labels.get(key, "")
    )
    note = f"'{name}': {counted(merged, 'cell')} joined a category that differs only in case or spaces."
    return pd.Series(values, name=name), [note] if merged else []


def _natural_order(key: str) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), key)


def _number_kind(name: str, values: Floats) -> ColumnKind:
    if names_date(name):
        return ColumnKind.DATE
    steps = np.diff(values)
    counts_rows = (
        len(values) >= 20 and (steps >= 1).all() and np.mean(steps == 1) > 0.8 and values[0] in range(10)
    )
    return ColumnKind.IDENTIFIER if counts_rows else ColumnKind.NUMBER


def _text_kind(name: str, values: pd.Series) -> ColumnKind:
    labels = list(values.cat.categories)
    if look_like_dates(labels) or (names_date(name) and len(labels) > 2):
        return ColumnKind.DATE
    if len(labels) > MOST_CATEGORIES or (len(labels) > 10 and 2 * len(labels) > values.count()):
        return ColumnKind.TEXT
    return ColumnKind.CATEGORY


def _summarised(name: str, kind: ColumnKind, values: pd.Series, notes: list[str]) -> Column:
    is_numeric = values.dtype.kind == "f"
    seen = values.dropna().to_numpy() if is_numeric else values.cat.codes[values.notna()].to_numpy()
    levels, bars = np.unique(seen, return_counts=True)
    rarest = int(bars.min(initial=len(seen)))
    if is_numeric and len(levels) > HISTOGRAM_BARS:
        bars = np.histogram((seen - levels[0]) / (levels[-1] - levels[0]), HISTOGRAM_BARS)[0]
    has_shape = is_numeric or kind is ColumnKind.CATEGORY
    histogram = tuple(bars[:HISTOGRAM_BARS].tolist()) if has_shape else ()
    return Column(name, kind, values, len(values) - len(seen), len(levels), rarest, histogram, tuple(notes))

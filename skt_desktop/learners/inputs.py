"""An estimator's `X`, split into number columns and category columns."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_array, validate_data

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.text import category_key
from skt_desktop.learners.explanation import MISSING

FEWEST_GAPS = 5
"""With fewer, being missing gets no effect of its own."""


@dataclass(frozen=True)
class Categories:
    """Row i is `labels[codes[i]]`, or a gap where its code is -1. Labels are distinct, sorted by key."""

    codes: Integers
    labels: tuple[str, ...]

    def learnable(self, most: int) -> tuple[tuple[str, ...], Integers]:
        """The commonest labels that can have an effect, in order and with MISSING last, and their counts.

        A category with one row is not among them: it could only memorise that patient.
        """
        labels = (*self.labels, MISSING)
        counts = np.bincount(self.codes % len(labels), minlength=len(labels))
        counts[-1] *= counts[-1] >= FEWEST_GAPS
        kept = np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts > 1), most)])
        return tuple(labels[k] for k in kept), counts[kept]


def as_frame(estimator: Any, X: Any, *, reset: bool) -> pd.DataFrame:
    """Check `X` by scikit-learn's rules, and record or compare its column names."""
    if not isinstance(X, pd.DataFrame):
        # NumPy would turn the numbers of a mixed list into text.
        dtype = object if isinstance(X, list) else None
        X = check_array(X, dtype=dtype, ensure_all_finite=False, estimator=estimator)
    elif X.empty:
        raise DataError("The table has no rows or no columns. Give at least one of each.")
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    return X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)


def holds_numbers(column: pd.Series) -> bool:
    if column.dtype == object:
        return pd.api.types.infer_dtype(column) in {"integer", "floating", "mixed-integer-float", "decimal"}
    if column.dtype.kind in "mMc":
        raise DataError(f"Column '{column.name}' holds {column.dtype}. Convert it to numbers, or drop it.")
    return column.dtype.kind in "iuf"


def as_numbers(column: pd.Series) -> Floats:
    try:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    except TypeError, ValueError:
        raise DataError(f"Column '{column.name}' held numbers in training. Give it numbers.") from None
    if np.isinf(values).any():
        raise DataError(f"Column '{column.name}' holds infinite values. Replace them with gaps (NaN).")
    return values


def number_columns(frame: pd.DataFrame) -> list[int]:
    """The positions of the columns that hold numbers."""
    return [
        p
        for p, dtype in enumerate(frame.dtypes)
        if dtype.kind in "iuf" or (not isinstance(dtype, pd.StringDtype) and holds_numbers(frame.iloc[:, p]))
    ]


def number_rows(frame: pd.DataFrame, positions: Sequence[int]) -> Floats:
    """Those columns, in ascending order, as (columns, rows). Reading them together is far quicker."""
    with suppress(TypeError, ValueError):
        wanted = frame if len(positions) == frame.shape[1] else frame.take(positions, axis=1)
        values = wanted.to_numpy(dtype=float).T
        if not np.isinf(values).any():
            return np.ascontiguousarray(values)
    return np.array([as_numbers(frame.iloc[:, p]) for p in positions])


def medians_of(values: Floats) -> Floats:
    """For each row of `values`, ignoring gaps. NumPy's nanmedian would warn of a row of gaps alone."""
    seen = np.count_nonzero(~np.isnan(values), axis=1)
    return np.take_along_axis(np.sort(values), np.column_stack([(seen - 1) // 2, seen // 2]), axis=1).mean(
        axis=1
    )


def quantiles_of(ordered: Floats, shares: Floats) -> Floats:
    """Of each sorted row, whose gaps come last. `np.nanquantile` loops over the rows in Python."""
    last = np.maximum(np.sum(~np.isnan(ordered), axis=1, keepdims=True) - 1, 0)
    position = last * shares
    below, rows = position.astype(np.intp), np.arange(len(ordered))[:, None]
    low, high = ordered[rows, below], ordered[rows, np.minimum(below + 1, last)]
    return low + (position - below) * (high - low)


def find_columns(wanted: Iterable[str | int], names: Sequence[str]) -> set[int]:
    """The positions of columns that are given by name or by position."""
    positions = set()
    for each in wanted:
        if each not in (names if isinstance(each, str) else range(len(names))):
            raise SettingError(
                f"There is no predictor {each!r} to include. Give a column's name or position."
            )
        positions.add(names.index(each) if isinstance(each, str) else int(each))
    return positions


def as_categories(column: pd.Series) -> Categories:
    codes, values = column.array.factorize()
    # pandas turns 2 into 2.0 as soon as the column has a gap; it is still the same category.
    spellings = [
        str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in np.asarray(values)
    ]
    labels = {category_key(spelling): spelling.strip() for spelling in reversed(spellings)}
    for gap in ("", category_key(MISSING)):
        labels.pop(gap, None)
    ordered = tuple(labels[key] for key in sorted(labels))
    # Code -1, a gap, picks the last entry.
    return Categories(np.append(_positions(spellings, ordered), -1)[codes], ordered)


def locate_categories(column: pd.Series, among: Sequence[str]) -> Integers:
    """Where each row's category stands in `among`, or -1. A gap is the category MISSING."""
    categories = as_categories(column)
    return _positions([*categories.labels, MISSING], among)[categories.codes]


def _positions(labels: Sequence[str], among: Sequence[str]) -> Integers:
    index = {category_key(label): position for position, label in enumerate(among)}
    # A Boolean column often comes back as 0 and 1.
    index = {digit: index[word] for digit, word in [("0", "false"), ("1", "true")] if word in index} | index
    return np.array([index.get(category_key(label), -1) for label in labels], dtype=np.intp)

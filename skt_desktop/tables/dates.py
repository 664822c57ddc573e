"""Recognising dates, and turning them into numbers when the user makes one a predictor."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from skt_desktop.core.errors import DataError

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}|\d{{4}}-\d\d"
    rf"|\d\d?[-. ]*{_MONTH}[-, ]*\d{{2,4}}|{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}})(?:[t, ]+\d\d?:\d\d.*)?"
)


def look_like_dates(cells: Sequence[str]) -> bool:
    sample = cells[:200]
    return sum(bool(_DATE.fullmatch(cell.lower())) for cell in sample) > 0.8 * len(sample)


def as_years(dates: pd.Series) -> pd.Series:
    """Decimal years, so that 2 July 2021 is about 2021.5."""
    labels = pd.Series(dates.cat.categories)
    parts = labels.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]").astype(float)
    day_first, month_first = (bool((parts[i] > 12).any()) for i in (0, 1))
    if day_first == month_first and (parts[0] - parts[1]).abs().gt(0).any():
        raise DataError(
            f"The dates in '{dates.name}' could have the day or the month first. "
            "Write them as year-month-day, or leave the column out."
        )
    parsed = pd.to_datetime(labels, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    if parsed.isna().any():
        raise DataError(
            f"Some cells in '{dates.name}' are not dates. "
            "Write them as year-month-day, or leave the column out."
        )
    years = (parsed.dt.year + (parsed.dt.day_of_year - 1) / 365.25).to_numpy(dtype=float)
    return pd.Series(np.append(years, np.nan)[dates.cat.codes], name=dates.name)

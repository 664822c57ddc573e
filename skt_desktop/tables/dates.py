"""Reading dates in any spelling, and turning them into numbers."""

import re
import warnings
from collections.abc import Sequence
from datetime import date

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError
from skt_desktop.tables.cells import Texts, cell_text

SAMPLE = 200
DAY_ZERO = pd.Timestamp("1899-12-30")
# From 2000 to 2040. No measurement keeps to so narrow a range.
RECENT_DAYS = (36_526, 51_136)
EARLIEST_YEAR = 1000
# 1 March 1900, before which spreadsheets disagree; 1990; and 2100.
SPREADSHEET_DAYS = (61, 32_874, 73_051)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"(?:[t,: ]+\d\d?:\d\d.*)?"
_DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.]) ?\d\d?\2 ?(?:\d\d){{1,2}}|\d{{4}}-\d\d"
    rf"|\d\d?(?:st|nd|rd|th)?[-./ ]*{_MONTH}[-,/ ]*\d{{2,4}}|{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}}){_TIME}",
    re.IGNORECASE,
)
_ISO = r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d(?:\.\d+)?)?"
_ALL_ISO = re.compile(rf"(?:{_ISO}\n)*+")
_DAY_AND_MONTH = re.compile(r"^(\d\d?)[-/.] ?(\d\d?)[-/.]", re.MULTILINE)
_ZONE = r"(?<=:\d\d)(\.\d+)? ?(?:Z|UTC|[-+]\d\d:?\d\d)$"


def look_like_dates(texts: Sequence[str] | Texts) -> bool:
    sample = texts[:SAMPLE]
    return sum(bool(_DATE.fullmatch(text.strip())) for text in sample) > 0.8 * len(sample)


def proven_orders(texts: Texts) -> set[bool]:
    """True where a date such as 25/12/2020 shows that the day comes first, and False for 12/25/2020."""
    pairs = set(_DAY_AND_MONTH.findall("\n".join(texts)))
    return {int(first) > 12 for first, second in pairs if (int(first) > 12) != (int(second) > 12)}


def is_ambiguous(texts: Texts) -> bool:
    pairs = set(_DAY_AND_MONTH.findall("\n".join(texts)))
    return any(int(first) != int(second) and max(int(first), int(second)) <= 12 for first, second in pairs)


def iso_dates(texts: Texts, day_first: bool) -> Texts:
    """Each text as year-month-day with any time of day, or '' if it is no date.

    A year of two digits is the latest that is no later than next year.
    """
    if _ALL_ISO.fullmatch("\n".join(texts) + "\n"):
        return texts
    written = pd.Series(texts, dtype=str).str.strip().str.replace(_ZONE, "", regex=True)
    written = written[written.str.fullmatch(_DATE)]
    # Excel's Jan-20 is a month, and SAS puts a colon before the time.
    written = written.str.replace(rf"(?i)^({_MONTH})[- ](\d\d)$", r"1 \1 \2", regex=True)
    written = written.str.replace(r"(?<=[A-Za-z]\d{4}):|(?<=[A-Za-z]{3}\d{2}):", " ", regex=True)
    year_first = written.str.match(r"\d{4}")
    parsed = pd.concat([_parsed(written[year_first], False), _parsed(written[~year_first], day_first)])
    is_short = ~written.str.contains(r"\d{4}").reindex(parsed.index)
    parsed[is_short & (parsed.dt.year > date.today().year + 1)] -= pd.DateOffset(years=100)
    parsed = parsed[parsed.dt.year >= EARLIEST_YEAR]
    iso = parsed.dt.strftime("%Y-%m-%d %H:%M:%S").astype(str).str.removesuffix(" 00:00:00")
    return iso.reindex(range(len(texts))).fillna("").to_numpy(dtype=object)


def _parsed(written: pd.Series, day_first: bool) -> pd.Series:
    """Most share the first one's format, which is far quicker than working out each one's."""
    with warnings.catch_warnings(action="ignore"):
        shared = guess_datetime_format(written.iloc[0], dayfirst=day_first) if len(written) else None
        if shared and "%d" in shared and "%m" in shared:
            shared = shared if (shared.index("%d") < shared.index("%m")) == day_first else None
        parsed = pd.to_datetime(written, format=shared or "%Y", errors="coerce", utc=True).dt.as_unit("us")
        rest = written[parsed.isna()]
        others = pd.to_datetime(rest, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    return parsed.fillna(others.dt.as_unit("us"))


def numbered_dates(numbers: Floats) -> Texts | None:
    """As year-month-day, if all are like 20210702, or are a spreadsheet's days and reach 1990.

    SAS and Stata count days from 1960, and reach that number only in 2050.
    """
    low, high = numbers.min(), numbers.max()
    if SPREADSHEET_DAYS[0] <= low and SPREADSHEET_DAYS[1] <= high <= SPREADSHEET_DAYS[2]:
        parsed = pd.to_datetime(numbers, unit="D", origin=DAY_ZERO).round("s")
    elif low > 1850_00_00 and high < 2100_00_00:
        parsed = pd.to_datetime(numbers.astype(int).astype(str), format="%Y%m%d", errors="coerce")
    else:
        return None
    return None if parsed.hasnans else np.array([cell_text(each) for each in parsed], dtype=object)


def are_recent_days(values: Floats) -> bool:
    """Whether they are days as a spreadsheet counts them, in a column that lost its date format."""
    if values[0] < RECENT_DAYS[0] or values[0] > RECENT_DAYS[1]:
        return False
    days = np.unique(values[~np.isnan(values)])
    return bool(
        len(days) > 10 and RECENT_DAYS[0] <= days[0] and days[-1] <= RECENT_DAYS[1] and not (days % 1).any()
    )


def day_numbers(iso: Texts) -> Floats:
    """The reverse of `numbered_dates`."""
    parsed = pd.to_datetime(pd.Series(iso, dtype=str), format="ISO8601", errors="coerce")
    return ((parsed - DAY_ZERO) / pd.Timedelta(days=1)).to_numpy(dtype=float)


def years_of(iso: Sequence[str] | pd.Index) -> Floats:
    """Decimal years, so that 2 July 2021 is about 2021.5. Anything but year-month-day is NaN."""
    parsed = pd.to_datetime(pd.Series(iso, dtype=str), format="ISO8601", errors="coerce", utc=True)
    return (parsed.dt.year + (parsed.dt.day_of_year - 1) / 365.25).to_numpy(dtype=float)


def as_years(dates: pd.Series) -> pd.Series:
    years = years_of(dates.cat.categories)
    if np.isnan(years).any():
        cause = (
            f"The dates in '{dates.name}' could have the day or the month first. Choose the order under Dates"
            if is_ambiguous(dates.cat.categories.to_numpy(dtype=object))
            else f"Some cells in '{dates.name}' are not dates. Write them as year-month-day"
        )
        raise DataError(f"{cause}, or leave the column out.")
    return pd.Series(np.append(years, np.nan)[dates.cat.codes], name=dates.name)

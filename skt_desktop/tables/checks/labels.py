"""Numbers that label a patient rather than measure one: codes for categories, and calendar years."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.tables.checks.missing_codes import HIGH_CODES, LOW_CODES
from skt_desktop.tables.checks.vocabulary import TIME, word_set
from skt_desktop.tables.columns import HISTOGRAM_BARS, Column, ColumnKind
from skt_desktop.tables.names import words_of

FEWEST_CODES, MOST_CODES = 3, 40
ROWS_PER_CODE = 4
FEWEST_UNNAMED_CODES = 6
DIP_DEPTH = 3
DIP_ERRORS = 5
FEWEST_DIPS = 2
NAMED_YEARS = (1900, 2100)
UNNAMED_YEARS = (1960, 2050)
FEWEST_UNNAMED_YEARS = 3

_NOMINAL = word_set(
    "hist histo histology histologie histotype pathology morphology subtype type typ site subsite loc "
    "location localisation localization lokalisation lobe laterality side centre center hospital institution "
    "clinic country race ethnicity ethnic marital occupation religion insurance diagnosis cause aetiology "
    "etiology arm group regimen protocol technique modality scanner machine manufacturer vendor surgeon code "
    "smoking smoker"
)
_ORDERED = TIME | word_set(
    "n nr no num number count counts total sum score scale index grade grading stage level risk severity age "
    "size volume dose fractions cycles visits admissions stay pack packs per percent mean median min max sd "
    "range mode bin bins entropy rank quartile quintile decile mm cm kg gy pain effects ecog nyha asa gcs"
)
_YEAR = re.compile(r"year|jahr|^yr|yr$|^(ann[eé]e|anno|año|jaar|date)$")
_BIRTH = re.compile(r"birth|born|geburt|^(yob|dob)$")
_MISSING = np.array(sorted(code for code in HIGH_CODES | LOW_CODES if code < 0 or code >= 99), dtype=float)


def holds_codes(column: Column) -> bool:
    """A few whole numbers, under a name that speaks of kinds, or too unevenly common to be amounts.

    Two values need no word, since they make the same model either way. Nor does a type that the user chose.
    """
    if not FEWEST_CODES <= column.distinct <= MOST_CODES or not _is_number(column) or column.is_settled:
        return False
    words = _words(column)
    is_named = not _NOMINAL.isdisjoint(words)
    if column.unit or not _ORDERED.isdisjoint(words):
        return False
    if not is_named and not _may_be_uneven(column):
        return False
    values, counts = np.unique(_known(column), return_counts=True)
    if len(values) < FEWEST_CODES or counts.sum() < ROWS_PER_CODE * len(values):
        return False
    if values[0] < 0 or (values % 1).any():
        return False
    if is_named:
        return not holds_years(column)
    return bool(values[-1] <= 2 * len(values)) and _dips(counts.tolist()) >= FEWEST_DIPS


def holds_years(column: Column) -> bool:
    """A year of birth is passed over: it stands for age, and says nothing of follow-up."""
    if not _is_number(column):
        return False
    is_named, is_birth = _speaks_of_years(_words(column))
    low, high = NAMED_YEARS if is_named else UNNAMED_YEARS
    if is_birth or not (is_named or (column.distinct <= high - low and not column.unit)):
        return False
    if not (np.asarray(column.array) >= low).any():
        return False
    years = np.unique(_known(column))
    if len(years) < 2 or years[0] < low or years[-1] > high:
        return False
    is_a_run = len(years) >= max(FEWEST_UNNAMED_YEARS, (years[-1] - years[0]) / 2)
    return is_named or bool(is_a_run and not (years % 1).any())


def _may_be_uneven(column: Column) -> bool:
    """A quick look, which spares a wide table the count of each column's values."""
    if column.distinct < FEWEST_UNNAMED_CODES:
        return False
    if column.distinct <= HISTOGRAM_BARS and _dips(column.histogram) < FEWEST_DIPS:
        return False
    # Counts start at 0, and lists of codes at 1.
    return bool(np.fmin.reduce(np.asarray(column.array)) == 1)


def _is_number(column: Column) -> bool:
    return column.kind is ColumnKind.NUMBER


def _words(column: Column) -> tuple[str, ...]:
    return words_of(f"{column.name} {column.label}")


@lru_cache(maxsize=4096)
def _speaks_of_years(words: tuple[str, ...]) -> tuple[bool, bool]:
    """Whether the name speaks of a year, and whether of birth."""
    return any(map(_YEAR.search, words)), any(map(_BIRTH.search, words))


def _known(column: Column) -> Floats:
    values = np.asarray(column.array, dtype=float)
    values = values[~np.isnan(values)]
    return values[_MISSING.take(_MISSING.searchsorted(values), mode="clip") != values]


def _dips(counts: Sequence[int]) -> int:
    """How often the counts fall and rise again, steeply and beyond chance. Those of an amount seldom do."""

    def is_far_above(high: int, low: int) -> bool:
        return high >= DIP_DEPTH * low and (high - low) ** 2 >= DIP_ERRORS**2 * (high + low)

    dips = peak = trough = 0
    for count in counts:
        if is_far_above(peak, trough) and is_far_above(count, trough):
            dips, peak, trough = dips + 1, count, count
        elif count > peak:
            peak = trough = count
        else:
            trough = min(trough, count)
    return dips

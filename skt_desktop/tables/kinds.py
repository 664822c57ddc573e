"""Judging what kind of column some cells make, and reading them as that kind."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.amounts import read_amounts
from skt_desktop.tables.categories import as_categorical, category_keys
from skt_desktop.tables.cells import Cells, Texts
from skt_desktop.tables.columns import FEW_NUMBERS, Column, ColumnKind
from skt_desktop.tables.dates import (
    are_recent_days,
    day_numbers,
    is_ambiguous,
    iso_dates,
    look_like_dates,
    numbered_dates,
    proven_orders,
)
from skt_desktop.tables.names import Person, names_date, names_identifier, names_person
from skt_desktop.tables.numbers import NO_NUMBER, Notation, is_number

MOST_CATEGORIES = 100
SAMPLE = 1000
MANY_ROWS = 20_000
# Zeros in front, or more digits than a float holds. Two digits, as in the month '08', are still a number.
CODE = re.compile(r"^ *(?:0\d{2,}|\d{16,}) *$", re.MULTILINE)

Typed = tuple[Column, list[str]]


def read_column(name: str, cells: Cells, notation: Notation, kind: ColumnKind | None = None) -> Typed:
    """The column, and notes that count every cell not taken as written. `kind` overrides the judgement."""
    column, notes = _as_kind(name, cells, notation, kind) if kind else _judged(name, cells, notation)
    if len(cells.texts):
        column = replace(column, notation=notation)
    return column, [f"'{name}': {note}." for note in notes]


def column_of(name: str, texts: Sequence[str | None], kind: ColumnKind | None = None) -> Column:
    """From texts that SKT made itself, and so needs no notes about."""
    return read_column(name, Cells.of(np.array(texts, dtype=object)), Notation(), kind)[0]


def read_again(column: Column, cells: Cells, kind: ColumnKind | None = None) -> Typed:
    """Other cells, or another kind, under the column's description."""
    kept = kind or (column.kind if column.is_settled else None)
    if kind is ColumnKind.NUMBER and column.kind is ColumnKind.DATE and not column.is_numeric:
        cells = Cells.of(cells.by_row(day_numbers(cells.texts), np.nan))
    new, notes = read_column(column.name, cells, column.notation, kept)
    unit = column.unit or new.unit
    return replace(
        column, kind=new.kind, array=new.array, strays=new.strays, unit=unit, is_settled=bool(kept)
    ), notes


def _judged(name: str, cells: Cells, notation: Notation) -> Typed:
    if names_identifier(name) and len(cells) > MANY_ROWS and not len(cells.texts):
        # Writing so many numbers out as labels would take longer than reading the file.
        column = Column(name, ColumnKind.IDENTIFIER, np.ascontiguousarray(cells.numbers))
        is_sure = names_person(name) is not Person.PERHAPS
        if is_sure and column.distinct > 2 and not np.nansum(cells.numbers[:SAMPLE] % 1):
            return column, []
    if names_identifier(name) and _could_label_rows(name, spelled := cells.spelled()):
        return _as_kind(name, spelled, notation, ColumnKind.IDENTIFIER)
    if len(cells.texts) and look_like_dates(cells.texts) and cells.counts.sum() > 0.5 * cells.filled().sum():
        return _as_dates(name, cells, notation)
    if not _are_codes(cells.texts) and (amounts := read_amounts(name, cells, notation)):
        column, notes = amounts
        if names_date(name) or are_recent_days(np.asarray(column.array)):
            return _numbers_as_dates(column, notes)
        if _counts_rows(np.asarray(column.array)):
            return replace(column, kind=ColumnKind.IDENTIFIER), notes
        return column, notes
    column, notes = _as_categories(name, cells, ColumnKind.CATEGORY)
    distinct, filled = column.distinct, len(cells) - column.gaps
    if names_date(name) and distinct > 2:
        return replace(column, kind=ColumnKind.DATE), notes
    if distinct > MOST_CATEGORIES or (distinct > FEW_NUMBERS and 2 * distinct > filled):
        kind = ColumnKind.IDENTIFIER if _are_codes(cells.texts) else ColumnKind.TEXT
        return replace(column, kind=kind), notes
    return column, notes


def _as_kind(name: str, cells: Cells, notation: Notation, kind: ColumnKind) -> Typed:
    if kind is ColumnKind.NUMBER or (kind is ColumnKind.DATE and not len(cells.texts)):
        amounts = read_amounts(name, cells, notation, must=True)
        assert amounts is not None
        return amounts if kind is ColumnKind.NUMBER else _numbers_as_dates(*amounts)
    if kind is ColumnKind.DATE:
        return _as_dates(name, cells, notation)
    if kind is ColumnKind.IDENTIFIER:
        # Patients whose identifier is 'unknown' are not one patient.
        cells = without_codes(cells, NO_NUMBER)
    return _as_categories(name, cells, kind)


def without_codes(cells: Cells, keys: frozenset[str]) -> Cells:
    """With the cells emptied whose text is one of `keys`, whatever its letter case and spaces."""
    are_words = not any(re.match(r"[^#]*\d", key) for key in keys)
    if are_words and len(cells.texts) > SAMPLE and keys.isdisjoint(map(category_key, cells.words)):
        return cells
    return cells.without_texts(np.array([key in keys for key in category_keys(cells.texts)], dtype=bool))


def _could_label_rows(name: str, cells: Cells) -> bool:
    """Not a yes-or-no column, nor a measurement such as the radiomic feature 'glcm_Id'."""
    labels = {category_key(text) for text in cells.texts[:SAMPLE]}
    if names_person(name) is Person.PERHAPS:
        is_in_blocks = int(np.count_nonzero(np.diff(cells.codes))) <= len(cells.texts)
        is_text = not any(map(is_number, labels))
        return len(labels) > FEW_NUMBERS and (is_in_blocks or (is_text and len(labels) > 2 * FEW_NUMBERS))
    if names_person(name) is Person.SURELY and len(labels) == 2:
        return not labels & {"0", "yes", "no", "y", "n", "true", "false"} and len(cells) <= 2 * FEW_NUMBERS
    return len(labels) > 2 and not all(re.fullmatch(r"-?0[.,]\d+", label) for label in labels)


def _are_codes(texts: Texts) -> bool:
    joined = "\n".join(texts[: 10 * SAMPLE])
    return bool(CODE.search(joined)) and not re.search(r"\d[.,]\d", joined)


def _counts_rows(values: Floats) -> bool:
    if len(values) < 20 or not (0 <= values[0] < 10 and values[0] % 1 == 0 and values[1] - values[0] >= 1):
        return False
    steps = np.diff(values)
    return bool((steps >= 1).all() and np.mean(steps == 1) > 0.8)


def _numbers_as_dates(column: Column, notes: list[str]) -> Typed:
    """Other numbers, such as years, stay as they are."""
    codes, numbers = pd.factorize(np.asarray(column.array), sort=True)
    if not len(numbers) or (iso := numbered_dates(numbers)) is None:
        return replace(column, kind=ColumnKind.DATE), notes
    dates = _as_dates(column.name, Cells.of_texts(codes, iso), Notation())[0]
    return dates, [*notes, "its numbers were read as dates"]


def _as_categories(name: str, cells: Cells, kind: ColumnKind) -> Typed:
    values, respelled = as_categorical(cells, is_prose=kind is not ColumnKind.IDENTIFIER)
    note = f"{counted(respelled, 'cell')} joined a category that differs only in case, spaces or a dot"
    return Column(name, kind, values), [note] if respelled else []


def _as_dates(name: str, cells: Cells, notation: Notation) -> Typed:
    """The column's own order of day and month outranks the rest of the file's."""
    cells = cells.spelled()
    orders = proven_orders(cells.texts)
    day_first = notation.day_first if not orders else orders.pop() if len(orders) == 1 else None
    if day_first is None and is_ambiguous(cells.texts):
        column = _as_categories(name, cells, ColumnKind.DATE)[0]
        return column, ["the dates could have the day or the month first, so they are kept as written"]
    iso = iso_dates(cells.texts, bool(day_first))
    numbered = [i for i in np.flatnonzero(iso == "").tolist() if cells.texts[i].isdecimal()]
    if numbered and (days := numbered_dates(cells.texts[numbered].astype(float))) is not None:
        iso[numbered] = days
    lost = int(cells.counts[iso == ""].sum())
    places, dates = pd.factorize(np.where(iso == "", None, iso), sort=len(iso) <= 100 * SAMPLE)  # type: ignore[call-overload]
    values = pd.Categorical.from_codes(cells.by_row(places, -1), pd.Index(dates, dtype=str))
    notes = [f"{counted(lost, 'cell')} of text among the dates, read as missing"] if lost else []
    return Column(name, ColumnKind.DATE, values), notes

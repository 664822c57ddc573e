"""A table of new patients, brought into the types and categories that a model learned from."""

from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.core.text import category_key
from skt_desktop.tables.admission import Input, Objection
from skt_desktop.tables.cells import Cells, cell_text
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.dates import years_of
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.files.layout import Heading, Table
from skt_desktop.tables.files.typed import typed_columns, whole_notation, without_gap_codes
from skt_desktop.tables.kinds import read_again
from skt_desktop.tables.names import names_person
from skt_desktop.tables.numbers import NO_NUMBER, Notation, readings
from skt_desktop.tables.recipe.replay import with_columns

_TRUTHS = {"0": "false", "1": "true"}


def dataset_of(frame: pd.DataFrame, expected: Expected, missing: tuple[str, ...]) -> Dataset:
    """The columns that matter, as if they had been read from a file."""
    if not len(frame):
        raise DataError("The table has no rows. Give it a row for each patient.")
    own = [(str(name), values) for name, values in frame.items()]
    own = [(name, values) for name, values in own if expected.kind_of(name) or names_person(name) is not None]
    if len(names := {name for name, _ in own}) < len(own):
        twice = next(name for name in names if sum(name == other for other, _ in own) > 1)
        raise DataError(f"The table has two columns named '{twice}'. Drop or rename one.")
    cells = without_gap_codes([_cells_of(values) for _, values in own], missing)
    table = Table([Heading(name) for name, _ in own], cells, [])
    columns, notes = typed_columns(
        table, whole_notation(table, Notation(), None), missing, UNWATCHED, expected
    )
    return Dataset("DataFrame", columns, np.arange(len(frame)), tuple(notes))


def _cells_of(values: pd.Series) -> Cells:
    if values.dtype.kind in "iuf":
        return Cells.of(values.to_numpy(dtype=float, na_value=np.nan))
    codes, distinct = pd.factorize(values)
    cells = Cells.of(np.array([*distinct, None], dtype=object))
    return Cells(cells.numbers[codes], cells.codes[codes], cells.texts)


def conformed(
    table: Dataset, known: Input, offered: Container[str] = ()
) -> tuple[pd.Series, Objection | None]:
    """The column as the estimator takes it, with gaps in any rows that cannot be read, and why not.

    A column of nearly the same name is no rival if the model was `offered` that too.
    """
    column = table.find(known.name)
    if (reason := _unusable(table, column, known, offered)) or column is None:
        everywhere = np.ones(table.row_count, dtype=bool)
        refusal = Objection(known.name, reason, everywhere, refuses=True, is_about_the_column=True)
        return _empty(known, table.row_count), refusal
    if known.kind is ColumnKind.CATEGORY:
        return pd.Series(_as_categories(column, known.categories)), None
    numbers, unread = _as_years(column) if known.kind is ColumnKind.DATE else _as_numbers(column)
    reason = "is not a number" if known.kind is ColumnKind.NUMBER else "is not a date in a known order"
    objection = Objection(known.name, reason, unread, refuses=True) if unread.any() else None
    return pd.Series(numbers, copy=False), objection


def _unusable(table: Dataset, column: Column | None, known: Input, offered: Container[str]) -> str:
    if column is None:
        return "is in the table twice" if table.namesakes(known.name) else "is not in the table"
    rivals = [*table.namesakes(known.name), *table.namesakes(f"{column.name} (2)")]
    if any(
        each is not column and each.name not in offered and not _are_alike(each, column) for each in rivals
    ):
        return "is in the table twice"
    if column.unit and known.units and category_key(column.unit) not in map(category_key, known.units):
        return f"is in {column.unit}, and the model expects {known.units[0]}"
    return ""


def _are_alike(one: Column, other: Column) -> bool:
    return one.values.astype(object).equals(other.values.astype(object))


def respelled(table: Dataset, names: Sequence[str], labels: Sequence[str]) -> Dataset:
    """With those columns' categories spelled as in `labels`, where they are the same."""
    columns = [
        column for name in names if (column := table.find(name)) and column.kind is ColumnKind.CATEGORY
    ]
    return with_columns(table, [replace(each, array=_as_categories(each, labels)) for each in columns])


def _empty(known: Input, rows: int) -> pd.Series:
    return pd.Series(np.full(rows, np.nan), dtype="category" if known.kind is ColumnKind.CATEGORY else float)


def _as_numbers(column: Column) -> tuple[Floats, Booleans]:
    if not column.is_numeric:
        column = read_again(column, column.cells, ColumnKind.NUMBER)[0]
    cells = column.cells
    is_word = cells.holding(category_key(text) not in NO_NUMBER for text in cells.texts)
    return cells.numbers, is_word & np.isnan(cells.numbers)


def _as_years(column: Column) -> tuple[Floats, Booleans]:
    cells = column.cells.spelled()
    years = cells.by_row(years_of(cells.texts.tolist()), np.nan)
    return years, (cells.codes >= 0) & np.isnan(years)


def _as_categories(column: Column, labels: Sequence[str]) -> pd.Categorical:
    cells = column.cells.spelled()
    places = _places_among(cells.texts.tolist(), labels)
    texts = [labels[k] if k >= 0 else text for k, text in zip(places, cells.texts, strict=True)]
    cells = cells.renamed(np.array(texts, dtype=object))
    return pd.Categorical.from_codes(cells.codes, pd.Index(cells.texts, dtype=str))


def outcome_codes(column: Column, levels: Sequence[str]) -> tuple[Floats, dict[str, int]]:
    """Each row's place among the levels or else NaN, and the count of each text that is no level."""
    cells = column.cells.spelled()
    places = _places_among(cells.texts.tolist(), levels)
    unknown = dict(zip(cells.texts[places < 0].tolist(), cells.counts[places < 0].tolist(), strict=True))
    return cells.by_row(np.where(places < 0, np.nan, places), np.nan), unknown


def _places_among(texts: Sequence[str], labels: Sequence[str]) -> Integers:
    """Each text's label, or -1. A spreadsheet makes 1 of '01' and of TRUE, so a sole such match will do."""
    exact = {category_key(label): k for k, label in enumerate(labels)}
    loose: dict[str, int] = {}
    for k, label in enumerate(labels):
        key = _loose_key(label)
        loose[key] = -1 if key in loose else k
    found = (exact.get(category_key(text), loose.get(_loose_key(text), -1)) for text in texts)
    return np.fromiter(found, dtype=np.intp, count=len(texts))


def _loose_key(text: str) -> str:
    key = category_key(text).rstrip(".")
    if (
        key.replace(".", "").replace(",", "").isdecimal()
        and len(key) < 16
        and len(found := {*readings(key).values()}) == 1
    ):
        key = cell_text(found.pop())
    return _TRUTHS.get(key, key)

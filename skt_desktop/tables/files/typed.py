"""A table's cells into typed columns, under the notation that the whole file shows."""

from dataclasses import replace

import numpy as np

from skt_desktop.core.errors import UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.amounts import AS_GOOD_AS_INFINITE
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dates import look_like_dates, proven_orders
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.files.layout import Table
from skt_desktop.tables.kinds import Typed, read_column, without_codes
from skt_desktop.tables.numbers import (
    ERROR_CODES,
    GAP_CODES,
    NO_NUMBER,
    Notation,
    is_number,
    shared_mark,
)
from skt_desktop.tables.recipe.conditions import matches

TEXTS_PER_COLUMN = 200
MOST_COLUMNS = 200
UNREADABLE = "(unreadable)"


def without_gap_codes(columns: list[Cells], missing: tuple[str, ...]) -> list[Cells]:
    """Empties the cells that hold an error, or one of the usual codes that are in force."""
    keys = frozenset(map(category_key, ("", *ERROR_CODES, *missing))) & GAP_CODES
    return [without_codes(cells, keys) if len(cells.texts) else cells for cells in columns]


def whole_notation(table: Table, start: Notation, day_first: bool | None) -> Notation:
    """What the first rows left open, the rest of the file may settle."""
    texts = [cells.texts for cells in table.columns if len(cells.texts)]
    sample = (
        (c.texts[:TEXTS_PER_COLUMN].tolist(), len(c)) for c in table.columns[:MOST_COLUMNS] if len(c.texts)
    )
    if day_first is None:
        orders = set().union(*(proven_orders(each) for each in texts if look_like_dates(each)))
        day_first = orders.pop() if len(orders) == 1 else None
    return replace(start, decimal=start.decimal or shared_mark(sample), day_first=day_first)


def typed_columns(
    table: Table, notation: Notation, missing: tuple[str, ...], monitor: Monitor, expected: Expected
) -> tuple[dict[str, Column], list[str]]:
    """A missing code that is a number applies to amounts and categories, and to no identifier."""
    own = [code for code in missing if category_key(code) not in GAP_CODES]
    words = frozenset(category_key(code) for code in own if not is_number(code))
    numbers = [code for code in own if is_number(code)]
    columns, notes = {}, []
    for j, (heading, cells) in enumerate(zip(table.headings, table.columns, strict=True)):
        monitor.report(j / len(table.columns), "reading the columns")
        bare = without_codes(cells, words) if words else cells
        column, found = _read(heading.name, bare, notation, expected)
        coded = 0 if bare is cells else int(cells.counts.sum() - bare.counts.sum())
        if numbers and column.kind is not ColumnKind.IDENTIFIER:
            is_code = matches(column, numbers)
            column, coded = column.emptied(is_code), coded + int(is_code.sum())
        if coded:
            found.append(f"'{column.name}': {counted(coded, 'cell')} with one of your missing codes.")
        if heading.unit or heading.label:
            column = replace(column, unit=column.unit or heading.unit, label=heading.label)
        column.summary  # noqa: B018 - worked out here, off the window's thread
        columns[column.name] = column
        notes += found if not expected.kinds or expected.kind_of(column.name) else []
    return columns, notes


def _with_lost_cells(column: Column, cells: Cells) -> Column:
    """An infinite number or an unreadable date is no gap in a new patient, but a value to refuse."""
    if column.kind is ColumnKind.CATEGORY:
        return column
    is_lost = cells.filled() & ~column.cells.filled()
    if not is_lost.any() or not (is_lost := is_lost & without_codes(cells, NO_NUMBER).filled()).any():
        return column
    if isinstance(column.array, np.ndarray):
        return replace(column, array=np.where(is_lost, AS_GOOD_AS_INFINITE, column.array))
    dates = column.array.add_categories([UNREADABLE])
    dates[is_lost] = UNREADABLE
    return replace(column, array=dates)


def _read(name: str, cells: Cells, notation: Notation, expected: Expected) -> Typed:
    if kind := expected.kind_of(name):
        column, notes = read_column(name, cells, notation, kind)
        return replace(_with_lost_cells(column, cells), is_settled=True), notes
    try:
        return read_column(name, cells, notation)
    except UnsettledError:
        if not expected.kinds:
            raise
        # The model has no use for it, so it is not worth a question.
        return read_column(name, cells, notation, ColumnKind.TEXT)

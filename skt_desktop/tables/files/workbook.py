"""Excel and OpenDocument spreadsheets, through calamine."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from skt_desktop.core.errors import FileError, UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import category_key, counted, listed
from skt_desktop.tables.cells import Cells, cell_text
from skt_desktop.tables.files.body import Body, top_rows
from skt_desktop.tables.files.formats import damaged, protected
from skt_desktop.tables.files.header import Header, Merged
from skt_desktop.tables.limits import MOST_SHEET_CELLS, check_size, too_large
from skt_desktop.tables.numbers import Notation, is_number
from skt_desktop.tables.reading import Options, Row

CELLS_AT_ONCE = 50_000
SMALL_SHEET = 0.1
SAME_HEIGHT = 0.05
ABOUT_DATA = re.compile(
    r"code ?book|dictionary|legend|\bkey\b|read ?me|descr|\bnotes?\b|variables|cover", re.I
)


class Workbook:
    """`found`, `sheets` and `top` fill in as `look` gets further."""

    adjustable = ("sheet", "decimal", "header", "last_row", "day_first", "missing")

    def __init__(self, path: Path, given: Options) -> None:
        self._path, self._given, self.found = path, given, given
        self.sheets: tuple[str, ...] = ()
        self.top: tuple[Row, ...] = ()
        self.merged: tuple[Merged, ...] = ()
        self.notes: list[str] = []

    def look(self, monitor: Monitor) -> None:
        with self._errors(), _open(self._path) as book:
            listing = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            self.sheets = tuple(each.name for each in listing)
            shown = [each.name for each in listing if each.visible == SheetVisibleEnum.Visible]
            names = [self._named(self._given.sheet)] if self._given.sheet else shown or self.sheets
            loaded = []
            for name in names:
                monitor.check()
                if (sheet := _load(book, name)).height:
                    loaded.append(sheet)
        if not loaded:
            return
        self._sheet = _likeliest(loaded)
        self.found, self.top = replace(self.found, sheet=self._sheet.name), _top(self._sheet)
        self.merged = _merged(self._sheet)
        if others := [each.name for each in loaded if each is not self._sheet]:
            self.notes.append(f"Read the sheet '{self._sheet.name}', and not {listed(others)}.")

    def notation(self, header: Header) -> Notation:
        return Notation(self._given.decimal, self._given.decimal is not None)

    def body(self, header: Header, monitor: Monitor) -> Body:
        sheet, first = self._sheet, header.last + 1
        check_size(self._path.name, sheet.height, sheet.width)
        rows = islice(sheet.iter_rows(empty_as_none=True), header.last, None)
        batches = []
        while batch := list(islice(rows, max(CELLS_AT_ONCE // sheet.width, 20))):
            batches.append(np.array(batch, dtype=object))
            monitor.report(
                0.8 * len(batches) * len(batches[0]) / (sheet.total_height + 1), "reading the cells"
            )
        if not batches:
            return Body([], first)
        grid, filled = np.concatenate(batches), 0
        for each in self.merged:
            top, bottom = each.rows[0] - first, each.rows[-1] - first
            if (
                0 <= top < min(bottom, len(grid) - 1)
                and len(each.columns) == 1
                and each.columns[0] in range(sheet.width)
            ):
                below = grid[top + 1 : bottom + 1, each.columns[0]]
                below[:], filled = grid[top, each.columns[0]], filled + len(below)
        columns = []
        for values in grid.T:
            monitor.check()
            columns.append(Cells.of(values))
        note = f"{counted(filled, 'cell')} merged with one above took its value."
        return Body(columns, first, notes=(note,) if filled else ())

    def _named(self, wanted: str) -> str:
        """A sheet's name, or else its place counted from 1."""
        names = {str(place): name for place, name in enumerate(self.sheets, start=1)}
        names |= {category_key(name): name for name in self.sheets}
        if category_key(wanted) not in names:
            choices = listed(self.sheets, most=15)
            raise UnsettledError(f"'{self._path.name}' has no sheet '{wanted}'. It has {choices}.", "sheet")
        return names[category_key(wanted)]

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except PasswordError:
            raise protected(self._path.name) from None
        except BaseException as error:
            # A panic in calamine's Rust is no Exception, and its class cannot be imported.
            if not isinstance(error, CalamineError | OSError) and type(error).__name__ != "PanicException":
                raise
            if "limit exceeded" in str(error):
                raise _spread_too_far(self._path.name) from None
            raise damaged(self._path.name, "a spreadsheet") from None


def _spread_too_far(name: str) -> FileError:
    return too_large(name, f"a sheet that spans over {MOST_SHEET_CELLS:,} cells, empty ones included")


def _open(path: Path) -> CalamineWorkbook:
    """Given a path, calamine trusts the suffix, which may be wrong; but it then says why it fails."""
    try:
        with path.open("rb") as file:
            return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        return CalamineWorkbook.from_path(path)


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _merged(sheet: CalamineSheet) -> tuple[Merged, ...]:
    """calamine's rows start at the top of the sheet, and its columns at the first that holds anything."""
    left = (sheet.start or (0, 0))[1]
    try:
        ranges = sheet.merged_cell_ranges
    except CalamineError:
        return ()
    return tuple(Merged(range(a + 1, c + 2), range(b - left, d - left + 1)) for (a, b), (c, d) in ranges)


def _top(sheet: CalamineSheet) -> tuple[Row, ...]:
    return top_rows([cell_text(cell) for cell in row] for row in sheet.iter_rows())


def _likeliest(sheets: list[CalamineSheet]) -> CalamineSheet:
    """The first that is no cover or key: one far smaller than another, without numbers, or named as such.

    Of sheets with the same patients, one that is not broken up by spacer columns is the raw table.
    """
    largest = max(sheet.height * sheet.width for sheet in sheets)
    large = [sheet for sheet in sheets if sheet.height * sheet.width >= SMALL_SHEET * largest]
    if len(large) == 1:
        return large[0]
    tops = {sheet.name: _top(sheet) for sheet in large}

    def is_about_data(sheet: CalamineSheet) -> bool:
        has_numbers = any(is_number(cell) for row in tops[sheet.name][-10:] for cell in row.cells)
        return not has_numbers or bool(ABOUT_DATA.search(sheet.name))

    first = min(large, key=is_about_data)
    alike = [sheet for sheet in large if abs(sheet.height - first.height) <= SAME_HEIGHT * first.height]
    whole = (s for s in alike if max((row.filled for row in tops[s.name]), default=0) >= s.width - 1)
    return next((sheet for sheet in whole if not is_about_data(sheet)), first)

"""Delimited text. pandas parses the cells, and the lines are measured beside it so that none slips."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import FileError, UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.files.body import Body, top_rows
from skt_desktop.tables.files.encoding import BLOCK_BYTES, TextStream, find_encoding
from skt_desktop.tables.files.formats import open_bytes
from skt_desktop.tables.files.header import Header
from skt_desktop.tables.files.separators import SAMPLE_CHARACTERS, find_separator
from skt_desktop.tables.files.spellings import lost_spelling, text_columns
from skt_desktop.tables.limits import MOST_COLUMNS, check_size
from skt_desktop.tables.numbers import MISSING_CODES, Notation, shared_mark
from skt_desktop.tables.reading import ENCODING_NAMES, Options, Pasted, Row, Source

SAMPLE_COLUMNS = 200
NO_MARK = "\x01"
_QUOTED = re.compile(rb'"[^"\n]*"')
csv.field_size_limit(2**30)


class TextFile:
    """`found` and `top` fill in as `look` gets further, so that a preview can show how far it got."""

    sheets: tuple[str, ...] = ()
    merged: tuple[()] = ()
    adjustable: tuple[str, ...]

    def __init__(self, source: Source, given: Options) -> None:
        self._source, self._given, self.found = source, given, given
        self.adjustable = ("separator", "decimal", "header", "last_row", "day_first", "missing")
        self.adjustable += () if isinstance(source, Pasted) else ("encoding",)
        self.top: tuple[Row, ...] = ()
        self.notes: list[str] = []
        self._encoding, self._separator = given.encoding or "utf-8", given.separator or ","

    def look(self, monitor: Monitor) -> None:
        if self._given.encoding is None and isinstance(self._source, Path):
            with open_bytes(self._source) as file:
                self._encoding = find_encoding(file, self._source.name)
            if not self._encoding.startswith("utf"):
                self.notes.append("The encoding is a guess. If letters look wrong, choose another.")
        self.found = replace(self.found, encoding=self._encoding if "encoding" in self.adjustable else None)
        with self._lines() as lines:
            self._separator = self._given.separator or find_separator(lines.read(SAMPLE_CHARACTERS))
        self.found = replace(self.found, separator=self._separator)
        with self._lines() as lines:
            self.top = top_rows(self._rows(lines))
        check_size(self._source.name, 1, max((len(row.cells) for row in self.top), default=0))

    def keep_missing_codes(self) -> None:
        """As texts, so that a row of them can be told from an empty one. That is slower to parse."""
        self._given = replace(self._given, missing=())

    def notation(self, header: Header) -> Notation:
        """As far as the first rows show it."""
        columns = islice(self._sample(header), SAMPLE_COLUMNS)
        decimal = self._given.decimal or shared_mark((cells, len(cells)) for cells in columns)
        return Notation(decimal, self._given.decimal is not None, self._separator != ";")

    def body(self, header: Header, monitor: Monitor) -> Body:
        lengths = None
        shape = self._regular_shape(monitor)
        if shape is None or shape[0] <= header.last:
            lengths = self._lengths(monitor)[header.last :]
            shape = header.last + len(lengths), max(int(lengths.max(initial=0)), len(header.names))
            if not lengths.any():
                return Body([], header.last + 1)
        rows, width = shape[0] - header.last, shape[1]
        check_size(self._source.name, rows, width)
        monitor.report(0.3, "reading the cells")
        types, least = text_columns(header.names, self._sample(header), rows)
        # A second pass reads as text the columns that turned out to hold it only far down.
        for _ in range(2):
            try:
                frame = self._parse(header, width, types, is_regular=lengths is None)
            except pd.errors.ParserError:
                # A quotation mark that is never closed makes its row the last.
                raise self._stray_quote(header.last + 1 if lengths is None else shape[0]) from None
            if len(frame) < rows and (lengths is None or lengths[len(frame) :].any()):
                raise self._stray_quote(header.last + 1)
            monitor.check()
            columns = [_cells(values.array) for _, values in frame.iloc[:rows].items()]
            late = [j for j, own in enumerate(columns) if j not in types and lost_spelling(own, least.get(j))]
            if not late:
                break
            types |= dict.fromkeys(late, "object")
        return Body(columns, header.last + 1, lengths)

    def _parse(self, header: Header, width: int, types: dict[int, str], *, is_regular: bool) -> pd.DataFrame:
        """A path lets pandas use every core, which is safe only where each line is one row."""
        # A mark that nothing has proven is left for the whole column to settle.
        decimal = self.notation(header).decimal or ("." if self._separator == "," else NO_MARK)
        codes = [code for code in self._given.missing if code in MISSING_CODES]
        settings: dict[str, Any] = {
            "sep": self._separator,
            "header": None,
            "names": range(width),
            "dtype": types or None,
            "decimal": decimal,
            "na_values": ["", *codes],
            "keep_default_na": False,
            "skipinitialspace": True,
            "skip_blank_lines": False,
            "compression": None,
        }
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning), self._errors():
            if is_regular and isinstance(self._source, Path):
                return pd.read_csv(self._source, encoding=self._encoding, skiprows=header.last, **settings)
            with self._lines() as lines:
                for _ in islice(self._rows(lines), header.last):
                    pass
                return pd.read_csv(lines, **settings)

    def _sample(self, header: Header) -> Iterator[tuple[str, ...]]:
        return zip_longest(*(row.cells for row in self.top if row.number > header.last), fillvalue="")

    def _regular_shape(self, monitor: Monitor) -> tuple[int, int] | None:
        """The file's rows and columns, if each line is a row and all have one length.

        With all but separators, quotation marks and line ends struck out, such lines are all the same.
        """
        mark = self._separator.encode()
        if len(mark) > 1 or mark == b" " or self._encoding.startswith(("utf-16", "utf-32")):
            return None
        others, rows, pattern = bytes(set(range(256)) - set(mark + b'"\r\n\0\x1a')), 0, b""
        with open_bytes(self._source) as file:
            while block := file.read(BLOCK_BYTES) + file.readline():
                monitor.check()
                if len(block) < BLOCK_BYTES:
                    block = block.rstrip(b"\r\n") + b"\n"
                bones = block.translate(None, others)
                if b"\r" in bones:
                    bones = bones.replace(b"\r\n", b"\n")
                if b'"' in bones:
                    bones = _QUOTED.sub(b"", bones.replace(b'""', b""))
                pattern = pattern or mark * bones.find(b"\n") + b"\n"
                count = len(bones) // len(pattern)
                if bones != pattern * count:
                    return None
                rows += count
                check_size(self._source.name, rows - 1, min(len(pattern), MOST_COLUMNS))
        return rows, len(pattern)

    def _lengths(self, monitor: Monitor) -> Integers:
        lengths: list[int] = []
        with self._lines() as lines:
            rows = self._rows(lines)
            while batch := [len(cells) for cells in islice(rows, 2000)]:
                lengths += batch
                monitor.check()
                check_size(self._source.name, len(lengths) - len(self.top), 1)
        return np.array(lengths, dtype=np.intp)

    def _rows(self, lines: IO[str]) -> Iterator[list[str]]:
        reader = csv.reader(iter(lines.readline, ""), delimiter=self._separator, skipinitialspace=True)
        line = 0
        for number, cells in enumerate(reader, start=1):
            if reader.line_num > line + 1 and self._swallows_rows(cells):
                raise self._stray_quote(number)
            line = reader.line_num
            yield cells

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Two stray quotation marks, such as dittos, make one cell of all the rows between them."""
        if any(cell.startswith("\n") and cell.endswith(self._separator) for cell in cells):
            return True
        joined = "".join(cells)
        separators_of_whole_rows = joined.count("\n") * (len(cells) - 1)
        return 1 < separators_of_whole_rows <= joined.count(self._separator)

    def _stray_quote(self, row: int) -> FileError:
        return FileError(
            f"'{self._source.name}' has a stray quotation mark in or after row {row}. "
            "Remove it, or save the table again as CSV."
        )

    @contextmanager
    def _lines(self) -> Iterator[IO[str]]:
        with self._errors(), TextStream(open_bytes(self._source), self._encoding) as lines:
            yield lines

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise UnsettledError(
                f"'{self._source.name}' is not {ENCODING_NAMES.get(self._encoding, self._encoding)} text "
                "throughout. Choose its encoding, or save it again as UTF-8 CSV.",
                "encoding",
            ) from None


def _cells(array: Any) -> Cells:
    return Cells.of_categories(array) if isinstance(array, pd.Categorical) else Cells.of(np.asarray(array))

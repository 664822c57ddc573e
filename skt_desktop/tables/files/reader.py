"""The one way that a file or a pasted table becomes a dataset."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import FileError, SettingError, UnsettledError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.expected import NOTHING, Expected
from skt_desktop.tables.files import statistical
from skt_desktop.tables.files.body import Body
from skt_desktop.tables.files.delimited import TextFile
from skt_desktop.tables.files.formats import Format, cannot_open, identify
from skt_desktop.tables.files.header import Header, as_expected, find_header
from skt_desktop.tables.files.layout import Table, cut_table, filled_rows, not_a_table
from skt_desktop.tables.files.typed import typed_columns, whole_notation, without_gap_codes
from skt_desktop.tables.files.workbook import Workbook
from skt_desktop.tables.numbers import Notation
from skt_desktop.tables.reading import AS_FOUND, Options, Reading, Source, UnsettledReading


def read_dataset(
    source: Source, options: Options = AS_FOUND, monitor: Monitor = UNWATCHED, expected: Expected = NOTHING
) -> Dataset:
    """Raises UnsettledReading where an option might help, and FileError where none would."""
    monitor = monitor.part(0, 1, "Opening")
    monitor.report(0, "looking at the file")
    try:
        kind = identify(source)
        # Hashing frees the interpreter, so it runs beside the reading.
        with ThreadPoolExecutor(1) as pool:
            digest = pool.submit(_digest, source)
            dataset = _read(source, kind, options, monitor, expected)
        assert dataset.reading is not None
        return replace(dataset, reading=replace(dataset.reading, digest=digest.result()))
    except OSError as error:
        raise cannot_open(source, error) from None


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """A file as SKT reads it, in floats and categories. `attrs["notes"]` counts what was skipped or changed.

    The options are those of `skt_desktop.tables.reading.Options`.
    """
    dataset = read_dataset(Path(path), Options(**options))
    frame = dataset.frame()
    frame.attrs["notes"] = list(dataset.notes)
    return frame


def _digest(source: Source) -> str:
    if not isinstance(source, Path):
        return hashlib.sha256(source.text.encode(errors="replace")).hexdigest()
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(source: Source, kind: Format, options: Options, monitor: Monitor, expected: Expected) -> Dataset:
    if kind is Format.TEXT or not isinstance(source, Path):
        return _read_rows(TextFile(source, options), source, kind, options, monitor, expected)
    if kind is Format.WORKBOOK:
        return _read_rows(Workbook(source, options), source, kind, options, monitor, expected)
    return _read_variables(source, kind, options, monitor, expected)


def _read_rows(
    file: TextFile | Workbook,
    source: Source,
    kind: Format,
    given: Options,
    monitor: Monitor,
    expected: Expected,
) -> Dataset:
    def so_far() -> Reading:
        return Reading(source, kind.value, given, file.found, file.adjustable, file.sheets, file.top)

    _check_options(so_far())
    try:
        file.look(monitor)
        # A model of one predictor needs only one column, and so does a recording.
        is_lone = bool(file.top) and max(row.filled for row in file.top) < 2
        if is_lone and not expected.every and not any(expected.count_among(row.cells) for row in file.top):
            raise not_a_table(source.name)
        header = find_header(file.top, file.merged, given.header, source.name)
        if given.header is None:
            header = as_expected(header, file.top, expected)
        file.found = replace(file.found, header=given.header or tuple(row.number for row in header.rows))
        body = file.body(header, monitor.part(0, 0.7))
        written = None
        if expected.kinds:
            body, written = _new_patients(file, header, body, monitor.part(0.7, 0.7))
        body = replace(body, columns=without_gap_codes(body.columns, given.missing))
        table = cut_table(header, body, given.last_row, source.name, expected, written)
        table = replace(table, notes=[*file.notes, *table.notes])
        dataset = _typed(table, file.notation(header), so_far(), monitor.part(0.7, 1), expected)
    except UnsettledError as error:
        raise UnsettledReading(error, so_far()) from None
    except FileError as error:
        # Another sheet or another separator may hold a table.
        if option := "sheet" if len(file.sheets) > 1 else "separator" if given.separator else "":
            raise UnsettledReading(UnsettledError(str(error), option), so_far()) from None
        raise
    assert dataset.reading is not None
    needs_a_look = bool(dataset.notes) or dataset.reading.found.decimal == ","
    return replace(dataset, reading=replace(dataset.reading, needs_a_look=needs_a_look))


def _new_patients(
    file: TextFile | Workbook, header: Header, body: Body, monitor: Monitor
) -> tuple[Body, Integers]:
    """With the rows that need a line: one of missing codes is a patient, and so is a lone column's gap."""
    if isinstance(file, TextFile) and body.columns and len(filled_rows(body)) < len(body.columns[0]):
        file.keep_missing_codes()
        body = file.body(header, monitor)
    rows = filled_rows(body)
    return body, np.arange(rows[0], rows[-1] + 1) if len(body.columns) == 1 and len(rows) else rows


def _read_variables(
    path: Path, kind: Format, given: Options, monitor: Monitor, expected: Expected
) -> Dataset:
    """These formats say what they hold, so there is nothing to ask."""
    reading = Reading(path, kind.value, given, given, statistical.ADJUSTABLE)
    _check_options(reading)
    try:
        table = statistical.read_statistical(path, kind, given.encoding, monitor)
        if not table.columns or not len(table.columns[0]):
            raise FileError(f"'{path.name}' has no rows. Open a table with a row for each patient.")
        table = replace(table, columns=without_gap_codes(table.columns, given.missing))
        return _typed(
            table, Notation(given.decimal, given.decimal is not None), reading, monitor.part(0.7, 1), expected
        )
    except UnsettledError as error:
        raise UnsettledReading(error, reading) from None


def _typed(table: Table, start: Notation, reading: Reading, monitor: Monitor, expected: Expected) -> Dataset:
    notation = whole_notation(table, start, reading.given.day_first)
    columns, notes = typed_columns(table, notation, reading.given.missing, monitor, expected)
    first_row, last_row = table.span or (None, None)
    found = replace(reading.found, decimal=notation.decimal, day_first=notation.day_first, last_row=last_row)
    reading = replace(reading, found=found, first_row=first_row)
    rows = np.arange(len(table.columns[0]))
    return Dataset(reading.source.name, columns, rows, (*table.notes, *notes), reading)


def _check_options(reading: Reading) -> None:
    for name in (each.name for each in fields(Options)):
        if name not in reading.adjustable and getattr(reading.given, name) != getattr(AS_FOUND, name):
            raise SettingError(
                f"'{reading.source.name}' has no {name.replace('_', ' ')} to choose: its format is "
                f"{reading.format}. Leave that option out."
            )

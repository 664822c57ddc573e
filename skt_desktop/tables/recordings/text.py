"""A recording as delimited text, with a row for each sample."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from skt_desktop.cardiac.resampling import at_usual_rate
from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Monitor
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.reading import AS_FOUND, Options, UnsettledReading
from skt_desktop.tables.recordings.clock import (
    FEWEST_ROWS,
    find_clock,
    numbers_in,
    on_its_clock,
    only_rises,
    times_of_day,
)
from skt_desktop.tables.recordings.collection import Setup
from skt_desktop.tables.recordings.description import FILE_NAME
from skt_desktop.tables.recordings.limits import check_signals
from skt_desktop.tables.recordings.signals import Signals, are_clipped

FEW_CELLS = 0.05
_UNIT = re.compile(r"\s*[(\[]([^()\[\]]{1,12})[)\]]$|[ _/]([fpnuµμm][TV])$")
_ALL_NUMBERS = Expected(every=ColumnKind.NUMBER)


def read_text(path: Path, setup: Setup, monitor: Monitor) -> Signals:
    table = _table(path, monitor)
    # An empty column is a dead channel. One of text is no signal, but may hold times of day.
    texts = [column for column in table.columns.values() if _is_text(column, path.name)]
    numbers = {name: numbers_in(column) for name, column in table.columns.items() if column not in texts}
    timed = {column.name: seconds for column in texts if only_rises(seconds := times_of_day(column))}
    clocks = [name for name, values in numbers.items() if only_rises(values)]
    clock = find_clock(table, setup, clocks)
    names = [name for name in numbers if name not in clocks and name != clock]
    if table.row_count < FEWEST_ROWS or not names:
        raise FileError(
            f"'{path.name}' is no recording. It needs a row for each sample, and a column of numbers for "
            "each channel."
        )
    values, start_s = np.array([numbers[name] for name in names]), None
    is_clipped = are_clipped(values)
    if clock is not None and clock not in timed:
        column = table.columns[clock]
        values, rate_hz, start_s = on_its_clock(values, numbers_in(column), column, setup, path.name)
    elif timed and (clock or not setup.rate_hz):
        column = table.columns[clock or next(iter(timed))]
        values, rate_hz, start_s = on_its_clock(
            values, timed[column.name], column, replace(setup, time_unit="s"), path.name
        )
    elif setup.rate_hz:
        check_signals(path.name, len(names), table.row_count / (rate_hz := setup.rate_hz), rate_hz)
    else:
        raise FileError(
            f"'{path.name}' has no column of times in seconds or milliseconds. Give the sample rate: in the "
            f"window, with skt cardiac --rate, or as rate_hz in {FILE_NAME}."
        )
    has_names = bool(table.reading and table.reading.found.header)
    labels, units = zip(
        *(_labelled(table.columns[name]) if has_names else ("", "") for name in names), strict=True
    )
    return Signals(labels, units, at_usual_rate(values, rate_hz), rate_hz, is_clipped, start_s)


def _table(path: Path, monitor: Monitor) -> Dataset:
    try:
        return read_dataset(path, AS_FOUND, monitor, _ALL_NUMBERS)
    except UnsettledReading as question:
        if question.option != "decimal":
            raise FileError(f"{question} Write a clean copy with 'skt read --out'.") from None
        # No instrument marks thousands.
        mark = "," if any("," in cell for cell in question.reading.top[-1].cells) else "."
        return read_dataset(path, Options(decimal=mark), monitor, _ALL_NUMBERS)
    except FileError as error:
        # The usual remedies are for a table of patients.
        cause, _, remedy = str(error).rpartition(". ")
        if not re.search("patient|Excel", remedy):
            raise
        raise FileError(f"{cause}. Export the recording again, as text with a row for each sample.") from None


def _is_text(column: Column, name: str) -> bool:
    """A few cells of text among numbers are gaps. Many would leave nothing to trust."""
    if column.strays is None or (share := column.strays.counts.sum() / len(column.array)) < FEW_CELLS:
        return False
    if np.isfinite(numbers_in(column)).mean() > FEW_CELLS:
        raise FileError(
            f"In '{name}', {share:.0%} of the column '{column.name}' is not numbers, such as "
            f"'{column.strays.texts[0]}'. Export it again with plain numbers."
        )
    return True


def _labelled(column: Column) -> tuple[str, str]:
    """Its name, and the unit that may follow it."""
    name = column.name.strip("'#% ")
    found = _UNIT.search(name)
    return (name[: found.start()], found[1] or found[2]) if found else (name, column.unit)

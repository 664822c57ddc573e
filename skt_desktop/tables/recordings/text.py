"""A recording as delimited text, with a row for each sample."""

import re
from pathlib import Path

import numpy as np

from skt_desktop.cardiac.resampling import at_usual_rate, evenly_spaced, usual_step
from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.amounts import AS_GOOD_AS_INFINITE
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.names import words_of
from skt_desktop.tables.reading import AS_FOUND, Options, UnsettledReading
from skt_desktop.tables.recordings.collection import Setup
from skt_desktop.tables.recordings.description import FILE_NAME, SECONDS_IN
from skt_desktop.tables.recordings.limits import LEAST_RATE_HZ, MOST_RATE_HZ, check_signals
from skt_desktop.tables.recordings.signals import Signals

FEWEST_ROWS = 30
MOST_STEP_BACK_S = 0.25
_TIME_WORDS = {"t", "time", "timestamp", "zeit", "temps", "tiempo", "tempo", "czas", "elapsed"}
_UNIT_WORDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], "s"),
    **dict.fromkeys(["ms", "msec", "millis", "millisecond", "milliseconds"], "ms"),
    **dict.fromkeys(["us", "μs", "micros", "microseconds"], "us"),
}
_UNIT = re.compile(r"\s*[(\[]([^()\[\]]{1,12})[)\]]$|[ _/]([fpnuµμm][TV])$")
_ALL_NUMBERS = Expected(every=ColumnKind.NUMBER)


def read_text(path: Path, setup: Setup, monitor: Monitor) -> Signals:
    table = _table(path, monitor)
    numbers = {name: _numbers(column) for name, column in table.columns.items()}
    # A column that is mostly text is no signal. An empty one is a dead channel, unless it has no name.
    numbers = {name: values for name, values in numbers.items() if _is_signal(table.columns[name])}
    clocks = [name for name, values in numbers.items() if _only_rises(values)]
    clock = _clock(table, setup, clocks)
    names = [name for name in numbers if name not in clocks and name != clock]
    if table.row_count < FEWEST_ROWS or not names:
        raise FileError(
            f"'{path.name}' is no recording. It needs a row for each sample, and a column of numbers for "
            "each channel."
        )
    values, start_s = np.array([numbers[name] for name in names]), None
    if clock is not None:
        stamps = _numbers(table.columns[clock])
        values, rate_hz, start_s = _clocked(values, stamps, table.columns[clock], setup, path.name)
    elif setup.rate_hz:
        check_signals(path.name, len(names), table.row_count / (rate_hz := setup.rate_hz), rate_hz)
    else:
        raise FileError(
            f"'{path.name}' has no column of times in seconds or milliseconds. Give the sample rate when you "
            f"open it, or as rate_hz in {FILE_NAME}."
        )
    has_names = bool(table.reading and table.reading.found.header)
    labels, units = zip(
        *(_labelled(table.columns[name]) if has_names else ("", "") for name in names), strict=True
    )
    return Signals(labels, units, at_usual_rate(values, rate_hz), start_s)


def _table(path: Path, monitor: Monitor) -> Dataset:
    try:
        return read_dataset(path, AS_FOUND, monitor, _ALL_NUMBERS)
    except UnsettledReading as question:
        if question.option != "decimal":
            raise FileError(f"{question} Write a clean copy with 'skt read --out'.") from None
        # No instrument marks thousands.
        mark = "," if any("," in cell for cell in question.reading.top[-1].cells) else "."
        return read_dataset(path, Options(decimal=mark), monitor, _ALL_NUMBERS)


def _numbers(column: Column) -> Floats:
    values = np.asarray(column.array)
    return np.where(np.abs(values) < AS_GOOD_AS_INFINITE, values, np.nan)


def _is_signal(column: Column) -> bool:
    return 2 * int(np.sum(np.asarray(column.array) == AS_GOOD_AS_INFINITE)) < len(column.array)


def _only_rises(values: Floats) -> bool:
    """As a time or a counter does, over most rows."""
    known = values[~np.isnan(values)]
    if 2 * len(known) < max(len(values), FEWEST_ROWS):
        return False
    some = known[:: len(known) // FEWEST_ROWS]
    return bool(np.mean(np.diff(some) > 0) > 0.9 and np.mean(np.diff(known) < 0) < 0.05)


def _words(column: Column) -> set[str]:
    return set(words_of(category_key(f"{column.name} {column.unit} {column.label}")))


def _clock(table: Dataset, setup: Setup, rising: list[str]) -> str | None:
    """A column that counts in ones is taken for times only if its name, or the description, says so."""
    names = list(table.columns)
    if setup.time is not None:
        found = table.find(setup.time) if isinstance(setup.time, str) else None
        if name := found.name if found else dict(enumerate(names, start=1)).get(setup.time):  # type: ignore[arg-type]
            return name
        raise FileError(f"'{table.name}' has no time column '{setup.time}'. Its columns are {listed(names)}.")
    named = [name for name in rising if _words(table.columns[name]) & (_TIME_WORDS | _UNIT_WORDS.keys())]
    if named or setup.rate_hz:
        return next(iter(named), None)
    steps = {name: np.unique(np.diff(_numbers(table.columns[name]))) for name in rising}
    return next((name for name, own in steps.items() if setup.time_unit or own.tolist() != [1]), None)


def _clocked(
    values: Floats, stamps: Floats, column: Column, setup: Setup, name: str
) -> tuple[Floats, float, float]:
    is_known = ~np.isnan(stamps)
    values, stamps = values[:, is_known], stamps[is_known]
    if len(stamps) < FEWEST_ROWS or not (step := usual_step(stamps)) > 0:
        raise FileError(
            f"The column '{column.name}' of '{name}' does not hold rising times. Name one that does."
        )
    # The rates that SKT takes span less than a factor of 1,000, so at most one unit fits.
    fitting = (
        unit for unit, size in SECONDS_IN.items() if LEAST_RATE_HZ <= 1 / (step * size) <= MOST_RATE_HZ
    )
    stated = (_UNIT_WORDS[word] for word in sorted(_words(column)) if word in _UNIT_WORDS)
    size = SECONDS_IN[setup.time_unit or next(stated, None) or next(fitting, "s")]
    stamps, rate_hz = stamps * size, 1 / (step * size)
    if (back := np.flatnonzero(np.diff(stamps) < -MOST_STEP_BACK_S)).size:
        raise FileError(
            f"The times in '{name}' run backwards after sample {back[0] + 1:,}. Keep one stretch in each file."
        )
    check_signals(name, len(values), float(np.ptp(stamps)), rate_hz)
    if setup.rate_hz and abs(rate_hz / setup.rate_hz - 1) > 0.05:
        raise FileError(
            f"The times in '{name}' give {rate_hz:,.4g} samples a second, not {setup.rate_hz:,g}. Leave the "
            "sample rate out, or remove that column."
        )
    return evenly_spaced(values, stamps)


def _labelled(column: Column) -> tuple[str, str]:
    """Its name, and the unit that may follow it."""
    name = column.name.strip("'#% ")
    found = _UNIT.search(name)
    return (name[: found.start()], found[1] or found[2]) if found else (name, column.unit)

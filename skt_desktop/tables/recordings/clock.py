"""Which column of a text recording holds its times, and what they mean."""

import numpy as np
import pandas as pd

from skt_desktop.cardiac.resampling import evenly_spaced, usual_step
from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import FileError
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.amounts import AS_GOOD_AS_INFINITE
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.names import words_of
from skt_desktop.tables.recordings.collection import Setup
from skt_desktop.tables.recordings.description import SECONDS_IN
from skt_desktop.tables.recordings.limits import LEAST_RATE_HZ, MOST_RATE_HZ, check_signals

FEWEST_ROWS = 30
MOST_STEP_BACK_S = 0.25
_TIME_WORDS = {"t", "time", "timestamp", "zeit", "temps", "tiempo", "tempo", "czas", "elapsed"}
_COUNT_WORDS = {"sample", "samples", "index", "count", "counter", "frame", "row", "n"}
_UNIT_WORDS = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], "s"),
    **dict.fromkeys(["ms", "msec", "millis", "millisecond", "milliseconds"], "ms"),
    **dict.fromkeys(["us", "μs", "micros", "microseconds"], "us"),
}
_TIME_OF_DAY = r"(?:(\d+):)?(\d+):(\d+(?:[.,]\d+)?)"


def numbers_in(column: Column) -> Floats:
    values = np.asarray(column.array)
    return np.where(np.abs(values) < AS_GOOD_AS_INFINITE, values, np.nan)


def times_of_day(column: Column) -> Floats:
    """Of times such as 10:15:02.004, or 2024-05-01T10:15:02.004, since midnight."""
    assert column.strays is not None
    parts = pd.Series(column.strays.texts, dtype=str).str.extract(_TIME_OF_DAY).replace(",", ".", regex=True)
    hours, minutes, seconds = parts.astype(float).to_numpy().T
    return column.strays.by_row(3600 * np.nan_to_num(hours) + 60 * minutes + seconds, np.nan)


def only_rises(values: Floats) -> bool:
    """As a time or a counter does, over most rows."""
    known = values[~np.isnan(values)]
    if 2 * len(known) < max(len(values), FEWEST_ROWS):
        return False
    steps = np.diff(known)
    return bool(np.mean(steps < 0) < 0.005 and np.sum(steps > 0) > 2 + 2 * np.sum(steps < 0))


def _words(column: Column) -> set[str]:
    return set(words_of(category_key(f"{column.name} {column.unit} {column.label}")))


def find_clock(table: Dataset, setup: Setup, rising: list[str]) -> str | None:
    """A column that counts in ones is taken for times only if its name, or the description, says so."""
    names = list(table.columns)
    if setup.time is not None:
        found = table.find(setup.time) if isinstance(setup.time, str) else None
        if name := found.name if found else dict(enumerate(names, start=1)).get(setup.time):  # type: ignore[arg-type]
            return name
        raise FileError(f"'{table.name}' has no time column '{setup.time}'. Its columns are {listed(names)}.")
    words = {name: _words(table.columns[name]) for name in rising}
    in_ones = {name for name in rising if np.nanmedian(np.diff(numbers_in(table.columns[name]))) == 1}
    with_unit = [name for name in rising if words[name] & _UNIT_WORDS.keys()]
    named = [name for name in rising if words[name] & _TIME_WORDS]
    unnamed = [name for name in rising if not words[name] & _COUNT_WORDS]
    if setup.time_unit:
        return next(iter(with_unit + named + unnamed), None)
    if setup.rate_hz:
        return next(iter(with_unit + [name for name in named if name not in in_ones]), None)
    sure = [name for name in named + unnamed if name not in in_ones or words[name] & (_TIME_WORDS - {"t"})]
    return next(iter(with_unit + sure), None)


def on_its_clock(
    values: Floats, stamps: Floats, column: Column, setup: Setup, name: str
) -> tuple[Floats, float, float]:
    is_known = ~np.isnan(stamps)
    values, stamps = values[:, is_known], stamps[is_known]
    if len(stamps) < FEWEST_ROWS or not (step := usual_step(stamps)) > 0:
        raise FileError(f"The column '{column.name}' of '{name}' holds no rising times. Name one that does.")
    # The rates that SKT takes span less than a factor of 1,000, so at most one unit fits.
    fitting = (
        unit for unit, size in SECONDS_IN.items() if LEAST_RATE_HZ <= 1 / (step * size) <= MOST_RATE_HZ
    )
    stated = (_UNIT_WORDS[word] for word in sorted(_words(column)) if word in _UNIT_WORDS)
    size = SECONDS_IN[setup.time_unit or next(stated, None) or next(fitting, "s")]
    stamps, rate_hz = stamps * size, 1 / (step * size)
    if (back := np.flatnonzero(np.diff(stamps) < -MOST_STEP_BACK_S)).size:
        raise FileError(
            f"The times in '{name}' run backwards after sample {back[0] + 1:,}. Split the file there."
        )
    check_signals(name, len(values), float(np.ptp(stamps)), rate_hz)
    if setup.rate_hz and abs(rate_hz / setup.rate_hz - 1) > 0.05:
        raise FileError(
            f"The times in '{name}' give {rate_hz:,.0f} samples a second, not {setup.rate_hz:,g}. Leave the "
            "sample rate out, or remove that column."
        )
    values, rate_hz, start_s = evenly_spaced(values, stamps)
    if abs(values.shape[1] / rate_hz - np.ptp(stamps)) > 1 + 0.05 * np.ptp(stamps):
        raise FileError(
            f"The times in '{name}' are too uneven to follow. Remove them, and give the sample rate."
        )
    return values, rate_hz, start_s

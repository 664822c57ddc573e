"""Measured recordings as a table, with a row for each."""

from collections import Counter
from dataclasses import replace

import numpy as np

from skt_desktop.cardiac.records import Grade, Window
from skt_desktop.cardiac.takes import STEP_MS
from skt_desktop.cardiac.waves import site_features
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import AMPLITUDE, DELAY, DURATION, R_TO_T, RECORDING, STATUS, label_of
from skt_desktop.tables.kinds import column_of
from skt_desktop.tables.recipe.replay import with_columns, with_steps
from skt_desktop.tables.recordings.collection import Recording, Recordings

FIRST = ("beats", R_TO_T, DURATION)
LATER = ("quality", "beats_found", "heart_rate_bpm", "qrs_ms", "t3_ms", "t4_ms")
_COUNTED = {Grade.FLAGGED: "flagged", Grade.NOISE: "with no numbers", Grade.FAILED: "not read"}


def recordings_table(name: str, recordings: Recordings, notes: tuple[str, ...], monitor: Monitor) -> Dataset:
    lines = []
    for done, each in enumerate(recordings.items):
        monitor.report(done / len(recordings.items), "Measuring the delays")
        lines.append(_numbers(each))
    sites = [form.format(site) for form in (DELAY, AMPLITUDE) for site in recordings.sites]
    numbers = [
        Column(
            key, ColumnKind.NUMBER, np.array([line.get(key) for line in lines], dtype=float), label_of(key)
        )
        for key in (*FIRST, *LATER, *sites)
    ]
    names = column_of(RECORDING, [each.name for each in recordings.items], ColumnKind.IDENTIFIER)
    columns = [names, *numbers[: len(FIRST)], _statuses(recordings), *numbers[len(FIRST) :]]
    notes = (_summary(recordings), *notes)
    return Dataset(
        name, {each.name: each for each in columns}, np.arange(len(lines)), notes, recordings=recordings
    )


def checked_window(recording: Recording, window: Window) -> Window:
    average = recording.measurement.average
    if average is None or recording.measurement.window is None:
        raise SettingError("A recording that gave no numbers has no window to set.")
    last = average.times_ms[-1] + STEP_MS
    if not 0 < window.t3_ms < window.peak_ms < window.t4_ms <= last:
        raise SettingError(f"T3, the T peak and T4 must rise, from over 0 to {last:.0f} ms after R.")
    return window


def with_window(dataset: Dataset, place: int, window: Window | None, monitor: Monitor = UNWATCHED) -> Dataset:
    """The table with one recording measured in that window, or in SKT's own, and its recipe run again."""
    origin = dataset.origin or dataset
    assert origin.recordings is not None
    recordings = origin.recordings.with_window(
        place, window and checked_window(origin.recordings.items[place], window)
    )
    columns = [_statuses(recordings)]
    for key, value in _numbers(recordings.items[place]).items():
        values = np.array(origin.columns[key].array)
        values[place] = value
        columns.append(replace(origin.columns[key], array=values))
    notes = (_summary(recordings), *origin.notes[1:])
    return with_steps(
        replace(with_columns(origin, columns), recordings=recordings, notes=notes), dataset.steps, monitor
    )


def _numbers(recording: Recording) -> dict[str, float | None]:
    """To a hundredth of a millisecond, which is past what they can tell."""
    found, window = recording.measurement, recording.window
    numbers: dict[str, float | None] = {"beats": found.beats, "beats_found": found.found}
    numbers["quality"] = found.quality and round(found.quality, 3)
    if window is None or found.average is None:
        return numbers
    times = {
        R_TO_T: window.peak_ms,
        DURATION: window.t4_ms - window.t3_ms,
        "t3_ms": window.t3_ms,
        "t4_ms": window.t4_ms,
        "qrs_ms": found.average.qrs_width_ms,
        "heart_rate_bpm": found.heart_rate_bpm,
    }
    numbers |= {key: value and round(value, 2) for key, value in times.items()}
    for form, values, digits in zip(
        (DELAY, AMPLITUDE), site_features(found.average, window), (2, 4), strict=True
    ):
        numbers |= dict(
            zip(map(form.format, found.average.sites), values.round(digits).tolist(), strict=True)
        )
    return numbers


def _statuses(recordings: Recordings) -> Column:
    return column_of(STATUS, [each.status for each in recordings.items], ColumnKind.TEXT)


def _summary(recordings: Recordings) -> str:
    """It names no recording, since a report prints it."""
    grades = Counter(each.measurement.grade for each in recordings.items)
    parts = [
        f"{grades[Grade.GOOD]:,} good",
        *(f"{grades[g]:,} {text}" for g, text in _COUNTED.items() if grades[g]),
    ]
    by_hand = sum(each.manual is not None for each in recordings.items)
    manual = f" In {by_hand:,}, the T wave’s window was set by hand." * bool(by_hand)
    return f"Measured from {counted(len(recordings.items), 'recording')}: {', '.join(parts)}.{manual}"

"""Measuring many recordings into a dataset. One that fails gets a row that says why."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from skt_desktop.cardiac import simulator
from skt_desktop.cardiac.layout import GRID, Layout, Place, usual_layout
from skt_desktop.cardiac.measuring import measure
from skt_desktop.cardiac.records import Grade, Measurement
from skt_desktop.core.errors import FileError, SettingError, explain
from skt_desktop.core.monitor import UNWATCHED, Cancelled, Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.kinds import column_of
from skt_desktop.tables.recordings.collection import Part, Recording, Recordings, Setup
from skt_desktop.tables.recordings.diagnoses import with_diagnoses, with_diagnosis_columns
from skt_desktop.tables.recordings.limits import MOST_CHANNELS
from skt_desktop.tables.recordings.loading import load_recording
from skt_desktop.tables.recordings.survey import Sought, Survey, survey
from skt_desktop.tables.recordings.table import checked_window, recordings_table


def measure_recordings(*paths: str | PathLike[str], **description: Any) -> pd.DataFrame:
    """What `skt cardiac` writes for these files and folders. The options are a description's entries."""
    changes = {
        key: str(value) if isinstance(value, PathLike) else value for key, value in description.items()
    }
    dataset = measured(survey(Sought(tuple(map(Path, paths)), changes)))
    frame = dataset.frame()
    frame.attrs["notes"] = list(dataset.notes)
    return frame


def measured(found: Survey, monitor: Monitor = UNWATCHED) -> Dataset:
    recordings, notes = _measure_all(found.sources, found.description.setup, monitor.part(0, 0.95))
    if all(each.measurement.grade is Grade.FAILED for each in recordings.items):
        start = f"None of the {len(recordings.items):,} recordings could be read. " * (
            len(recordings.items) > 1
        )
        raise FileError(start + recordings.items[0].measurement.flags[0])
    items = tuple(_with_given_window(each, found) for each in recordings.items)
    recordings = replace(recordings, items=items, paths=found.paths, home=found.home, folder=found.folder)
    dataset = recordings_table(found.name, recordings, (*found.notes, *notes), monitor.part(0.95, 1))
    return with_diagnoses(dataset, found.diagnoses, monitor) if found.diagnoses else dataset


def simulated_study(outcome: str, split: str, monitor: Monitor) -> Dataset:
    numbers = range(simulator.TRAINING + simulator.TEST)
    recordings, _ = _measure_all(
        {f"simulated-{n + 1:03}": n for n in numbers}, Setup(), monitor.part(0, 0.97)
    )
    known = {
        outcome: ["yes" if simulator.has_ischaemia(n) else "no" for n in numbers],
        split: ["train" if n < simulator.TRAINING else "test" for n in numbers],
    }
    columns = (column_of(name, texts) for name, texts in known.items())
    return with_diagnosis_columns(recordings_table("", recordings, (), monitor.part(0.97, 1)), columns)


def _measure_all(
    sources: Mapping[str, tuple[Part, ...] | int], setup: Setup, monitor: Monitor
) -> tuple[Recordings, list[str]]:
    items, places, unused = [], dict[str, Place](), dict[str, None]()
    for done, (name, source) in enumerate(sources.items()):
        monitor.report(done / len(sources), f"Measuring recording {done + 1:,} of {len(sources):,}")
        quiet = replace(monitor, on_progress=None)
        try:
            loaded = load_recording(source, setup, quiet)
            found = measure(loaded.takes, quiet)
        except Cancelled:
            raise
        except Exception as error:  # noqa: BLE001 - one bad file must not stop the rest
            items.append(Recording(name, source, Measurement(Grade.FAILED, (str(explain(error)),))))
            continue
        if loaded.flags:
            grade = Grade.FLAGGED if found.grade is Grade.GOOD else found.grade
            found = replace(found, grade=grade, flags=(*found.flags, *loaded.flags))
        items.append(Recording(name, source, found, loaded.energy))
        places |= loaded.places
        unused |= dict.fromkeys(loaded.unused)
    owns = [each.measurement.average.sites for each in items if each.measurement.average]
    sites = tuple(dict.fromkeys(site for own in owns for site in own))
    if len(sites) > 4 * MOST_CHANNELS:
        raise FileError(f"The recordings have {len(sites):,} differently named channels. Name them alike.")
    layout = Layout(places, is_measured=True) if places else usual_layout(sites)
    sites = tuple(GRID) if layout.places is GRID else sites
    notes = (
        [f"Left out {counted(len(unused), 'channel')} of another kind: {listed([*unused])}."]
        if unused
        else []
    )
    if partial := sum(len(own) < len(sites) for own in owns):
        notes.append(
            f"The channels differ: {counted(partial, 'recording')} had only some of the {len(sites)} sites."
        )
    return Recordings(tuple(items), sites, layout, setup), notes


def _with_given_window(recording: Recording, found: Survey) -> Recording:
    if (window := found.description.windows.get(recording.name)) is None:
        return recording
    try:
        return replace(recording, manual=checked_window(recording, window))
    except SettingError as error:
        raise SettingError(f"The description’s window for '{recording.name}' does not fit. {error}") from None

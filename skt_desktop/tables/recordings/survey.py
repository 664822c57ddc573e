"""A first look at what was opened: which recordings there are, how to read them, and their diagnoses."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from skt_desktop.core.errors import FileError, SettingError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.features import RECORDING, holds_features
from skt_desktop.tables.recordings.description import FILE_NAME, Description, read_description
from skt_desktop.tables.recordings.diagnoses import (
    best_of,
    is_signals,
    is_telling,
    read_diagnoses,
    tables_among,
)
from skt_desktop.tables.recordings.finding import (
    Sources,
    as_named,
    files_in,
    grouped,
    is_signal_file,
    with_ecg_files,
)
from skt_desktop.tables.recordings.formats import DESCRIPTION, WFDB
from skt_desktop.tables.recordings.matching import Diagnoses

LOOSE_NAME = "Recordings"
_LIKE_A_POSITION = re.compile(r"(.*\d)[ _.-]*(?:[_ .-][1-4]|[a-dA-D])")


@dataclass(frozen=True)
class Sought:
    """Files and folders, among which may be a description. `changes` overrule its entries."""

    paths: tuple[Path, ...]
    changes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Survey:
    """The `folder`, if there is one, alone gives the same. Nothing may be written over the `paths`."""

    name: str
    home: Path
    folder: Path | None
    description: Description
    described_in: Path | None
    sources: Sources
    diagnoses: Diagnoses | None
    passed_over: tuple[Path, ...]
    paths: tuple[Path, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        """They name no file, since a report prints them."""
        passed = (
            f"Passed over {counted(len(self.passed_over), 'file')} that held no recording, or no new one."
        )
        count = sum(len(parts) > 1 for parts in self.sources.values())
        joined = f"Joined the files of several positions in {counted(count, 'recording')}."
        return (passed,) * bool(self.passed_over) + (joined,) * bool(count)

    @property
    def remarks(self) -> list[str]:
        """They name files, and so are for the screen alone."""
        remarks, passed = [], [path.name for path in self.passed_over]
        if passed:
            remarks.append(f"Not used: {listed(passed)}.")
        tables = [name for name in passed if is_telling(Path(name)) and "feature" not in name.lower()]
        if tables and not self.diagnoses and self.description.diagnoses is None:
            remarks.append(
                f"As diagnoses, {listed(tables, most=2)} would need a column '{RECORDING}' of their names."
            )
        if self.diagnoses and self.diagnoses.unmatched:
            remarks.append(f"No diagnosis for {listed(self.diagnoses.unmatched)}.")
        stems = Counter(found[1] for name in self.sources if (found := _LIKE_A_POSITION.fullmatch(name)))
        if len(stems) > 1 and stems.total() == len(self.sources) >= 2 * len(stems):
            remarks.append(
                f"{listed([*self.sources][:2])} are taken as two patients. If they are one patient’s "
                f"positions, say so with 'files' in {FILE_NAME}."
            )
        return remarks


def survey(sought: Sought, monitor: Monitor = UNWATCHED) -> Survey:
    monitor.report(0, "Looking for recordings")
    paths = [Path(path).resolve() if Path(path).is_dir() else Path(path).absolute() for path in sought.paths]
    given = [path for path in paths if path.suffix.lower() in DESCRIPTION]
    places = [path for path in paths if path not in given] or [path.parent for path in given]
    described_in = _description_file(given, places)
    description = read_description(described_in, sought.changes)

    files: list[Path] = []
    for place in places:
        files += files_in(place, monitor) if place.is_dir() else [as_named(place)]
    named = [as_named(place) for place in places if not place.is_dir()]
    files = [*dict.fromkeys([*files, *with_ecg_files(named, description, monitor)])]
    tables = tables_among([path for path in files if path not in named], monitor)
    chosen = Path(description.diagnoses).absolute() if description.diagnoses else None
    no_signals = {path for path, table in tables.items() if table is None or not is_signals(table)}
    candidates = [
        path for path in files if path not in no_signals and path != chosen and not is_signal_file(path)
    ]
    sources, positions = grouped(candidates, description)
    if not sources:
        raise _none_found(places[0], description)
    diagnoses = read_diagnoses(chosen, sources, monitor) if chosen else None
    if description.diagnoses is None:
        likely = [
            table for path, table in tables.items() if table and (path in no_signals or is_telling(path))
        ]
        diagnoses = best_of(likely, sources)
    # A table of diagnoses that is all numbers looked like a recording until now.
    if diagnoses and diagnoses.table.path in candidates:
        sources, positions = grouped(
            [path for path in candidates if path != diagnoses.table.path], description
        )
    if unknown := [name for name in description.windows if name not in sources]:
        raise SettingError(
            f"The description has a window for {listed(unknown)}, but there is no such recording."
        )

    used = {path for parts in sources.values() for part in parts for path in (part.path, part.ecg_path)}
    used.add(diagnoses.table.path if diagnoses else None)
    features = {path for path, table in tables.items() if table and holds_features(table)}
    beside_headers = [
        path
        for folder in {p.parent for p in files if p.suffix.lower() in WFDB}
        for path in folder.glob("*.dat")
    ]
    inputs = [*(path for path in files if path not in features), *beside_headers, described_in, chosen]
    is_one_folder = len(places) == 1 and places[0].is_dir()
    is_plain = is_one_folder and not sought.changes and described_in in (None, places[0] / FILE_NAME)
    return Survey(
        places[0].name if is_one_folder and places[0].name else LOOSE_NAME,
        places[0],
        places[0] if is_plain else None,
        replace(description, setup=replace(description.setup, positions=positions)),
        described_in,
        sources,
        diagnoses,
        tuple(path for path in files if path not in used),
        tuple(filter(None, inputs)),
    )


def _description_file(given: Sequence[Path], places: Sequence[Path]) -> Path | None:
    beside = [(place if place.is_dir() else place.parent) / FILE_NAME for place in places]
    found = [*dict.fromkeys(given or filter(Path.is_file, beside))]
    if len(found) > 1:
        raise SettingError(
            "These recordings have several descriptions. Open one folder at a time, or name one."
        )
    return next(iter(found), None)


def _none_found(place: Path, description: Description) -> FileError:
    if description.files:
        return FileError(
            f"No file in '{place.name}' is named as '{description.files}'. Correct the description."
        )
    return FileError(
        f"'{place.name}' holds no recording. Choose a folder of WFDB (.hea), EDF, BDF or text files."
    )

"""A first look at what was opened: which recordings there are, how to read them, and their diagnoses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from skt_desktop.core.errors import FileError, SettingError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import holds_features
from skt_desktop.tables.recordings.description import FILE_NAME, Description, read_description
from skt_desktop.tables.recordings.diagnoses import Diagnoses, matching, read_diagnoses, tables_among
from skt_desktop.tables.recordings.finding import Sources, as_named, files_in, grouped, with_ecg_files
from skt_desktop.tables.recordings.formats import DESCRIPTION

LOOSE_NAME = "Recordings"


@dataclass(frozen=True)
class Sought:
    """Files and folders, among which may be a description. `changes` overrule its entries."""

    paths: tuple[Path, ...]
    changes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Survey:
    """`paths` are the files that would be read. The `folder`, if there is one, alone gives the same."""

    name: str
    home: Path
    folder: Path | None
    description: Description
    described_in: Path | None
    sources: Sources
    diagnoses: Diagnoses | None
    notes: tuple[str, ...]

    @property
    def paths(self) -> tuple[Path, ...]:
        parts = [part for parts in self.sources.values() for part in parts]
        files = [path for part in parts for path in (part.path, part.ecg_path) if path]
        signal_files = [path.with_suffix(".dat") for path in files if path.suffix.lower() == ".hea"]
        others = [self.described_in, self.diagnoses.table.path if self.diagnoses else None]
        return (*files, *signal_files, *filter(None, others))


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
    files = [path for path in files if path not in tables and path != chosen]
    sources, positions = grouped(files, description)
    if not sources:
        raise _none_found(places[0], description)
    if unknown := [name for name in description.windows if name not in sources]:
        raise SettingError(
            f"The description has a window for {listed(unknown)}, but there is no such recording."
        )

    diagnoses = read_diagnoses(chosen, list(sources), monitor) if chosen else None
    if description.diagnoses is None:
        diagnoses = _best_of([*filter(None, tables.values())], list(sources))
    used = {path for parts in sources.values() for part in parts for path in (part.path, part.ecg_path)}
    passed = len({*files, *tables} - used - {chosen or (diagnoses and diagnoses.table.path)})
    notes = (
        f"Passed over {counted(passed, 'file')} that held no recording, or did not fit the description.",
    )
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
        notes * bool(passed),
    )


def _description_file(given: Sequence[Path], places: Sequence[Path]) -> Path | None:
    beside = [(place if place.is_dir() else place.parent) / FILE_NAME for place in places]
    found = [*dict.fromkeys(given or filter(Path.is_file, beside))]
    if len(found) > 1:
        raise SettingError(
            "These recordings have several descriptions. Open one folder at a time, or name one."
        )
    return next(iter(found), None)


def _best_of(tables: Sequence[Dataset], names: Sequence[str]) -> Diagnoses | None:
    """Features that SKT wrote earlier name every recording too, but are no diagnoses."""
    found = [each for table in tables if not holds_features(table) and (each := matching(table, names))]
    found = [each for each in found if 2 * each.matched >= min(len(names), each.table.row_count)]
    if len(found) > 1:
        raise SettingError(
            f"{listed([each.table.name for each in found])} could each be the table of diagnoses. Choose one."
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

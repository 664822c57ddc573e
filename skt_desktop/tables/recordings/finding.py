"""The recordings among some files and folders, and which files are one patient's."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Monitor
from skt_desktop.tables.files.formats import SUFFIXES, Format
from skt_desktop.tables.limits import too_large
from skt_desktop.tables.recordings.collection import Part
from skt_desktop.tables.recordings.description import Description
from skt_desktop.tables.recordings.formats import EDF, WFDB
from skt_desktop.tables.recordings.limits import MOST_FILES

TEXT = (*SUFFIXES[Format.TEXT], ".asc")
TABLES = tuple(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
_PROSE = re.compile(r"readme|licen[cs]e|changelog|sha\d*sums|md5sums|notes?$", re.IGNORECASE)
_POSITION = re.compile(r"[ _.-]*(?<![a-z])pos(?:ition)?[ _-]?0*(\d+)", re.IGNORECASE)
_ROLE = re.compile(r"[ _.-]+(mcg|ecg|ekg)$", re.IGNORECASE)

Sources = dict[str, tuple[Part, ...]]


@dataclass(frozen=True)
class _File:
    """`key` is its recording's path."""

    path: Path
    key: Path
    position: str = ""
    is_ecg: bool = False


def files_in(folder: Path, monitor: Monitor) -> list[Path]:
    """Those that may be recordings or tables, with numbers in their order. Hidden ones are passed over."""
    found: list[Path] = []
    for parent, folders, names in folder.walk():
        monitor.check()
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths = [parent / name for name in names if not name.startswith((".", "~$"))]
        headers = {path.stem for path in paths if path.suffix.lower() in WFDB}
        found += [path for path in paths if _may_hold_data(path, headers)]
        if len(found) > MOST_FILES:
            raise too_large(folder.name, f"over {MOST_FILES:,} files")
    return sorted(found, key=_in_order)


def _may_hold_data(path: Path, headers: set[str]) -> bool:
    suffix = path.suffix.lower()
    if suffix in WFDB + EDF:
        return True
    is_signal_file = bool(headers) and suffix == ".dat"
    return suffix in (*TEXT, *TABLES) and not is_signal_file and not _PROSE.match(path.stem)


def _in_order(path: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path).casefold())]


def as_named(path: Path) -> Path:
    """Any of a WFDB record's files, or its bare name, stands for its header."""
    if path.suffix.lower() in (*WFDB, *EDF) or path.suffix.lower() in set(TABLES) - {".dat"}:
        return path
    headers = (path.with_name(stem + WFDB[0]) for stem in (path.name, path.stem))
    return next((header for header in headers if header.is_file()), path)


def with_ecg_files(named: Sequence[Path], description: Description, monitor: Monitor) -> list[Path]:
    """And any ECG file beside them that belongs to one."""
    wanted = {(each.key, each.position) for each in _parsed(named, description) if not each.is_ecg}
    beside = []
    for folder in dict.fromkeys(
        path.parent for path in named if description.ecg_files or _ROLE.search(path.stem)
    ):
        monitor.check()
        beside += [path for path in folder.glob("*") if path.suffix.lower() in (*WFDB, *EDF, *TEXT)]
    extra = [
        e.path
        for e in _parsed(sorted(map(as_named, beside)), description)
        if e.is_ecg and (e.key, e.position) in wanted
    ]
    return [*dict.fromkeys([*named, *extra])]


def grouped(paths: Sequence[Path], description: Description) -> tuple[Sources, tuple[str, ...]]:
    """Each recording's parts by its name, and the positions in their order."""
    files = list(_parsed(paths, description))
    fields = {(each.key, each.position) for each in files if not each.is_ecg}
    ecgs = {(each.key, each.position): each.path for each in files if each.is_ecg}
    parts: dict[Path, list[Part]] = defaultdict(list)
    for each in files:
        if not each.is_ecg:
            parts[each.key].append(Part(each.position, each.path, ecgs.get((each.key, each.position))))
        elif (each.key, each.position) not in fields:
            parts[each.path.with_suffix("")].append(Part("", each.path))
    positions = description.setup.positions or _positions(
        {each.position for each in files if not each.is_ecg}
    )
    recordings: dict[Path, tuple[Part, ...]] = {}
    for key, own in parts.items():
        if len(own) == len({part.position for part in own}.intersection(positions)):
            recordings[key] = tuple(sorted(own, key=lambda part: positions.index(part.position)))
        elif len(own) == 1:
            recordings[key] = (replace(own[0], position=""),)
        else:
            # As where one recording was saved in two formats.
            recordings |= {part.path: (replace(part, position=""),) for part in own}
    return dict(zip(_names(list(recordings)), recordings.values(), strict=True)), positions


def _positions(seen: set[str]) -> tuple[str, ...]:
    """Some of 1 to 4 are taken for all four, so that a missing one is noticed."""
    usual, seen = ("1", "2", "3", "4"), seen - {""}
    return (
        usual
        if len(seen) > 2 and seen <= set(usual)
        else tuple(sorted(seen, key=lambda each: _in_order(Path(each))))
    )


def _names(keys: Sequence[Path]) -> list[str]:
    """With their folders, where the bare names would not tell them apart."""
    counts = Counter(key.name.casefold() for key in keys)
    if max(counts.values(), default=1) == 1:
        return [key.name for key in keys]
    try:
        top = Path(os.path.commonpath([key.parent for key in keys]))
    except ValueError:
        raise FileError(
            "Recordings on different drives have the same name. Put them in one folder."
        ) from None
    return [key.relative_to(top).as_posix() for key in keys]


def _parsed(paths: Sequence[Path], description: Description) -> Iterator[_File]:
    """Where the description has a pattern, files that do not fit it are left out."""
    positions = description.setup.positions
    for path in paths:
        if description.ecg_files and (found := _matching(path, description.ecg_files, positions)):
            yield replace(found, is_ecg=True)
        elif not description.files:
            yield _by_convention(path)
        elif found := _matching(path, description.files, positions):
            yield found


def _by_convention(path: Path) -> _File:
    position = _POSITION.search(path.stem)
    stem = _POSITION.sub("", path.stem, count=1)
    role = _ROLE.search(stem)
    name = _ROLE.sub("", stem).strip(" _.-")
    is_ecg = role is not None and role[1].lower() != "mcg"
    return _File(path, path.parent / name, position[1] if position else "", is_ecg)


def _matching(path: Path, pattern: str, positions: Sequence[str]) -> _File | None:
    position = "|".join(map(re.escape, positions)) or r"[^\W_]+"
    marks = {r"\{recording\}": "(?P<recording>[^/]+)", r"\{position\}": f"(?P<position>{position})"}
    rule = re.sub("|".join(map(re.escape, marks)), lambda mark: marks[mark[0]], re.escape(pattern))
    found = (
        re.search(rf"/{rule}(?:\.\w+)?$", path.as_posix(), re.IGNORECASE)
        if "." in pattern.rpartition("}")[2]
        else re.search(rf"/{rule}$", path.with_suffix("").as_posix(), re.IGNORECASE)
    )
    if not found:
        return None
    key = path.parents[pattern.count("/")] / found["recording"]
    return _File(path, key, found.groupdict().get("position", "").casefold())

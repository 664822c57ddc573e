"""The recordings among some files and folders, and which files are one patient's."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Monitor
from skt_desktop.tables.files.formats import SUFFIXES, Format
from skt_desktop.tables.limits import check_limit
from skt_desktop.tables.recordings.collection import Part
from skt_desktop.tables.recordings.description import Description
from skt_desktop.tables.recordings.formats import EDF, WFDB
from skt_desktop.tables.recordings.limits import MOST_FILES

TEXT = (*SUFFIXES[Format.TEXT], ".asc")
TABLES = tuple(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
_PROSE = re.compile(r"readme|licen[cs]e|changelog|sha\d*sums|md5sums|notes?", re.IGNORECASE)
_POSITION = re.compile(r"[ _.-]*(?<![a-z])pos(?:ition)?[ _-]?0?(\d)(?!\d)", re.IGNORECASE)
_NEGATIVE = re.compile(r"(?<![a-z])neg[ _-]?\d", re.IGNORECASE)
_ROLE = re.compile(r"[ _.-]+(mcg|ecg|ekg)$", re.IGNORECASE)

Sources = dict[str, tuple[Part, ...]]


@dataclass(frozen=True)
class _File:
    """`key` is its recording's path."""

    path: Path
    key: Path
    position: str = ""
    is_ecg: bool = False

    @property
    def place(self) -> tuple[str, str]:
        """What a field's file shares with its ECG's, and with a copy of itself."""
        return str(self.key).casefold(), self.position


def files_in(folder: Path, monitor: Monitor) -> list[Path]:
    """Those that may be recordings or tables, with numbers in their order. Hidden ones are passed over."""
    found: list[Path] = []
    for parent, folders, names in folder.walk():
        monitor.check()
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths = [parent / name for name in names if not name.startswith((".", "~$"))]
        headers = {path.stem for path in paths if path.suffix.lower() in WFDB}
        found += [path for path in paths if _may_hold_data(path, headers)]
        check_limit(folder.name, len(found), MOST_FILES, "files")
    return sorted(found, key=_in_order)


def _may_hold_data(path: Path, headers: set[str]) -> bool:
    suffix = path.suffix.lower()
    if suffix in WFDB + EDF:
        return True
    has_header = suffix == ".dat" and path.stem in headers
    return suffix in (*TEXT, *TABLES) and not has_header and not _PROSE.fullmatch(path.stem)


def is_signal_file(path: Path) -> bool:
    """One that a header of another name may refer to."""
    return path.suffix.lower() == ".dat" and any(path.parent.glob(f"*{WFDB[0]}"))


def without_role(name: str) -> str:
    return _ROLE.sub("", name)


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
    wanted = {each.place for each in _parsed(named, description) if not each.is_ecg}
    beside = []
    for folder in dict.fromkeys(
        path.parent for path in named if description.ecg_files or _ROLE.search(path.stem)
    ):
        monitor.check()
        beside += [path for path in folder.glob("*") if path.suffix.lower() in (*WFDB, *EDF, *TEXT)]
    extra = [
        e.path for e in _parsed(sorted(map(as_named, beside)), description) if e.is_ecg and e.place in wanted
    ]
    return [*dict.fromkeys([*named, *extra])]


def grouped(paths: Sequence[Path], description: Description) -> tuple[Sources, tuple[str, ...]]:
    """Each recording's parts by its name, and the usual positions in their order.

    Of a part that was saved twice, one copy is taken, and no text where there is another format.
    """
    files = list(_parsed(paths, description))
    ecgs = {each.place: each.path for each in files if each.is_ecg}
    fields = {each.place for each in files if not each.is_ecg}
    keys: dict[str, Path] = {}
    parts: dict[Path, dict[str, Part]] = defaultdict(dict)
    for each in files:
        if each.is_ecg and each.place in fields:
            continue
        file = _File(each.path, each.path.with_suffix("")) if each.is_ecg else each
        own = parts[keys.setdefault(file.place[0], file.key)]
        if file.position not in own or (
            own[file.position].path.suffix.lower() in TEXT and file.path.suffix.lower() not in TEXT
        ):
            own[file.position] = Part(file.position, file.path, None if each.is_ecg else ecgs.get(each.place))
    positions = description.setup.positions or _usual_positions(parts.values())
    order = {position: place for place, position in enumerate(positions)}
    sources = [
        tuple(sorted(own.values(), key=lambda part: order.get(part.position, 0))) for own in parts.values()
    ]
    return dict(zip(_names(list(parts)), sources, strict=True)), positions


def _usual_positions(recordings: Iterable[Collection[str]]) -> tuple[str, ...]:
    """Those that half of the recordings have. Three of 1 to 4 are all four, so that a lack is noticed."""
    moved = [own for own in recordings if any(own)]
    counts = Counter(position for own in moved for position in own if position)
    seen = {position for position, count in counts.items() if 2 * count >= len(moved)}
    if len(seen) > 2 and seen <= set(four := ("1", "2", "3", "4")):
        return four
    return tuple(sorted(seen, key=lambda each: _in_order(Path(each))))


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
    # Beside 'neg_1', 'pos_1' is a positive case.
    has_positions = not any(_NEGATIVE.search(path.stem) for path in paths)
    for path in paths:
        if description.ecg_files and (found := _matching(path, description.ecg_files, positions)):
            yield replace(found, is_ecg=True)
        elif not description.files:
            yield _by_convention(path, has_positions=has_positions)
        elif found := _matching(path, description.files, positions):
            yield found


def _by_convention(path: Path, *, has_positions: bool) -> _File:
    position = _POSITION.search(path.stem) if has_positions else None
    stem = _POSITION.sub("", path.stem, count=1) if position else path.stem
    role = _ROLE.search(stem)
    name = without_role(stem).strip(" _.-")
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

"""The description file, which says what a folder's recordings do not say of themselves."""

import math
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from skt_desktop.cardiac.records import Window
from skt_desktop.core.errors import FileError, SettingError
from skt_desktop.core.text import listed
from skt_desktop.tables.files.formats import cannot_open
from skt_desktop.tables.recordings.collection import Setup
from skt_desktop.tables.recordings.limits import LEAST_RATE_HZ, MOST_RATE_HZ

FILE_NAME = "recordings.toml"
BUILT_IN = "6x6"
SECONDS_IN = {"s": 1.0, "ms": 1e-3, "us": 1e-6}
MOST_BYTES = 10**7


@dataclass(frozen=True)
class Description:
    """`files` and `ecg_files` are patterns of names. `diagnoses` is None to seek them, and "" for none."""

    setup: Setup = field(default_factory=Setup)
    files: str = ""
    ecg_files: str = ""
    diagnoses: str | None = None
    windows: Mapping[str, Window] = field(default_factory=dict)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


def _is_channel(value: Any) -> bool:
    return isinstance(value, str) or (type(value) is int and value > 0)


def _is_pattern(value: Any) -> bool:
    marks = re.findall(r"\{.*?\}", value) if isinstance(value, str) else None
    return marks is not None and sorted(marks) in (["{recording}"], ["{position}", "{recording}"])


def _each(holds: Callable[[Any], bool], count: int | None = None) -> Callable[[Any], bool]:
    return lambda value: (
        isinstance(value, list | tuple) and all(map(holds, value)) and count in (None, len(value))
    )


def _are_windows(value: Any) -> bool:
    return isinstance(value, dict) and all(_each(_is_number, 3)(each) for each in value.values())


_PLACES = _each(_each(_is_number, 2)), "a list of places in cm, as in [[0, 0], [4, 0]]"
_PATTERN = (
    _is_pattern,
    'a file’s name with {recording} in it and perhaps {position}, as in "{recording}_{position}"',
)
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "rate_hz": (
        lambda value: _is_number(value) and LEAST_RATE_HZ <= value <= MOST_RATE_HZ,
        f"a number of samples a second, from {LEAST_RATE_HZ} to {MOST_RATE_HZ:,}",
    ),
    "time": (_is_channel, "a column’s name, or its number from 1"),
    "time_unit": (lambda value: value in tuple(SECONDS_IN), '"s", "ms" or "us"'),
    "ecg": (_is_channel, "a channel’s name, or its number from 1"),
    "channels": (_each(_is_channel), "a list of channels’ names or numbers"),
    "unit": (lambda value: isinstance(value, str), 'a text, as in "pT"'),
    "averaged": (lambda value: isinstance(value, bool), "true or false"),
    "positions": (_each(lambda value: type(value) in (str, int)), 'a list of names, as in ["a", "b"]'),
    "layout": (lambda value: value == BUILT_IN, f'"{BUILT_IN}"; give any other with sensors and offsets'),
    "sensors": _PLACES,
    "offsets": _PLACES,
    "files": _PATTERN,
    "ecg_files": _PATTERN,
    "diagnoses": (lambda value: isinstance(value, str), "a table’s file name"),
    "windows": (_are_windows, "a table with [T3, T peak, T4] in ms for each recording"),
}


def read_description(path: Path | None, changes: Mapping[str, Any]) -> Description:
    """`changes` overrule the file. A table that the file names is looked for beside it."""
    values = _checked(_entries(path), f"In '{path.name}', ") if path else {}
    if path and values.get("diagnoses"):
        values["diagnoses"] = str(path.parent / values["diagnoses"])
    values |= _checked(changes, "")
    values["positions"] = tuple(dict.fromkeys(str(each).casefold() for each in values.get("positions", ())))
    windows = {name: Window(*map(float, times)) for name, times in values.pop("windows", {}).items()}
    own = {each.name: _frozen(values.pop(each.name)) for each in fields(Setup) if each.name in values}
    setup = Setup(**own)
    if setup.offsets and (not setup.sensors or len(setup.offsets) != len(setup.positions)):
        raise SettingError(
            "The description’s offsets need sensors, and as many positions as there are offsets."
        )
    if setup.sensors and (setup.layout or len(setup.positions) > max(len(setup.offsets), 1)):
        raise SettingError("With sensors, the description needs an offset for each position, and no layout.")
    return Description(setup, windows=windows, **values)


def _entries(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise FileError(f"'{path.name}' is far too large for a description. Choose another file.")
        entries = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise cannot_open(path, error) from None
    except UnicodeError:
        raise FileError(f"'{path.name}' is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise FileError(
            f"Line {error.lineno} of '{path.name}' is not understood ({error.msg}). Write name = value, with "
            "straight quotation marks around a text, / between folders, and a point in a number."
        ) from None
    return {key.casefold(): value for key, value in entries.items()}


def _checked(values: Mapping[str, Any], where: str) -> dict[str, Any]:
    for key, value in values.items():
        if key not in _RULES:
            raise SettingError(
                f"{where}'{key}' is no setting of recordings. Choose from {listed([*_RULES], 20, '')}."
            )
        if not _RULES[key][0](value):
            raise SettingError(f"{where}'{key}' must be {_RULES[key][1]}.")
    return dict(values)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value

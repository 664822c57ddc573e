"""The recordings behind a table, as a project keeps them: their averaged beats, and where each came from."""

from dataclasses import dataclass, replace
from pathlib import Path

from skt_desktop.cardiac.layout import Layout, Place
from skt_desktop.cardiac.records import Grade, Measurement, Window
from skt_desktop.tables.features import FLAGGED

BY_HAND = "window set by hand"
_VERDICTS = {Grade.GOOD: "ok", Grade.FLAGGED: FLAGGED, Grade.NOISE: FLAGGED, Grade.FAILED: "failed"}


@dataclass(frozen=True)
class Setup:
    """What the files do not say of themselves. A channel is given by its name, or by its number from 1.

    A site lies at its sensor's place plus its position's offset.
    """

    rate_hz: float | None = None
    time: str | int | None = None
    time_unit: str | None = None
    ecg: str | int | None = None
    channels: tuple[str | int, ...] = ()
    unit: str = ""
    averaged: bool | None = None
    positions: tuple[str, ...] = ()
    layout: str | None = None
    sensors: tuple[Place, ...] = ()
    offsets: tuple[Place, ...] = ()


@dataclass(frozen=True)
class Part:
    """One position's file, with that of its ECG where that is separate."""

    position: str
    path: Path
    ecg_path: Path | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """One patient's. `source` is its files, or its number in the simulated example.

    Its samples are read again when its traces are looked at, and their `energy` shows whether they changed.
    """

    name: str
    source: tuple[Part, ...] | int
    measurement: Measurement
    energy: float = 0.0
    manual: Window | None = None

    @property
    def window(self) -> Window | None:
        return self.manual or self.measurement.window

    @property
    def status(self) -> str:
        found = self.measurement
        verdict = _VERDICTS[found.grade] + (f": {'; '.join(found.flags)}" if found.flags else "")
        return "; ".join([verdict, *found.remarks, *[BY_HAND] * bool(self.manual)])


@dataclass(frozen=True, eq=False)
class Recordings:
    """The i-th is the table's i-th row, as it was made.

    `paths` are all the files that were read. `folder` gives the same again by itself, if one does.
    """

    items: tuple[Recording, ...]
    sites: tuple[str, ...]
    layout: Layout
    setup: Setup
    paths: tuple[Path, ...] = ()
    home: Path | None = None
    folder: Path | None = None

    def check(self, rows: int) -> None:
        """Of those from a project's file. Raises ValueError unless their parts fit together."""
        averages = [each.measurement.average for each in self.items if each.measurement.average]
        fit = all(
            len(each.sites) == len(each.values) == len(each.noise) > 0 and len(each.times_ms)
            for each in averages
        )
        if len(self.items) != rows or not fit:
            raise ValueError

    def with_window(self, place: int, window: Window | None) -> Recordings:
        changed = replace(self.items[place], manual=window)
        return replace(self, items=(*self.items[:place], changed, *self.items[place + 1 :]), folder=None)

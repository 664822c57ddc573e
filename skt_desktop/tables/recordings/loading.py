"""One recording's files into the takes that are measured."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from skt_desktop.cardiac.doubts import faulty
from skt_desktop.cardiac.layout import GRID, QUADRANTS, Place
from skt_desktop.cardiac.simulator import example_patient
from skt_desktop.cardiac.takes import RATE_HZ, Take
from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import listed
from skt_desktop.tables.files.formats import cannot_open
from skt_desktop.tables.recordings import channels
from skt_desktop.tables.recordings.binary import read_edf, read_wfdb
from skt_desktop.tables.recordings.collection import Part, Setup
from skt_desktop.tables.recordings.formats import EDF, WFDB
from skt_desktop.tables.recordings.limits import check_file
from skt_desktop.tables.recordings.signals import Signals
from skt_desktop.tables.recordings.text import read_text

LONGEST_AVERAGE_S = 1.6
LEAST_SHARED = 0.5


@dataclass(frozen=True, eq=False)
class Loaded:
    """`places` are those that the description gives. `unused` channels are neither sites nor the ECG."""

    takes: tuple[Take, ...]
    places: dict[str, Place]
    flags: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    rate_hz: float = RATE_HZ
    ecg_name: str = ""

    @property
    def energy(self) -> float:
        return float(sum(np.nansum(each.values[:, ::5] ** 2) for each in self.takes))


def load_recording(source: tuple[Part, ...] | int, setup: Setup, monitor: Monitor) -> Loaded:
    if isinstance(source, int):
        return Loaded(tuple(example_patient(source)), {})
    takes: list[Take] = []
    places, flags, unused, clipped = dict[str, Place](), list[str](), list[str](), list[str]()
    if len(source) > 1 and (
        odd := [part.path.name for part in source if part.position not in setup.positions]
    ):
        raise FileError(f"{listed(odd)} is in none of the usual positions. Rename or remove it.")
    for part in source:
        signals = _read(part.path, setup, monitor)
        rows, ecg_row = channels.sort_channels(
            signals, setup, part.path.name, has_ecg_file=bool(part.ecg_path)
        )
        values, unit, has_one_unit = channels.in_one_unit(signals, rows, takes[0].unit if takes else None)
        ecg = None if ecg_row is None else signals.values[ecg_row]
        if part.ecg_path:
            values, ecg = _with_ecg(values, signals.start_s, part.ecg_path, setup, monitor)
        names = channels.site_names(signals)
        sites = _sites([names[i] for i in rows], part, setup)
        is_averaged = (
            values.shape[1] <= LONGEST_AVERAGE_S * RATE_HZ if setup.averaged is None else setup.averaged
        )
        takes.append(Take(sites, values, unit or setup.unit, ecg, is_averaged))
        places |= _places(sites, part, setup)
        flags += [*signals.flags, *["the channels are in different units"] * (not has_one_unit)]
        clipped += compress(sites, signals.is_clipped[rows])
        unused += [
            name for i, name in enumerate(names) if i not in rows and i != ecg_row and not setup.channels
        ]
    ecg_name = part.ecg_path.name if part.ecg_path else "" if ecg_row is None else names[ecg_row]
    flags += faulty("clipped", clipped)
    if lacking := [each for each in setup.positions if each not in {part.position for part in source}]:
        flags += [f"no file for position {listed(lacking, quote='')}"] * (
            source[0].position in setup.positions
        )
    return Loaded(
        tuple(takes),
        places,
        tuple(dict.fromkeys(flags)),
        tuple(dict.fromkeys(unused)),
        signals.rate_hz,
        ecg_name,
    )


def _read(path: Path, setup: Setup, monitor: Monitor) -> Signals:
    try:
        check_file(path)
        if path.suffix.lower() in WFDB:
            return read_wfdb(path)
        return read_edf(path) if path.suffix.lower() in EDF else read_text(path, setup, monitor)
    except OSError as error:
        raise cannot_open(Path(error.filename or path).name, error) from None


def _with_ecg(
    values: Floats, start_s: float | None, path: Path, setup: Setup, monitor: Monitor
) -> tuple[Floats, Floats]:
    """Over the time that the two files share. Without clocks, they began together."""
    signals = _read(path, setup, monitor)
    ecg = signals.values[channels.find_channel(setup.ecg, signals, path.name) if setup.ecg else 0]
    late = 0 if start_s is None or signals.start_s is None else round((signals.start_s - start_s) * RATE_HZ)
    first, last = max(late, 0), min(late + len(ecg), values.shape[1])
    if last - first < LEAST_SHARED * min(len(ecg), values.shape[1]):
        raise FileError(
            f"'{path.name}' was not recorded at the same time as the field. Their clocks must agree."
        )
    return values[:, first:last], ecg[first - late : last - late]


def _sites(names: list[str], part: Part, setup: Setup) -> tuple[str, ...]:
    """Nine channels in four positions are the built-in layout, unless their names give their places."""
    is_moved = part.position in setup.positions and len(setup.positions) > 1
    if not setup.sensors:
        if (set(names) in map(set, QUADRANTS)) if is_moved else GRID.keys() >= set(names):
            return tuple(names)
        if is_moved and len(setup.positions) == len(QUADRANTS) and len(names) == len(QUADRANTS[0]):
            return QUADRANTS[setup.positions.index(part.position)]
        if setup.layout and not is_moved and len(names) == len(GRID):
            return tuple(GRID)
    if setup.layout or len(names) != len(setup.sensors or names):
        needed = len(setup.sensors) or "36 in one file, or 9 in each of 4 positions"
        raise FileError(
            f"'{part.path.name}' has {len(names)} channels for sites, and the layout needs {needed}. "
            "Name the ECG, or list the channels, in the description."
        )
    return tuple(f"{name}_p{part.position}" if is_moved else name for name in names)


def _places(sites: tuple[str, ...], part: Part, setup: Setup) -> dict[str, Place]:
    if not setup.sensors:
        return {}
    offset = dict(zip(setup.positions, setup.offsets, strict=False)).get(part.position, (0, 0))
    return {
        site: (x, y)
        for site, (x, y) in zip(sites, np.add(setup.sensors, offset, dtype=float).tolist(), strict=True)
    }

"""WFDB, EDF and BDF files."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from skt_desktop.cardiac.resampling import at_usual_rate
from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import FileError, SktError
from skt_desktop.tables.files.formats import damaged
from skt_desktop.tables.recordings.limits import LEAST_RATE_HZ, check_signals
from skt_desktop.tables.recordings.signals import Signals, are_clipped


def read_wfdb(path: Path) -> Signals:
    # It takes longer to import than to read a hundred records.
    import wfdb

    with _reading(path, "a WFDB header with its signal file"):
        header = wfdb.read_header(path)
        if header.n_frames:
            check_signals(path.name, header.n_signals, header.n_frames / header.fs, header.fs)
        record = wfdb.read_record(path, layout="uniform")
        values, about = record.signals.values.T, record.metadata
        check_signals(path.name, len(values), values.shape[1] / about.fs, about.fs)
    names, units = zip(*((each.name or "", each.units or "") for each in about.signals), strict=True)
    return Signals(
        names, units, at_usual_rate(np.ascontiguousarray(values), about.fs), about.fs, are_clipped(values)
    )


def read_edf(path: Path) -> Signals:
    """Channels too slow to show a heartbeat, such as a saturation, are passed over."""
    import edfio

    with _reading(path, "an EDF or BDF file"), path.open("rb") as file:
        read = edfio.read_bdf if file.read(1) == b"\xff" else edfio.read_edf
        with warnings.catch_warnings(record=True, action="always") as complaints:
            edf = read(path.read_bytes(), header_encoding="latin-1")
        if not edf.is_continuous:
            raise FileError(f"'{path.name}' has breaks in time. Export one unbroken stretch of it.")
        fastest = max(each.sampling_frequency for each in edf.signals)
        check_signals(path.name, len(edf.signals), edf.duration, fastest)
        signals = [each for each in edf.signals if each.sampling_frequency >= LEAST_RATE_HZ]
        rates = [each.sampling_frequency for each in signals]
        rows: dict[int, Floats] = {}
        for rate in set(rates):
            own = [i for i, each in enumerate(rates) if each == rate]
            rows |= dict(zip(own, at_usual_rate(np.array([signals[i].data for i in own]), rate), strict=True))
    length = min(map(len, rows.values()))
    return Signals(
        tuple(each.label for each in signals),
        tuple(each.physical_dimension for each in signals),
        np.array([rows[i][:length] for i in range(len(rows))]),
        fastest,
        np.concatenate([are_clipped(each.digital[None]) for each in signals]),
        flags=("the file is cut short",) * any("truncated" in str(each.message) for each in complaints),
    )


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except SktError, MemoryError, FileNotFoundError, PermissionError:
        raise
    except Exception:  # noqa: BLE001 - the libraries raise all kinds for a damaged file
        raise damaged(path.name, kind) from None

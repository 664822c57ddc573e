"""The checks of the recording readers, each measured through to its features."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from skt_desktop.cardiac import simulator
from skt_desktop.cardiac.measuring import measure
from skt_desktop.selftest.bench import Bench
from skt_desktop.selftest.check import Check, Mismatch
from skt_desktop.selftest.samples import DELAYS_MS, FOLDER, HEART_RATE_BPM, R_HEIGHTS_PT, T_PEAK_MS, WINDOW_MS
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import DELAY, R_TO_T
from skt_desktop.tables.recordings.survey import Sought, survey
from skt_desktop.workflows.recordings import open_recordings

FILES = {
    "simulated-text.csv": ("Text", "written by pandas"),
    "simulated-wfdb.hea": ("WFDB", "written to the WFDB specification"),
    "simulated-edf.edf": ("EDF+", "written by pyEDFlib"),
    "simulated-bdf.bdf": ("BDF", "written by pyEDFlib"),
}
DESCRIPTION = FOLDER / "description.toml"
TRUTH = {
    "heart_rate_bpm": HEART_RATE_BPM,
    R_TO_T: T_PEAK_MS,
    **{DELAY.format(site): delay for site, delay in DELAYS_MS.items()},
}


def measured_file(name: str, bench: Bench, *described_by: Path) -> Dataset:
    found = survey(Sought((FOLDER / name, *described_by), {"diagnoses": ""}), bench.monitor)
    return open_recordings(found, bench.monitor).dataset


def _features(name: str, bench: Bench) -> list[Any]:
    """The height too, since the features are ratios and would not show a wrong gain."""
    dataset = measured_file(name, bench)
    (recording,) = dataset.recordings.items if dataset.recordings else ()
    if (average := recording.measurement.average) is None or recording.measurement.flags:
        raise Mismatch(recording.status)
    return [*(dataset.columns[key].array[0] for key in TRUTH), average.values[0, average.place(0)]]


def _window(bench: Bench) -> list[Any]:
    columns = measured_file("simulated-edf.edf", bench, DESCRIPTION).columns
    return [columns[key].array[0] for key in ("t3_ms", R_TO_T, "t4_ms")]


def _simulated(bench: Bench) -> list[Any]:
    random, heart = np.random.default_rng(0), simulator.Heart(interval_ms=60_000 / HEART_RATE_BPM)
    takes = simulator.record(heart, simulator.usual_beat(heart, random), simulator.Room(), random)
    found = measure(takes, bench.monitor)
    return [found.heart_rate_bpm, found.average and np.isfinite(found.average.values).all(axis=1).sum()]


CHECKS = (
    *(
        Check(
            f"{name}: heart rate, T peak, two delays and R height",
            f"Simulated waves, {writer}",
            (*TRUTH.values(), R_HEIGHTS_PT["A1"]),
            partial(_features, file),
            1,
            covers=FOLDER / file,
        )
        for file, (name, writer) in FILES.items()
    ),
    Check(
        "A description (TOML): T3, T peak and T4",
        "The window that it sets",
        WINDOW_MS,
        _window,
        covers=DESCRIPTION,
    ),
    Check(
        "Four positions with mains and drift: heart rate and sites",
        "The simulator’s settings",
        (HEART_RATE_BPM, 36),
        _simulated,
        0.9,
    ),
)

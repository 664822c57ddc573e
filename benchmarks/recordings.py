"""Recordings: agreement with cardiologists and speed, beside wfdb and NeuroKit2; and simulated delays.

Run it on a real display, or with `xvfb-run`.
"""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import edfio
import neurokit2 as nk
import numpy as np
import pandas as pd
import wfdb
from reference import folder
from responsiveness import STALL_LIMIT, after, benchmark_window, longest_stall
from scipy.signal import resample_poly
from wfdb import processing

from skt_desktop import measure_recordings
from skt_desktop.cardiac import simulator
from skt_desktop.cardiac.averaging import examine
from skt_desktop.cardiac.layout import GRID
from skt_desktop.cardiac.measuring import measure
from skt_desktop.cardiac.takes import Take
from skt_desktop.cardiac.waves import site_features
from skt_desktop.tables.recordings.survey import Sought, survey

RATE, TOLERANCE = 500, 75
SECONDS = 90
PEER_SCRIPT = """
import sys, pathlib, wfdb, wfdb.processing as p
for header in pathlib.Path(sys.argv[1]).rglob("*.hea"):
    record = wfdb.read_record(header, layout="uniform")
    leads, rate = record.signals.values.T, record.metadata.fs
    beats = p.xqrs_detect(leads[1], rate, verbose=False)
    [p.delineate(lead, rate, beats) for lead in leads]
"""


@dataclass(frozen=True)
class Marked:
    """`beats` are those of the lead with most marks, and `r_to_t_ms` the median over all leads and beats."""

    take: Take
    beats: np.ndarray
    r_to_t_ms: float


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def r_and_t(annotation: wfdb.Annotation) -> tuple[np.ndarray, np.ndarray]:
    places, symbols = np.array(annotation.sample), np.array(annotation.symbol)
    return places[symbols == "N"], places[symbols == "t"]


def median_span_ms(leads: list[tuple[np.ndarray, np.ndarray]]) -> float:
    spans = [t[t > r[0]] - r[np.searchsorted(r, t[t > r[0]]) - 1] for r, t in leads if len(r)]
    return 1000 / RATE * float(np.median(np.concatenate(spans)))


def marked(header: Path) -> Marked:
    record = wfdb.read_record(header, layout="uniform")
    take = Take(tuple(each.name for each in record.metadata.signals), record.signals.values.T.copy())
    leads = [r_and_t(wfdb.read_annotations(header.with_suffix(f".{lead}"))) for lead in take.sites]
    return Marked(take, max((r for r, _ in leads), key=len), median_span_ms(leads))


def by_skt(take: Take) -> tuple[np.ndarray, float, float]:
    """The beats, the time from R to the T peak, and how long that took."""
    start = time.perf_counter()
    found = measure([take])
    site_features(found.average, found.window)
    spent = time.perf_counter() - start
    return examine(take).beats.times, found.window.peak_ms, spent


def by_wfdb(take: Take) -> tuple[np.ndarray, float, float]:
    beats = processing.xqrs_detect(take.values[1], RATE, verbose=False)
    start = time.perf_counter()
    found = [processing.delineate(lead, RATE, beats) for lead in take.values]
    spent = time.perf_counter() - start
    return beats, median_span_ms([*map(r_and_t, found)]) if len(beats) else np.nan, spent


def by_neurokit(take: Take) -> tuple[np.ndarray, float, float]:
    """Only the delineation is timed, and a lead on which it fails costs it nothing."""
    leads = [nk.ecg_clean(lead, RATE) for lead in take.values]
    beats, found, spent = [nk.ecg_peaks(lead, RATE)[1]["ECG_R_Peaks"] for lead in leads], [], 0.0
    for lead, own in zip(leads, beats, strict=True):
        with suppress(Exception):
            start = time.perf_counter()
            peaks = np.array(nk.ecg_delineate(lead, own, RATE)[1]["ECG_T_Peaks"], dtype=float)
            spent += time.perf_counter() - start
            found.append((own, peaks[~np.isnan(peaks)]))
    return beats[1], median_span_ms(found), spent


def f1(records: list[Marked], found: list[np.ndarray]) -> float:
    hits = total = 0
    for record, beats in zip(records, found, strict=True):
        own = beats[(beats > record.beats[0] - TOLERANCE) & (beats < record.beats[-1] + TOLERANCE)]
        hits += (np.abs(own[:, None] - record.beats) <= TOLERANCE).any(axis=0).sum()
        total += len(own) + len(record.beats)
    return 2 * hits / total


def on_ludb(signals: Path) -> bool:
    records = [marked(header) for header in sorted((signals / "ludb").glob("*.hea"))]
    methods = {"SKT": by_skt, "wfdb": by_wfdb, "NeuroKit2": by_neurokit}
    # In turn for each record, so that a slow spell of the machine meets them all.
    results = dict(
        zip(
            methods,
            zip(*([each(r.take) for each in methods.values()] for r in records), strict=True),
            strict=True,
        )
    )
    print("| On LUDB | Beats' F1 | R to T peak within 20 ms | Offset (ms) | Worst (ms) | Time / SKT's |")
    print("|---|---|---|---|---|---|")
    figures = {}
    for name, rows in results.items():
        beats, spans, spent = zip(*rows, strict=True)
        errors = np.array(spans) - [each.r_to_t_ms for each in records]
        offset = np.nanmedian(errors)
        figures[name] = f1(records, beats), np.mean(np.abs(errors - offset) <= 20), sum(spent)
        score, share, total = figures[name]
        worst, ratio = np.nanmax(np.abs(errors - offset)), total / figures["SKT"][2]
        print(f"| {name} | {score:.4f} | {share:.0%} | {offset:+.0f} | {worst:.0f} | {ratio:.1f} |")
    changed = sum(
        measure([r.take]).window != measure([Take(r.take.sites, -r.take.values)]).window for r in records
    )
    print(f"\nInverting every channel changes a time in {changed} of {len(records)} records.\n")
    score, share, total = figures["SKT"]
    return score >= 0.999 and share >= 0.95 and figures["NeuroKit2"][2] > 10 * total and not changed


def simulated_delays() -> None:
    """Against the noise-free field's peaks, at the sites that reach half of the strongest's."""
    print("| Simulated, 60 hearts | Sites within 2 ms | 95% within (ms) | Worst (ms) |\n|---|---|---|---|")
    times = np.arange(170, 480, 0.05)
    for length, noise in [(SECONDS, 0.1), (SECONDS, 0.3), (10, 0.3)]:
        errors = []
        for rng in map(np.random.default_rng, range(1000, 1060)):
            severity = rng.random() * (rng.random() < 0.7)
            territory = str(rng.choice(simulator.TERRITORIES))
            heart = simulator.Heart(
                rng.uniform(720, 1050), territory, 50 * severity, 90 * severity, rng.random() < 0.1, 0.03
            )
            beat = simulator.usual_beat(heart, rng)
            found = measure(simulator.record(heart, beat, simulator.Room(length, noise), rng))
            sizes = np.abs(
                simulator.field_pt(beat, np.array([GRID[site] for site in found.average.sites]), times)
            )
            own = site_features(found.average, found.window)[0] - times[sizes.argmax(axis=1)]
            own = own[sizes.max(axis=1) > sizes.max() / 2]
            errors += np.nan_to_num(np.abs(own - np.nanmedian(own)), nan=np.inf).tolist()
        share, most = np.mean(np.array(errors) <= 2), np.quantile(errors, 0.95)
        print(
            f"| {length} s a position, {noise} pT of noise | {share:.1%} | {most:.1f} | {max(errors):.1f} |"
        )


def long_recordings(place: Path) -> bool:
    rng, heart = np.random.default_rng(5), simulator.Heart(ectopic_share=0.03)
    takes = simulator.record(heart, simulator.usual_beat(heart, rng), simulator.Room(SECONDS), rng)
    print("\n| 36 sites × 90 s at 1 kHz, from the file | Times real time |\n|---|---|")
    rows = [resample_poly(np.vstack([take.values, take.ecg]), 2, 1, axis=1) for take in takes]
    # One position's beats at 36 sites, as from a system that has that many sensors.
    at_once = {f"s{i}": rows[0][i % 9] + rng.normal(0, 0.3, 1000 * SECONDS) for i in range(36)}
    cases = {
        "EDF, four positions": {
            f"p_pos{i + 1}.edf": dict(zip([*"abcdefghj", "ECG"], own, strict=True))
            for i, own in enumerate(rows)
        },
        "EDF, one file with no ECG": {"p.edf": at_once},
        "CSV, one file with no ECG": {"p.csv": {"time": np.arange(1000 * SECONDS) / 1000} | at_once},
    }
    speeds = []
    for number, (label, files) in enumerate(cases.items()):
        (own := place / str(number)).mkdir()
        for name, channels in files.items():
            if name.endswith(".csv"):
                pd.DataFrame(channels).to_csv(own / name, index=False, float_format="%.3f")
            else:
                edfio.Edf([edfio.EdfSignal(row, 1000, label=key) for key, row in channels.items()]).write(
                    own / name
                )
        assert measure_recordings(own)["status"][0] == "ok"
        speeds.append(SECONDS / np.median([seconds(partial(measure_recordings, own)) for _ in range(5)]))
        print(f"| {label} | {speeds[-1]:.0f} |")
    return min(speeds) > 100


def whole_folders(signals: Path, place: Path) -> None:
    """The peer finds the beats in lead II with wfdb, and delineates every lead."""
    print(
        "\n| Time / a wfdb script's | Python | Command line | Window | "
        "Longest stall / 100 ms: measuring, choosing, moving the map |"
    )
    print("|---|---|---|---|---|")
    with benchmark_window(str(place)) as window:
        controller, page = window.desk.controller, window.desk.workspace.results.recordings
        is_idle = after(0.3, lambda: not controller.is_busy and not page.traces.reader.is_busy)

        def stalls() -> str:
            choosing = max(
                longest_stall(partial(controller.select, [row]), after(0.3)) for row in range(1, 6)
            )
            box = page.beat.boxes["map"]
            moving = [
                longest_stall(partial(box.setValue, ms), after(0.1))
                for ms in range(0, 300, 30)
                if box.isVisible()
            ]
            return ", ".join(
                f"{each / STALL_LIMIT:.2f}" for each in (choosing, *[max(moving, default=0)] * bool(moving))
            )

        for name in ("ludb", "ptbxl"):
            run = partial(subprocess.run, check=True, capture_output=True)
            peer = seconds(partial(run, [sys.executable, "-c", PEER_SCRIPT, signals / name]))
            command = [
                sys.executable,
                "-m",
                "skt_desktop",
                "cardiac",
                signals / name,
                "--out",
                place / "f.csv",
            ]
            ratios = [seconds(partial(measure_recordings, signals / name)), seconds(partial(run, command))]
            start = time.perf_counter()
            stall = longest_stall(
                partial(controller.opener.measure, survey(Sought((signals / name,))), None), is_idle
            )
            ratios.append(time.perf_counter() - start - 0.3)
            cells = " | ".join(f"{each / peer:.2f}" for each in ratios)
            print(f"| {name} | {cells} | {stall / STALL_LIMIT:.2f}, {stalls()} |")
        stall = longest_stall(partial(controller.open, "example:mcg"), is_idle)
        window.desk.workspace.results.tabs.setCurrentWidget(page)
        longest_stall(lambda: None, is_idle)
        print(f"| example:mcg | | | | {stall / STALL_LIMIT:.2f}, {stalls()} |")


def main() -> int:
    warnings.simplefilter("ignore")
    signals = folder().parent / "signals"
    with tempfile.TemporaryDirectory() as place:
        is_met = on_ludb(signals)
        simulated_delays()
        is_met &= long_recordings(Path(place))
        whole_folders(signals, Path(place))
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())

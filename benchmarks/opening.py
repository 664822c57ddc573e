"""Opening a table, as a ratio to the library call that only parses it.

The tables are simulated. Each time is the least of several, taken in turn with the peer's.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from skt_desktop.workflows.opening import open_source

REPEATS = 5


def clinical(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """An identifier, a date and an outcome; then rounded measures with gaps, counts and categories."""
    random = np.random.default_rng(seed)
    days = pd.date_range("2015-01-01", periods=3000).strftime("%Y-%m-%d")
    table = {
        "patient_id": [f"P{number:07d}" for number in random.permutation(rows)],
        "treated": random.choice(days, rows),
        "event": random.integers(2, size=rows),
    }
    for j in range(columns - len(table)):
        if j % 5 == 0:
            table[f"group {j}"] = random.choice(["none", "mild", "moderate", "severe"], rows)
        elif j % 5 == 1:
            table[f"count {j}"] = random.poisson(20, rows)
        else:
            measure = random.normal(50, 15, rows).round(j % 3)
            table[f"measure {j}"] = np.where(random.random(rows) < 0.03, np.nan, measure)
    return pd.DataFrame(table)


def measures(rows: int, columns: int, digits: int = 15) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)).round(digits)).add_prefix("x")


def with_remarks(rows: int) -> pd.DataFrame:
    wards = np.random.default_rng(0).integers(10**6, size=rows)
    return clinical(rows, 19).assign(remark=[f"Köln, ward {ward}, stable" for ward in wards])


def numbered(rows: int, columns: int) -> pd.DataFrame:
    return measures(rows, columns - 1, 3).assign(id=np.arange(rows))


CSV_FILES = {
    "Clinical, 300 × 20": partial(clinical, 300, 20),
    "Clinical, 430,000 × 20": partial(clinical, 430_000, 20),
    "With quoted free text, 380,000 × 20": partial(with_remarks, 380_000),
    "Numbered patients, 1,000,000 × 8": partial(numbered, 1_000_000, 8),
    "Full-precision numbers, 140,000 × 20": partial(measures, 140_000, 20),
    "Short numbers, 155,000 × 50": partial(measures, 155_000, 50, 3),
    "Wide, 500 × 20,000": partial(measures, 500, 20_000, 2),
    "Clinical, 1,000,000 × 50": partial(clinical, 1_000_000, 50),
}


def compare(name: str, path: Path, ours: Callable[[], object], peer: Callable[[], object]) -> None:
    times = np.empty((REPEATS, 2))
    for repeat, side in np.ndindex(times.shape):
        start = time.perf_counter()
        (ours, peer)[side]()
        times[repeat, side] = time.perf_counter() - start
    mine, theirs = times.min(axis=0)
    print(f"| {name} | {path.stat().st_size / 1e6:.3g} | {mine / theirs:.1f} | {mine:.2g} |", flush=True)


def command(*arguments: str) -> Callable[[], object]:
    return partial(subprocess.run, [sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    print("| Table | MB | Ratio | Seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, make in CSV_FILES.items():
            make().to_csv(path, index=False)
            compare(name, path, partial(open_source, str(path)), partial(pd.read_csv, path))
        for rows in (300, 430_000):
            clinical(rows, 20).to_csv(path, index=False)
            peer = command("-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", str(path))
            compare(f"`skt read`, {rows:,} × 20", path, command("-m", "skt_desktop", "read", str(path)), peer)

        table = clinical(20_000, 30).rename(columns=lambda name: name.replace(" ", "_"))
        path = Path(folder) / "table.xlsx"
        table.to_excel(path, index=False)
        peer = partial(pd.read_excel, path, engine="calamine")
        compare("xlsx, 20,000 × 30", path, partial(open_source, str(path)), peer)
        path = Path(folder) / "table.sav"
        pyreadstat.write_sav(table, path)
        compare("SPSS, 20,000 × 30", path, partial(open_source, str(path)), partial(pd.read_spss, path))


if __name__ == "__main__":
    main()

"""The time and memory of a whole comparison, and of each learner on a large table."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from responsiveness import STALL_LIMIT, after, benchmark_window, longest_stall
from simulated import write_table
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from speed import best_time

from skt_desktop import LdaClassifier, LinearRegressor, LogisticClassifier
from skt_desktop.gui.window import MainWindow
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.opening import open_source

FEW_SECONDS = 5
MINUTE = 60
GIGABYTE_IN_KILOBYTES = 10**6


def command(path: Path, learners: list[str]) -> tuple[float, float, int]:
    """Its seconds, its peak memory in GB, and its exit status."""
    arguments = ["fit", str(path), "--outcome", "outcome", "--out", str(path.parent / "out")]
    arguments += [part for name in learners for part in ("--learner", name)]
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "skt_desktop", *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / GIGABYTE_IN_KILOBYTES, status


def whole_comparison(window: MainWindow, path: Path) -> str:
    request = open_source(str(path))
    request = replace(request, roles=request.roles.with_outcome("outcome"))
    learners = [name for name in LEARNERS if not request.objection_to(name)]
    controller, seconds, stalls = window.desk.controller, [], []
    for _ in range(3):
        longest_stall(lambda: controller.open(str(path)), after(0.2, lambda: not controller.is_busy))
        controller.edit(roles=controller.request.roles.with_outcome("outcome"))
        controller.tick("supanova-2006", is_ticked=True)
        start = time.perf_counter()
        stalls.append(longest_stall(controller.compare, after(0.1, lambda: not controller.is_busy)))
        seconds.append(time.perf_counter() - start - 0.1)
    times = (
        best_time(lambda: run_comparison(request, learners)),
        min(seconds),
        best_time(lambda: command(path, learners)),
    )
    return f"{' | '.join(f'{each / FEW_SECONDS:.2f}' for each in times)} | {max(stalls) / STALL_LIMIT:.2f}"


def plain_fits(folder: Path) -> None:
    contests = [
        ("logistic", LogisticClassifier(penalty="none"), LogisticRegression(alpha=0), True),
        ("linear", LinearRegressor(), LinearRegression(), False),
        ("lda", LdaClassifier(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"), True),
    ]
    print("\n| One fit, over scikit-learn’s | 300 × 13 | 10,000 × 30 | 200,000 × 30 |\n|---|---|---|---|")
    for name, ours, theirs, binary in contests:
        ratios = []
        for size in [(300, 13), (10_000, 30), (200_000, 30)]:
            X = pd.read_csv(write_table(folder, *size, binary=binary)).drop(columns="stage")
            y, peer = (
                X.pop("outcome"),
                make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler(), theirs),
            )
            own, other = (best_time(partial(each.fit, X, y)) for each in (ours, peer))
            ratios.append(f"{own / other:.2f}")
        print(f"| `{name}` | {' | '.join(ratios)} |")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # First, while this process is small: a child's peak memory starts from its parent's.
        print(
            "| 10,000 × 30 | Binary: time / 1 min | Memory / 1 GB | Continuous: time / 1 min | Memory / 1 "
            "GB |"
        )
        print("|---" * 5 + "|")
        for learner in LEARNERS:
            cells = []
            for binary in (True, False):
                seconds, memory, status = command(write_table(folder, 10_000, 30, binary=binary), [learner])
                cells += ["refused", ""] if status else [f"{seconds / MINUTE:.2f}", f"{memory:.2f}"]
            print(f"| `{learner}` | {' | '.join(cells)} |", flush=True)
        print(
            "\n| All learners, 300 × 13 | Python / 5 s | Window / 5 s | Command line / 5 s | Longest stall "
            "/ 100 ms |"
        )
        print("|---" * 5 + "|")
        with benchmark_window(name) as window:
            for binary in (True, False):
                path = write_table(folder, 300, 13, binary=binary)
                print(f"| {'Binary' if binary else 'Continuous'} | {whole_comparison(window, path)} |")
        plain_fits(folder)


if __name__ == "__main__":
    main()

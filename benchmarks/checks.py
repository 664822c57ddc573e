"""The time of the validation schemes and further checks, and how the window bears them."""

import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from interpret.glassbox import ExplainableBoostingClassifier
from reference import folder as reference_folder
from reference import load
from responsiveness import STALL_LIMIT, after, benchmark_window, longest_stall
from simulated import write_table
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate, permutation_test_score

from skt_desktop.gui.window import MainWindow
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import check_against_chance, check_stability
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.project import Request

SHUFFLES = 19
SCORES = ["roc_auc", "neg_brier_score", "neg_log_loss", "balanced_accuracy"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def request_for(path: Path, outcome: str, event: str | None = None) -> Request:
    request = open_source(str(path))
    return replace(request, roles=replace(request.roles, outcome=outcome, event=event))


def stall_of(window: MainWindow, action: Callable[[], object], settle: float = 0.001) -> float:
    results = window.desk.workspace.results

    def is_idle() -> bool:
        grid = results.summary.grid
        return (
            not window.desk.controller.is_busy
            and results.report.is_settled
            and (grid.is_settled or not grid.isVisible())
        )

    return longest_stall(action, after(settle, is_idle))


def run_in(window: MainWindow, request: Request) -> None:
    stall_of(window, lambda: window.desk.controller.open(str(request.dataset.path)), 0.2)
    stall_of(window, lambda: window.desk.controller.edit(roles=request.roles), 0.2)


def against_ebm(window: MainWindow, out: str) -> None:
    warnings.filterwarnings("ignore", module="interpret")
    table, path = load("pima_diabetes"), reference_folder() / "pima_diabetes.csv"
    request = request_for(path, "class", "tested_positive")
    run_in(window, request)
    options = ["--outcome", "class", "--event", "tested_positive", "--stability", "200", "--out", out]
    ours = (
        seconds(lambda: check_stability(run_fit(request))),
        sum(
            seconds(lambda do=do: stall_of(window, do))
            for do in (window.desk.controller.run, window.desk.controller.follow_ups.check_stability)
        ),
        seconds(
            lambda: subprocess.run(
                [sys.executable, "-m", "skt_desktop", "fit", path, *options], check=True, capture_output=True
            )
        ),
    )
    print("| Over one EBM fit | Python | Window | Command line |\n|---|---|---|---|")
    for name, settings in [("With its defaults", {}), ("On one core", {"n_jobs": 1})]:
        peer = seconds(
            lambda settings=settings: ExplainableBoostingClassifier(**settings).fit(table.X, table.y)
        )
        print(f"| {name} | {' | '.join(f'{each / peer:.2f}' for each in ours)} |", flush=True)


def against_scikit_learn(path: Path) -> list[float]:
    request, X = request_for(path, "outcome"), pd.read_csv(path, dtype={"stage": "category"})
    y, peer, rows = X.pop("outcome"), HistGradientBoostingClassifier(), np.arange(len(X))
    draws = np.random.default_rng(0).integers(len(X), size=(20, len(X)))
    run, ratios = run_fit(request), []
    for settings, splits in [
        ({"scheme": "repeated", "repeats": 3}, RepeatedStratifiedKFold(n_repeats=3)),
        ({"scheme": "bootstrap", "bootstraps": 20}, [(drawn, np.delete(rows, drawn)) for drawn in draws]),
    ]:
        own = replace(request, validation=replace(request.validation, **settings))
        theirs = seconds(
            lambda splits=splits: (cross_validate(peer, X, y, cv=splits, scoring=SCORES), peer.fit(X, y))
        )
        ratios.append(seconds(lambda own=own: run_fit(own)) / theirs)
    theirs = seconds(lambda: permutation_test_score(peer, X, y, scoring="roc_auc", n_permutations=SHUFFLES))
    return [*ratios, seconds(lambda: check_against_chance(run, count=SHUFFLES)) / theirs]


def in_the_window(window: MainWindow, path: Path) -> list[float]:
    results, follow_ups = window.desk.workspace.results, window.desk.controller.follow_ups
    run_in(window, request_for(path, "outcome"))
    stall_of(window, window.desk.controller.run, 0.2)
    drags = [
        seconds(lambda t=t: stall_of(window, lambda: follow_ups.pick_threshold(t)))
        for t in (0.2, 0.3, 0.4, 0.6, 0.7)
    ]
    tabs = [
        stall_of(window, lambda page=page: results.tabs.setCurrentWidget(page), 0.3)
        for page in (results.performance, results.cohort, results.report)
    ]
    check = longest_stall(follow_ups.check_stability, after(4))
    window.desk.controller.stop()
    return [each / STALL_LIMIT for each in (float(np.median(drags)), max(tabs), check)]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, benchmark_window(folder) as window:
        against_ebm(window, folder)
        for header, sizes, measure in [
            (
                "Repeated | Bootstrap | Permutation test",
                [(300, 13), (400, 270), (10_000, 30)],
                against_scikit_learn,
            ),
            (
                "Moving the threshold | Opening a tab | During stability",
                [(300, 13), (200, 2_000), (100_000, 30)],
                lambda path: in_the_window(window, path),
            ),
        ]:
            print(f"\n| Simulated table | {header} |\n|---|---|---|---|")
            for rows, columns in sizes:
                cells = measure(write_table(Path(folder), rows, columns, binary=True))
                print(
                    f"| {rows:,} × {columns:,} | {' | '.join(f'{each:.2f}' for each in cells)} |", flush=True
                )


if __name__ == "__main__":
    main()

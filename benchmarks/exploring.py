"""The exploring methods beside MiniSom and scikit-learn: from Python, in the window and on the command line.

Each peer is given the same job, z-scoring included, and the same threads. Run it on a real display, or with
`xvfb-run -s "-screen 0 1366x768x24"`.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from minisom import MiniSom
from reference import load
from responsiveness import after, benchmark_window, longest_stall
from scipy.stats import zscore
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA, KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from skt_desktop import KernelPca, KMeans, Pca, Som
from skt_desktop.core.text import significant
from skt_desktop.gui.window import MainWindow
from skt_desktop.learners.exploring.kernel_pca import LANDMARKS, MOST_EXACT_ROWS
from skt_desktop.workflows.project import Exploring
from skt_desktop.workflows.threads import leave_a_core_free

REPEATS = 5
SEEDS = range(3)
SHAPES = [(150, 4), (600, 30), (2_500, 20), (200, 2_000), (3_000, 1_000), (100_000, 30)]
FRONT_SHAPES = [(600, 30), (100_000, 30)]
MAP_TABLES = ["cardiotocography", "pima_diabetes", "breast_cancer_wdbc", "boston_housing"]
SETTINGS = {
    "pca": {},
    "kernel-pca": {},
    "kmeans": {"n_clusters": 5},
    "som": {"map_width": 15, "map_height": 15, "epochs": 10},
}


def timed(work: Callable[[], Any], repeats: int = REPEATS) -> tuple[float, Any]:
    seconds = []
    for _ in range(repeats):
        start, result = time.perf_counter(), work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def blobs(rows: int, columns: int) -> np.ndarray:
    return make_blobs(rows, columns, centers=8, cluster_std=8, random_state=rows)[0]


def minisom(X: np.ndarray, grid: str = "hexagonal", sigma: float = 1, seed: int = 0) -> MiniSom:
    peer = MiniSom(15, 15, X.shape[1], sigma=sigma, topology=grid, random_seed=seed)
    peer.pca_weights_init(X)
    peer.train(X, 10 * len(X), random_order=True)
    return peer


def peer_of(method: str, X: np.ndarray) -> Callable[[], Any]:
    if method == "som":
        return lambda: minisom(zscore(X))
    if method == "kmeans":
        return partial(make_pipeline(StandardScaler(), cluster.KMeans(5, n_init=10, random_state=0)).fit, X)
    steps: list[Any] = [PCA(min(X.shape[1], 30))]
    if method == "kernel-pca":
        gamma = 0.5 / KernelPca().fit(X).width_ ** 2
        approximate = [Nystroem(gamma=gamma, n_components=LANDMARKS), PCA(5)]
        steps = [KernelPCA(5, kernel="rbf", gamma=gamma)] if len(X) <= MOST_EXACT_ROWS else approximate
    return partial(make_pipeline(StandardScaler(), *steps).fit_transform, X)


def maps() -> bool:
    print(
        "| Table | Grid | Rule, last radius | MiniSom’s sigma | Times as fast | QE | MiniSom’s | TE | "
        "MiniSom’s |"
    )
    print("|---|---|---|---|---|---|---|---|---|")
    cases = [(name, "hexagonal", "batch", None, 1) for name in MAP_TABLES]
    others = [
        ("rectangular", "batch", None, 1),
        ("hexagonal", "batch", 0.9, 3),
        ("hexagonal", "sequential", None, 1),
    ]
    cases[1:1] = [(MAP_TABLES[0], *each) for each in others]
    holds = True
    for name, grid, rule, radius, sigma in cases:
        X = zscore(load(name).X.select_dtypes("number").to_numpy(float))
        ours = Som(grid=grid, rule=rule, radius=radius, scaling="none", **SETTINGS["som"])
        own, runs = (
            timed(partial(ours.fit, X))[0],
            [timed(partial(minisom, X, grid, sigma, seed), 1) for seed in SEEDS],
        )
        speed = min(seconds for seconds, _ in runs) / own
        qe, te = np.mean(
            [(peer.quantization_error(X), peer.topographic_error(X)) for _, peer in runs], axis=0
        )
        print(
            f"| {name} | {grid} | {rule}, {radius or 'automatic'} | {sigma} | {speed:.1f} | "
            f"{ours.quantisation_error_:.3f} | {qe:.3f} | {ours.topographic_error_:.3f} | {te:.3f} |"
        )
        if name == MAP_TABLES[0]:
            is_better = ours.quantisation_error_ <= qe and ours.topographic_error_ <= te
            holds &= speed >= 1 if rule == "sequential" else speed >= 10 and is_better
    return holds


def estimators() -> bool:
    print("\n| Simulated table | PCA | Kernel PCA | k-means | Its sum of squares |\n|---|---|---|---|---|")
    worst = 0.0
    for rows, columns in SHAPES:
        X, ratios = blobs(rows, columns), []
        ours = {
            "pca": Pca().fit_transform,
            "kernel-pca": KernelPca().fit_transform,
            "kmeans": KMeans(n_clusters=5).fit,
        }
        for method, work in ours.items():
            (own, model), (theirs, peer) = timed(partial(work, X)), timed(peer_of(method, X))
            ratios.append(own / theirs)
        squares = model.inertia_ * rows / (rows - 1) / peer[-1].inertia_
        print(f"| {rows:,} × {columns:,} | {' | '.join(f'{each:.2f}' for each in ratios)} | {squares:.3f} |")
        worst = max(worst, *ratios)
    return worst <= 1.2


def in_window(window: MainWindow, method: str) -> None:
    """From Run until the result is there, with nothing kept from an earlier one."""
    controller = window.desk.controller
    request = replace(
        controller.request, exploring=Exploring(method, is_chosen=True).having(SETTINGS[method])
    )
    controller.project = replace(controller.project, request=request, explorations={})
    longest_stall(controller.run, lambda: controller.activity is None)
    assert controller.failure is None, controller.failure


def fronts() -> None:
    print("\n| Simulated table | Method | Window | Command line |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, benchmark_window(folder) as window:
        for rows, columns in FRONT_SHAPES:
            X, path = blobs(rows, columns).round(4), Path(folder) / "table.csv"
            pd.DataFrame(X).add_prefix("x").to_csv(path, index=False)
            longest_stall(
                partial(window.desk.controller.open, str(path)),
                after(0.2, lambda: not window.desk.controller.is_busy),
            )
            for method, settings in SETTINGS.items():
                command = [
                    sys.executable,
                    "-m",
                    "skt_desktop",
                    "explore",
                    str(path),
                    "--method",
                    method,
                    "--out",
                    f"{folder}/out",
                ]
                command += [f"--set={name}={value}" for name, value in settings.items()]
                peer, shown = timed(peer_of(method, X), 2)[0], timed(partial(in_window, window, method), 3)[0]
                window.desk.workspace.results.explore.player.stop()
                typed = timed(partial(subprocess.run, command, check=True, capture_output=True), 2)[0]
                print(
                    f"| {rows:,} × {columns:,} | {method} | {significant(shown / peer, 2)} | "
                    f"{significant(typed / peer, 2)} |"
                )


def main() -> int:
    leave_a_core_free()
    holds = maps() & estimators()
    fronts()
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())

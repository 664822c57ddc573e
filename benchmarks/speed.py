"""SKT's time for a validated model, over the time of scikit-learn's fastest nonlinear learner.

The peer is `HistGradientBoosting` with its defaults, doing the same five folds and final fit. It makes no
plots and no report. Each figure is the best of three runs, side by side.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from responsiveness import after, benchmark_window, longest_stall
from simulated import write_table
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict

from skt_desktop import SupanovaClassifier
from skt_desktop.gui.window import MainWindow

TABLES = [(300, 13), (400, 270), (5_000, 20), (30_000, 30)]
PEER_SCRIPT = """
import sys, pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier as Peer
from sklearn.model_selection import cross_val_predict
X = pd.read_csv(sys.argv[1], dtype={"stage": "category"})
y = X.pop("outcome")
cross_val_predict(Peer(), X, y, method="predict_proba")
Peer().fit(X, y)
"""


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def ratios(window: MainWindow, path: Path) -> tuple[float, float, float]:
    frame = pd.read_csv(path, dtype={"stage": "category"})
    y = frame.pop("outcome")

    def in_python(learner: type) -> float:
        def work() -> None:
            cross_val_predict(learner(), frame, y, method="predict_proba")
            learner().fit(frame, y)

        return best_time(work)

    def in_a_process(*arguments: str | Path) -> float:
        return best_time(
            lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        )

    controller, grid = window.desk.controller, window.desk.workspace.results.summary.grid
    longest_stall(lambda: controller.open(str(path)), after(0.2, lambda: controller.activity is None))
    controller.edit(roles=controller.request.roles.with_outcome("outcome"))
    in_window = best_time(
        lambda: longest_stall(controller.run, lambda: not controller.activity and grid.is_settled)
    )
    peer = in_python(HistGradientBoostingClassifier)
    command = in_a_process("-m", "skt_desktop", "fit", path, "--outcome", "outcome", "--out", path.parent)
    return (
        in_python(SupanovaClassifier) / peer,
        in_window / peer,
        command / in_a_process("-c", PEER_SCRIPT, path),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, benchmark_window(folder) as window:
        print("| Simulated table | Python | Window | Command line |\n|---|---|---|---|")
        for rows, columns in TABLES:
            cells = ratios(window, write_table(Path(folder), rows, columns, binary=True))
            print(f"| {rows:,} × {columns:,} | {' | '.join(f'{ratio:.2f}' for ratio in cells)} |")


if __name__ == "__main__":
    main()

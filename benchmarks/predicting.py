"""Scoring beside LightGBM, and the files and the form beside their limits.

LightGBM has its defaults and both cores. Run it on a real display, or with `xvfb-run`.
"""

import pickle
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from exploring import timed
from lightgbm import LGBMClassifier
from responsiveness import STALL_LIMIT, after, benchmark_window, longest_stall
from scipy.special import expit
from simulated import simulate, write_table
from threadpoolctl import threadpool_limits

from skt_desktop import load_model
from skt_desktop.gui.window import MainWindow
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.models import model_of, model_writer
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.project_file import open_project, save_project
from skt_desktop.workflows.writing import write_files

ROWS = 1_000_000
PEER_SCRIPT = """
import sys, lightgbm, pandas as pd
X = pd.read_csv(sys.argv[2], dtype={"stage": "category"})
pd.Series(lightgbm.Booster(model_file=sys.argv[1]).predict(X)).to_csv(sys.argv[3])
"""


def dense(rows: int) -> pd.DataFrame:
    """Every one of 30 predictors has an effect, and there are two pairs."""
    table = simulate(rows, 30, binary=True)
    x = table.filter(like="x").fillna(0).to_numpy()
    score = (
        np.sin(x * np.linspace(0.5, 2, 29)).sum(axis=1) / 2 + x[:, 0] * x[:, 1] + np.tanh(x[:, 2]) * x[:, 3]
    )
    return table.assign(outcome=1 * (np.random.default_rng(0).random(rows) < expit(score)))


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def scoring(folder: Path) -> bool:
    print(
        "| Learned from | Terms | Estimator | With checks and intervals | One row | Command line | "
        "MB, 100,000 rows | MB, 1,000,000 |"
    )
    print("|---|---|---|---|---|---|---|---|")
    new = simulate(ROWS, 30, binary=True).drop(columns="outcome").astype({"stage": "category"})
    new.to_csv(table := folder / "new.csv", index=False)
    holds = True
    for name, training in [
        ("500 rows", simulate(500, 30, binary=True)),
        ("20,000 rows", simulate(20_000, 30, binary=True)),
        ("20,000 rows, dense", dense(20_000)),
    ]:
        training.to_csv(folder / "training.csv", index=False)
        request = open_source(str(folder / "training.csv"))
        run = run_fit(replace(request, roles=request.roles.with_outcome("outcome")))
        write_files({(path := folder / "model.sktmodel"): model_writer(model_of(run))}, [])
        model, X = load_model(path), training.drop(columns="outcome").astype({"stage": "category"})
        with threadpool_limits(2):
            peer = LGBMClassifier(verbose=-1, n_jobs=2).fit(X, training["outcome"])
            theirs, their_one = (timed(partial(peer.predict_proba, each), 3)[0] for each in (new, new[:1]))
        peer.booster_.save_model(folder / "peer.txt")
        bare, whole = (
            timed(partial(work, new), 3)[0] / theirs
            for work in (model.estimator.predict_proba, model.predict)
        )
        one = timed(partial(model.estimator.predict_proba, new[:1]))[0] / their_one
        own_line, their_line = (
            timed(partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True), 1)[0]
            for words in (
                ["-m", "skt_desktop", "predict", path, table, "--out", folder / "out.csv"],
                ["-c", PEER_SCRIPT, folder / "peer.txt", table, folder / "out.csv"],
            )
        )
        peaks = [
            peak_megabytes(partial(model.estimator.predict_proba, new[:rows])) for rows in (ROWS // 10, ROWS)
        ]
        print(
            f"| {name} | {len(model.estimator.terms_)} | {bare:.2f} | {whole:.2f} | {one:.2f} | "
            f"{own_line / their_line:.2f} | {peaks[0]:.0f} | {peaks[1]:.0f} |"
        )
        holds &= bare <= 1
    return holds


def in_window(window: MainWindow, table: Path) -> list[float]:
    controller, results = window.desk.controller, window.desk.workspace.results
    calculator, path = results.predict.calculator, table.with_suffix(".sktproj")
    controller.look_wanted.disconnect()
    controller.look_wanted.connect(lambda look: look.then(look.outcome))

    def stall(action: Callable[[], object]) -> float:
        waits = window.desk.keeper.saver, results.predict.maker, controller
        longest = longest_stall(action, after(0.3, lambda: not any(each.is_busy for each in waits)))
        assert controller.failure is None, controller.failure
        return longest / STALL_LIMIT

    stall(partial(controller.open, str(table)))
    stall(lambda: controller.edit(roles=controller.request.roles.with_outcome("outcome")))
    stall(controller.run)
    controller.project_path = path
    stalls = [stall(window.desk.keeper.save), stall(partial(controller.open, str(path)))]
    stalls.append(stall(partial(results.tabs.setCurrentWidget, results.predict)))
    stall(calculator.patient.typical.click)
    stalls.append(stall(calculator.patient.form.edited.emit))
    calculator.setCurrentWidget(calculator.table)
    stalls.append(stall(partial(calculator.table.score, str(table))))
    calculator.setCurrentWidget(calculator.patient)

    project, copy = controller.project, path.with_suffix(".pickle")
    plain = (
        project.request.dataset.frame(),
        project.run.findings.held_out.models,
        project.run.findings.held_out.predicted,
    )
    saving = (
        timed(partial(save_project, project, path), 3)[0]
        / timed(lambda: copy.write_bytes(pickle.dumps(plain)), 3)[0]
    )
    opening = (
        timed(partial(open_project, path), 3)[0]
        / timed(lambda: run_fit(replace(project.request, dataset=open_source(str(table)).dataset)), 1)[0]
    )
    return [*stalls, saving, opening]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        holds = scoring(Path(folder))
        print(
            "\n| Simulated table | Stall: saving | Opening | The Predict tab | A keystroke | Scoring | "
            "Saving / pickling | Opening / running again |"
        )
        print("|---|---|---|---|---|---|---|---|")
        with benchmark_window(folder) as window:
            for rows, columns in [(300, 13), (200, 2_000), (100_000, 30)]:
                ratios = in_window(window, write_table(Path(folder), rows, columns, binary=True))
                print(f"| {rows:,} × {columns:,} | {' | '.join(f'{each:.2f}' for each in ratios)} |")
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())

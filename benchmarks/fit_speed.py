"""The time of one fit, from a DataFrame on one thread, beside its peers in the same run.

EBM is timed on three small tables, or on those named as arguments. The peers are in requirements.txt.
"""

import statistics
import sys
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from reference import load
from scipy.special import expit
from simulated import simulate
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits

from skt_desktop import Supanova2006Classifier, Supanova2006Regressor, SupanovaClassifier, SupanovaRegressor

SMALL_TABLES = ["heart_cleveland", "pima_diabetes", "rt_headneck_vallieres"]


def seconds(model: BaseEstimator, X: pd.DataFrame, y: np.ndarray, repeats: int = 7) -> float:
    times = []
    for _ in range(repeats):
        with threadpool_limits(1):
            start = time.perf_counter()
            model.fit(X, y)
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def against_ebm(names: list[str]) -> None:
    from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor

    warnings.filterwarnings("ignore", module="interpret")
    print("| Table | EBM's time over SKT's |\n|---|---|")
    ratios = []
    for name in names:
        table = load(name)
        peer, ours = ExplainableBoostingClassifier, SupanovaClassifier
        if table.is_continuous:
            peer, ours = ExplainableBoostingRegressor, SupanovaRegressor
        ratios.append(seconds(peer(n_jobs=1), table.X, table.y, 1) / seconds(ours(), table.X, table.y))
        print(f"| `{name}` | {ratios[-1]:,.0f} |", flush=True)
    print(f"| Geometric mean | {statistics.geometric_mean(ratios):,.0f} |")


def long_table(rows: int, effects: int, seed: int = 0) -> tuple[pd.DataFrame, np.ndarray]:
    """Of 30 predictors, so many have a smooth effect, and two pairs interact."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 30))
    curves = sum(np.sin((0.5 + p % 4 / 2) * x[:, p] + p) for p in range(effects))
    score = 2.5 * curves / np.sqrt(effects) + 0.6 * x[:, 0] * x[:, 1] + np.tanh(x[:, 2]) * x[:, 3]
    return pd.DataFrame(x).add_prefix("x"), random.random(rows) < expit(score)


def peak_megabytes(effects: int) -> float:
    """Of a whole process: Python, the libraries, the table and the fit. It needs Linux."""
    SupanovaClassifier().fit(*long_table(100_000, effects))
    # getrusage would count the parent's peak too.
    lines = Path("/proc/self/status").read_text("ascii").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6


def against_lightgbm() -> None:
    from lightgbm import LGBMClassifier

    print(
        "\n| Effects | Loss / LightGBM's | Time / LightGBM's | Time / 10,000 rows' | Memory |\n"
        + "|---" * 5
        + "|"
    )
    for effects in (6, 30):
        models = SupanovaClassifier(), LGBMClassifier(n_jobs=1, verbose=-1)
        shorter = seconds(models[0], *long_table(10_000, effects))
        ours, peers = (seconds(model, *long_table(100_000, effects), 3) for model in models)
        X, y = long_table(50_000, effects, seed=1)
        losses = [log_loss(y, model.predict_proba(X)) for model in models]
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            peak = pool.submit(peak_megabytes, effects).result()
        ratios = f"{losses[0] / losses[1]:.3f} | {ours / peers:.2f} | {ours / shorter:.1f}"
        print(f"| {effects} | {ratios} | {peak:.0f} MB |")


def against_a_forest() -> None:
    wide, radiomics = load("rt_nsclc_radiomics_wide"), load("rt_nsclc_radiomics_harvard")
    continuous = simulate(241, 74, binary=False)
    continuous["stage"] = continuous["stage"].str.len()
    y = continuous.pop("outcome")
    cases = {
        "`supanova`, `rt_nsclc_radiomics_wide`, 211 × 685": (
            SupanovaClassifier,
            RandomForestClassifier,
            wide.X,
            wide.y,
        ),
        "`supanova-2006`, 241 × 74 of `rt_nsclc_radiomics_harvard`": (
            Supanova2006Classifier,
            RandomForestClassifier,
            radiomics.X.iloc[:241, :74],
            radiomics.y[:241],
        ),
        "`supanova-2006`, simulated 241 × 74, binary": (
            Supanova2006Classifier,
            RandomForestClassifier,
            continuous,
            y > y.median(),
        ),
        "`supanova-2006`, simulated 241 × 74, continuous": (
            Supanova2006Regressor,
            RandomForestRegressor,
            continuous,
            y,
        ),
    }
    print("\n| Fit | Time over the forest's |\n|---|---|")
    for name, (ours, peer, X, y) in cases.items():
        print(f"| {name} | {seconds(ours(), X, y) / seconds(peer(), X, y):.2f} |")


if __name__ == "__main__":
    against_ebm(sys.argv[1:] or SMALL_TABLES)
    against_lightgbm()
    against_a_forest()

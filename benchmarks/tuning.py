"""The tuned learners against `GridSearchCV` on the same grid, and stepwise selection against statsmodels.

Each is fitted on the five fixed folds of a table, on one thread, in turn with its peer. A peer is handed the
preprocessed matrix, while SKT's time includes making it. Name `stepwise`, `grnn`, `svm` or `ffnn` for just
one.
"""

import gc
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import statsmodels.api as sm
from reference import Reference, load
from scipy.stats import gmean
from simulated import simulate
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from skt_desktop import FfnnClassifier, GrnnClassifier, LogisticClassifier, SvmClassifier

TABLES = [
    *("asah", "iris", "hepatitis", "rt_nsclc_radiomics_wide", "rt_hnscc_feeding_tube"),
    *("rt_nsclc_radiomics_harvard", "rt_headneck_vallieres", "heart_failure", "heart_cleveland"),
    *("cad_alizadeh", "rt_hypothyroidism_dvh", "pbc", "rt_lung1_clinical", "saheart", "rt_nsclc_stage3"),
    *("breast_cancer_wdbc", "gbsg2", "pima_diabetes", "cardiotocography"),
]
"""Every table of classes that has one row for each patient, and under 3,000 of them."""
LEAST_RISK = 1e-6


class PlainGrnn(ClassifierMixin, BaseEstimator):
    def __init__(self, sigma: float = 1.0) -> None:
        self.sigma = sigma

    def fit(self, X: np.ndarray, y: np.ndarray) -> PlainGrnn:
        self.classes_, self.rows_ = np.unique(y), X
        self.members_ = 1.0 * (y[:, None] == self.classes_)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        squares = euclidean_distances(X, self.rows_, squared=True)
        sums = np.exp((squares.min(axis=1, keepdims=True) - squares) / (2 * self.sigma**2)) @ self.members_
        return sums / sums.sum(axis=1, keepdims=True)


def timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    gc.collect()
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def folds_of(model: Any, default: int = 5) -> StratifiedKFold:
    """As many inner folds as SKT used."""
    scheme = model.account_.tuning.scheme
    return StratifiedKFold(int(scheme[3]) if "-fold" in scheme else default, shuffle=True, random_state=0)


def grnn_search(model: Any) -> GridSearchCV:
    grid = {"sigma": model.account_.tuning.grids[0]}
    return GridSearchCV(PlainGrnn(), grid, scoring="neg_log_loss", cv=folds_of(model))


def svm_search(model: Any) -> GridSearchCV:
    costs, widths = model.account_.tuning.grids
    scoring = "roc_auc" if len(model.classes_) == 2 else "accuracy"
    return GridSearchCV(SVC(), {"C": costs, "gamma": 0.5 / widths**2}, scoring=scoring, cv=folds_of(model))


def ffnn_search(model: Any) -> GridSearchCV:
    sizes, decays = model.account_.tuning.grids
    grid = {"hidden_layer_sizes": sizes.astype(int), "alpha": decays}
    peer = MLPClassifier(activation="tanh", solver="lbfgs", random_state=0)
    return GridSearchCV(peer, grid, scoring="neg_log_loss", cv=folds_of(model))


def side_by_side(learner: type, search_for: Callable[[Any], GridSearchCV], table: Reference) -> np.ndarray:
    """The peer's time over SKT's, and SKT's held-out log loss over the peer's."""
    seconds, losses = np.zeros(2), np.zeros(2)
    for fold in np.unique(table.folds):
        test = table.folds == fold
        X, y = table.X[~test], table.y[~test]
        model, own = timed(learner().fit, X, y)
        train, held_out = (
            np.ascontiguousarray(model.encoding_.transform(each)) for each in (X, table.X[test])
        )
        peer, theirs = timed(search_for(model).fit, train, y)
        if not hasattr(peer, "predict_proba"):
            # The peer's calibration is not timed; SKT's is.
            peer = CalibratedClassifierCV(peer.best_estimator_, ensemble=False).fit(train, y)
        seconds += own, theirs
        for k, risks in enumerate([model.predict_proba(table.X[test]), peer.predict_proba(held_out)]):
            losses[k] -= np.log(risks[np.arange(test.sum()), table.y[test]].clip(LEAST_RISK)).sum()
    return np.array([seconds[1] / seconds[0], losses[0] / losses[1]])


def refit_loop(X: np.ndarray, y: np.ndarray, direction: str) -> set[int]:
    def aic(columns: set[int]) -> float:
        return sm.Logit(y, np.column_stack([np.ones(len(y)), X[:, sorted(columns)]])).fit(disp=0).aic

    chosen = set(range(X.shape[1])) if direction == "backward" else set()
    best = aic(chosen)
    while True:
        movable = [
            j for j in range(X.shape[1]) if direction == "both" or (j in chosen) == (direction == "backward")
        ]
        score, j = min((aic(chosen ^ {j}), j) for j in movable)
        if score >= best:
            return chosen
        chosen, best = chosen ^ {j}, score


def stepwise() -> None:
    real, made = load("rt_nsclc_radiomics_harvard"), simulate(1_000, 77, binary=True).drop(columns="stage")
    tables = {
        "`rt_nsclc_radiomics_harvard`": (real.X, real.y),
        "Simulated": (made, made.pop("outcome").to_numpy()),
    }
    print("| 76 candidates, by AIC | Direction | Terms | Same model | Times faster |\n" + "|---" * 5 + "|")
    for name, (X, y) in tables.items():
        X = X.fillna(X.median())
        # statsmodels cannot fit a model of all the real columns, some of which repeat others.
        for direction in ("forward", "both", "backward")[: 2 if "`" in name else 3]:
            runs = [timed(LogisticClassifier(stepwise=direction).fit, X, y) for _ in range(3)]
            chosen, theirs = timed(refit_loop, ((X - X.mean()) / X.std()).to_numpy(), y, direction)
            is_same = set(runs[0][0].blocks_) == set(X.columns[sorted(chosen)])
            ratio = theirs / np.median([own for _, own in runs])
            print(
                f"| {name}, {len(X):,} rows | {direction} | {len(chosen)} | {'yes' if is_same else 'no'} | "
                f"{ratio:.0f} |"
            )


def tuned(names: list[str]) -> None:
    contests = {
        "grnn": (GrnnClassifier, grnn_search),
        "svm": (SvmClassifier, svm_search),
        "ffnn": (FfnnClassifier, ffnn_search),
    }
    header = "".join(f" `{name}`: times faster | Loss over the peer’s |" for name in names)
    print(f"\n| Table | Rows × predictors |{header}\n" + "|---" * (2 + 2 * len(names)) + "|")
    rows = []
    for name in TABLES:
        table = load(name)
        rows.append([side_by_side(*contests[each], table) for each in names])
        cells = "".join(f" {speed:.1f} | {loss:.3f} |" for speed, loss in rows[-1])
        print(f"| `{name}` | {len(table.X):,} × {table.X.shape[1]} |{cells}", flush=True)
    print("| **Geometric mean** | |" + "".join(f" **{s:.1f}** | **{loss:.3f}** |" for s, loss in gmean(rows)))


if __name__ == "__main__":
    wanted = sys.argv[1:] or ["stepwise", "grnn", "svm", "ffnn"]
    # The peers warn of slow convergence.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        if "stepwise" in wanted:
            stepwise()
        if others := [name for name in wanted if name != "stepwise"]:
            tuned(others)

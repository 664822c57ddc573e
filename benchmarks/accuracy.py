"""Held-out loss on the reference tables with the default settings, against the peers' on the same folds."""

from dataclasses import replace

import numpy as np
import pandas as pd
from reference import Reference, folder, load
from scipy.stats import gmean
from sklearn.base import BaseEstimator
from threadpoolctl import threadpool_limits

from skt_desktop import Supanova2006Regressor, SupanovaClassifier, SupanovaRegressor

PEERS = {"ebm": "EBM", "forest": "forest", "lightgbm": "LightGBM", "ridge": "ridge"}
LEAST_RISK = 1e-6


def validate(learner: type[BaseEstimator], table: Reference) -> tuple[float, float]:
    """The pooled RMSE or log loss, and the median number of terms."""
    losses, terms = [], []
    for fold in np.unique(table.folds):
        test = table.folds == fold
        groups = None if table.groups is None else table.groups[~test]
        model = learner().fit(table.X[~test], table.y[~test], groups=groups)
        terms.append(len(model.terms_))
        if table.is_continuous:
            losses += list((model.predict(table.X[test]) - table.y[test]) ** 2)
        else:
            risks = model.predict_proba(table.X[test])[np.arange(test.sum()), table.y[test]]
            losses += list(-np.log(risks.clip(LEAST_RISK)))
    return np.mean(losses) ** (0.5 if table.is_continuous else 1), np.median(terms)


def against_peers() -> None:
    peers = pd.read_csv(folder() / "peers.csv").pivot(index="table", columns="peer", values="loss")[
        list(PEERS)
    ]
    rows = []
    for name, losses in peers.iterrows():
        table = load(name)
        loss, terms = validate(SupanovaRegressor if table.is_continuous else SupanovaClassifier, table)
        rows.append(
            (loss / losses.min(), loss / losses["ebm"], terms, name, table.X.shape, loss, losses.idxmin())
        )
    print(
        "| Table | Rows × predictors | Loss | Best peer | Over the best | Over EBM | Terms |\n"
        + "|---" * 7
        + "|"
    )
    for best, ebm, terms, name, (n, m), loss, peer in sorted(rows):
        over_ebm = "" if np.isnan(ebm) else f"{ebm:.3f}"
        print(
            f"| `{name}` | {n:,} × {m} | {loss:.3f} | {PEERS[peer]} | {best:.3f} | {over_ebm} | {terms:.0f} |"
        )
    best, ebm, terms, *_ = zip(*rows, strict=True)
    overall = f"**{gmean(best):.3f}** | **{gmean(ebm, nan_policy='omit'):.3f}** | **{np.median(terms):.0f}**"
    print(f"| **Geometric mean; median terms** | | | | {overall} |")


def against_the_paper() -> None:
    iris = load("iris")
    tables = {
        "Boston housing": load("boston_housing"),
        "Iris": replace(iris, y=iris.y + 1.0, is_continuous=True),
    }
    print("\n| RMSE | `supanova` | `supanova-2006` |\n|---|---|---|")
    for name, table in tables.items():
        losses = [validate(learner, table)[0] for learner in (SupanovaRegressor, Supanova2006Regressor)]
        print(f"| {name} | {losses[0]:.3f} | {losses[1]:.3f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        against_peers()
        against_the_paper()

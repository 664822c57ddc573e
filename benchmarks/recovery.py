"""How well the default fit recovers a known truth, on simulated tables."""

from itertools import product

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator
from threadpoolctl import threadpool_limits

from skt_desktop import SupanovaClassifier, SupanovaRegressor

TABLES = 100
CURVES = [
    lambda x: x,
    lambda x: np.sin(1.5 * x),
    lambda x: x**2,
    lambda x: np.tanh(2 * x),
    lambda x: np.maximum(x, 0),
    lambda x: np.exp(-(x**2)),
]


def draw(rows: int, columns: int, random: np.random.Generator) -> np.ndarray:
    """Normal predictors in half of the tables, and uniform ones in the others."""
    shape = (rows, columns)
    return random.normal(size=shape) if random.random() < 0.5 else random.uniform(-1.73, 1.73, shape)


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()


def fitted(X: np.ndarray, score: np.ndarray, kind: str, random: np.random.Generator) -> BaseEstimator:
    if kind == "binary":
        return SupanovaClassifier().fit(X, random.random(len(X)) < expit(score))
    return SupanovaRegressor().fit(X, score + random.normal(size=len(X)))


def planted(kind: str, size: float, seed: int) -> tuple[int, int]:
    """Terms missed and terms added. Two, one or none of the pair's predictors have their own effect."""
    random = np.random.default_rng(seed)
    X, count = draw(241, 74, random), random.integers(3, 6)
    truth = {(f"x{p}",): CURVES[k](X[:, p]) for p, k in enumerate(random.permutation(len(CURVES))[:count])}
    p, q = [(0, 1), (0, 10), (10, 11)][seed % 3]
    truth[f"x{p}", f"x{q}"] = X[:, p] * X[:, q]
    found = set(fitted(X, size * sum(map(standard, truth.values())), kind, random).terms_)
    return len(set(truth) - found), len(found - set(truth))


def patient_coverage(kind: str, rows: int, correlation: float, seed: int) -> float:
    """The share of new patients whose interval holds their true risk or mean."""
    random = np.random.default_rng(seed)
    X = draw(rows + 500, 10, random) * np.sqrt(1 - correlation) + np.sqrt(correlation) * random.normal(
        size=(rows + 500, 1)
    )
    score = sum(0.6 * standard(curve(X[:, p])) for p, curve in enumerate(CURVES))
    _, low, high = fitted(X[:rows], score[:rows], kind, random).predict_interval(X[rows:])
    truth = expit(score[rows:]) if kind == "binary" else score[rows:]
    return float(np.mean((low <= truth) & (truth <= high)))


def coverage(kind: str, rows: int, seed: int) -> list[float]:
    """For each true curve in the model, the share of the patients at whom its band holds the truth."""
    random = np.random.default_rng(seed)
    X = draw(rows, 10, random)
    truth = {(f"x{p}",): 0.6 * standard(curve(X[:, p])) for p, curve in enumerate(CURVES)}
    shares = []
    for effect in fitted(X, sum(truth.values()), kind, random).effects():
        if effect.predictors in truth:
            x = X[:, int(effect.predictors[0][1:])]
            values, sd = (np.interp(x, effect.grids[0], each) for each in (effect.values, effect.sd))
            shares.append(np.mean(np.abs(values - truth[effect.predictors]) < 1.96 * sd))
    return shares


def noise_terms(kind: str, columns: int, seed: int) -> int:
    random = np.random.default_rng(seed)
    return len(fitted(draw(241, columns, random), np.zeros(241), kind, random).terms_)


def main() -> None:
    print(
        "| Outcome | Size of each term | All found | At most 2 others | Mean missed | Mean others |\n"
        + "|---" * 6
        + "|"
    )
    for kind, size in [("continuous", 1), ("continuous", 0.5), ("binary", 2), ("binary", 1)]:
        missed, others = np.array([planted(kind, size, seed) for seed in range(TABLES)]).T
        shares = f"{np.mean(missed == 0):.0%} | {np.mean(others <= 2):.0%}"
        print(f"| {kind} | {size} | {shares} | {missed.mean():.2f} | {others.mean():.2f} |")

    print("\n| Outcome | 200 rows | 1,000 rows | 10,000 rows |\n" + "|---" * 4 + "|")
    for kind in ("continuous", "binary"):
        shares = [
            np.concatenate([coverage(kind, rows, seed) for seed in range(TABLES)])
            for rows in (200, 1_000, 10_000)
        ]
        print(f"| {kind} | {' | '.join(f'{each.mean():.1%}' for each in shares)} |")

    print("\n| Outcome | Correlation | 200 rows | 1,000 rows | 10,000 rows |\n" + "|---" * 5 + "|")
    for kind, correlation in product(("continuous", "binary"), (0, 0.5)):
        means = [
            np.mean([patient_coverage(kind, rows, correlation, seed) for seed in range(TABLES)])
            for rows in (200, 1_000, 10_000)
        ]
        print(f"| {kind} | {correlation} | {' | '.join(f'{each:.1%}' for each in means)} |")

    print("\n| Outcome | Predictors | No terms | Mean terms | Most terms |\n" + "|---" * 5 + "|")
    for kind, columns in product(("continuous", "binary"), (10, 74, 685)):
        terms = np.array([noise_terms(kind, columns, seed) for seed in range(TABLES)])
        print(f"| {kind} | {columns} | {np.mean(terms == 0):.0%} | {terms.mean():.2f} | {terms.max()} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()

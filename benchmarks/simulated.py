"""Simulated tables of any size, on which nothing was tuned."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit


def simulate(rows: int, columns: int, *, binary: bool) -> pd.DataFrame:
    """Curved effects, a pair, a category and gaps, among columns of noise. The last column is 'outcome'."""
    random = np.random.default_rng(rows + columns)
    x = random.normal(size=(rows, columns - 1)).round(3)
    stage = random.choice(["I", "II", "III"], rows)
    score = (
        x[:, 0] + np.sin(2 * x[:, 1]) + 0.5 * x[:, 2] ** 2 + 0.8 * x[:, 0] * x[:, 3] + (stage == "III") - 1
    )
    x[random.random(rows) < 0.05, 1] = np.nan
    outcome = (random.random(rows) < expit(score)).astype(int) if binary else score + random.normal(size=rows)
    return pd.DataFrame(x).add_prefix("x").assign(stage=stage, outcome=outcome)


def write_table(folder: Path, rows: int, columns: int, *, binary: bool) -> Path:
    path = folder / f"simulated {rows} by {columns}.csv"
    simulate(rows, columns, binary=binary).to_csv(path, index=False)
    return path

"""The real tables in the folder that SKT_REFERENCE_DATA names, with their fixed folds."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Reference:
    X: pd.DataFrame
    y: np.ndarray
    groups: np.ndarray | None
    folds: np.ndarray
    is_continuous: bool


def folder() -> Path:
    if "SKT_REFERENCE_DATA" not in os.environ:
        sys.exit("Set SKT_REFERENCE_DATA to the folder of reference data.")
    return Path(os.environ["SKT_REFERENCE_DATA"]) / "tables"


def load(name: str) -> Reference:
    """Read as the peers read it: text columns are categories, and numeric ones numbers."""
    index, folds = (json.loads((folder() / each).read_text("utf-8")) for each in ("index.json", "folds.json"))
    entry = next(each for each in index if each["name"] == name)
    table = pd.read_csv(folder() / entry["file"]).dropna(subset=entry["target"])
    y = table.pop(entry["target"])
    groups = table.pop(entry["group"]).to_numpy() if entry["group"] else None
    is_continuous = entry["task"] == "regression"
    return Reference(
        table.drop(columns=entry["drop"], errors="ignore"),
        y.to_numpy() if is_continuous else pd.factorize(y, sort=True)[0],
        groups,
        np.array(list(folds[name]), dtype=int),
        is_continuous,
    )

"""Every learner's defaults on every reference table. SUPANOVA's own tests cover its two fits."""

import json

import numpy as np
import pandas as pd
import pytest

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.registry import LEARNERS

KINDS = {
    "binary": OutcomeKind.BINARY,
    "multiclass": OutcomeKind.CLASSES,
    "regression": OutcomeKind.CONTINUOUS,
}


@pytest.mark.parametrize("name", [name for name in LEARNERS if not name.startswith("supanova")])
@pytest.mark.sweep("logistic", "linear", "lda")
def test_the_defaults_converge_and_predict(name, reference_folder):
    for entry in json.loads((reference_folder / "tables/index.json").read_text("utf-8")):
        if not (estimator := LEARNERS[name].estimators.get(KINDS[entry["task"]])):
            continue
        table = pd.read_csv(reference_folder / "tables" / entry["file"]).dropna(subset=entry["target"])
        y, groups = table.pop(entry["target"]), table.pop(entry["group"]) if entry["group"] else None
        X = table.drop(columns=entry["drop"], errors="ignore")
        model = estimator().fit(X, y, groups=groups)
        predicted = model.predict(X[:50]) if entry["task"] == "regression" else model.predict_proba(X[:50])
        assert model.account_.has_converged, entry["name"]
        assert np.isfinite(predicted).all(), entry["name"]

"""Effects that cancel get a caution, and no nomogram that would be misread."""

import numpy as np
import pandas as pd
import pytest

from skt_desktop import LogisticClassifier
from skt_desktop.reporting.cancelling import cancelling_pairs
from skt_desktop.reporting.nomogram import readable_nomogram
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.models import model_of


@pytest.fixture
def twins():
    """'y' follows the small difference between 'a' and 'b'."""
    random = np.random.default_rng(0)
    a, gap, c, noise = random.normal(size=(4, 150))
    return pd.DataFrame({"a": a, "b": a + gap / 100, "c": c, "y": gap + c + noise})


@pytest.mark.parametrize(("learner", "moved"), [("logistic", "the risk"), ("linear", "the prediction")])
def test_a_pair_that_cancels_is_named_and_has_no_nomogram(twins, request_for, using, learner, moved):
    table = twins.assign(y=1 * (twins["y"] > 0)) if learner == "logistic" else twins
    run = run_fit(using(request_for(table, outcome="y"), learner, penalty="none"))
    (caution,) = (each for each in run.results.overview.cautions if "cancel" in each)
    assert all(part in caution for part in ("'a'", "'b'", "leave one out, or use a penalty"))
    ((paragraph,),) = (each.blocks for each in run.results.final_model if each.title == "Nomogram")
    assert f"a single point would move {moved}" in paragraph.text
    model = model_of(run)
    assert readable_nomogram(model.estimator, model.inputs, model.target, model.estimates) == paragraph.text


def test_like_predictors_that_share_an_effect_are_not_named(twins):
    X = twins[["a", "b", "c"]]
    model = LogisticClassifier(penalty="ridge").fit(
        X, twins["a"] + np.random.default_rng(1).normal(size=150) > 0
    )
    assert cancelling_pairs(model, X) == []


def test_a_pair_is_found_among_several_classes(twins):
    X = twins[["a", "b", "c"]]
    model = LogisticClassifier(penalty="none").fit(X, np.digitize(twins["y"], [-1, 1]))
    assert list(map(set, cancelling_pairs(model, X))) == [{"a", "b"}]

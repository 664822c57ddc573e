"""What the user imposed on a model is not reported as something found."""

import numpy as np
import pandas as pd
import pytest

from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.workflows.fit import run_fit


def test_a_forced_term_is_marked_and_not_counted_as_chosen(continuous_run, using):
    run = run_fit(using(continuous_run.request, "supanova", always_include=("sex",)))
    guide, table = run.results.model[0].blocks
    chosen = {name.partition(". ")[2]: folds for name, _, folds in table.rows}
    assert (chosen["sex"], chosen["dose"]) == ("always included", "5 of 5")
    assert "your choice" in guide.text
    assert run.results.overview.figures[1].note == "Always included: 'sex'."
    assert CSV_FILES["terms.csv"](run.findings).query("always_included == 'yes'")["term"].tolist() == ["sex"]


@pytest.mark.parametrize(
    ("settings", "reason"), [({"interactions": "none"}, "switched off"), ({"max_terms": 1}, "limit on terms")]
)
@pytest.mark.parametrize("learner", ["supanova", "supanova-2006"])
def test_interactions_that_had_no_chance_are_not_said_to_be_absent(
    request_for, using, learner, settings, reason
):
    X = pd.DataFrame(np.random.default_rng(0).uniform(size=(100, 3)), columns=[*"abc"])
    request = request_for(X.assign(y=5 * X["a"] - 2.5 + 0.3 * X["b"]), outcome="y", brought_back={"a"})
    terms, interactions, *_ = run_fit(using(request, learner, **settings)).results.model
    (paragraph,) = interactions.blocks
    assert reason in paragraph.text
    assert "whatever" not in paragraph.text
    assert ("reached the limit" in terms.blocks[0].text) == ("max_terms" in settings)


def test_an_empty_model_says_why_its_held_out_risks_differ(request_for):
    run = run_fit(request_for(pd.DataFrame({"x": [1, 1, 2, 2] * 21, "y": [0, 1] * 42}), outcome="y"))
    assert "the same risk" in run.results.overview.text
    assert "each fold’s model has its own average" in run.results.overview.text

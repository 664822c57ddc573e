"""The shared preprocessing, and the splits inside the training rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from skt_desktop.core.errors import DataError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners import encoding
from skt_desktop.learners.encoding import learn_encoding
from skt_desktop.learners.problem import Problem


def test_a_gap_stands_at_the_median_and_is_an_input_once_it_is_common():
    frame = pd.DataFrame({"few": [np.nan, *range(19)], "many": [*[np.nan] * 5, *range(14), 100]})
    found = learn_encoding(frame, with_references=True)
    assert found.levels == ("", "", "(missing)")
    values = found.transform(frame) * found.scales + found.centres
    np.testing.assert_allclose(values[[0, -1]], [[9, 7, 1], [18, 100, 0]])


def test_any_two_categories_are_equally_far_apart():
    for labels in (["a", "b"], ["a", "b", "c", "d"], [0, 1]):
        frame = pd.DataFrame({"x": labels * 3 + labels[:1] * 20})
        rows = learn_encoding(frame, with_references=False).transform(frame)[: len(labels)]
        np.testing.assert_allclose(pdist(rows), 2)


def test_a_rare_first_category_is_not_the_reference_and_an_unknown_one_is_the_average():
    frame = pd.DataFrame({"x": ["a"] * 2 + ["b"] * 10 + ["c"] * 28 + ["lone"]})
    found = learn_encoding(frame, with_references=True)
    assert (found.categories[0].reference, found.levels) == ("b", ("a", "c"))
    rows = found.transform(pd.concat([frame, pd.DataFrame({"x": ["new"]})]))
    np.testing.assert_allclose(rows[-2:], [rows[:40].mean(axis=0)] * 2)


def test_a_matrix_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(encoding, "MOST_CELLS", 100)
    with pytest.raises(DataError, match="counting each category"):
        learn_encoding(pd.DataFrame({"x": [*"abcdefghij"] * 2}), with_references=False)


@given(st.integers(0, 10_000), st.integers(4, 80), st.integers(1, 4))
def test_an_inner_split_keeps_patients_whole_and_can_learn_every_class(seed, patients, repeats):
    random = np.random.default_rng(seed)
    patient = np.arange(patients).repeat(repeats)
    classes = np.append([0, 1, 2], random.choice(3, len(patient) - 3, p=[0.8, 0.17, 0.03]))
    problem = Problem(np.zeros((len(patient), 1)), np.eye(3)[classes], OutcomeKind.CLASSES, patient)
    for each in (problem, problem.sample(10)):
        splits = each.held_out(5)
        assert splits.sum(axis=0).max(initial=0) <= 1
        for held in splits:
            assert not set(each.patients[held]) & set(each.patients[~held])
            assert each.y[~held].any(axis=0).all()

"""The cohort table's figures and tests, against SciPy's one column at a time."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.validation.characteristics import by_cohort, by_outcome
from skt_desktop.validation.group_tests import independence, kruskal_wallis, spearman, welch
from skt_desktop.workflows.planning import plan_of


@given(st.integers(0, 999), st.integers(2, 4))
def test_the_tests_of_numbers_are_scipys(seed, count):
    random, codes = np.random.default_rng(seed), np.arange(60) % count
    X, y = (1e6 + random.normal(size=(3, 60)) * (1 + codes)).round(1), random.normal(size=60)
    X[random.random(X.shape) < 0.15] = np.nan
    members = 1.0 * (codes == np.arange(count)[:, None])
    for x, *found in zip(X, welch(X, members), kruskal_wallis(X, members), *spearman(X, y), strict=True):
        groups = [x[(codes == k) & ~np.isnan(x)] - 1e6 for k in range(count)]
        expected = stats.f_oneway(*groups, equal_var=False).pvalue, stats.kruskal(*groups).pvalue
        assert found == pytest.approx(
            [*expected, *stats.spearmanr(x, y, nan_policy="omit")], rel=1e-6, abs=1e-9
        )


def test_a_few_values_get_no_rank_test():
    X = np.array([[1.0, 2, 3, 4, 5, 6]])
    assert np.isnan([*kruskal_wallis(X, np.eye(2).repeat(3, axis=1)), *spearman(X, X[0])[1]]).all()


def test_small_counts_get_fishers_test_whatever_the_tables_size():
    assert independence(np.array([[30, 20], [15, 35]])) == ("χ²", pytest.approx(stats.chi2.sf(100 / 11, 1)))
    assert independence(np.array([[3, 1], [1, 3], [0, 0]])) == ("Fisher", pytest.approx(17 / 35))
    counts = np.array([[8, 2], [1, 5], [3, 3]])
    tables = [
        np.array([[a, 10 - a], [b, 6 - b], [12 - a - b, a + b - 6]]) for a in range(11) for b in range(7)
    ]
    law = stats.random_table(counts.sum(axis=1), counts.sum(axis=0))
    chances = np.array([law.pmf(table) for table in tables if table.min() >= 0])
    assert independence(counts)[1] == pytest.approx(
        chances[chances <= law.pmf(counts) + 1e-12].sum(), abs=0.01
    )
    assert independence(np.array([[50_000, 50_000], [20_000, 20_000], [1, 1]]))[1] > 0.9


@pytest.fixture
def lines(clinic, request_for):
    clinic["crp"] = np.random.default_rng(0).lognormal(size=160).round(2)

    def described(table=clinic, **roles):
        request = request_for(table, **roles)
        return {
            each.name: each for each in by_outcome(request.dataset, plan_of(request).cohort, UNWATCHED).lines
        }

    return described


def test_each_column_gets_the_summary_and_test_that_suit_it(lines, clinic):
    found = lines(
        outcome="status", event="Sick", left_out=frozenset(["score"]), used=frozenset(["patient_id"])
    )
    assert {name: each.test for name, each in found.items()} == {
        "dose": "Welch",
        "age": "Welch",
        "sex": "χ²",
        "crp": "Mann–Whitney",
    }
    sick = clinic[clinic["status"] == "Sick"]
    assert found["age"].figures[:, 2] == pytest.approx([sick["age"].mean(), sick["age"].std()])
    assert found["crp"].figures[:, 2] == pytest.approx(sick["crp"].quantile([0.5, 0.25, 0.75]))
    assert found["sex"].figures[:, 2].tolist() == sick["sex"].value_counts().sort_index().tolist()
    assert [each.q for each in found.values()] == pytest.approx(
        stats.false_discovery_control([each.p for each in found.values()])
    )


def test_copies_of_a_patient_are_no_more_evidence(lines, clinic):
    once, thrice = (lines(clinic.loc[clinic.index.repeat(k)], outcome="score") for k in (1, 3))
    assert [each.p for each in thrice.values()][1:] == [each.p for each in once.values()][1:]
    assert once["dose"].effect == pytest.approx(stats.spearmanr(clinic["dose"], clinic["score"]).statistic)


def test_false_discoveries_among_noise_are_controlled(lines):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 300)).round(2)).add_prefix("x")
    found = lines(table.assign(y=np.arange(80) % 2), outcome="y").values()
    assert sum(each.p < 0.05 for each in found) > 5
    assert not any(each.q < 0.05 for each in found)


def test_the_standardised_difference_is_test_minus_training(clinic, request_for, validated):
    is_test = (clinic.index % 3 == 0) & ((clinic["sex"] == "female") | (clinic.index % 2 == 0))
    request = request_for(clinic.assign(is_test=is_test), outcome="score")
    plan = plan_of(validated(request, scheme="column", column="is_test"))
    found = {each.name: each.effect for each in by_cohort(request.dataset, plan, UNWATCHED).lines}
    for name, values, ddof in [("dose", clinic["dose"], 1), ("sex", clinic["sex"] == "male", 0)]:
        groups = values.groupby(is_test)
        assert found[name] == pytest.approx(
            groups.mean().diff().iloc[1] / groups.var(ddof=ddof).mean() ** 0.5
        )

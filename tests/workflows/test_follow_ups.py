"""Stability, the permutation test, subgroups and a picked threshold."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from skt_desktop import SupanovaClassifier
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import UNWATCHED, Cancelled, Monitor
from skt_desktop.reporting.csv_files import CSV_FILES, METHOD_FILES
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.validation.permutation import shuffle_outcomes
from skt_desktop.validation.resampling import bootstrap_rows
from skt_desktop.validation.subgroups import by_column
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import (
    at_threshold,
    check_against_chance,
    check_stability,
    run_again,
    with_subgroups,
)


def test_stability_is_that_of_the_python_estimator_on_the_same_bootstraps(binary_run):
    live, findings = [], binary_run.findings
    run = check_stability(binary_run, Monitor(on_partial=live.append), count=12)
    X, y = findings.frame, findings.cohort.y
    models = [
        SupanovaClassifier().fit(X.iloc[r], y[r], groups=r)
        for r in islice(bootstrap_rows(findings.cohort, 0), 12)
    ]
    moves = (
        np.array([model.predict_proba(X)[:, 1] for model in models]) - findings.model.predict_proba(X)[:, 1]
    )
    np.testing.assert_allclose(
        METHOD_FILES["stability.csv"](run.findings)["mean_move"], np.abs(moves).mean(axis=0)
    )
    chosen = METHOD_FILES["stability_terms.csv"](run.findings).set_index("term")["chosen"]
    assert (chosen["dose"], chosen["sex"]) == (12, sum(("sex",) in model.terms_ for model in models))
    assert "1 of 12 bootstraps so far" in live[0].sections[0].blocks[0].text
    assert (run.findings.model, binary_run.findings.stability) == (findings.model, None)


def test_a_term_picked_from_noise_is_called_fragile(request_for, using):
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 40)).round(2)).add_prefix("x")
    request = using(
        request_for(table.assign(y=np.arange(60) % 2), outcome="y"),
        "logistic",
        stepwise="forward",
        criterion="aic",
    )
    run = check_stability(run_fit(request), count=20)
    assert any("Most of the 20 bootstraps did without" in each for each in run.results.overview.cautions)


def test_every_learner_can_be_checked(classes_run):
    run = check_against_chance(check_stability(classes_run, count=3), count=1)
    assert [section.title for section in run.results.robustness] == ["Stability", "Permutation test"]
    assert 0 < run.findings.stability.moves.mean() < 0.25
    assert run.findings.permutation.p == 0.5


@pytest.mark.parametrize("check", [check_stability, check_against_chance])
def test_a_check_stops(check, binary_run):
    monitor = Monitor(on_partial=lambda _: monitor.stop.set())
    with pytest.raises(Cancelled):
        check(binary_run, monitor)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"scheme": "share"},
        {"scheme": "bootstrap", "bootstraps": 20},
        {"scheme": "sites", "column": "sex"},
    ],
)
def test_a_real_signal_beats_every_shuffle(settings, continuous_run, validated, using):
    run = run_fit(using(validated(continuous_run.request, **settings), "linear"))
    test = check_against_chance(run, count=19).findings.permutation
    assert (test.as_good, test.p) == (0, 0.05)
    assert test.shuffled.mean() == pytest.approx(run.findings.cohort.y.std(), rel=0.2)


def test_noise_with_repeated_patients_gives_even_p_values(request_for, validated, using):
    found = []
    for seed in range(12):
        random, patient = np.random.default_rng(seed), np.arange(24).repeat(3)
        table = (
            pd.DataFrame(random.normal(size=(24, 2))[patient])
            .add_prefix("x")
            .assign(patient=patient, y=patient % 2)
        )
        run = run_fit(using(validated(request_for(table, outcome="y"), folds=2), "lda"))
        found.append(check_against_chance(run, count=19).findings.permutation.p)
    assert np.mean(found) == pytest.approx(0.525, abs=0.2)
    assert np.sum(np.array(found) <= 0.05) <= 2


@given(st.integers(0, 999))
def test_a_shuffle_moves_whole_patients_within_their_stratum(held_out_of, seed):
    random = np.random.default_rng(seed)
    patients = pd.factorize(random.permutation(np.arange(30).repeat(random.integers(1, 5, 30))))[0]
    cohort = held_out_of(patients + 2, patients, patients).cohort
    donors = pd.Series(shuffle_outcomes(cohort, patients % 3, random).y - 2).groupby(patients)
    assert donors.nunique().max() == 1
    assert sorted(donors.first()) == list(range(30))
    assert (donors.first() % 3 == np.arange(30) % 3).all()


def test_subgroups_are_measured_on_their_own_held_out_rows(binary_run, clinic):
    run = with_subgroups(binary_run, ["SEX", "age", "sex"])
    sexes, ages = run.findings.subgroups
    for group in sexes.groups:
        own = (clinic["sex"] == group.name).to_numpy()
        expected = roc_auc_score(clinic["status"][own] == "Sick", run.findings.held_out.predicted[own])
        assert group.estimates[0].value == pytest.approx(expected)
    low, high = (float(word) for word in ages.groups[1].name.split()[1::2])
    assert [group.held_out.row_count for group in ages.groups[1::2]] == [
        clinic["age"].between(low, high, "right").sum(),
        8,
    ]
    assert [group.is_small for group in ages.groups][-1]
    with pytest.raises(SettingError, match="'patient_id' cannot make subgroups"):
        with_subgroups(binary_run, ["patient_id"])


@pytest.mark.parametrize("is_binary", [True, False])
def test_many_small_groups_are_seldom_called_different_but_a_poor_one_is(is_binary, held_out_of):
    random, rows = np.random.default_rng(0), np.arange(12 * 40)
    column = Column("g", ColumnKind.CATEGORY, pd.Categorical((rows // 40).astype(str)))

    def p_value(noise):
        y = 1.0 * (rows % 40 < 12) if is_binary else random.normal(size=len(rows))
        score = 1.3 * y + noise * random.normal(size=len(rows))
        return by_column(
            held_out_of(y, 1 / (1 + np.exp(-score)) if is_binary else score), column, UNWATCHED
        ).p

    assert np.mean([p_value(1) < 0.05 for _ in range(40)]) <= 0.1
    assert p_value(np.where(rows < 200, 8, 0.6)) < 0.01


def test_a_threshold_that_is_set_stays_with_the_model(request_for, validated):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"dose": random.normal(size=300)})
    table["y"] = (table["dose"] + random.normal(size=300)).rank() > 270
    run = run_fit(validated(request_for(table, outcome="y"), threshold=0.15))
    predictions = CSV_FILES["predictions.csv"](run.findings)
    assert (predictions["observed"].mean(), set(predictions["threshold"])) == (0.1, {0.15})
    assert (
        (predictions["predicted"] >= 0.15)
        == (predictions["predicted_class"] == run.findings.cohort.target.event)
    ).all()
    assert dict(CSV_FILES["run.csv"](run.findings).to_numpy())["Threshold"] == "0.15, set before the run"
    assert "--threshold 0.15" in run.command().options
    assert "optimistic" not in repr(run.results.overview.tiles)


def test_a_picked_threshold_is_optimistic_wherever_it_counts(binary_run, validated):
    grouped = with_subgroups(binary_run, ["sex"])
    run = at_threshold(grouped, 0.2)
    expected = with_subgroups(run_fit(validated(binary_run.request, threshold=0.2)), ["sex"]).findings
    assert run.findings.estimates == expected.estimates
    assert run.findings.subgroups[0].groups[0].estimates == expected.subgroups[0].groups[0].estimates
    assert ["optimistic" in tile.detail for tile in run.results.overview.tiles] == [
        False,
        False,
        True,
        True,
        True,
    ]
    assert "optimistic" in run.results.plots["confusion"].x.label
    assert "optimistic" in run.report().cover[2].text
    assert "optimistic" in run.command().caveats[0]
    assert CSV_FILES["metrics.csv"](run.findings)["metric"].str.endswith("(optimistic)").sum() == 5
    assert "sensitivity (optimistic)" in METHOD_FILES["folds.csv"](run.findings)
    assert "sensitivity (optimistic)" in set(METHOD_FILES["subgroups.csv"](run.findings)["metric"])
    assert at_threshold(run, None).findings.estimates == binary_run.findings.estimates
    compared = run_comparison(run.request, ["supanova", "lda"], known={"supanova": run})
    assert compared.standings.scored["supanova"].held_out.threshold == binary_run.findings.held_out.threshold


def test_running_again_keeps_the_subgroups_and_only_the_checks_that_still_hold(binary_run, validated):
    earlier = check_stability(with_subgroups(binary_run, ["sex"]), count=2)
    same, other = (run_again(validated(earlier.request, seed=seed), earlier).findings for seed in (0, 1))
    assert (same.stability, other.stability) == (earlier.findings.stability, None)
    assert [each.column for each in other.subgroups] == ["sex"]

"""Paired tests, resampled measures and permutation importance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, t
from sklearn.inspection import permutation_importance

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.validation.differences import Scored, differences, holm
from skt_desktop.validation.measures import COMPARED, MEASURES, measures_of
from skt_desktop.validation.roc import delong_difference
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.fit import run_fit


@pytest.mark.parametrize(
    ("first", "second", "z", "p"),
    [
        ("wfns", "s100b", 2.20898359144091, 0.0271757822291882),
        ("wfns", "ndka", 2.79777591868904, 0.00514557970691098),
        ("ndka", "s100b", -1.39077002573558, 0.164295175223054),
    ],
)
def test_delongs_paired_test_is_that_of_proc(first, second, z, p, reference):
    table = pd.read_csv(reference("asah")[0])
    change, variance = delong_difference(
        1.0 * (table["outcome"] == "Poor").to_numpy(), table[first].to_numpy(), table[second].to_numpy()
    )
    assert (change / variance**0.5, 2 * norm.sf(abs(change) / variance**0.5)) == pytest.approx(
        (z, p), rel=1e-9
    )


def test_holms_adjustment():
    np.testing.assert_allclose(holm(np.array([0.01, 0.04, 0.03, 0.005, 0.7])), [0.04, 0.09, 0.09, 0.025, 0.7])


def test_a_resampled_difference_has_the_paired_standard_error(binary_run):
    scored = run_comparison(binary_run.request, ["lda", "grnn"]).standings.scored
    auc, brier, *_ = MEASURES[OutcomeKind.BINARY]
    (found,), y = differences(scored, brier), binary_run.findings.cohort.y
    first, second = (scored[name].held_out.predicted for name in (found.first, found.second))
    changes = (first - y) ** 2 - (second - y) ** 2
    assert found.estimate.value == pytest.approx(changes.mean())
    assert np.ptp(found.estimate.interval) == pytest.approx(2 * 1.975 * changes.std() / 160**0.5, rel=0.07)
    change, variance = delong_difference(y, first, second)
    assert differences(scored, auc)[0].p == pytest.approx(2 * norm.sf(change / variance**0.5))


def test_the_adjusted_p_allows_for_the_spread_between_folds(continuous_run):
    held_out, rmse = continuous_run.findings.held_out, MEASURES[OutcomeKind.CONTINUOUS][0]
    spoilt = replace(held_out, predicted=held_out.predicted + 6 * (held_out.fold == 0))
    scored = {name: Scored.of(each) for name, each in [("a", held_out), ("b", spoilt)]}
    (found,) = differences(scored, rmse)
    changes = scored["a"].by_fold["rmse"] - scored["b"].by_fold["rmse"]
    error = changes.std(ddof=1) * np.sqrt(1 / 5 + 1 / 4)
    assert found.adjusted_p == pytest.approx(2 * t.sf(-found.estimate.value / error, 159))
    assert (found.p < 0.001, found.is_clear) == (True, False)


def test_rows_entered_twice_under_other_identifiers_do_not_leak(request_for, using):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 5)).round(3)).add_prefix("x")
    table = pd.concat([table.assign(y=np.arange(100) % 2)] * 2).assign(patient_id=np.arange(200))
    findings = run_fit(using(request_for(table, outcome="y"), "grnn")).findings
    assert findings.study.roles.patient == "patient_id"
    assert findings.estimates[0].value < 0.62
    assert findings.model.sigma_ > 0.5
    assert any("100 patients with rows identical" in note for note in findings.cohort.notes)


def test_a_learner_cannot_be_told_from_itself(binary_run):
    one = Scored.of(binary_run.findings.held_out)
    for measure in measures_of(OutcomeKind.BINARY, COMPARED):
        (found,) = differences({"lda": one, "svm": one}, measure)
        assert (found.p, found.is_clear) == (1, False)


def test_copies_of_a_patient_do_not_narrow_a_difference(clinic, request_for):
    widths = []
    for copies in (1, 4):
        table = clinic.drop(columns="score").loc[clinic.index.repeat(copies)]
        scored = run_comparison(
            request_for(table, outcome="status", event="Sick"), ["lda", "grnn"]
        ).standings.scored
        widths.append(np.ptp(differences(scored, MEASURES[OutcomeKind.BINARY][0])[0].estimate.interval))
    assert widths[1] == pytest.approx(widths[0], rel=0.25)


def test_importance_is_scikit_learns_on_the_held_out_rows(clinic, request_for, using):
    table = clinic.drop(columns="status").assign(noise=np.random.default_rng(0).normal(size=160))
    findings = run_fit(using(request_for(table, outcome="score"), "grnn")).findings
    held_out, expected = findings.held_out, np.zeros(4)
    for k, model in enumerate(held_out.models):
        X, y = findings.frame[held_out.fold == k], findings.cohort.y[held_out.fold == k]
        found = permutation_importance(
            model, X, y, scoring="neg_mean_squared_error", n_repeats=15, random_state=0
        )
        expected += found.importances_mean / 5
    rises = dict(zip(findings.importance.predictors, findings.importance.rises, strict=True))
    np.testing.assert_allclose([rises[name] for name in findings.frame], expected, rtol=0.12, atol=0.4)
    assert findings.importance.predictors[::3] == ("dose", "noise")


@pytest.mark.parametrize(
    ("name", "settings"),
    [("logistic", {"stepwise": "forward", "criterion": "bic"}), ("logistic", {"penalty": "lasso"})],
)
def test_selecting_among_noise_scores_as_guessing(name, settings, request_for, using):
    areas = []
    for seed in range(4):
        table = pd.DataFrame(np.random.default_rng(seed).normal(size=(80, 500)).round(3)).add_prefix("x")
        request = using(request_for(table.assign(y=np.arange(80) % 2), outcome="y"), name, **settings)
        areas.append(run_fit(request).findings.estimates[0].value)
    assert np.mean(areas) == pytest.approx(0.5, abs=0.1)


def test_near_identical_rows_of_a_random_outcome_score_as_guessing(learner, request_for, using):
    areas = []
    for seed in range(3):
        random, patient = np.random.default_rng(seed), np.arange(30).repeat(9)
        table = pd.DataFrame(
            random.normal(size=(30, 4))[patient] + 0.01 * random.normal(size=(270, 4))
        ).add_prefix("x")
        request = request_for(table.assign(patient=patient, y=patient % 2), outcome="y")
        areas.append(run_fit(using(request, learner)).findings.estimates[0].value)
    assert np.mean(areas) < 0.65

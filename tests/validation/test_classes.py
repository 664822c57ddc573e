"""Validation of an outcome with three or more classes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics
from sklearn.base import clone
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.folds import assign_folds
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.measures import MEASURES
from skt_desktop.validation.predictions import ClassPredictions, Predictions, class_from_risks
from skt_desktop.validation.roc import delong, delong_interval
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.planning import plan_of

SHARES = np.array([0.6, 0.3, 0.1])


def simulated(seed, rows=400):
    random = np.random.default_rng(seed)
    y = random.choice(3, rows, p=SHARES)
    return y.astype(float), softmax(np.eye(3)[y] + random.normal(size=(rows, 3)) + np.log(SHARES), axis=1)


def cohort_of(y, patients):
    target = Target("y", OutcomeKind.CLASSES, classes=("a", "b", "c"))
    return Cohort(target, np.array(y, dtype=float), *[np.arange(len(y))] * 2, patients, patients, (), ())


def test_the_measures_are_scikit_learns():
    y, risks = simulated(0)
    predictions = ClassPredictions(y, risks, SHARES)
    called = (risks / SHARES).argmax(axis=1)
    assert {each.key: each.compute(predictions) for each in MEASURES[OutcomeKind.CLASSES]} == pytest.approx(
        {
            "auc": metrics.roc_auc_score(y, risks, multi_class="ovr"),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, called),
            "accuracy": metrics.accuracy_score(y, called),
            "brier": metrics.brier_score_loss(y, risks),
            "log_loss": metrics.log_loss(y, risks),
        }
    )
    np.testing.assert_array_equal(predictions.confusion(), metrics.confusion_matrix(y, called))


def test_a_fold_without_a_class_has_no_mean_over_the_classes():
    y, risks = simulated(0)
    predictions = ClassPredictions(y[y < 2], risks[y < 2], SHARES)
    undefined = [each.key for each in MEASURES[OutcomeKind.CLASSES] if np.isnan(each.compute(predictions))]
    assert undefined == ["auc", "balanced_accuracy"]


def test_with_two_classes_the_rule_is_the_threshold_at_the_share_of_events():
    risk = np.random.default_rng(0).random(200)
    called = class_from_risks(np.column_stack([1 - risk, risk]), np.array([0.85, 0.15]))
    np.testing.assert_array_equal(called, Predictions(risk, risk, 0.15).predicts_event)


def test_the_mean_aucs_variance_is_its_variance_over_new_samples():
    areas, variances = np.array([delong(*simulated(seed)) for seed in range(400)]).T
    assert np.sqrt(variances.mean()) == pytest.approx(areas.std(), rel=0.1)


def test_copies_of_patients_do_not_narrow_the_interval(held_out_of):
    y, risks = simulated(1)
    patients = np.arange(len(y)).repeat(4)
    (resampled,) = estimates_of(
        held_out_of(y[patients], risks[patients], patients), MEASURES[OutcomeKind.CLASSES][:1]
    )
    assert resampled.interval == pytest.approx(delong_interval(y, risks), abs=0.01)


@given(st.integers(2, 8), st.lists(st.integers(0, 30), min_size=3, max_size=3), st.integers(0, 999))
def test_folds_are_even_in_every_class_and_keep_patients_whole(folds, extra, seed):
    random = np.random.default_rng(seed)
    outcome = random.permutation(np.arange(3).repeat(folds + np.array(extra)))
    patients = np.arange(len(outcome)).repeat(random.integers(1, 4, len(outcome)))
    by_patient = pd.Series(assign_folds(cohort_of(outcome[patients], patients), folds, seed)).groupby(
        patients
    )
    assert by_patient.nunique().max() == 1
    for value in range(3):
        assert np.ptp(np.bincount(by_patient.first()[outcome == value], minlength=folds)) <= 1


def test_a_class_is_never_silently_absent_from_training():
    cohort = cohort_of([0, 1, 0, 1, 1, 1, 2, 2, 2, 2, 2], np.array([0, 0, 1, 2, 2, 2, 3, 3, 4, 4, 4]))
    refusals = []
    for seed in range(20):
        try:
            fold = assign_folds(cohort, 2, seed)
        except SettingError as error:
            refusals.append(str(error))
        else:
            assert all(set(cohort.y[fold != k]) == {0, 1, 2} for k in range(2))
    assert 0 < len(refusals) < 20
    assert "y = b fell in one fold" in refusals[0]


def test_a_rare_class_is_named_with_the_remedy(graded, request_for, using, learner):
    graded.loc[:2, "grade"] = "sever"
    with pytest.raises(SettingError, match=r"3 patients with grade = sever.*at most 3 folds.*slip"):
        plan_of(using(request_for(graded, outcome="grade"), learner))


def test_a_learner_without_classes_objects(graded, request_for, monkeypatch):
    default = LEARNERS["supanova"]
    only = {OutcomeKind.BINARY: default.estimators[OutcomeKind.BINARY]}
    monkeypatch.setitem(LEARNERS, "supanova", replace(default, estimators=only))
    with pytest.raises(DataError, match=r"needs an outcome that is binary.*'grade' is several classes"):
        run_fit(request_for(graded, outcome="grade"))


def test_risks_are_those_of_the_python_estimator_on_the_same_folds(classes_run, graded):
    findings = classes_run.findings
    X, folds = graded[["dose", "age", "sex"]], PredefinedSplit(findings.held_out.fold)
    expected = cross_val_predict(clone(findings.model), X, graded["grade"], cv=folds, method="predict_proba")
    np.testing.assert_allclose(findings.held_out.predicted, expected, atol=1e-10)


@pytest.mark.parametrize(("name", "least_auc"), [("iris", 0.98), ("pbc", 0.63)])
@pytest.mark.sweep("iris")
def test_real_tables(name, least_auc, reference, using, learner):
    path, entry = reference(name)
    request = open_source(str(path))
    roles = replace(request.roles, outcome=entry["target"], left_out=frozenset(entry["drop"]))
    findings = run_fit(using(replace(request, roles=roles), learner)).findings
    assert findings.cohort.target.classes == tuple(entry["class_counts"])
    assert np.bincount(findings.cohort.y.astype(int)).tolist() == list(entry["class_counts"].values())
    assert findings.estimates[0].value > least_auc

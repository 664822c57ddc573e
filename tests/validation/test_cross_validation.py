from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from skt_desktop import SupanovaClassifier
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.folds import assign_folds
from skt_desktop.workflows.fit import run_fit


def cohort_of(y, patients, kind):
    return Cohort(Target("y", kind, "1", "0"), y, *[np.arange(len(y))] * 2, patients, patients, (), ())


@given(st.integers(2, 10), st.integers(0, 30), st.integers(0, 60), st.integers(0, 999))
def test_folds_are_even_in_events_and_keep_patients_whole(folds, more_events, more_others, seed):
    random = np.random.default_rng(seed)
    outcome = random.permutation(np.repeat([1.0, 0.0], [folds + more_events, folds + more_others]))
    patients = np.arange(len(outcome)).repeat(random.integers(1, 4, len(outcome)))
    fold = assign_folds(cohort_of(outcome[patients], patients, OutcomeKind.BINARY), folds, seed)
    by_patient = pd.Series(fold).groupby(patients)
    assert by_patient.nunique().max() == 1
    for value in (0, 1):
        assert np.ptp(np.bincount(by_patient.first()[outcome == value], minlength=folds)) <= 1


def test_a_continuous_outcome_is_stratified_and_the_seed_decides():
    y = np.random.default_rng(0).lognormal(size=200)
    cohort = cohort_of(y, np.arange(200), OutcomeKind.CONTINUOUS)
    first, again, other = (assign_folds(cohort, 5, seed) for seed in (0, 0, 1))
    assert np.bincount(first[y > np.quantile(y, 0.9)]).tolist() == [4] * 5
    assert (first == again).all()
    assert (first != other).any()


def test_predictions_are_those_of_the_python_estimator_on_the_same_folds(binary_run, clinic):
    held_out = binary_run.findings.held_out
    X, y = clinic[["dose", "age", "sex"]], clinic["status"] == "Sick"
    expected = cross_val_predict(
        SupanovaClassifier(), X, y, cv=PredefinedSplit(held_out.fold), method="predict_proba"
    )
    np.testing.assert_allclose(held_out.predicted, expected[:, 1], atol=1e-10)


def test_naming_the_other_event_mirrors_the_risks(binary_run):
    request = binary_run.request
    mirrored = run_fit(replace(request, roles=replace(request.roles, event="Well")))
    np.testing.assert_allclose(
        mirrored.findings.held_out.predicted, 1 - binary_run.findings.held_out.predicted
    )


def mean_auc(make_table, request_for, seeds):
    runs = [
        run_fit(request_for(make_table(np.random.default_rng(seed)), outcome="y")) for seed in range(seeds)
    ]
    return np.mean([run.findings.estimates[0].value for run in runs])


def test_many_noise_columns_score_as_chance(request_for):
    def table(random):
        return pd.DataFrame(random.normal(size=(80, 500)).round(2)).add_prefix("x").assign(y=[0, 1] * 40)

    assert mean_auc(table, request_for, seeds=6) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize(("named", "spread"), [(True, 0.3), (False, 0.01), (False, 0)])
def test_repeated_patients_with_random_outcomes_score_as_chance(named, spread, request_for):
    def table(random):
        patient = np.arange(30).repeat(9)
        X = random.normal(size=(30, 6))[patient] + spread * random.normal(size=(270, 6))
        frame = pd.DataFrame(X).add_prefix("x").assign(y=patient % 2)
        return frame.assign(subject=patient) if named else frame

    assert mean_auc(table, request_for, seeds=8) == pytest.approx(0.5, abs=0.12)
    run = run_fit(request_for(table(np.random.default_rng(0)), outcome="y"))
    assert "270 rows from 30 patients" in run.results.overview.text
    assert np.ptp(run.findings.estimates[0].interval) > 0.3


def test_a_stray_copy_of_a_row_stays_in_its_fold(clinic, request_for):
    table = clinic.drop(columns="patient_id").iloc[[*range(160), *range(5)]]
    fold = run_fit(request_for(table, outcome="score")).findings.held_out.fold
    assert fold[:5].tolist() == fold[160:].tolist()


def test_a_category_with_one_row_completes_with_a_note(clinic, request_for):
    clinic.loc[7, "sex"] = "other"
    run = run_fit(request_for(clinic, outcome="score"))
    assert np.isfinite(run.findings.held_out.predicted).all()
    assert any("single row in 'sex'" in note for note in run.findings.cohort.notes)

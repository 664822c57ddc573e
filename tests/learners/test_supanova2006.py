"""The 2006 SUPANOVA as its users meet it."""

import json
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.metrics import log_loss, root_mean_squared_error
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from skt_desktop import Supanova2006Classifier, Supanova2006Regressor
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Cancelled, Monitor
from skt_desktop.learners.explanation import MISSING
from skt_desktop.learners.supanova2006 import ridge, steps


@pytest.fixture
def X(clinic):
    return clinic[["dose", "age", "sex"]]


@pytest.fixture
def mixed():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 3, (120, 3)), columns=list("abc")).assign(
        flag=random.choice([2.0, 5.0], 120), stage=random.choice(["I", "II", "III"], 120)
    )
    y = frame.eval("4 * sin(3 * a) + flag + 3 * (a - 1) * (b - 1) * (c - 1)") + 4 * (frame["stage"] == "II")
    frame.loc[:5, "a"] = np.nan
    frame.loc[4:9, "stage"] = None
    return frame, y


def test_a_planted_curve_and_pair_are_the_strongest_terms():
    random = np.random.default_rng(0)
    x = random.random((250, 8))
    truth = np.sin(6 * x[:, 0]) + 4 * x[:, 1] * x[:, 2]
    model = Supanova2006Regressor().fit(x[:200], truth[:200] + random.normal(0, 0.1, 200))
    assert set(model.terms_[:2]) == {("x0",), ("x1", "x2")}
    assert root_mean_squared_error(truth[200:], model.predict(x[200:])) < truth.std() / 5


@pytest.mark.parametrize("classes", [2, 3])
def test_centred_contributions_add_up_to_the_log_odds(X, clinic, classes):
    model = Supanova2006Classifier().fit(X, pd.qcut(clinic["score"], classes, labels=False))
    parts, risks = model.contributions(X), model.predict_proba(X)
    score = model.intercept_ + parts.sum(axis=1)
    odds = np.exp(score if classes == 2 else score[:, -1] - score[:, 0])
    np.testing.assert_allclose(odds, risks[:, -1] / risks[:, 0])
    np.testing.assert_allclose(parts.mean(axis=0), 0, atol=1e-9)
    variances = parts.var(axis=0).reshape(len(model.terms_), -1).sum(axis=1)
    np.testing.assert_allclose(model.term_shares_, np.sort(variances)[::-1] / variances.sum())


def test_effects_are_the_contributions_on_their_grids(mixed):
    frame, y = mixed
    model = Supanova2006Regressor("all", max_terms=30, selection="lasso").fit(frame, y)
    assert {1, 2, 3, 4} <= {len(term) for term in model.terms_}
    for j, effect in enumerate(model.effects()):
        assert effect.values.shape == effect.sd.shape == tuple(map(len, effect.grids))
        assert np.isnan(effect.sd).all()
        assert effect.values.size <= (31**3 if len(effect.grids) <= 3 else 1024)
        cells = [np.arange(9) * (axis + 7) % len(grid) for axis, grid in enumerate(effect.grids)]
        rows = frame.head(9).copy()
        for name, grid, cell in zip(effect.predictors, effect.grids, cells, strict=True):
            rows[name] = np.array(grid, dtype=str if name == "stage" else float)[cell]
        np.testing.assert_allclose(effect.values[*cells], model.contributions(rows)[:, j], atol=1e-8)


def test_two_values_categories_and_gaps_have_their_own_effects(mixed):
    model = Supanova2006Regressor("none", max_terms=6).fit(*mixed)
    effects = {effect.predictors[0]: effect for effect in model.effects()}
    assert effects["flag"].grids == (("2", "5"),)
    assert effects["stage"].grids == (("I", "II", "III", MISSING),)
    assert effects["b"].missing is None
    gap = model.contributions(mixed[0])[0, model.terms_.index(("a",))]
    assert effects["a"].missing[0] == pytest.approx(gap)


def test_far_values_are_clipped_and_a_new_category_has_the_average_effect(X, clinic):
    model = Supanova2006Regressor("none").fit(X, clinic["score"])
    np.testing.assert_allclose(
        model.predict(X.assign(dose=1e9)), model.predict(X.assign(dose=X["dose"].max()))
    )
    parts = model.contributions(X.assign(sex="other"))
    np.testing.assert_allclose(parts[:, model.terms_.index(("sex",))], 0, atol=1e-9)


def test_the_names_of_categories_and_classes_have_no_say(X, clinic):
    sick = clinic["status"] == "Sick"
    risks = Supanova2006Classifier().fit(X, sick).predict_proba(X)
    renamed = X.assign(sex=X["sex"].map({"female": "Z", "male": "a"}))
    np.testing.assert_array_equal(Supanova2006Classifier().fit(renamed, sick).predict_proba(renamed), risks)
    np.testing.assert_allclose(Supanova2006Classifier().fit(X, ~sick).predict_proba(X), 1 - risks, atol=1e-6)


@pytest.mark.parametrize("unit", [1e-9, -3, 1e9])
def test_the_units_of_outcome_and_predictors_have_no_say(X, clinic, unit):
    expected = Supanova2006Regressor().fit(X, clinic["score"]).predict(X)
    other = X.assign(dose=abs(unit) * (X["dose"] + 100))
    predicted = Supanova2006Regressor().fit(other, unit * (clinic["score"] + 1000)).predict(other)
    np.testing.assert_allclose(predicted / unit - 1000, expected, rtol=1e-6)


def test_risks_are_calibrated_for_new_patients():
    random = np.random.default_rng(0)
    x = random.normal(size=(2400, 6))
    risk = expit(1.5 * x[:, 0] - x[:, 1] - 1)
    model = Supanova2006Classifier().fit(x[:400], random.random(400) < risk[:400])
    assert np.abs(model.predict_proba(x[400:])[:, 1] - risk[400:]).mean() < 0.08


@pytest.mark.parametrize("max_terms", [None, 15])
@pytest.mark.parametrize("copies", [1, 3])
def test_pure_noise_gives_risks_near_the_base_rate(max_terms, copies):
    random = np.random.default_rng(0)
    departures = []
    for _ in range(8):
        patients = np.tile(np.arange(60), copies)
        x, y = random.normal(size=(60, 12))[patients], (random.random(60) < 0.3)[patients]
        model = Supanova2006Classifier(max_terms=max_terms).fit(x, y, groups=patients)
        departures.append(np.abs(model.predict_proba(random.normal(size=(100, 12)))[:, 1] - y.mean()).mean())
    assert np.median(departures) < 1e-6
    assert np.mean(departures) < 0.03


def test_no_split_divides_a_patient_and_each_patient_is_held_out_once(X, clinic, monkeypatch):
    seen = []

    def watched(kernel, y, patients, monitor):
        seen.append(np.bincount(patients, minlength=50))
        return ridge.solve_ridge(kernel, y, patients, monitor)

    monkeypatch.setattr(steps, "solve_ridge", watched)
    patients = np.arange(160) % 50
    Supanova2006Classifier().fit(X, clinic["status"], groups=[f"P{each}" for each in patients])
    shares = np.array(seen) / np.bincount(patients)
    assert set(shares.ravel()) == {0, 1}
    # Each patient sits out S1 and S3 of one split.
    np.testing.assert_array_equal(np.sum(shares == 0, axis=0), 2)


def test_one_patient_is_refused(X, clinic):
    with pytest.raises(DataError, match="one patient"):
        Supanova2006Regressor().fit(X, clinic["score"], groups=np.zeros(len(X)))


@pytest.mark.parametrize("value", [0.0, 0.1, 7.7e12])
@pytest.mark.parametrize("max_terms", [None, 3])
def test_a_constant_outcome_gives_no_terms(X, value, max_terms):
    model = Supanova2006Regressor(max_terms=max_terms).fit(X.head(47), np.full(47, value))
    assert model.terms_ == []
    np.testing.assert_allclose(model.predict(X), value)


@given(
    st.integers(0, 10**6),
    st.sampled_from(["none", "pairs", "triples", "all"]),
    st.sampled_from(["adjusted", "unadjusted", "lasso"]),
    st.sampled_from([None, 1, 200]),
)
def test_tiny_tables_full_of_ties_and_gaps_are_fitted(seed, interactions, method, max_terms):
    random = np.random.default_rng(seed)
    rows = random.integers(2, 16)
    frame = pd.DataFrame(random.choice([0, 1, 2, np.nan], (rows, random.integers(1, 5)))).add_prefix("x")
    frame = frame.assign(copy=frame["x0"], word=random.choice(["a", "b", None], rows))
    y = np.append([0, 1], random.integers(3, size=rows - 2))
    settings = {"interactions": interactions, "selection": method, "max_terms": max_terms}
    risks = Supanova2006Classifier(**settings).fit(frame, y).predict_proba(frame)
    assert ((risks > 0) & (risks < 1)).all()
    model = Supanova2006Regressor(**settings).fit(frame, y)
    assert len(model.terms_) <= len(model.selection_.c) <= model.selection_.limit
    assert np.mean((model.predict(frame) - y) ** 2) <= y.var() + 1e-9


@pytest.mark.parametrize(
    ("shape", "interactions", "patients", "cause"),
    [
        ((20_000, 2), "none", 20_000, "20,000 rows it would need more than 2 GB"),
        ((241, 74), "all", 241, "74 predictors make over a trillion candidate terms.*2 GB"),
        ((211, 685), "triples", 211, "685 predictors make 53,570,426 candidate terms.*2 GB"),
        ((3000, 70), "triples", 3000, "70 predictors .* would take too long"),
        ((5000, 2), "pairs", 2, "5,000 rows it would take too long"),
    ],
)
def test_too_large_a_fit_is_refused_before_it_allocates(shape, interactions, patients, cause):
    x = np.random.default_rng(0).random(shape)
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match=f"{cause}.*the default method, 'supanova'"):
            Supanova2006Regressor(interactions).fit(x, x[:, 0], groups=np.arange(len(x)) % patients)
        assert tracemalloc.get_traced_memory()[1] < 20 * x.nbytes + 10**6
    finally:
        tracemalloc.stop()


def test_stop_does_not_wait_for_a_long_decomposition(X, clinic, monkeypatch):
    expected = Supanova2006Regressor().fit(X, clinic["score"]).predict(X)
    monkeypatch.setattr(ridge, "MOST_ROWS_AT_ONCE", 0)
    np.testing.assert_allclose(Supanova2006Regressor().fit(X, clinic["score"]).predict(X), expected)
    monitor, release, threads = Monitor(), threading.Event(), []

    def endless(kernel):
        threads.append(threading.current_thread())
        monitor.stop.set()
        release.wait(10)

    monkeypatch.setattr(np.linalg, "eigh", endless)
    with pytest.raises(Cancelled):
        Supanova2006Regressor().fit(X, clinic["score"], monitor=monitor)
    assert threads[0].is_alive()
    release.set()
    threads[0].join()


def test_iris_is_predicted_as_classes_and_as_numbers():
    x, y = load_iris(return_X_y=True)
    folds = PredefinedSplit(np.arange(150) % 5)
    assert (
        root_mean_squared_error(y + 1, cross_val_predict(Supanova2006Regressor(), x, y + 1, cv=folds)) < 0.21
    )
    assert (
        log_loss(y, cross_val_predict(Supanova2006Classifier(), x, y, cv=folds, method="predict_proba")) < 0.2
    )


def test_boston_is_predicted_better_than_published(reference):
    path, entry = reference("boston_housing")
    table = pd.read_csv(path).drop(columns=entry["drop"])
    y = table.pop(entry["target"])
    folds = PredefinedSplit(
        list(map(int, json.loads((path.parent / "folds.json").read_text())[entry["name"]]))
    )
    assert root_mean_squared_error(y, cross_val_predict(Supanova2006Regressor(), table, y, cv=folds)) < 3.7

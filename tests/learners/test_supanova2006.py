"""The 2006 SUPANOVA as its users meet it."""

import json
import re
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
from skt_desktop.learners.supanova2006.cost import check_cost
from skt_desktop.learners.supanova2006.scales import learn_scales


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


@pytest.mark.parametrize("has_groups", [False, True])
@pytest.mark.parametrize("kind", ["numbers", "words", "balanced"])
@pytest.mark.parametrize("outcome", ["binary", "classes", "grades"])
def test_the_order_of_rows_and_columns_has_no_say_whatever_the_names(outcome, kind, has_groups):
    random = np.random.default_rng(1)
    x = random.normal(size=(72, 4))
    if kind != "numbers":
        x = np.sign(x) if kind == "words" else np.indices((3, 3, 2, 4)).reshape(4, -1).T
    score = x[:, 0] + x[:, 1] + random.normal(0, 0.7 * (kind != "balanced"), 72)
    y = np.digitize(score, np.quantile(score, [0.5] if outcome == "binary" else [0.35, 0.75]))
    frame, other = pd.DataFrame(x), pd.DataFrame(3 * x[:, ::-1] + 1).assign(one=1).rename(columns=str)
    if kind != "numbers":
        frame, other = frame.astype(str), (-other).astype(str)
    groups, order = np.arange(72) % 31 if has_groups else np.arange(72), random.permutation(72)
    learner = Supanova2006Regressor if outcome == "grades" else Supanova2006Classifier
    first = learner("none").fit(frame, y, groups)
    second = learner("none").fit(other.iloc[order], -y[order], -groups[order])
    assert len(first.terms_) == len(second.terms_) > 0
    if outcome == "grades":
        np.testing.assert_allclose(-second.predict(other), first.predict(frame), atol=1e-5)
    else:
        np.testing.assert_allclose(
            second.predict_proba(other)[:, ::-1], first.predict_proba(frame), atol=1e-5
        )


def test_rows_that_differ_only_in_name_and_outcome_have_an_order_too():
    frame, y = pd.DataFrame({"id": list("abcdef")}), np.array([3, 1, 4, 1.5, 9, 2.6])
    first = Supanova2006Regressor(max_terms=2).fit(frame, y)
    second = Supanova2006Regressor(max_terms=2).fit(frame[::-1], y[::-1])
    np.testing.assert_array_equal(first.predict(frame), second.predict(frame))


@pytest.mark.parametrize("wild", [[999], [-1e13], [999] * 30, [-999, 99, 99_999]])
def test_wild_values_do_not_erase_an_effect(wild):
    random = np.random.default_rng(0)
    x = random.normal(size=(600, 3))
    y = 2 * x[:, 0] + random.normal(0, 0.5, 600)
    x[: len(wild), 0] = wild
    model = Supanova2006Regressor().fit(x[:300], y[:300])
    assert root_mean_squared_error(y[300:], model.predict(x[300:])) < 0.75


def test_a_wild_value_in_a_new_combination_gets_a_sane_prediction():
    for random in map(np.random.default_rng, range(8)):
        x = np.column_stack([random.normal(size=(40, 2)), random.integers(2, size=40)])
        x[0, 1] = 999
        y = x[:, 0] + x[:, 1].clip(-3, 3) * x[:, 2] + random.normal(0, 0.5, 40)
        predicted = Supanova2006Regressor().fit(x, y).predict([[0, 999, 0], [0, 999, 1]])
        assert np.abs(predicted).max() < 2 * np.abs(y).max()


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (np.geomspace(0.006, 89, 50), (0.006, 89)),
        ([0] * 90 + [0.1, 5, 6, 7, 9], (0, 9)),
        ([0] * 99 + [999], (0, 999)),
        ([0] * 20 + [*range(60, 71)] * 4, (0, 70)),
        ([0] * 5 + [1] * 90 + [999], (0, 1.25)),
        ([-999, *range(40, 81), np.nan, 999], (30, 90)),
    ],
)
def test_only_wild_values_are_drawn_in(values, expected):
    scale, _ = learn_scales(pd.DataFrame(values))[0]
    assert (scale.low, scale.high) == pytest.approx(expected)


def test_two_large_values_have_different_labels():
    x = np.arange(40)[:, None] % 2 / 4 + 1e9
    [effect] = Supanova2006Regressor().fit(x, np.arange(40) % 2).effects()
    assert effect.grids == (("1000000000", "1000000000.25"),)


@pytest.mark.parametrize("seed", [14, 21, 32])
def test_a_column_of_identifiers_does_not_make_risks_overconfident(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(size=540), "sex": random.integers(2, size=540)})
    frame["id"] = [f"p{i}" for i in range(540)]
    y = frame["a"] + random.normal(0, 0.3, 540) > 0
    model = Supanova2006Classifier().fit(frame[:40], y[:40])
    assert log_loss(y[40:], model.predict_proba(frame[40:])) < np.log(2)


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
    whole = np.max(seen, axis=0)
    assert sorted(whole) == sorted(np.bincount(patients))
    shares = np.array(seen) / whole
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


@pytest.mark.parametrize(("predictors", "scores", "copies"), [(2, 1, 1), (60, 3, 1), (5, 1, 100)])
def test_a_refusal_names_about_the_most_rows_that_are_accepted(predictors, scores, copies):
    with pytest.raises(DataError) as refusal:
        check_cost(np.arange(50_000) // copies, predictors, 2, scores)
    most = int(re.search(r"about ([\d,]+) rows", str(refusal.value))[1].replace(",", ""))
    check_cost(np.arange(most) // copies, predictors, 2, scores)
    with pytest.raises(DataError):
        check_cost(np.arange(most + 100) // copies, predictors, 2, scores)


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

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from skt_desktop import SupanovaClassifier, SupanovaRegressor
from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.learners.supanova import fitting
from skt_desktop.tables.radiotherapy import simulate_cohort, true_log_odds


def planted(rows=500, columns=8, seed=0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.uniform(-2, 2, (rows, columns))).add_prefix("x")
    truth = 2 * np.sin(1.5 * X["x0"]) + X["x1"] + 0.7 * X["x1"] * X["x2"]
    return X, truth, truth + 0.5 * random.normal(size=rows)


def test_planted_terms_come_first_and_predict_new_rows():
    X, _, y = planted()
    model = SupanovaRegressor().fit(X, y)
    assert model.terms_[:3] == [("x0",), ("x1",), ("x1", "x2")]
    assert model.term_shares_[:3].sum() > 0.99
    new, truth, _ = planted(seed=1)
    assert np.std(model.predict(new) - truth) < 0.2


def test_a_curve_is_drawn_in_the_users_units_within_its_margin():
    X, _, y = planted()
    effect = SupanovaRegressor().fit(X.assign(x0=50 + 10 * X["x0"]), 100 * y).effects()[0]
    truth = 200 * (np.sin(0.15 * (effect.grids[0] - 50)) - np.sin(1.5 * X["x0"]).mean())
    assert np.mean(np.abs(effect.values - truth) < 2 * effect.sd) > 0.8
    assert effect.sd.max() < 25


def test_the_drawn_effects_add_up_to_the_prediction():
    X, _, y = planted()
    X["group"] = np.where(X.pop("x2") > 0, "high", "low")
    model = SupanovaRegressor().fit(X, y)
    assert ("x1", "group") in model.terms_
    patient = X.drop(columns="group").max().to_frame().T.assign(group="low")
    at_last_grid_points = sum(effect.values.ravel()[-1] for effect in model.effects())
    assert model.predict(patient)[0] == pytest.approx(model.predict(X).mean() + at_last_grid_points)


@pytest.mark.parametrize(
    ("outcome", "term"),
    [
        ("Xerostomia", ("Parotid mean dose (Gy)",)),
        ("Oesophagitis", ("Chemotherapy", "Oesophagus mean dose (Gy)")),
        ("Pneumonitis", ("Lung V20 (%)",)),
    ],
)
def test_the_simulated_cohorts_true_risks_are_recovered(outcome, term):
    new, errors = simulate_cohort(2000, seed=99), []
    predictors = new.columns.drop(["Patient ID", "Xerostomia", "Oesophagitis", "Pneumonitis"])
    for seed in range(5):
        table = simulate_cohort(seed=seed)
        model = SupanovaClassifier().fit(table[predictors], table[outcome])
        assert term in model.terms_[:3]
        errors.append(model.predict_proba(new[predictors])[:, 1] - expit(true_log_odds(new)[outcome]))
    assert np.abs(errors).mean() < 0.055


def test_being_missing_has_its_own_effect():
    random = np.random.default_rng(0)
    lab, gap = random.normal(size=400), np.arange(400) < 100
    y = np.where(gap, 4, lab) + 0.1 * random.normal(size=400)
    model = SupanovaRegressor().fit(pd.DataFrame({"lab": np.where(gap, np.nan, lab)}), y)
    assert model.predict(pd.DataFrame({"lab": [np.nan, 1]})) == pytest.approx([4, 1], abs=0.1)
    assert model.effects()[0].missing[0] == pytest.approx(4 - y.mean(), abs=0.1)


@pytest.mark.parametrize("classes", [None, 2, 3])
def test_contributions_add_up_exactly_to_the_score(classes):
    X, _, y = planted()
    X.loc[:30, "x0"] = np.nan
    model = (
        SupanovaClassifier().fit(X, pd.qcut(y, classes, labels=False))
        if classes
        else SupanovaRegressor().fit(X, y)
    )
    score = model.decision_function(X) if classes else model.predict(X)
    parts = model.contributions(X)
    assert np.array_equal(parts.sum(axis=1) + model.intercept_, score)
    np.testing.assert_allclose(parts.mean(axis=0), 0, atol=1e-9)
    variances = parts.var(axis=0).reshape(len(model.terms_), -1).sum(axis=1)
    np.testing.assert_allclose(model.term_shares_, variances / variances.sum())


def test_a_forced_predictor_is_kept_and_hardly_shrunk():
    X, _, y = planted()
    noise = np.random.default_rng(1).normal(size=len(X))
    X["treated"] = np.arange(len(X)) % 2
    assert ("treated",) not in SupanovaRegressor().fit(X, noise).terms_
    model = SupanovaRegressor(always_include=["treated"]).fit(X, noise)
    assert model.terms_ == [("treated",)]
    assert np.diff(model.effects()[0].values) == pytest.approx(
        noise[1::2].mean() - noise[::2].mean(), rel=0.02
    )
    assert SupanovaRegressor(always_include=[7], max_terms=2).fit(X, y).terms_ == [("x0",), ("x7",)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"always_include": ["nowhere"]}, "no predictor 'nowhere'"),
        ({"always_include": [8]}, "no predictor 8"),
        ({"always_include": [0, 1], "max_terms": 1}, "allow more terms"),
    ],
)
def test_forced_predictors_that_cannot_be_met_are_refused(settings, message):
    X, _, y = planted()
    with pytest.raises(SettingError, match=message):
        SupanovaRegressor(**settings).fit(X, y)


def test_the_values_of_a_grade_are_joined_directly():
    grade = np.tile([0.0, 1, 2, 6], 50)[:, None]
    model = SupanovaRegressor().fit(grade, np.tile([0, 5, 1, 9], 50))
    assert model.predict([[0.5], [2], [3]]) == pytest.approx([2.5, 1, 3], abs=0.01)


def test_separable_classes_give_ordered_finite_risks():
    X = np.linspace(0, 1, 60)[:, None]
    risk = SupanovaClassifier().fit(X, X[:, 0] > 0.5).predict_proba(X)[:, 1]
    assert 0 < risk[:30].min() <= risk[:30].max() < 0.5 < risk[30:].min()


def test_copies_of_a_patient_count_as_that_one_patient():
    X, truth, _ = planted(rows=150)
    y = np.random.default_rng(0).random(150) < expit(truth)
    once = SupanovaClassifier().fit(X, y).predict_proba(X)
    copies = np.arange(150).repeat(6)
    grouped = SupanovaClassifier().fit(X.iloc[copies], y.iloc[copies], groups=copies).predict_proba(X)
    ungrouped = SupanovaClassifier().fit(X.iloc[copies], y.iloc[copies]).predict_proba(X)
    assert np.abs(grouped - once).mean() < 0.01 < 0.05 < np.abs(ungrouped - once).mean()


def test_settings_limit_the_model():
    X, _, y = planted()
    assert SupanovaRegressor(max_terms=1).fit(X, y).terms_ == [("x0",)]
    assert {len(term) for term in SupanovaRegressor(interactions="none").fit(X, y).terms_} == {1}
    for effect in SupanovaRegressor(curve_detail=0, interactions="none").fit(X, y).effects():
        assert len(set(np.sign(np.diff(effect.values)))) == 1


@pytest.mark.parametrize("limit", ["MOST_VALUES", "LARGEST_MATRIX"])
def test_a_table_too_large_for_memory_is_refused(monkeypatch, limit):
    monkeypatch.setattr(fitting, limit, 20)
    X, _, y = planted()
    with pytest.raises(DataError, match="fewer predictors or rows"):
        SupanovaRegressor().fit(X, y)


@given(st.integers(0, 99), st.floats(1e-6, 1e6), st.floats(-100, 100))
def test_units_and_row_order_do_not_matter(seed, scale, shift):
    X, _, y = planted(rows=80, columns=3, seed=seed)
    expected = SupanovaRegressor().fit(X, y).predict(X)
    moved = (X + shift) * scale
    model = SupanovaRegressor().fit(moved[::-1], y[::-1] * scale)
    np.testing.assert_allclose(model.predict(moved) / scale, expected, atol=1e-5)


def test_forced_copies_of_a_predictor_count_towards_the_cap():
    X, _, y = planted()
    model = SupanovaRegressor(always_include=["x5", "copy"], max_terms=2).fit(X.assign(copy=2 * X["x5"]), y)
    assert set(model.terms_) == {("x5",), ("copy",)}


def test_an_identifier_is_not_memorised():
    X, _, y = planted(rows=60)
    model = SupanovaRegressor().fit(X.assign(name=[f"patient {i}" for i in range(60)]), y)
    assert np.array_equal(model.predict(X.assign(name="patient 3")), SupanovaRegressor().fit(X, y).predict(X))


def test_a_boolean_predictor_may_come_back_as_0_and_1():
    X = pd.DataFrame({"smoker": np.arange(100) % 2 == 0})
    model = SupanovaRegressor().fit(X, 3.0 * X["smoker"])
    assert model.predict(pd.DataFrame({"smoker": [1, 0]})) == pytest.approx([3, 0], abs=0.01)


def test_a_tick_box_of_ones_and_gaps_is_a_predictor():
    ticked = np.arange(100) % 3 == 0
    model = SupanovaRegressor().fit(np.where(ticked, 1, np.nan)[:, None], 3.0 * ticked)
    assert model.predict([[1], [np.nan]]) == pytest.approx([3, 0], abs=0.01)

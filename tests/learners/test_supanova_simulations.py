"""The default fit on simulated tables, where the truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from skt_desktop import SupanovaClassifier, SupanovaRegressor
from skt_desktop.learners.supanova import growth


def fitted(X, score, random, *, binary, **settings):
    if binary:
        return SupanovaClassifier(**settings).fit(X, random.random(len(X)) < expit(score))
    return SupanovaRegressor(**settings).fit(X, score + random.normal(size=len(X)))


@pytest.mark.parametrize("seed", range(4))
def test_planted_terms_among_74_columns_are_found_with_at_most_two_others(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(241, 74))
    score = X[:, 0] + 1.5 * np.sin(2 * X[:, 1]) + X[:, 2] ** 2 + 2 * (X[:, 3] > 0) + X[:, 0] * X[:, 4]
    found = set(fitted(X, score, random, binary=False).terms_)
    planted = {("x0",), ("x1",), ("x2",), ("x3",), ("x0", "x4")}
    assert planted <= found
    assert len(found - planted) <= 2


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("columns", [10, 74, 400])
def test_noise_mostly_gives_no_terms(columns, binary):
    random = np.random.default_rng(0)
    fits = [fitted(random.normal(size=(241, columns)), 0, random, binary=binary) for _ in range(8)]
    assert np.median([len(model.terms_) for model in fits]) == 0


@pytest.mark.parametrize(("rows", "binary"), [(300, False), (3000, False), (600, True)])
def test_bands_cover_about_95_percent_of_the_true_curves(rows, binary):
    random, covered = np.random.default_rng(0), []
    curves = {"x0": lambda x: x, "x1": lambda x: np.sin(2 * x), "x2": lambda x: x**2 / 2}
    for _ in range(25):
        X = pd.DataFrame(random.uniform(-2, 2, (rows, 5))).add_prefix("x")
        truth = {name: curve(X[name]) - curve(X[name]).mean() for name, curve in curves.items()}
        for effect in fitted(X, sum(truth.values()), random, binary=binary).effects():
            if len(effect.predictors) == 1 and (name := effect.predictors[0]) in truth:
                values, sd = (
                    np.interp(X[name], effect.grids[0], each) for each in (effect.values, effect.sd)
                )
                covered.append(np.mean(np.abs(values - truth[name]) < 1.96 * sd))
    assert 0.92 < np.mean(covered) < 0.985


def test_a_sharp_step_stays_sharp():
    random = np.random.default_rng(0)
    X = random.uniform(0, 1, (1000, 3))
    model = fitted(X, 10 * (X[:, 0] > 0.37), random, binary=False)
    near = np.column_stack([[0.1, 0.345, 0.395, 0.9], np.full((4, 2), 0.5)])
    assert model.predict(near) == pytest.approx([0, 0, 10, 10], abs=0.5)


def test_a_triple_is_found_only_when_asked_for():
    random = np.random.default_rng(0)
    X, new = random.uniform(0, 1, (2, 600, 8))
    models = {
        each: fitted(X, 40 * X[:, :3].prod(axis=1), random, binary=False, interactions=each)
        for each in ("pairs", "triples")
    }
    assert max(map(len, models["pairs"].terms_)) == 2
    effect = models["triples"].effects()[models["triples"].terms_.index(("x0", "x1", "x2"))]
    assert effect.values.shape == effect.sd.shape == tuple(map(len, effect.grids))
    errors = {
        name: np.std(model.predict(new) - 40 * new[:, :3].prod(axis=1)) for name, model in models.items()
    }
    assert errors["triples"] < 0.6 * errors["pairs"]


@pytest.mark.parametrize(("rows", "columns", "tolerance"), [(1500, 6, 0.03), (150, 400, 0.1)])
def test_the_risks_of_several_classes_are_recovered(rows, columns, tolerance):
    random = np.random.default_rng(0)
    X, new = random.uniform(-2, 2, (2, rows, columns))

    def risks(X):
        return softmax(np.column_stack([2 * X[:, 0], 2 * X[:, 1] ** 2 - 2.5, -2 * X[:, 0]]), axis=1)

    y = np.array(["a", "b", "c"])[random.multinomial(1, risks(X)).argmax(axis=1)]
    model = SupanovaClassifier().fit(X, y)
    assert set(model.terms_[:2]) == {("x0",), ("x1",)}
    assert np.abs(model.predict_proba(new) - risks(new)).mean() < tolerance
    renamed = SupanovaClassifier().fit(X, np.char.replace(y, "a", "z"))
    np.testing.assert_allclose(renamed.predict_proba(new)[:, [2, 0, 1]], model.predict_proba(new), atol=1e-6)


def test_an_outlier_buys_no_interactions():
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 10))
    score = X[:, :4].sum(axis=1)
    score[np.argmax(X[:, 0] * X[:, 1])] += 20
    assert max(map(len, fitted(X, score, random, binary=False).terms_)) == 1


def test_a_triple_with_no_pairs_or_main_effects_is_found():
    random = np.random.default_rng(0)
    X = random.normal(size=(600, 15))
    model = fitted(X, X[:, 0] + X[:, 5:8].prod(axis=1), random, binary=False, interactions="triples")
    assert set(model.terms_[:2]) == {("x0",), ("x5", "x6", "x7")}


def test_a_wild_value_does_not_flatten_the_rest_of_a_curve():
    random = np.random.default_rng(0)
    X = random.lognormal(size=(700, 1))
    score = 3 * np.log(X[:, 0])
    X[0] = 9999
    at = np.array([0.3, 1, 4, 12])
    assert fitted(X, score, random, binary=False).predict(at[:, None]) == pytest.approx(
        3 * np.log(at), abs=0.6
    )


@pytest.mark.parametrize(("rows", "columns", "events"), [(100, 30, 3), (30, 200, 15)])
def test_noise_with_few_events_gives_risks_near_the_base_rate(rows, columns, events):
    random = np.random.default_rng(0)
    for _ in range(20):
        model = SupanovaClassifier().fit(random.normal(size=(rows, columns)), np.arange(rows) < events)
        assert len(model.terms_) <= 2
        assert model.decision_function(random.normal(size=(200, columns))).std() < 1.5


def test_a_smooth_rise_is_seldom_drawn_as_a_step():
    random, steepest = np.random.default_rng(0), []
    for _ in range(30):
        X = random.uniform(-2, 2, (800, 3))
        effect = fitted(X, 1.5 * np.tanh(X[:, 0]), random, binary=True).effects()[0]
        steepest.append(
            np.max(np.diff(np.interp(np.linspace(-2, 2, 41), effect.grids[0], effect.values)) / 0.1)
        )
    assert np.quantile(steepest, 0.9) < 2 * 1.5


def test_a_strong_pair_of_predictors_with_no_effects_of_their_own_is_found():
    for seed in range(8):
        random = np.random.default_rng(seed)
        X = random.normal(size=(241, 74))
        assert fitted(X, 3 * X[:, 20] * X[:, 40], random, binary=False).terms_[0] == ("x20", "x40")


def test_one_strong_predictor_is_found_among_ten_thousand():
    random = np.random.default_rng(0)
    X = random.normal(size=(150, 10_000))
    assert fitted(X, 2 * X[:, 77], random, binary=True).terms_ == [("x77",)]


def test_the_fit_settles_on_hundreds_of_nearly_equal_predictors(monkeypatch):
    random = np.random.default_rng(0)
    hidden = random.normal(size=(200, 3))
    X = hidden.repeat(100, axis=1) + 0.3 * random.normal(size=(200, 300))
    y = random.random(200) < expit(0.7 * hidden[:, 0])
    risks = []
    for steps in (24, 25):
        monkeypatch.setattr(growth, "MAIN_STEPS", steps)
        risks.append(SupanovaClassifier().fit(X, y).predict_proba(X))
    assert np.array_equal(*risks)

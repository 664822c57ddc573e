"""Logistic and linear regression against published values, closed forms and other implementations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from scipy.special import expit, log_softmax
from scipy.stats import chi2, f_oneway
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import log_loss

from skt_desktop import LinearRegressor, LogisticClassifier
from skt_desktop.core.errors import SettingError
from skt_desktop.learners.regression.fitting import FIRTH, PLAIN, RIDGE

SA_HEART = ["sbp", "tobacco", "ldl", "famhist", "obesity", "alcohol", "age"]


def simulated(seed, rows=200, columns=4, classes=2):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, columns))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    scores = X[:, :2] @ random.normal(size=(2, classes)) + random.gumbel(size=(rows, classes))
    return X, scores.argmax(axis=1)


def test_the_south_african_heart_models_of_esl(reference):
    table = pd.read_csv(reference("saheart")[0])
    full = LogisticClassifier().fit(table[SA_HEART], table["chd"]).summary()
    assert full["estimate"].round(3).tolist() == [-4.130, 0.006, 0.080, 0.185, 0.939, -0.035, 0.001, 0.043]
    assert full["se"].round(3).tolist() == [0.964, 0.006, 0.026, 0.057, 0.225, 0.029, 0.004, 0.010]
    for criterion in ("aic", "bic", "p-value"):
        model = LogisticClassifier(stepwise="backward", criterion=criterion).fit(
            table[SA_HEART], table["chd"]
        )
        found = model.summary()
        assert found.index.tolist() == ["(intercept)", "tobacco", "ldl", "[famhist = Present]", "age"]
        np.testing.assert_allclose(
            found["estimate"],
            [-4.20427542, 0.08070059, 0.16758415, 0.92411669, 0.04404247],
            atol=1e-6,
            rtol=0,
        )
        np.testing.assert_allclose(
            found["se"], [0.498348, 0.02551477, 0.05418979, 0.22318295, 0.00974321], atol=1e-6, rtol=0
        )


def test_the_pima_model_of_r(reference):
    X = pd.read_csv(reference("pima_diabetes")[0])
    y = X.pop("class")
    model = LogisticClassifier().fit(X, y)
    published = [
        (-8.4046964, 0.7166359),
        (0.1231823, 0.0320776),
        (0.0351637, 0.0037087),
        (-0.0132955, 0.0052336),
        (0.0006190, 0.0068994),
        (-0.0011917, 0.0009012),
        (0.0897010, 0.0150876),
        (0.9451797, 0.2991475),
        (0.0148690, 0.0093348),
    ]
    np.testing.assert_allclose(model.summary()[["estimate", "se"]], published, atol=1e-6, rtol=0)
    assert 2 * log_loss(y, model.predict_proba(X), normalize=False) == pytest.approx(723.45, abs=0.005)
    empty = LogisticClassifier().fit(X * 0, y)
    assert 2 * log_loss(y, empty.predict_proba(X), normalize=False) == pytest.approx(993.48, abs=0.005)


def test_the_boston_model_of_r(reference):
    X = pd.read_csv(reference("boston_housing")[0])
    y = X.pop("MEDV")
    model = LinearRegressor().fit(X, y)
    assert model.score(X, y) == pytest.approx(0.7406427, abs=1e-7)
    assert model.model_.uncertainty.freedom == 492
    assert np.sqrt(np.sum((y - model.predict(X)) ** 2) / 492) == pytest.approx(4.745298, abs=1e-6)
    found = model.summary()["estimate"][["PTRATIO", "B", "LSTAT", "TAX"]]
    assert [float(f"{each:.4g}") for each in found] == [-0.9527, 0.009312, -0.5248, -0.01233]


def two_by_k(counts):
    """A category against classes, from a table of counts."""
    cells = [(f"g{i}", k) for (i, k), count in np.ndenumerate(counts) for _ in range(count)]
    return pd.DataFrame({"g": [g for g, _ in cells]}), np.array([k for _, k in cells])


def test_a_two_by_two_table_gives_woolfs_odds_ratio_and_the_g_test():
    counts = np.array([[40, 20], [15, 35]])
    X, y = two_by_k(counts)
    model = LogisticClassifier().fit(X, y)
    line = model.summary().iloc[1]
    assert np.exp(line["estimate"]) == pytest.approx(40 * 35 / (20 * 15))
    assert line["se"] == pytest.approx(np.sqrt(np.sum(1 / counts)))
    assert line["high"] - line["estimate"] == pytest.approx(1.959964 * line["se"])
    g = 2 * np.sum(counts * np.log(counts * counts.sum() / np.outer(counts.sum(1), counts.sum(0))))
    np.testing.assert_allclose(model.term_tests(X, y).iloc[0], [g, 1, chi2.sf(g, 1)], rtol=1e-6)


def test_several_classes_are_each_set_against_the_first():
    counts = np.array([[40, 20, 25], [15, 35, 22]])
    found = LogisticClassifier().fit(*two_by_k(counts)).summary()
    for k in (1, 2):
        part = counts[:, [0, k]]
        assert np.exp(found["estimate"][k, "[g = g1]"]) == pytest.approx(
            part[0, 0] * part[1, 1] / (part[0, 1] * part[1, 0])
        )
        assert found["se"][k, "[g = g1]"] == pytest.approx(np.sqrt(np.sum(1 / part)))
        assert found["se"][k, "(intercept)"] == pytest.approx(np.sqrt(np.sum(1 / part[0])))


def test_a_category_is_tested_whole_as_in_analysis_of_variance(clinic):
    X = pd.DataFrame({"band": pd.cut(clinic["dose"], 4, labels=[*"abcd"]).astype(str)})
    expected = f_oneway(*(each for _, each in clinic["score"].groupby(X["band"])))
    found = LinearRegressor().fit(X, clinic["score"]).term_tests(X, clinic["score"]).iloc[0]
    np.testing.assert_allclose(found, [expected.statistic, 3, expected.pvalue], rtol=1e-6)


@pytest.mark.parametrize("counts", [[[30, 20], [0, 15]], [[30, 20, 25], [0, 15, 9]]])
def test_separation_is_met_by_firths_fit_which_adds_a_half_to_each_cell(counts):
    model = LogisticClassifier().fit(*two_by_k(np.array(counts)))
    padded = np.array(counts) + 0.5
    risks = model.predict_proba(pd.DataFrame({"g": ["g0", "g1"]}))
    np.testing.assert_allclose(risks, padded / padded.sum(axis=1, keepdims=True), rtol=1e-5)
    assert (model.account_.variant, model.account_.has_converged) == (FIRTH, True)
    assert "separate" in model.account_.notes[-1]


def test_firths_fit_and_its_test_match_a_general_optimiser():
    X, y = simulated(0, rows=40, columns=3)
    design = np.column_stack([np.ones(40), X])

    def objective(beta):
        p = expit(design @ beta)
        return log_loss(y, p, normalize=False) - np.linalg.slogdet(design.T * (p * (1 - p)) @ design)[1] / 2

    whole = minimize(objective, np.zeros(4))
    without = minimize(lambda beta: objective(np.insert(beta, 1, 0)), np.zeros(3))
    model = LogisticClassifier(penalty="firth").fit(X, y)
    np.testing.assert_allclose(model.summary()["estimate"], whole.x, atol=1e-4)
    assert model.term_tests(X, y)["statistic"].iloc[0] == pytest.approx(
        2 * (without.fun - whole.fun), abs=1e-4
    )


@given(st.integers(0, 10_000), st.integers(12, 40), st.booleans())
def test_separation_is_found_exactly_where_a_linear_programme_finds_it(seed, rows, is_discrete):
    random = np.random.default_rng(seed)
    X = random.integers(0, 3, (rows, 3)).astype(float) if is_discrete else random.standard_t(2, (rows, 3))
    y = 2 * (X[:, 0] - np.median(X[:, 0])) + random.logistic(size=rows) > 0
    y[:2] = True, False
    signed = np.column_stack([np.ones(rows), X]) * np.where(y, 1, -1)[:, None]
    is_separated = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(rows), bounds=(-1, 1)).fun < -1e-7
    assert LogisticClassifier(penalty="none").fit(X, y).account_.variant == (FIRTH if is_separated else PLAIN)


@pytest.mark.parametrize("columns", [4, 300])
def test_ridge_and_lasso_match_scikit_learn(columns):
    X, y = simulated(1, rows=120, columns=columns)
    value = X[:, 0] + np.random.default_rng(1).normal(size=120)
    value = (value - value.mean()) / value.std()
    for ours, theirs in [("ridge", Ridge(8)), ("lasso", Lasso(8 / 120, tol=1e-10))]:
        found = LinearRegressor(penalty=ours, strength=8).fit(X, value).predict(X)
        np.testing.assert_allclose(found, theirs.fit(X, value).predict(X), atol=1e-5)
    for ours, options in [("ridge", {}), ("lasso", {"l1_ratio": 1, "solver": "saga", "random_state": 0})]:
        theirs = LogisticRegression(alpha=8, tol=1e-9, max_iter=100_000, **options).fit(X, y)
        found = LogisticClassifier(penalty=ours, strength=8).fit(X, y).predict_proba(X)
        np.testing.assert_allclose(found, theirs.predict_proba(X), atol=1e-4)


def test_the_lasso_of_several_classes_matches_scikit_learn():
    X, y = simulated(2, classes=3)
    theirs = LogisticRegression(
        alpha=5, l1_ratio=1, solver="saga", tol=1e-9, max_iter=100_000, random_state=0
    )
    found = LogisticClassifier(penalty="lasso", strength=5).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(found, theirs.fit(X, y).predict_proba(X), atol=1e-4)


def test_the_default_is_plain_with_enough_events_and_a_tuned_ridge_without():
    X, y = simulated(3, columns=30)
    plain, shrunk = LogisticClassifier().fit(X[:, :3], y), LogisticClassifier().fit(X, y)
    assert (plain.account_.variant, shrunk.account_.variant) == (PLAIN, RIDGE)
    assert plain.summary()["p"].notna().all()
    assert shrunk.summary()["p"].isna().all()
    assert 0 < shrunk.account_.tuning.best[0] < len(shrunk.account_.tuning.errors) - 1


def test_copying_each_patients_row_does_not_shrink_the_errors():
    X, y = simulated(4, rows=400, columns=2)
    patients = np.arange(400).repeat(5)
    model = LogisticClassifier().fit(X[patients], y[patients], groups=patients)
    design = np.column_stack([np.ones(400), X])
    p = model.predict_proba(X)[:, 1]
    bread = np.linalg.inv(design.T * (p * (1 - p)) @ design)
    sandwich = bread @ (design.T * (y - p) ** 2 @ design) @ bread * 400 / 399 * 1999 / 1997
    np.testing.assert_allclose(model.summary()["se"], np.sqrt(sandwich.diagonal()), rtol=1e-6)
    np.testing.assert_allclose(
        model.term_tests(X[patients], y[patients])["p"], model.summary()["p"][1:], rtol=1e-6
    )


def test_a_robust_error_that_rests_on_one_patient_is_withheld():
    random, patients = np.random.default_rng(0), np.arange(40).repeat(10)
    X = pd.DataFrame({"x": random.normal(size=400), "site": np.where(patients == 0, "rare", "usual")})
    y = X["x"] + random.normal(size=40)[patients] + random.normal(size=400)
    model = LinearRegressor().fit(X, y, groups=patients)
    assert model.summary()["p"].isna().tolist() == [False, False, True]
    assert model.term_tests(X, y)["p"].isna().tolist() == [False, True]
    assert np.isnan(model.response("site", ["rare", "usual"]).low).all()


@pytest.mark.parametrize("outlier", [999, 99_999, 1e6])
@pytest.mark.parametrize("seed", [0, 29])
def test_a_far_outlier_is_not_separation_and_does_not_erase_its_predictor(outlier, seed):
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"x": random.normal(size=300), "site": "usual"})
    y = random.random(300) < expit(1.5 * X["x"].to_numpy())
    expected = LogisticClassifier().fit(X[1:], y[1:]).summary()["estimate"]["x"]
    X.loc[0, "x"], y[0] = outlier, True
    plain = LogisticClassifier().fit(X, y)
    assert (plain.account_.variant, plain.summary()["estimate"]["x"]) == (
        PLAIN,
        pytest.approx(expected, rel=1e-3),
    )
    X.loc[np.flatnonzero(~y)[:3], "site"] = "rare"
    firth = LogisticClassifier().fit(X, y)
    assert (firth.account_.variant, firth.summary()["estimate"]["x"]) == (
        FIRTH,
        pytest.approx(expected, rel=0.05),
    )


def refit_loop(blocks, y, classes, direction, price):
    """Stepwise selection by fitting every candidate from nothing."""

    def criterion(names):
        design = np.column_stack([np.ones(len(y)), *(blocks[name] for name in sorted(names))])
        if not classes:
            left = y - design @ np.linalg.lstsq(design, y)[0]
            return len(y) * np.log(left @ left) + price * design.shape[1]
        model = LogisticRegression(alpha=0, fit_intercept=False, solver="newton-cholesky", tol=1e-9).fit(
            design, y
        )
        fit = -log_softmax(np.log(model.predict_proba(design)), axis=1)[np.arange(len(y)), y].sum()
        return 2 * fit + price * design.shape[1] * (classes - 1)

    chosen, steps = set(blocks) if direction == "backward" else set(), []
    while True:
        movable = [
            name for name in blocks if direction == "both" or (name in chosen) == (direction == "backward")
        ]
        best = min(movable, key=lambda name: criterion(chosen ^ {name}), default=None)
        if best is None or criterion(chosen ^ {best}) >= criterion(chosen):
            return steps
        chosen ^= {best}
        steps.append(best)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_stepwise_takes_the_steps_of_a_refit_loop(classes, direction, criterion):
    random = np.random.default_rng(classes)
    X = pd.DataFrame(random.standard_t(4, (250, 7)), columns=[*"abcdefg"]).assign(
        site=random.choice([*"xyz"], 250)
    )
    X["g"] = X["a"] + X["b"] + 0.8 * X["g"]
    score = 0.7 * (X["a"] + X["b"]) + 0.3 * X["c"] + 0.8 * (X["site"] == "z") + random.logistic(size=250)
    y = pd.qcut(score, classes, labels=False).to_numpy() if classes else score.to_numpy()
    blocks = {name: X[[name]] for name in "abcdefg"} | {
        "site": pd.get_dummies(X["site"], drop_first=True, dtype=float)
    }
    model = (LogisticClassifier if classes else LinearRegressor)(stepwise=direction, criterion=criterion).fit(
        X, y
    )
    expected = refit_loop(blocks, y, classes, direction, 2 if criterion == "aic" else np.log(250))
    assert [step.term for step in model.steps_] == expected


def test_squares_and_cross_terms_enter_after_their_predictors_and_forced_ones_stay():
    random = np.random.default_rng(5)
    X = pd.DataFrame(random.normal(3, 1, (300, 4)), columns=[*"abcd"])
    y = X["a"] ** 2 + X["b"] * X["c"] + random.normal(0, 0.1, 300)
    model = LinearRegressor(
        stepwise="both", criterion="bic", squares="yes", interactions="pairs", always_include=["d"]
    ).fit(X, y)
    assert model.blocks_ == ["a", "b", "c", "d", "a²", "b × c"]
    steps = [step.term for step in model.steps_]
    assert steps.index("b × c") > max(steps.index("b"), steps.index("c"))
    np.testing.assert_allclose(model.summary()["estimate"].iloc[-2:], 1, atol=0.02)
    np.testing.assert_allclose(model.intercept_ + model.contributions(X).sum(axis=1), model.predict(X))


def test_a_column_that_others_determine_is_left_out_and_said_to_be(clinic):
    X = clinic[["dose", "sex"]].assign(cgy=100 * clinic["dose"])
    model = LinearRegressor().fit(X, clinic["score"])
    assert model.blocks_ == ["dose", "sex"]
    assert "'cgy'" in model.account_.notes[-1]


@given(st.integers(-8, 8), st.floats(-1e4, 1e4))
def test_a_change_of_units_changes_only_that_coefficient(power, shift):
    X, y = simulated(6)
    expected = LogisticClassifier().fit(X, y).summary()[1:]
    X[:, 0] = (X[:, 0] + shift) * 10.0**power
    found = LogisticClassifier().fit(X, y).summary()[1:]
    np.testing.assert_allclose(found["estimate"] * [10.0**power, 1, 1, 1], expected["estimate"], rtol=1e-6)
    np.testing.assert_allclose(found["p"], expected["p"], rtol=1e-5)


def test_backward_selection_from_a_large_separated_model_is_refused():
    with pytest.raises(SettingError, match="separate the classes completely"):
        LogisticClassifier(stepwise="backward").fit(*simulated(7, rows=100, columns=80))


@pytest.mark.parametrize(
    ("settings", "remedy"),
    [
        ({"penalty": "none"}, "ridge or lasso"),
        ({"stepwise": "backward"}, "forward"),
        ({"interactions": "pairs"}, "interactions off"),
    ],
)
def test_too_many_coefficients_are_refused_with_a_remedy(settings, remedy):
    with pytest.raises(SettingError, match=remedy):
        LogisticClassifier(**settings).fit(*simulated(7, rows=60, columns=300))

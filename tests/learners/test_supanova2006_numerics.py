"""The fast 2006 fit against a slow and literal one, which builds every K_j."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.optimize import nnls
from sklearn.linear_model import lars_path

from skt_desktop import Supanova2006Classifier, Supanova2006Regressor
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.learners import calibration
from skt_desktop.learners.calibration import calibrate
from skt_desktop.learners.supanova2006 import kernels as kernels_module
from skt_desktop.learners.supanova2006.candidates import Candidates, count_candidates
from skt_desktop.learners.supanova2006.kernels import Kernels
from skt_desktop.learners.supanova2006.paths import select
from skt_desktop.learners.supanova2006.ridge import PENALTIES, left_out_errors

SPLINES = ["cubic", "first-order"]
METHODS = ["adjusted", "unadjusted", "lasso"]
ORDERS = {"none": 1, "pairs": 2, "triples": 3, "all": 5}
seeds = st.integers(0, 10**6)


def spline_kernel(spline, u, v):
    s = np.minimum(u, v)
    return u * v + (u * v if spline == "cubic" else u + v) * s / 2 - s**3 / 6


def column_kernel(spline, column):
    if column.dtype.kind != "f":
        labels = column.fillna("gap").to_list()
        return np.array([[float(u == v) for v in labels] for u in labels])
    u = (column - column.min()) / (column.max() - column.min())
    gaps, u = u.isna().to_numpy(), u.fillna(u.median()).to_numpy()
    return spline_kernel(spline, u[:, None], u) + np.outer(gaps, gaps)


def every_kernel(frame, spline, order):
    singles = {name: column_kernel(spline, column) for name, column in frame.items()}
    terms = [term for size in range(order + 1) for term in combinations(frame, size)]
    return {term: np.prod([np.ones((len(frame),) * 2), *map(singles.get, term)], axis=0) for term in terms}


def refitted_errors(K, y, penalties, patients):
    errors = np.zeros(len(penalties))
    for patient in set(patients):
        out = patients == patient
        a = np.linalg.solve(K[~out][:, ~out] + penalties[:, None, None] * np.eye((~out).sum()), y[~out])
        errors += np.sum((y[out] - K[out][:, ~out] @ a) ** 2, axis=(1, 2))
    return errors


def literal_ridge(K, y, patients):
    penalties = PENALTIES * np.trace(K)
    penalty = penalties[np.argmin(refitted_errors(K, y, penalties, patients))]
    return np.linalg.solve(K + penalty * np.eye(len(K)), y), penalty


def literal_greedy(columns, y, price, limit, adjust):
    c = {}
    while True:
        residual = y - sum(weight * columns[term] for term, weight in c.items())
        best, least = None, residual @ residual - max(price, 1e-9 * (y @ y))
        for term, column in columns.items():
            weight = max(column @ residual / (column @ column), 0)
            error = np.sum((residual - weight * column) ** 2)
            if term not in c and error < least - 1e-12:
                best, least = {term: weight}, error
        if best is None:
            return c
        grown = c | best
        if adjust:
            weights = nnls(np.column_stack([columns[term] for term in grown]), y)[0]
            grown = {term: weight for term, weight in zip(grown, weights, strict=True) if weight > 0}
        if len(grown) > limit:
            return c
        c = grown


def literal_lasso(columns, y, price, limit):
    scale = 1e3  # lars_path has absolute tolerances.
    matrix, least = np.column_stack(list(columns.values())), scale * price / (2 * len(y))
    path = lars_path(matrix, scale * y, method="lasso", positive=True, alpha_min=least, max_iter=3 * limit)[2]
    corners = path.T / scale
    beyond = np.flatnonzero(np.sum(corners > 1e-12, axis=1) > limit)
    weights = corners[beyond[0] - 1 if len(beyond) else -1]
    return {term: weight for term, weight in zip(columns, weights, strict=True) if weight > 1e-12}


def literal_selection(kernels, y, patients, method, limits, is_priced=False):
    """S0 to S2: a, and c under each of the limits."""
    y = y - y.mean(axis=0)
    a, penalty = literal_ridge(sum(kernels.values()), y, patients)
    price = is_priced * penalty * sum(np.trace(a.T @ K @ a) for K in kernels.values()) / len(kernels)
    columns = {term: (K @ a).ravel() for term, K in kernels.items()}
    if method == "lasso":
        return a, [literal_lasso(columns, y.ravel(), price, limit) for limit in limits]
    return a, [literal_greedy(columns, y.ravel(), price, limit, method == "adjusted") for limit in limits]


def literal_refit(kernels, c, y, patients):
    K = sum(weight * kernels[term] for term, weight in c.items())
    return K @ literal_ridge(K, y - y.mean(axis=0), patients)[0] + y.mean(axis=0)


def assert_same_weights(model, c):
    assert model.selection_.terms == tuple(c) or model.selection == "lasso"
    assert dict(zip(model.selection_.terms, model.selection_.c, strict=True)) == pytest.approx(c, rel=1e-6)


@pytest.fixture
def small():
    random = np.random.default_rng(3)
    frame = pd.DataFrame(random.uniform(2, 5, (30, 4)), columns=list("abcd"))
    frame["e"] = random.choice(["x", "y", "z"], 30)
    y = frame.eval("sin(2 * a) + b * c / 4 + (a - 2) * (b - 2) * (d - 2) / 6") + (frame["e"] == "x")
    frame.loc[[4, 9, 20], "c"] = np.nan
    frame.loc[[5, 9], "e"] = None
    return frame, y.to_numpy() + random.normal(0, 0.1, 30), np.arange(30) % 21


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("spline", SPLINES)
@pytest.mark.parametrize("interactions", ORDERS)
@pytest.mark.parametrize("price", ["none", "published"])
def test_it_chooses_the_literal_terms_and_weights(small, interactions, spline, method, price):
    frame, y, patients = small
    model = Supanova2006Regressor(interactions, 4, spline, method, price).fit(frame, y, patients)
    kernels = every_kernel(frame, spline, ORDERS[interactions])
    _, [c] = literal_selection(kernels, y[:, None], patients, method, [4], price == "published")
    assert model.selection_.candidates == len(kernels)
    assert_same_weights(model, c)
    expected = literal_refit(kernels, c, y[:, None], patients)[:, 0]
    np.testing.assert_allclose(model.predict(frame), expected, rtol=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_classes_are_coded_minus_and_plus_one_and_share_their_weights(small, classes, monkeypatch):
    # On so few rows, calibration may rightly silence the scores that are compared here.
    monkeypatch.setattr(calibration, "CHANCE_VARIANCE", 0)
    frame, y, patients = small
    labels = pd.qcut(y, classes, labels=False)
    model = Supanova2006Classifier(max_terms=6).fit(frame, labels, patients)
    coded = 2 * np.eye(classes)[labels][:, int(classes == 2) :] - 1
    kernels = every_kernel(frame, "first-order", 2)
    _, [c] = literal_selection(kernels, coded, patients, "adjusted", [6])
    assert_same_weights(model, c)
    scores = literal_refit(kernels, c, coded, patients)
    log_odds = model.decision_function(frame).reshape(scores.shape)
    centred = [(each - each.mean(axis=0)).ravel() for each in (scores, log_odds)]
    assert np.corrcoef(centred)[0, 1] == pytest.approx(1)


def test_the_limit_is_the_one_that_literal_splits_validate(small):
    frame, y, patients = small
    kernels = every_kernel(frame, "first-order", 2)
    split = (pd.Series(y).rank().groupby(patients).mean().rank().to_numpy()[patients] - 1) % 3
    observed, predicted = [], []
    for out in (split == each for each in range(3)):
        own = {term: K[~out][:, ~out] for term, K in kernels.items()}
        a, path = literal_selection(own, y[~out, None], patients[~out], "adjusted", range(1, 18))
        part = np.hstack([sum(w * kernels[term][out][:, ~out] @ a for term, w in c.items()) for c in path])
        predicted.append(part - part.mean(axis=0))
        observed.append(y[out] - y[out].mean())
    correlations = np.corrcoef(np.concatenate(observed), np.vstack(predicted).T)[0, 1:]
    selection = Supanova2006Regressor().fit(frame, y, patients).selection_
    assert (selection.limit, selection.is_limit_validated) == (1 + np.argmax(correlations), True)


def test_the_recorded_errors_are_those_of_the_literal_weights(small):
    frame, y, patients = small
    errors = Supanova2006Regressor(max_terms=5, selection="lasso").fit(frame, y, patients).selection_.errors
    kernels = every_kernel(frame, "first-order", 2)
    for method in METHODS:
        a, path = literal_selection(kernels, y[:, None], patients, method, range(1, 6))
        fits = [sum(weight * kernels[term] @ a[:, 0] for term, weight in c.items()) for c in path]
        expected = [np.mean((y - y.mean() - fit) ** 2) / y.var() for fit in [0, *fits]]
        np.testing.assert_allclose(errors[method], expected, rtol=1e-6)


def fast_kernel(spline, u):
    kernels = Kernels.learn(spline, u[None], np.array([False]))
    return np.vstack([k[0] for _, k in kernels.blocks(u[None], UNWATCHED)])


@pytest.mark.parametrize(("u", "v"), [(0.2, 0.9), (0.7, 0.3), (0.5, 0.5), (0.0, 0.4), (1.0, 1.0)])
def test_the_cubic_kernel_is_the_integral_over_its_knots(u, v):
    integral = quad(lambda knot: (u - knot) * (v - knot), 0, min(u, v))[0]
    assert fast_kernel("cubic", np.array([u, v]))[0, 1] == pytest.approx(u * v + integral)


@pytest.mark.parametrize("spline", SPLINES)
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30).map(np.array))
def test_kernels_match_their_formulas_and_are_positive_semi_definite(spline, u):
    kernel = fast_kernel(spline, u)
    np.testing.assert_allclose(kernel, spline_kernel(spline, u[:, None], u), atol=1e-14)
    assert np.linalg.eigvalsh(kernel).min() > -1e-12


@pytest.mark.parametrize(
    ("predictors", "order"), [(0, 1), (1, 1), (30, 1), (2, 2), (53, 2), (3, 3), (14, 3), (4, 4), (9, 9)]
)
def test_candidates_give_every_term_once_with_its_kernel_and_column(predictors, order, monkeypatch):
    monkeypatch.setattr(kernels_module, "BLOCK_BYTES", 9000)
    random = np.random.default_rng(0)
    places, a = random.random((predictors, 7)), random.normal(size=(7, 2))
    kernels = Kernels.learn("cubic", places, np.zeros(predictors, dtype=bool))
    candidates = Candidates.up_to(order, predictors)
    terms = [candidates.term(j) for j in range(len(candidates))]
    assert len(terms) == count_candidates(predictors, order)
    assert set(terms) == {term for size in range(order + 1) for term in combinations(range(predictors), size)}
    assert sorted(terms, key=len) == terms

    singles = spline_kernel("cubic", places[:, :, None], places[:, None])
    built = np.array([singles[list(term)].prod(axis=0) for term in terms])
    np.testing.assert_allclose(np.tril(candidates.summed_kernel(kernels, UNWATCHED)), np.tril(built.sum(0)))
    columns = (built @ a).reshape(len(terms), -1).T
    np.testing.assert_allclose(candidates.columns(kernels, a, UNWATCHED), columns, atol=1e-13)
    rough = candidates.columns(kernels.in_single_precision(), a, UNWATCHED)
    np.testing.assert_allclose(rough, columns, atol=1e-5)


@given(seeds, st.integers(2, 40))
def test_left_out_errors_are_those_of_refits_without_each_patient(seed, most_patients):
    random = np.random.default_rng(seed)
    patients = np.append(random.integers(most_patients, size=13), most_patients)
    K, y = fast_kernel("first-order", random.random(14)), random.normal(size=(14, 2))
    penalties = np.array([3, 0.1, 0.001])
    values, vectors = np.linalg.eigh(K)
    a = np.stack([np.linalg.solve(K + each * np.eye(14), y) for each in penalties], axis=1)
    errors = left_out_errors(vectors, 1 / (values[:, None] + penalties), a, patients, UNWATCHED)
    np.testing.assert_allclose(errors, refitted_errors(K, y, penalties, patients), rtol=1e-7)


def awkward_problem(seed):
    """Correlated columns, with a copy of one and an empty one, and often more of them than rows."""
    random = np.random.default_rng(seed)
    rows = random.integers(3, 25)
    columns = random.normal(size=(rows, 12)) + random.normal(size=(rows, 1))
    return np.column_stack([columns, columns[:, 0], np.zeros(rows)]), random.normal(size=rows)


@pytest.mark.parametrize("method", METHODS)
@given(seeds)
def test_a_path_falls_with_positive_weights_and_within_its_limits(method, seed):
    columns, y = awkward_problem(seed)
    path = select(method, columns, y, 0, 14, UNWATCHED)
    assert (np.diff([step.error for step in path]) <= 1e-12).all()
    for limit, step in enumerate(path):
        assert len(set(step.chosen)) == len(step.c) <= limit
        assert (step.c > 0).all()
        assert step.error == pytest.approx(np.sum((y - columns[:, step.chosen] @ step.c) ** 2))
    if method != "unadjusted":
        assert path[-1].error == pytest.approx(nnls(columns, y)[1] ** 2, abs=1e-6)


@given(seeds, st.floats(0.01, 5))
def test_the_lasso_ends_at_its_optimum_for_the_price(seed, price):
    columns, y = awkward_problem(seed)
    step = select("lasso", columns, y, price, 14, UNWATCHED)[-1]
    gradient = price - 2 * (y - columns[:, step.chosen] @ step.c) @ columns
    assert gradient.min() > -1e-7
    np.testing.assert_allclose(gradient[step.chosen], 0, atol=1e-7)


def test_calibration_finds_the_line_that_made_the_outcomes():
    random = np.random.default_rng(0)
    scores = random.normal(size=(20_000, 3))
    patients = np.arange(len(scores))
    classes = np.argmax(1.5 * scores + [1, 0, -1] + random.gumbel(size=scores.shape), axis=1)
    slope, intercepts = calibrate(scores, np.eye(3)[classes], patients)
    np.testing.assert_allclose([slope, *intercepts], [1.5, 1, 0, -1], atol=0.05)
    events = 2 * scores[:, :1] - 1 + random.logistic(size=(len(scores), 1)) > 0
    slope, intercepts = calibrate(scores[:, :1], events.astype(float), patients)
    np.testing.assert_allclose([slope, *intercepts], [2, -1], atol=0.07)


def test_calibration_trusts_neither_perfect_nor_backward_scores():
    y = (np.arange(40.0) < 10).astype(float)[:, None]
    assert 1 < calibrate(2 * y - 1, y, np.arange(40))[0] < 5
    slope, intercept = calibrate(1 - 2 * y, y, np.arange(40))
    assert (slope, *intercept) == pytest.approx((0, np.log(1 / 3)))


def test_calibration_does_not_magnify_scores_that_hardly_vary():
    y = (np.arange(40.0) < 10).astype(float)[:, None]
    slope, intercept = calibrate((2 * y - 1) / 500, y, np.arange(40))
    assert 0 < slope < 0.1
    assert intercept == pytest.approx(np.log(1 / 3), abs=0.02)

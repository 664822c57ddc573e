"""Each numerical piece of the default fit against an independent implementation."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.optimize import nnls
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.learners.likelihood import Logistic, Outcome, Softmax
from skt_desktop.learners.supanova import functions
from skt_desktop.learners.supanova.basis import Basis
from skt_desktop.learners.supanova.dense import Newton
from skt_desktop.learners.supanova.design import Design
from skt_desktop.learners.supanova.evidence import log_gain
from skt_desktop.learners.supanova.functions import Places
from skt_desktop.learners.supanova.growth import Growth
from skt_desktop.learners.supanova.ridge import make_ridge
from skt_desktop.learners.supanova.scales import GAP, WIDTH, learn_scales
from skt_desktop.learners.supanova.selection import select_terms
from skt_desktop.learners.supanova.terms import DenseTerms


@pytest.fixture(autouse=True, scope="module")
def short_chunks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(functions, "CHUNK_ROWS", 64)
        yield


def design_of(X):
    places = Places(np.zeros((1, X.shape[1])))
    return Design(places, [X[:, rows] for rows, _ in places.chunks], UNWATCHED)


def problem(rows, columns, scores=1, seed=0):
    random = np.random.default_rng(seed)
    roots = random.normal(size=(rows, scores, scores))
    W = (roots @ roots.mT + 0.5 * np.eye(scores)).T
    X, z = random.normal(size=(columns, rows)), random.normal(size=(scores, rows))
    return X, W, z, random.uniform(0.1, 2, columns)


def solved(X, W, z, v):
    ridge = make_ridge(design_of(X), W)
    ridge.aim_from(z, np.zeros_like(z))
    return ridge, ridge.solve(v)


@given(st.integers(3, 100), st.integers(2, 100), st.integers(1, 3), st.integers(0, 99))
def test_primal_and_dual_ridge_solve_the_normal_equations(rows, columns, S, seed):
    X, W, z, v = problem(rows, columns, S, seed)
    ridge, solution = solved(X, W, z, v)
    stacked, weights = np.kron(X, np.eye(S)), block_diag(*W.T)
    gram = stacked @ weights @ stacked.T
    covariance = np.linalg.inv(gram + np.diag(1 / v.repeat(S)))
    np.testing.assert_allclose(
        solution.coefficients.ravel(), covariance @ stacked @ weights @ z.T.ravel(), atol=1e-8
    )
    np.testing.assert_allclose(solution.freedom[0], (covariance @ gram)[:S, :S], atol=1e-8)
    np.testing.assert_allclose(
        ridge.covariance(solution, slice(0, 2)), covariance[: 2 * S, : 2 * S], atol=1e-8
    )
    first_row = (stacked.T @ covariance @ stacked)[:S, :S]
    expected = np.sum(first_row * W.sum(axis=2)) / W.trace().sum()
    assert ridge.score_variances(solution)[0] == pytest.approx(expected)


@pytest.mark.parametrize("S", [1, 3])
def test_an_extended_ridge_equals_a_new_one(S):
    X, W, _, _ = problem(150, 9, S)
    extended = make_ridge(design_of(X), W, make_ridge(design_of(X[:5]), W))
    np.testing.assert_allclose(extended.gram, make_ridge(design_of(X), W).gram)


@pytest.mark.parametrize("S", [1, 2])
@pytest.mark.parametrize("columns", [4, 40])
def test_the_gain_is_the_change_in_log_marginal_likelihood(columns, S):
    X, W, z, v = problem(25, columns, S)
    new = np.random.default_rng(1).normal(size=(3, 25))
    ridge, solution = solved(X, W, z, v)
    information, axes = np.linalg.eigh(ridge.information(solution, [new[None]])[0])
    scores = (new @ ridge.weigh(z - solution.coefficients.T @ X).T).ravel() @ axes
    before = np.linalg.inv(block_diag(*W.T)) + np.kron(X.T * v @ X, np.eye(S))
    after = before + 0.7 * np.kron(new.T @ new, np.eye(S))
    expected = np.diff([multivariate_normal.logpdf(z.T.ravel(), cov=each) for each in (before, after)])
    assert log_gain(information, scores**2, 0.7).sum() == pytest.approx(expected.item())


@pytest.mark.parametrize("classes", [2, 4])
def test_newton_steps_reach_scikit_learns_penalised_fit(classes):
    X, W, _, v = problem(200, 5)
    y = np.argmax(X[:classes] + np.random.default_rng(1).gumbel(size=(classes, 200)), axis=0)
    likelihood, indicators = (
        (Logistic(), y[None]) if classes == 2 else (Softmax.of(classes), np.eye(classes)[y].T)
    )
    fit = Newton(Outcome(indicators, W[0, 0], likelihood), design_of(X), np.zeros((5, classes - 1)))
    for _ in range(10):
        fit.converge(v, 5)
    # The classes' own scores each have half the prior variance of a contrast between two.
    peer = LogisticRegression(alpha=1 if classes == 2 else 2, fit_intercept=False, tol=1e-10, max_iter=1000)
    scaled = X.T * np.sqrt(v)
    expected = peer.fit(scaled, y, sample_weight=W[0, 0]).predict_proba(scaled)
    np.testing.assert_allclose(likelihood.mean(fit.f)[-1], expected[:, -1], atol=1e-5)


def test_softmax_derivatives_match_finite_differences():
    random, likelihood = np.random.default_rng(0), Softmax.of(4)
    f, y = random.normal(size=(3, 6)), softmax(random.normal(size=(4, 6)), axis=0)
    residuals, W = likelihood.derivatives(y, f)
    for s, nudge in enumerate(1e-6 * np.eye(3)[:, :, None]):
        np.testing.assert_allclose(
            (likelihood.loss(y, f) - likelihood.loss(y, f + nudge)) / 1e-6, residuals[s], atol=1e-5
        )
        np.testing.assert_allclose(
            (residuals - likelihood.derivatives(y, f + nudge)[0]) / 1e-6, W[s], atol=1e-5
        )


@given(st.integers(0, 99))
def test_tables_are_read_by_interpolation_and_totals_are_its_transpose(seed):
    random = np.random.default_rng(seed)
    at = np.where(random.random((3, 150)) < 0.1, GAP, random.uniform(0, GAP - 1, (3, 150)))
    tables, weights, predictors = random.normal(size=(2, 4, WIDTH)), random.normal(size=150), np.array([2, 0])
    values = Places(at).read(predictors, tables)
    np.testing.assert_allclose(values[0, 3], np.interp(at[2], np.arange(WIDTH), tables[0, 3]), atol=1e-12)
    totals = Places(at).totals(predictors, weights[None, None])
    np.testing.assert_allclose((tables @ totals.mT)[..., 0], values @ weights, atol=1e-9)


def test_separating_the_terms_keeps_the_fit_and_centres_each_factor():
    random = np.random.default_rng(0)
    x = random.normal(size=(3, 3000))
    risk = 1 / (1 + np.exp(2 - x.sum(axis=0) - 1.5 * x[0] * x[1] - 2 * x.prod(axis=0)))
    scales, places = learn_scales(pd.DataFrame(x.T), UNWATCHED)
    basis = Basis(list(scales.values()), places)
    outcome = Outcome((random.random(3000) < risk)[None] * 1.0, np.ones(3000), Logistic())
    growth = Growth(basis, outcome, basis.main_effects(3), 8, [], UNWATCHED)
    for _ in range(2):
        growth.grow(order=3)
    terms = DenseTerms(growth)
    assert (0, 1, 2) in terms.terms
    assert np.ptp(terms.contributions().sum(axis=0) - growth.dense.f) < 1e-9
    for piece in terms.pieces((0, 1, 2)):
        for p, tables in enumerate(piece.block.tables):
            np.testing.assert_allclose(tables @ basis.shares[p], 0, atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_selection_matches_trying_every_column_in_turn(seed):
    random = np.random.default_rng(seed)
    columns = (random.normal(size=(60, 9)) + 0.5 * random.normal(size=(60, 1))) * random.uniform(0.1, 2, 9)
    target, chosen = columns.sum(axis=1), []
    for _ in range(4):
        rest = [j for j in range(9) if j not in chosen]
        chosen.append(min(rest, key=lambda j: nnls(columns[:, [*chosen, j]], target)[1]))
    weights = select_terms(columns.T, price=1e-9, most=4)
    assert list(weights) == chosen
    np.testing.assert_allclose(list(weights.values()), nnls(columns[:, chosen], target)[0])


def test_selection_keeps_terms_that_help_only_together_and_those_forced():
    shared, own, faint = np.random.default_rng(0).normal(size=(3, 200))
    columns = np.array([100 * shared + own, -100 * shared + own, 0.01 * faint])
    assert set(select_terms(columns, price=20, most=3)) == {0, 1}
    assert set(select_terms(columns, price=20, most=3, forced=[2])) == {0, 1, 2}
    assert set(select_terms(columns, price=1e9, most=3, forced=[2])) == {2}

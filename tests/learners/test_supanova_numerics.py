"""Each numerical piece against an independent implementation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls
from scipy.stats import multivariate_normal
from sklearn.linear_model import LogisticRegression

from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.learners.supanova.dense import INTERCEPT_VARIANCE, Candidate, DenseFit, Outcome
from skt_desktop.learners.supanova.evidence import log_evidence_gain
from skt_desktop.learners.supanova.likelihood import Logistic
from skt_desktop.learners.supanova.ridge import Ridge
from skt_desktop.learners.supanova.selection import select_terms


def problem(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    X, z = random.normal(size=(rows, columns)), random.normal(size=rows)
    return X, random.uniform(0.5, 2, rows), z, random.uniform(0.1, 2, columns)


@given(st.integers(3, 20), st.integers(2, 20), st.integers(0, 99))
def test_primal_and_dual_ridge_solve_the_normal_equations(rows, columns, seed):
    X, w, z, v = problem(rows, columns, seed)
    ridge = Ridge(X, w)
    ridge.aim_at(z)
    solution = ridge.solve(v)
    covariance = np.linalg.inv(X.T * w @ X + np.diag(1 / v))
    np.testing.assert_allclose(solution.coefficients, covariance @ X.T @ (w * z), atol=1e-9)
    np.testing.assert_allclose(solution.freedom, np.diag(covariance @ X.T * w @ X), atol=1e-9)
    np.testing.assert_allclose(ridge.covariance(solution, slice(0, 2)), covariance[:2, :2], atol=1e-9)


@pytest.mark.parametrize("columns", [4, 40])
def test_the_gain_is_the_change_in_log_marginal_likelihood(columns):
    X, _, z, v = problem(25, columns)
    new = np.random.default_rng(1).normal(size=(25, 1))
    ridge = Ridge(X, np.ones(25))
    ridge.aim_at(z)
    solution = ridge.solve(v)
    gain = log_evidence_gain(ridge.information(solution)(new), ridge.residuals(solution) @ new, 0.7)
    before = np.eye(25) + X * v @ X.T
    expected = multivariate_normal.logpdf(z, cov=before + 0.7 * new @ new.T)
    assert gain.item() == pytest.approx(expected - multivariate_normal.logpdf(z, cov=before))


def test_newton_steps_reach_scikit_learns_penalised_logistic_fit():
    X, w, z, v = problem(200, 5)
    y = (X[:, 0] + z > 0.5).astype(float)
    fit = DenseFit(Outcome(y, w, Logistic()), [Candidate((0,), X, np.zeros(5, int), v)], UNWATCHED)
    fit.fit(15, learn_variances=False)
    sd = np.sqrt([INTERCEPT_VARIANCE, *v])
    peer = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    peer.fit(np.column_stack([np.ones(200), X]) * sd, y, sample_weight=w)
    np.testing.assert_allclose(fit.coefficients, peer.coef_[0] * sd, atol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_selection_matches_trying_every_column_in_turn(seed):
    random = np.random.default_rng(seed)
    columns = (random.normal(size=(60, 9)) + 0.5 * random.normal(size=(60, 1))) * random.uniform(0.1, 2, 9)
    target, chosen = columns.sum(axis=1), []
    for _ in range(4):
        rest = [j for j in range(9) if j not in chosen]
        chosen.append(min(rest, key=lambda j: nnls(columns[:, [*chosen, j]], target)[1]))
    weights = select_terms(columns, least_gain=1e-9, most=4)
    assert list(weights) == chosen
    np.testing.assert_allclose(list(weights.values()), nnls(columns[:, chosen], target)[0])

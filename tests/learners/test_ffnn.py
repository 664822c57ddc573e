from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import scale

from skt_desktop import FfnnClassifier, FfnnRegressor
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.ffnn.layers import ACTIVATIONS
from skt_desktop.learners.ffnn.stack import Stack
from skt_desktop.learners.problem import Problem


def simulated(rows, seed=0):
    random = np.random.default_rng(seed)
    X = scale(random.normal(size=(rows, 2)))
    score = 3 * np.tanh(2 * X[:, 0] * X[:, 1])
    return X, score, random.random(rows) < expit(score)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("kind", OutcomeKind)
def test_the_slopes_are_those_of_the_objective(activation, kind):
    X, score, y = simulated(30)
    outcomes = {OutcomeKind.BINARY: 1.0 * y[:, None], OutcomeKind.CLASSES: np.eye(3)[np.arange(30) % 3]}
    problem = Problem(X, outcomes.get(kind, score[:, None]), kind, np.arange(30))
    stack = Stack.of(
        problem, activation, np.array([2, 3]), np.array([0.5, 2]), problem.held_out(2), np.arange(2)
    )
    stack = replace(stack, X=X)
    weights, direction = np.random.default_rng(1).normal(size=(2, *stack.is_live.shape)) * stack.is_live
    up, down = (stack.evaluate(weights + step * direction, UNWATCHED).objective for step in (1e-6, -1e-6))
    np.testing.assert_allclose(
        np.vecdot(stack.evaluate(weights, UNWATCHED).slopes, direction), (up - down) / 2e-6, rtol=1e-5
    )


def test_held_out_rows_have_no_say_in_the_slopes():
    X, score, _ = simulated(30)
    held_out = np.arange(30)[None] < 10

    def evaluated(y):
        problem = Problem(X, y[:, None], OutcomeKind.CONTINUOUS, np.arange(30))
        stack = Stack.of(problem, "tanh", np.array([3]), np.array([1.0]), held_out, np.array([0]))
        return stack.evaluate(stack.start(0), UNWATCHED)

    first, second = evaluated(score), evaluated(score + 9 * held_out[0])
    np.testing.assert_array_equal(first.slopes, second.slopes)
    assert second.losses[0, 1] > first.losses[0, 1]


@pytest.mark.parametrize(("ours", "theirs"), [("tanh", "tanh"), ("sigmoid", "logistic")])
def test_a_network_of_one_unit_is_scikit_learns(ours, theirs):
    X, _, _ = simulated(200)
    y = scale(np.tanh(2 * X[:, 0] - X[:, 1]) + 0.2 * np.random.default_rng(1).normal(size=200))
    expected = MLPRegressor(
        hidden_layer_sizes=1,
        activation=theirs,
        alpha=1,
        solver="lbfgs",
        tol=1e-9,
        max_iter=5000,
        random_state=0,
    )
    found = FfnnRegressor(activation=ours, units=1, decay=1).fit(X, y).predict(X)
    np.testing.assert_allclose(found, expected.fit(X, y).predict(X), atol=0.01)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("training", ["batch", "sequential"])
@pytest.mark.sweep("batch", "tanh")
def test_each_unit_and_training_learns_an_interaction(activation, training):
    (X, _, y), (new, score, truth) = simulated(400), simulated(3000, seed=1)
    model = FfnnClassifier(activation=activation, training=training).fit(X, y)
    assert model.account_.has_converged
    assert log_loss(truth, model.predict_proba(new)) < 1.15 * log_loss(truth, expit(score))


def test_training_one_row_at_a_time_follows_its_seed_and_says_when_it_was_cut_short():
    X, score, _ = simulated(40)
    settings = {"training": "sequential", "rows_per_step": 1, "units": 3, "decay": 0.1, "epochs": 5}
    first, again, other = (FfnnRegressor(**settings, random_state=seed).fit(X, score) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.predict(X), again.predict(X))
    assert not np.allclose(first.predict(X), other.predict(X))
    assert not first.account_.has_converged


def test_the_losses_are_published_as_they_grow():
    X, _, y = simulated(150)
    seen = []
    history = (
        FfnnClassifier(units=5, decay=0.3).fit(X, y, monitor=Monitor(on_partial=seen.append)).account_.history
    )
    assert len(seen[0].training) < len(seen[-1].training) == len(history.validation)
    assert history.training[-1] < min(history.training[0], history.validation[-1])

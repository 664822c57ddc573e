import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr, zscore

from skt_desktop import Som, SomClassifier, SomRegressor
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.learners.exploring.lattice import Lattice
from skt_desktop.learners.exploring.organising import Schedule, train_in_batches, train_in_sequence

RULES = pytest.mark.parametrize("rule", ["batch", "sequential"])


def touch(first, second, width, grid):
    """From the nodes' rows and columns alone."""
    (row, column), (other_row, other_column) = divmod(first, width), divmod(second, width)
    if grid == "rectangular" or row == other_row:
        return max(abs(row - other_row), abs(column - other_column)) == 1
    return abs(row - other_row) == 1 and other_column - column in ((0, 1) if row % 2 else (-1, 0))


@pytest.mark.parametrize(("width", "height"), [(11, 7), (7, 11)])
def test_an_inner_hexagon_has_six_neighbours_at_distance_one(width, height):
    lattice = Som(map_width=width, map_height=height).fit(np.eye(5)).lattice_
    apart = cdist(lattice.places, lattice.places)
    for node in np.arange(width * height).reshape(height, width)[1:-1, 1:-1].ravel():
        nearest = np.argsort(apart[node])[1:8]
        np.testing.assert_allclose(apart[node, nearest], [1] * 6 + [3**0.5])
        assert set(lattice.neighbours[node]) == set(nearest[:6])


@RULES
@pytest.mark.parametrize(
    ("width", "height", "grid", "p"),
    [
        (11, 7, "hexagonal", 2),
        (7, 11, "hexagonal", 2),
        (4, 6, "hexagonal", 1),
        (6, 5, "rectangular", 3),
        (1, 9, "hexagonal", 2),
    ],
)
def test_the_errors_and_the_u_matrix_match_brute_force(rule, width, height, grid, p):
    X = np.random.default_rng(0).normal(size=(150, 4))
    model = Som(grid=grid, map_width=width, map_height=height, rule=rule, p=p, epochs=5, scaling="none").fit(
        X
    )
    apart = cdist(X, model.weights_, "minkowski", p=p)
    best = np.argsort(apart, axis=1)[:, :2]
    np.testing.assert_array_equal(model.predict(X), best[:, 0])
    assert model.quantisation_error_ == pytest.approx(apart.min(axis=1).mean())
    assert 0 < model.topographic_error_ == np.mean([not touch(*pair, width, grid) for pair in best])
    sides = np.isclose(cdist(model.lattice_.places, model.lattice_.places), 1)
    between = cdist(model.weights_, model.weights_, "minkowski", p=p)
    np.testing.assert_allclose(model.u_matrix_, (between * sides).sum(axis=1) / sides.sum(axis=1))


@given(st.integers(1, 7), st.integers(2, 7), st.sampled_from(["hexagonal", "rectangular"]))
def test_any_grid_lists_the_nodes_that_touch(width, height, grid):
    lattice = Lattice(width, height, grid == "hexagonal")
    for node, listed in enumerate(lattice.neighbours):
        assert set(listed) == {other for other in range(len(lattice)) if touch(node, other, width, grid)}


def test_one_step_of_each_rule_is_its_formula():
    random, lattice = np.random.default_rng(0), Lattice(3, 4, is_hexagonal=True)
    X, nodes = random.normal(size=(40, 2)), random.normal(size=(12, 2))
    on_grid, apart = cdist(lattice.places, lattice.places), cdist(X, nodes)
    h = np.exp(-(on_grid[apart.argmin(axis=1)] ** 2) / (2 * 0.8**2))
    moved = train_in_sequence(X[:1], nodes, lattice, Schedule(1, 0.8, 0.2), 2, 0.5, random, UNWATCHED)
    np.testing.assert_allclose(moved, nodes + 0.5 * h[0, :, None] * (X[0] - nodes))
    h[
        np.arange(40), np.where(np.isclose(on_grid[apart.argmin(axis=1)], 1), apart, np.inf).argmin(axis=1)
    ] += 0.1
    moved = train_in_batches(X, nodes, lattice, Schedule(1, 3, 0.8), 2, UNWATCHED)
    np.testing.assert_allclose(moved, h.T @ X / h.sum(axis=0)[:, None])


@RULES
@pytest.mark.parametrize("init", ["pca", "random"])
def test_a_chain_of_nodes_puts_itself_in_order_along_a_line(rule, init):
    X = np.random.default_rng(0).random((200, 1))
    model = Som(map_width=10, map_height=1, rule=rule, init=init).fit(X)
    assert abs(spearmanr(model.weights_[:, 0], range(10)).statistic) == pytest.approx(1)


def test_the_default_map_of_cardiotocography_is_better_than_minisoms(reference):
    """The least errors of MiniSom 2.3.6 at its defaults, over both grids and both starts."""
    path, entry = reference("cardiotocography")
    X = zscore(pd.read_csv(path).drop(columns=[entry["target"], *entry["drop"]], errors="ignore"))
    for grid in ("hexagonal", "rectangular"):
        model = Som(grid=grid, map_width=15, map_height=15, epochs=10, scaling="none").fit(X)
        assert model.quantisation_error_ < 1.537
        assert model.topographic_error_ < 0.392


def test_a_map_far_larger_than_the_table_stays_among_the_rows():
    X = np.random.default_rng(0).random((6, 2))
    weights = Som(map_width=40, map_height=30).fit(X).weights_
    assert ((weights >= X.min(axis=0) - 1e-9) & (weights <= X.max(axis=0) + 1e-9)).all()


@pytest.mark.parametrize("side", [1, 100])
def test_a_map_of_one_node_or_too_many_is_refused(side):
    with pytest.raises(SettingError, match="from 2 to 2,500 nodes"):
        Som(map_width=side, map_height=side).fit(np.eye(5))


def test_the_learner_gives_the_outcome_smoothed_around_the_unit():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 2))
    y = X[:, 0] + random.normal(size=200) > 0
    classifier, regressor = (
        each(map_width=6, map_height=5, smoothing=0.9).fit(X, y) for each in (SomClassifier, SomRegressor)
    )
    places = Lattice(6, 5, is_hexagonal=True).places[cdist(zscore(X), classifier.model_.nodes).argmin(axis=1)]
    weights = np.exp(-cdist(places, places, "sqeuclidean") / (2 * 0.9**2))
    np.testing.assert_allclose(classifier.predict_proba(X)[:, 1], weights @ y / weights.sum(axis=1))
    np.testing.assert_allclose(regressor.predict(X), weights @ y / weights.sum(axis=1))

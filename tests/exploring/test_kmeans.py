import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from sklearn import cluster
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from skt_desktop import KMeans
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import Monitor

CRITERIA = pytest.mark.parametrize("criterion", ["bic", "mdl", "cv"])


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_iris_gives_the_published_values(reference, init):
    path, entry = reference("iris")
    X = pd.read_csv(path).drop(columns=entry["target"])
    model = KMeans(n_clusters=3, scaling="none", init=init).fit(X)
    assert model.inertia_ == pytest.approx(78.85144, abs=5e-6)
    assert np.bincount(model.labels_).tolist() == [62, 50, 38]


@given(st.sampled_from([1, 1.1, 1.5, 2, 3, 8, 60]), st.integers(1, 4), st.integers(0, 99))
def test_each_row_is_at_its_nearest_centre_and_each_centre_minimises_its_rows_cost(p, count, seed):
    X = np.random.default_rng(seed).exponential(size=(30, 2)).round(1) * [1, 5]
    model = KMeans(n_clusters=count, p=p, scaling="none", n_init=2).fit(X)
    apart = cdist(X, model.cluster_centers_, "minkowski", p=p)
    np.testing.assert_allclose(model.transform(X), apart, atol=1e-6)
    np.testing.assert_allclose(apart[np.arange(30), model.labels_], apart.min(axis=1), atol=1e-9)
    for k, j in np.ndindex(count, 2):
        own = X[model.labels_ == k, j]

        def cost(centre, own=own):
            return np.linalg.norm(own - centre, p)

        least = minimize_scalar(cost, bounds=(own.min(), own.max()), options={"xatol": 1e-10}).fun
        assert cost(model.cluster_centers_[k, j]) <= least + 1e-6


@pytest.mark.parametrize(("p", "centre"), [(1, 2), (2, 21.2), (1000, 50)])
def test_a_centre_is_the_median_then_the_mean_and_at_last_the_midrange(p, centre):
    model = KMeans(n_clusters=1, p=p).fit([[0], [1], [2], [3], [100]])
    assert model.cluster_centers_[0, 0] == pytest.approx(centre, abs=0.01)


@CRITERIA
@pytest.mark.parametrize(
    ("rows", "columns", "planted"), [(300, 2, 3), (300, 5, 4), (90, 10, 2), (400, 30, 6), (80, 300, 4)]
)
def test_a_planted_k_is_found(criterion, rows, columns, planted):
    X, truth = make_blobs(rows, columns, centers=planted, random_state=1)
    model = KMeans(criterion=criterion, max_clusters=8).fit(X)
    assert model.n_clusters_ == planted
    assert adjusted_rand_score(truth, model.labels_) > 0.95


@pytest.mark.parametrize("p", [1, 3])
def test_a_planted_k_is_found_at_another_p(p):
    assert KMeans(p=p, max_clusters=6).fit(make_blobs(200, 5, centers=4, random_state=1)[0]).n_clusters_ == 4


@CRITERIA
def test_one_cloud_is_not_split_though_it_is_long_or_its_patients_repeat(criterion):
    random = np.random.default_rng(0)
    long = random.normal(size=(300, 5)) @ random.normal(size=(5, 5))
    assert KMeans(criterion=criterion, max_clusters=5).fit(long).n_clusters_ == 1
    repeated, patients = (
        long[:40].repeat(12, axis=0) + random.normal(size=(480, 5)) / 100,
        np.arange(480) // 12,
    )
    assert KMeans(criterion=criterion, max_clusters=5).fit(repeated, groups=patients).n_clusters_ == 1


@pytest.mark.parametrize("gaps", [0, 1, 30])
def test_a_yes_or_no_column_is_not_by_itself_two_clusters(gaps):
    random = np.random.default_rng(0)
    X = np.c_[random.normal(size=(400, 3)), random.random(400) < 0.4]
    X[:gaps, 3] = np.nan
    assert KMeans().fit(X).n_clusters_ == 1


def test_a_large_table_ends_as_low_as_scikit_learns():
    X = make_blobs(20_000, 6, centers=7, cluster_std=3, random_state=0)[0]
    theirs = cluster.KMeans(5, n_init=3, random_state=0).fit(X).inertia_
    assert KMeans(n_clusters=5, scaling="none").fit(X).inertia_ < 1.001 * theirs


def test_watching_changes_nothing_and_shows_the_best_start_settling():
    X, steps = np.random.default_rng(0).normal(size=(200, 3)), []
    watched = KMeans(n_clusters=4).fit(X, monitor=Monitor(on_partial=steps.append))
    np.testing.assert_array_equal(watched.labels_, KMeans(n_clusters=4).fit(X).labels_)
    last = steps[max(i for i, step in enumerate(steps) if not step.number) :]
    costs = [
        np.sum(cdist(watched.space_.transform(pd.DataFrame(X)), step.places).min(axis=1) ** 2)
        for step in last
    ]
    assert len(costs) > 3
    assert (np.diff(costs) < 1e-9).all()
    assert costs[-1] == pytest.approx(watched.inertia_)


def test_too_few_rows_are_refused_and_too_few_different_ones_give_fewer_clusters():
    with pytest.raises(SettingError, match="Lower K"):
        KMeans(n_clusters=5).fit(np.eye(3))
    assert np.bincount(KMeans(n_clusters=5).fit([[0.0], [1.0], [1.0]] * 4).labels_).tolist() == [8, 4]

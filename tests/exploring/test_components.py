import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import zscore
from sklearn.datasets import load_breast_cancer, make_circles
from sklearn.decomposition import PCA, KernelPCA
from sklearn.metrics import roc_auc_score

from skt_desktop import KernelPca, Pca
from skt_desktop.core.errors import SettingError
from skt_desktop.learners.exploring import kernel_pca

PRCOMP = {
    "iris": ([1.7084, 0.9560, 0.38309, 0.14393], [0.7296, 0.2285, 0.03669, 0.00518]),
    "breast_cancer_wdbc": ([3.6444, 2.3857, 1.67867, 1.40735], [0.4427, 0.1897, 0.09393, 0.06602]),
}


def assert_same_but_for_sign(ours, theirs, atol=1e-7):
    np.testing.assert_allclose(ours, theirs * np.sign(np.sum(ours * theirs, axis=0)), atol=atol)


@pytest.mark.parametrize("name", PRCOMP)
def test_pca_gives_the_published_values_of_prcomp(reference, name):
    path, entry = reference(name)
    X = pd.read_csv(path).drop(columns=[entry["target"], *entry["drop"]], errors="ignore")
    model, (sd, share) = Pca(), PRCOMP[name]
    np.testing.assert_allclose(model.fit_transform(X).std(axis=0, ddof=1)[:4], sd, atol=5e-5)
    np.testing.assert_allclose(np.sqrt(model.explained_variance_[:4]), sd, atol=5e-5)
    np.testing.assert_allclose(model.explained_variance_ratio_[:4], share, atol=5e-5)


@given(st.integers(3, 40), st.integers(2, 40), st.integers(0, 99))
def test_pca_of_any_shape_is_the_svd_with_a_fixed_sign(rows, columns, seed):
    X = np.random.default_rng(seed).normal(size=(rows, columns))
    model = Pca(n_components=50)
    scores = model.fit_transform(X)
    assert scores.shape[1] == min(rows - 1, columns)
    assert_same_but_for_sign(scores, PCA(scores.shape[1], svd_solver="full").fit_transform(zscore(X, ddof=1)))
    assert model.explained_variance_ratio_.sum() == pytest.approx(1)
    np.testing.assert_allclose(
        model.loadings_, np.corrcoef(scores.T, X.T)[: scores.shape[1], -columns:], atol=1e-7
    )
    np.testing.assert_allclose(Pca(n_components=50).fit_transform(X[::-1])[::-1], scores, atol=1e-7)


def test_a_large_square_table_gets_its_leading_components_all_the_same():
    random = np.random.default_rng(0)
    X = random.normal(size=(600, 3)) * [3, 2, 1] @ random.normal(size=(3, 600)) + random.normal(
        size=(600, 600)
    )
    model = Pca(n_components=3, scaling="none")
    assert_same_but_for_sign(model.fit_transform(X), PCA(3, svd_solver="full").fit_transform(X), 1e-5)
    assert not model.is_exact_


@pytest.mark.parametrize("rows", [60, 300])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"kernel": "rbf"}, {"kernel": "rbf", "gamma": 1 / 32}),
        ({"kernel": "polynomial", "degree": 3}, {"kernel": "poly", "gamma": 1 / 16, "degree": 3}),
    ],
)
def test_kernel_pca_matches_scikit_learns_on_new_rows(rows, ours, theirs):
    X = zscore(load_breast_cancer().data[:, :8])
    model, peer = KernelPca(width=4, scaling="none", **ours).fit(X[:rows]), KernelPCA(5, **theirs)
    centred = X - X[:rows].mean(axis=0)
    assert_same_but_for_sign(model.transform(X[400:]), peer.fit(centred[:rows]).transform(centred[400:]))
    np.testing.assert_allclose(model.explained_variance_ * (rows - 1), peer.eigenvalues_)


def test_the_spline_kernel_is_the_anova_product_of_first_order_splines():
    X = np.random.default_rng(0).normal(size=(80, 3))
    unit = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    u, v = unit[:, None], unit[None]
    s = np.minimum(u, v)
    kernel = np.prod(1 + u * v + (u + v) * s / 2 - s**3 / 6, axis=2)
    expected = KernelPCA(5, kernel="precomputed").fit_transform(kernel)
    assert_same_but_for_sign(KernelPca(kernel="spline", width=1).fit_transform(X), expected)


@pytest.mark.parametrize("rows", [400, 4000])
def test_kernel_pca_separates_concentric_rings_and_pca_does_not(rows):
    X, inner = make_circles(rows, factor=0.3, noise=0.05, random_state=0)
    model = KernelPca()
    first = model.fit_transform(X)[:, 0]
    assert roc_auc_score(inner, first) in (0, 1)
    assert model.is_exact_ == (rows == 400)
    assert all(abs(roc_auc_score(inner, each) - 0.5) < 0.05 for each in Pca().fit_transform(X).T)


@pytest.mark.parametrize("kernel", ["rbf", "polynomial", "spline"])
def test_nystroems_approximation_is_close_to_the_exact_result(kernel, monkeypatch):
    X = load_breast_cancer().data[:, :4]
    exact = KernelPca(kernel=kernel, n_components=2)
    scores = exact.fit_transform(X)
    monkeypatch.setattr(kernel_pca, "MOST_EXACT_ROWS", 300)
    monkeypatch.setattr(kernel_pca, "LANDMARKS", 250)
    rough = KernelPca(kernel=kernel, n_components=2)
    assert np.abs(rough.fit_transform(X) - scores).mean() < 0.01 * scores.std()
    np.testing.assert_allclose(rough.explained_variance_ratio_, exact.explained_variance_ratio_, rtol=0.01)


def test_a_wide_kernel_is_pca_and_an_extreme_one_is_refused():
    X = load_breast_cancer().data[:200]
    assert (
        np.corrcoef(KernelPca(width=300).fit_transform(X)[:, 0], Pca().fit_transform(X)[:, 0])[0, 1] > 0.9999
    )
    assert np.isfinite(KernelPca(width=1e-3).fit_transform(X)).all()
    with pytest.raises(SettingError, match="Narrow it"):
        KernelPca(width=1e11).fit(X)
    with pytest.raises(SettingError, match="Widen it"):
        KernelPca(kernel="spline", width=1e-5).fit(X)

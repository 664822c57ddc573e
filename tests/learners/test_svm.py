import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.preprocessing import minmax_scale, scale
from sklearn.svm import SVC, SVR

from skt_desktop import SvmClassifier, SvmRegressor
from skt_desktop.core.errors import DataError
from skt_desktop.learners.svm import fitting


def spline_anova(X):
    u = minmax_scale(X)[:, None]
    v, s = u.swapaxes(0, 1), np.minimum(u, u.swapaxes(0, 1))
    return np.prod(1 + (u * v + (u + v) * s / 2 - s**3 / 6) / 1.5**2, axis=2)


KERNELS = {
    "linear": {"kernel": "linear"},
    "polynomial": {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 1.5**-2},
    "rbf": {"gamma": 0.5 / 1.5**2},
    "spline": {"kernel": "precomputed"},
}


def simulated(rows, seed=0):
    random = np.random.default_rng(seed)
    X = scale(random.normal(size=(rows, 3)))
    score = 2 * X[:, 0] * X[:, 1] + X[:, 2] - 1.5
    return X, score, random.random(rows) < expit(score)


@pytest.mark.parametrize("kernel", KERNELS)
def test_each_kernel_gives_scikit_learns_machine(kernel):
    X, score, y = simulated(120)
    inputs, score = spline_anova(X) if kernel == "spline" else X, scale(score)
    ours = SvmRegressor(kernel=kernel, cost=2, width=1.5).fit(X, score)
    np.testing.assert_allclose(
        ours.predict(X), SVR(C=2, **KERNELS[kernel]).fit(inputs, score).predict(inputs), atol=5e-3
    )
    model = SvmClassifier(kernel=kernel, cost=2, width=1.5).fit(X, y).model_
    expected = SVC(C=2, **KERNELS[kernel]).fit(inputs, y).decision_function(inputs)
    np.testing.assert_allclose(
        model.machine.scores_at(X, model.vectors, model.kernel)[:, 0], expected, atol=5e-3
    )


def test_each_of_several_classes_scores_its_margin_over_its_closest_rival():
    X, score, _ = simulated(120)
    y = np.digitize(score, [-3, -1.5, 0])
    model = SvmClassifier(cost=2, width=1.5).fit(X, y).model_
    ab, ac, ad, bc, bd, cd = (
        SVC(C=2, decision_function_shape="ovo", **KERNELS["rbf"]).fit(X, y).decision_function(X).T
    )
    expected = np.min([[ab, ac, ad], [-ab, bc, bd], [-ac, -bc, cd], [-ad, -bd, -cd]], axis=1).T
    np.testing.assert_allclose(model.machine.scores_at(X, model.vectors, model.kernel), expected, atol=5e-3)


def test_tuned_risks_are_calibrated_on_new_patients():
    (X, _, y), (new, score, truth) = simulated(400), simulated(4000, seed=1)
    risks = SvmClassifier().fit(X, y).predict_proba(new)[:, 1]
    assert risks.mean() == pytest.approx(truth.mean(), abs=0.04)
    assert log_loss(truth, risks) < 1.15 * log_loss(truth, expit(score))


def test_repeated_rows_of_noise_do_not_give_confident_risks():
    random = np.random.default_rng(0)
    patients = np.arange(30).repeat(9)
    X, y = random.normal(size=(30, 5))[patients] + 0.01 * random.normal(size=(270, 5)), (patients % 2)
    risks = SvmClassifier().fit(X, y, groups=patients).predict_proba(X)
    assert risks.max() < 0.9 < SvmClassifier().fit(X, y).predict_proba(X).max(axis=1).min()


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
def test_a_large_table_gives_the_same_model_without_its_kernel_matrix(kernel, monkeypatch):
    X, _, y = simulated(150)
    expected = SvmClassifier(kernel=kernel, cost=1, width=2).fit(X, y).predict_proba(X)
    monkeypatch.setattr(fitting, "MOST_TUNING_ROWS", 60)
    np.testing.assert_allclose(
        SvmClassifier(kernel=kernel, cost=1, width=2).fit(X, y).predict_proba(X), expected, atol=0.01
    )
    assert "on a sample of" in SvmClassifier(kernel=kernel).fit(X, y).account_.tuning.scheme


@pytest.mark.parametrize(("kernel", "rows"), [("rbf", 30_001), ("spline", 6_001)])
def test_too_many_rows_are_refused(kernel, rows):
    X, _, y = simulated(rows)
    with pytest.raises(DataError, match=f"{rows:,}"):
        SvmClassifier(kernel=kernel).fit(X, y)

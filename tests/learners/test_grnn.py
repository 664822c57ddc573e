import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.preprocessing import scale

from skt_desktop import GrnnClassifier, GrnnRegressor
from skt_desktop.core.errors import DataError


@pytest.fixture
def rows():
    random = np.random.default_rng(0)
    X = scale(random.normal(size=(90, 2)))
    return X, np.sin(2 * X[:, 0]) + 0.3 * random.normal(size=90)


def weights(X, others, sigma):
    return softmax(-cdist(X, others, "sqeuclidean") / (2 * sigma**2), axis=1)


def test_the_prediction_is_the_formula_even_for_a_distant_patient(rows):
    X, y = rows
    new = np.array([[0.1, 0.2], [1e4, 0]])
    found = GrnnRegressor(sigma=0.4).fit(X, y).predict(new)
    np.testing.assert_allclose(found, [(weights(new, X, 0.4) @ y)[0], y[X[:, 0].argmax()]])
    classes = np.digitize(y, [-0.5, 0.5])
    risks = GrnnClassifier(sigma=0.4).fit(X, classes).predict_proba(new)
    np.testing.assert_allclose(risks, weights(new, X, 0.4) @ np.eye(3)[classes], atol=1e-12)


@pytest.mark.parametrize("repeats", [1, 3])
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_curve_is_that_of_leaving_each_patient_out_in_turn(rows, repeats, classes):
    X, y = rows
    patients = np.arange(90) // repeats
    y = np.digitize(y, [0, 0.7][: classes - 1]) if classes else y
    model = (GrnnClassifier if classes else GrnnRegressor)().fit(X, y, groups=patients)
    tuning, expected = model.account_.tuning, []
    for sigma in tuning.grids[0]:
        losses = []
        for held in np.unique(patients)[:, None] == patients:
            near = weights(X[held], X[~held], sigma)
            losses += (
                [*-np.log(np.sum(near * (y[held, None] == y[~held]), axis=1).clip(1e-6))]
                if classes
                else [*(near @ y[~held] - y[held]) ** 2]
            )
        expected.append(np.mean(losses) ** (1 if classes else 0.5))
    np.testing.assert_allclose(tuning.errors, expected, rtol=5e-4)
    assert model.sigma_ == tuning.grids[0][np.argmin(expected)]


def test_centres_are_weighted_by_their_counts_and_a_patient_is_left_out_of_them():
    random = np.random.default_rng(1)
    X = random.choice([-1.0, 0.3, 2.0, 5.0], (80, 1), p=[0.6, 0.2, 0.1, 0.1])
    y, patients = X[:, 0] + random.normal(size=80), np.arange(80) // 2
    whole, compressed = (GrnnRegressor(centres=count).fit(X, y, groups=patients) for count in (None, 6))
    assert len(compressed.model_.patterns.places) == 4
    np.testing.assert_allclose(compressed.account_.tuning.errors, whole.account_.tuning.errors, rtol=1e-4)
    np.testing.assert_allclose(compressed.predict(X), whole.predict(X), rtol=1e-4)


def test_too_many_rows_are_refused_unless_compressed():
    X = np.random.default_rng(0).normal(size=(51_000, 1))
    with pytest.raises(DataError, match="centres"):
        GrnnRegressor().fit(X, X[:, 0])
    assert GrnnRegressor(centres=20).fit(X, X[:, 0]).score(X, X[:, 0]) > 0.98

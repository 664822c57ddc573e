import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.preprocessing import scale

from skt_desktop import LdaClassifier


@pytest.mark.parametrize(("classes", "columns", "shrinkage"), [(2, 5, 0), (3, 5, 0.3), (4, 150, 0.5)])
def test_risks_match_scikit_learn(classes, columns, shrinkage):
    random = np.random.default_rng(0)
    y = random.choice(classes, 90, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    X = scale(random.normal(size=(90, columns)) + 0.3 * y[:, None] + random.normal(size=(90, 1)))
    expected = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        LdaClassifier(shrinkage=shrinkage).fit(X, y).predict_proba(X), expected, atol=1e-6
    )


def test_the_projection_of_iris_is_fishers():
    X, y = load_iris(return_X_y=True)
    model = LdaClassifier(shrinkage=0).fit(X, y)
    places, theirs = model.transform(X), LinearDiscriminantAnalysis().fit_transform(X, y)
    np.testing.assert_allclose(model.axis_shares_, [0.9912, 0.0088], atol=5e-5)
    assert [abs(np.corrcoef(places[:, k], theirs[:, k])[0, 1]) for k in (0, 1)] == pytest.approx([1, 1])
    within = places - np.array([places[y == k].mean(axis=0) for k in range(3)])[y]
    np.testing.assert_allclose(within.T @ within / 150, np.eye(2), atol=1e-6)


def test_fewer_patients_are_shrunk_more_and_copies_of_them_do_not_count():
    X, y = load_iris(return_X_y=True)
    few, copies = LdaClassifier().fit(X[::5], y[::5]), np.arange(0, 150, 5).repeat(4)
    assert few.shrinkage_ > 2 * LdaClassifier().fit(X, y).shrinkage_
    assert LdaClassifier().fit(X[copies], y[copies], groups=copies).shrinkage_ == pytest.approx(
        few.shrinkage_
    )

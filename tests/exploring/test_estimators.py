"""What the four exploring estimators must all do, and the space that they share."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import skt_desktop
from skt_desktop import KMeans, LogisticClassifier, Pca
from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.monitor import Cancelled, Monitor
from skt_desktop.core.settings import declared_settings
from skt_desktop.learners.exploring.registry import METHODS

ESTIMATORS = [method.estimator for method in METHODS.values()]
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS)


@pytest.fixture
def X(clinic):
    return clinic[["dose", "age", "sex", "score"]]


@parametrize_with_checks([each(n_clusters=2) if each is KMeans else each() for each in ESTIMATORS])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@every_estimator
def test_it_is_public_and_checks_its_settings(estimator, X):
    assert getattr(skt_desktop, estimator.__name__) is estimator
    for setting in declared_settings(estimator):
        with pytest.raises(SettingError, match=setting.name):
            estimator(**{setting.name: -1}).fit(X)


@every_estimator
def test_units_spellings_and_idle_columns_change_nothing(estimator, X):
    other = X.assign(dose=100 * X["dose"] + 1e6, sex=X["sex"].str.upper(), one=0.1, nothing=np.nan, word="a")
    np.testing.assert_allclose(estimator().fit_transform(other), estimator().fit_transform(X), atol=1e-6)


@every_estimator
def test_new_rows_are_placed_as_the_training_rows_were(estimator, X):
    model = estimator()
    np.testing.assert_allclose(model.fit_transform(X)[:9], model.transform(X[:9]), atol=1e-7)
    assert np.isfinite(model.transform(X[:2].assign(sex="other", dose=[np.nan, 1e9]))).all()


@every_estimator
def test_it_is_a_step_of_a_pipeline(estimator, clinic, X):
    step = estimator(n_clusters=4) if estimator is KMeans else estimator()
    pipeline = make_pipeline(step, LogisticClassifier()).set_output(transform="pandas")
    assert cross_val_score(pipeline, X, clinic["status"], cv=3, scoring="roc_auc").mean() > 0.7


@every_estimator
def test_stop_is_noticed(estimator, X):
    monitor = Monitor()
    monitor.stop.set()
    with pytest.raises(Cancelled):
        estimator().fit(X[["dose", "age"]], monitor=monitor)


@every_estimator
@pytest.mark.parametrize(
    ("column", "message"),
    [(1.0, "No column varies"), ([1, 2, np.inf], "infinite"), ([1, 2, 1e300], "too large")],
)
def test_what_cannot_be_explored_is_refused(estimator, column, message):
    with pytest.raises(DataError, match=message):
        estimator().fit(pd.DataFrame({"a": column}, index=range(3)))


def test_any_number_of_categories_weighs_as_one_number():
    random = np.random.default_rng(0)
    flag, stage = random.random(500) < 0.2, random.choice(list("abcd"), 500, p=[0.6, 0.2, 0.15, 0.05])
    as_text = Pca().fit_transform(pd.DataFrame({"flag": np.where(flag, "yes", "no")}))
    np.testing.assert_allclose(as_text[:, 0], (flag - flag.mean()) / flag.std(ddof=1))
    assert Pca().fit(pd.DataFrame({"stage": stage})).explained_variance_.sum() == pytest.approx(1)


def test_a_gap_stands_at_the_mean():
    assert Pca().fit_transform([[1.0], [np.nan], [5.0]]).ravel() == pytest.approx([-(0.5**0.5), 0, 0.5**0.5])

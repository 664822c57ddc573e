"""What every learner in the registry must do.

Its form, its command line and its report are checked for each in `gui/test_main_job.py` and
`gui/test_reading_the_model.py`, which have the window.
"""

import pickle
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.base import is_classifier
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import skt_desktop
from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.monitor import Cancelled, Monitor
from skt_desktop.core.settings import declared_settings
from skt_desktop.learners.estimator import Regressor
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.records import Account
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.render.theme import DARK, LIGHT
from skt_desktop.storage.files import records_in
from skt_desktop.workflows.vocabulary import VOCABULARY

ESTIMATORS = list(
    dict.fromkeys(estimator for learner in LEARNERS.values() for estimator in learner.estimators.values())
)
TOO_SIMPLE = {
    "max_terms": [1, 6],
    "strength": [1e4, 1],
    "shrinkage": [1, 0],
    "decay": [1e3, 1],
    "sigma": [50, 1],
    "width": [0.02, 3],
    "smoothing": [1e3, 1],
}
"""A value of one setting that does badly, and then one that does well."""
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS)


@pytest.fixture
def data(clinic):
    return clinic[["dose", "age", "sex"]], (clinic["status"] == "Sick").astype(int)


def scores(model, X):
    return model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)


@parametrize_with_checks([estimator() for estimator in ESTIMATORS])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@every_estimator
def test_case_spaces_and_dtype_of_a_category_do_not_matter(estimator, data):
    X, y = data
    expected = scores(estimator().fit(X, y), X)
    model = estimator().fit(X.astype({"sex": "category"}), y)
    np.testing.assert_allclose(scores(model, X.assign(sex=X["sex"].str.upper() + " ")), expected)


@every_estimator
def test_new_categories_gaps_and_far_values_are_scored(estimator, data):
    X, y = data
    odd = X.head(3).assign(sex=["other", None, "male"], dose=[1e9, np.nan, -1e9])
    assert np.isfinite(scores(estimator().fit(X, y), odd)).all()


@every_estimator
def test_constant_and_empty_columns_change_nothing(estimator, data):
    X, y = data
    padded = X.assign(one=1.0, nothing=np.nan, word="a", no_word=None)
    np.testing.assert_allclose(scores(estimator().fit(padded, y), padded), scores(estimator().fit(X, y), X))


@every_estimator
def test_infinite_values_are_refused_by_column(estimator, data):
    X, y = data
    with pytest.raises(DataError, match="'dose' holds infinite"):
        estimator().fit(X.assign(dose=np.inf), y)


@every_estimator
def test_settings_are_checked_at_fit(estimator, data):
    for setting in declared_settings(estimator):
        with pytest.raises(SettingError, match=setting.name):
            estimator(**{setting.name: -1}).fit(*data)


@every_estimator
def test_progress_rises_and_stop_is_noticed(estimator, data):
    seen = []
    estimator().fit(*data, monitor=Monitor(seen.append))
    assert [each.fraction for each in seen] == sorted({each.fraction for each in seen})
    monitor = Monitor(lambda progress: monitor.stop.set())
    with pytest.raises(Cancelled):
        estimator().fit(*data, monitor=monitor)


@every_estimator
def test_it_works_at_the_end_of_a_pipeline(estimator, data):
    X, y = data
    scaler = make_column_transformer((StandardScaler(), ["dose", "age"]), remainder="passthrough")
    pipeline = make_pipeline(scaler.set_output(transform="pandas"), estimator()).fit(X, y)
    scaled = scaler.transform(X)
    np.testing.assert_allclose(scores(pipeline, X), scores(estimator().fit(scaled, y), scaled))


@every_estimator
def test_a_grid_search_tunes_it(estimator, data):
    scoring = "neg_brier_score" if is_classifier(estimator()) else "neg_mean_squared_error"
    name = next(name for name in TOO_SIMPLE if name in estimator().get_params())
    start = estimator(penalty="ridge") if name == "strength" else estimator()
    search = GridSearchCV(start, {name: TOO_SIMPLE[name]}, scoring=scoring, cv=3, error_score="raise")
    assert search.fit(*data).best_params_ == {name: TOO_SIMPLE[name][1]}
    assert -search.best_score_ < data[1].var()


@every_estimator
def test_a_model_grows_with_its_rows_only_if_it_says_that_it_holds_them(estimator):
    X = np.random.default_rng(0).normal(size=(20_000, 1))
    small = estimator().fit(X[:400], X[:400, 0] > 0)
    holds_rows = any(getattr(each, "holds_rows", False) for each in records_in(small, VOCABULARY))
    # A map says so for its nodes, of which there are never many.
    if holds_rows and estimator not in LEARNERS["som"].estimators.values():
        assert len(pickle.dumps(small)) < 4 * X[:400].nbytes
    else:
        saved = pickle.dumps(estimator().fit(X, X[:, 0] > 0))
        assert len(saved) < X.nbytes / 10
        assert {value for value in X[:, 0] if value.tobytes() in saved} <= {X.min(), X.max()}


@every_estimator
def test_the_same_rows_give_the_same_model_whatever_else_has_run(estimator, data):
    first = scores(estimator().fit(*data), data[0])
    np.random.seed(5)  # noqa: NPY002 - the global state is what must not matter
    estimator().fit(data[0][::2], data[1][::2])
    np.testing.assert_array_equal(scores(estimator().fit(*data), data[0]), first)


@every_estimator
def test_with_no_predictor_that_varies_it_predicts_the_average(estimator, data):
    X = data[0].assign(dose=1.0, age=np.nan, sex="male")
    np.testing.assert_allclose(
        scores(estimator().fit(X, data[1]), X),
        data[1].mean(),
        atol=0.5 if "SvmR" in estimator.__name__ else 0.01,
    )


def test_an_opaque_learner_need_not_account_for_its_fit(data):
    @dataclass
    class Bare(Regressor, Opaque):
        def _fit_matrix(self, problem, monitor):
            return None

    assert vars(Bare().fit(*data).account_) == vars(Account())


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_each_has_a_colour(theme):
    assert {learner.colour for learner in LEARNERS.values()} <= set(range(len(theme.series)))


@every_estimator
def test_it_is_public(estimator):
    assert getattr(skt_desktop, estimator.__name__) is estimator


def test_the_python_api_imports_no_qt():
    code = "import sys; from skt_desktop import SupanovaClassifier; print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"

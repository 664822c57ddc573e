import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit
from scipy.stats import pearsonr
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.measures import MEASURES
from skt_desktop.validation.predictions import Predictions
from skt_desktop.validation.roc import delong, delong_interval


def measured(kind, observed, predicted, threshold=0.5):
    predictions = Predictions(np.array(observed, float), np.array(predicted, float), threshold)
    return {measure.key: measure.compute(predictions) for measure in MEASURES[kind]}


def binary_sample(seed, rows=50):
    random = np.random.default_rng(seed)
    y = np.r_[0, 0, 1, 1, random.integers(2, size=rows - 4)].astype(float)
    return y, np.clip(0.35 + 0.3 * y + 0.25 * random.normal(size=rows), 0.1, 0.9).round(1)


@given(st.integers(0, 999))
def test_binary_measures_match_scikit_learn(seed):
    y, risk = binary_sample(seed)
    slope = (
        LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10)
        .fit(logit(risk)[:, None], y)
        .coef_.item()
    )
    shift = minimize_scalar(lambda shift: metrics.log_loss(y, expit(logit(risk) + shift)))
    assert measured(OutcomeKind.BINARY, y, risk) == pytest.approx(
        {
            "auc": metrics.roc_auc_score(y, risk),
            "balanced_accuracy": metrics.balanced_accuracy_score(y, risk >= 0.5),
            "sensitivity": metrics.recall_score(y, risk >= 0.5),
            "specificity": metrics.recall_score(y, risk >= 0.5, pos_label=0),
            "ppv": metrics.precision_score(y, risk >= 0.5),
            "npv": metrics.precision_score(y, risk >= 0.5, pos_label=0),
            "calibration_slope": pytest.approx(slope, rel=1e-5),
            "calibration_intercept": pytest.approx(shift.x, abs=1e-5),
            "observed_to_expected": y.sum() / risk.sum(),
            "brier": metrics.brier_score_loss(y, risk),
            "log_loss": metrics.log_loss(y, risk),
        }
    )


@given(st.integers(0, 999))
def test_continuous_measures_match_scikit_learn_and_scipy(seed):
    y, noise = np.random.default_rng(seed).normal(size=(2, 30))
    assert measured(OutcomeKind.CONTINUOUS, y, y + noise) == pytest.approx(
        {
            "rmse": metrics.root_mean_squared_error(y, y + noise),
            "mae": metrics.mean_absolute_error(y, y + noise),
            "r2": metrics.r2_score(y, y + noise),
            "calibration_slope": np.polyfit(y + noise, y, 1)[0],
            "calibration_intercept": -noise.mean(),
            "q2": 1 - pearsonr(y, y + noise).statistic ** 2,
            "Q2": 1 - metrics.r2_score(y, y + noise),
        }
    )


def test_the_published_confusion_matrix():
    observed, predicted = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [38, 9, 5, 32], axis=1)
    assert Predictions(observed, predicted, 0.5).confusion().tolist() == [[38, 9], [5, 32]]
    found = measured(OutcomeKind.BINARY, observed, predicted)
    rates = [found[key] for key in ("sensitivity", "specificity", "balanced_accuracy")]
    assert rates == pytest.approx([0.8085, 0.8649, 0.8367], abs=5e-5)


def test_an_undefined_measure_is_nan():
    assert np.isnan(measured(OutcomeKind.BINARY, [1, 1], [0.2, 0.7])["auc"])
    assert np.isnan(measured(OutcomeKind.CONTINUOUS, [1, 2], [3, 3])["q2"])
    for risks in ([0.3] * 4, [0.1, 0.2, 0.8, 0.9], [0.1, 0.4, 0.4, 0.9]):
        assert np.isnan(measured(OutcomeKind.BINARY, [0, 0, 1, 1], risks)["calibration_slope"])


@given(st.integers(0, 999))
def test_delong_matches_its_definition_over_all_pairs(seed):
    y, risk = binary_sample(seed)
    wins = (1 + np.sign(risk[y == 1][:, None] - risk[y == 0])) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert delong(y, risk) == pytest.approx((wins.mean(), variance))


def test_delong_matches_the_values_published_with_proc(reference):
    table = pd.read_csv(reference("asah")[0])
    y = (table["outcome"] == "Poor").to_numpy(float)
    assert delong(y, table["s100b"].to_numpy()) == pytest.approx((0.731368563685637, 0.00266868245717244))
    assert delong(y, table["wfns"].to_numpy()) == pytest.approx((0.823678861788618, 0.00146991470882363))
    assert delong(y, table["ndka"].to_numpy()) == pytest.approx((0.611957994579946, 0.0031908105493913))
    assert delong_interval(y, table["ndka"].to_numpy()) == pytest.approx((0.501244999, 0.722670990))


def test_repeating_each_patients_row_does_not_narrow_the_interval(held_out_of):
    y, risk = binary_sample(0, rows=200)
    patients = np.arange(200).repeat(9)
    measures = MEASURES[OutcomeKind.BINARY]
    once, copied = (estimates_of(held_out_of(y[p], risk[p], p), measures) for p in (np.arange(200), patients))
    assert copied[0].interval == pytest.approx(delong_interval(y, risk), abs=0.01)
    for first, second in zip(once, copied, strict=True):
        if first.measure.error:  # Wald's for independent rows, and resampled for repeated ones.
            assert 1 <= np.ptp(second.interval) / np.ptp(first.interval) < 1.1
        else:
            assert second.interval == pytest.approx(first.interval, abs=0.01)

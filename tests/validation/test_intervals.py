"""Intervals, bands and curves, against their definitions and on simulated patients."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit, ndtr, ndtri
from scipy.stats import binomtest

from skt_desktop import LogisticClassifier
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.validation.calibration import smooth
from skt_desktop.validation.estimates import is_guessing
from skt_desktop.validation.intervals import estimates_of, wilson
from skt_desktop.validation.measures import AUC, BALANCED_ACCURACY, MEASURES, SLOPE
from skt_desktop.validation.operating import net_benefit, roc_band, roc_points
from skt_desktop.validation.predictions import ClassPredictions, Predictions
from skt_desktop.validation.resampling import Resamples

FIRST_ORDER = ("auc", "calibration_slope", "calibration_intercept")


def patients_of(kind, random, count, rows=1):
    """Predictions that are a little too extreme, with errors that a patient's rows share."""
    patient = np.arange(count).repeat(rows)
    x = (random.normal(size=count)[patient] + random.normal(size=len(patient))) / 2**0.5
    luck = random.logistic(size=count)[patient]
    if kind is OutcomeKind.CONTINUOUS:
        return x + luck, 1.2 * x + 0.2, patient
    if kind is OutcomeKind.BINARY:
        return 1.0 * (1.3 * x - 0.7 + luck > 0), expit(1.6 * x - 0.5), patient
    below = np.column_stack([0 * x, expit(-0.5 - 1.5 * x), expit(1 - 1.5 * x), 1 + 0 * x])
    return np.digitize(1.3 * x + luck, [-0.5, 1]), np.diff(below), patient


@pytest.mark.parametrize(("kind", "rows"), [*((kind, 1) for kind in OutcomeKind), (OutcomeKind.BINARY, 4)])
def test_every_interval_covers_the_truth_about_95_times_in_100(kind, rows, held_out_of):
    random, measures = np.random.default_rng(0), MEASURES[kind]
    world = held_out_of(*patients_of(kind, random, 200_000), threshold=0.4)
    truths, hits = [world.value(each) for each in measures], []
    for _ in range(200):
        found = estimates_of(held_out_of(*patients_of(kind, random, 200, rows), threshold=0.4), measures)
        hits.append([e.interval[0] <= truth <= e.interval[1] for e, truth in zip(found, truths, strict=True)])
    assert np.mean(hits, axis=0).min() >= 0.9
    assert np.mean(hits) == pytest.approx(0.95, abs=0.02)


def test_a_handful_of_events_still_gets_intervals_that_cover(held_out_of):
    random, y, hits = np.random.default_rng(0), np.arange(80) < 5, []
    truths = ndtr(1.5 / 2**0.5), ndtr(0.75)
    for _ in range(200):
        held_out = held_out_of(y, expit(1.5 * y + random.normal(size=80) - 0.75), threshold=0.5)
        found = estimates_of(held_out, [AUC, BALANCED_ACCURACY])
        hits.append([e.interval[0] <= truth <= e.interval[1] for e, truth in zip(found, truths, strict=True)])
    assert np.mean(hits, axis=0).min() >= 0.92


def test_the_slopes_interval_is_that_of_a_logistic_regression(held_out_of):
    y, risks, _ = patients_of(OutcomeKind.BINARY, np.random.default_rng(0), 80)
    line = LogisticClassifier(penalty="none").fit(logit(risks)[:, None], y).summary().iloc[1]
    (slope,) = estimates_of(held_out_of(y, risks), [SLOPE])
    assert (slope.value, *slope.interval) == pytest.approx(
        line[["estimate", "low", "high"]].tolist(), rel=1e-4
    )


def test_one_event_that_ranks_first_is_no_proof_of_skill(held_out_of):
    one, many = (held_out_of(np.arange(40) < k, np.linspace(0.9, 0.1, 40)) for k in (1, 20))
    assert [is_guessing(estimates_of(each, [AUC])) for each in (one, many)] == [True, False]


@given(st.integers(1, 60), st.floats(0, 1))
def test_wilsons_interval_is_scipys(count, share):
    hits = round(share * count)
    expected = binomtest(hits, count).proportion_ci(method="wilson")
    assert wilson(hits / count, count) == pytest.approx((expected.low, expected.high), abs=1e-12)


@given(st.integers(0, 10_000), st.sampled_from(OutcomeKind))
def test_a_resampled_measure_is_that_of_the_rows_repeated(seed, kind):
    random = np.random.default_rng(seed)
    y, predicted, units = patients_of(kind, random, 600)
    counts, origin = random.poisson(size=600), 1e6 * (kind is OutcomeKind.CONTINUOUS)
    whole = (ClassPredictions if predicted.ndim > 1 else Predictions)(
        origin + y, origin + predicted, np.ones(3) / 3 if predicted.ndim > 1 else 0.5
    )
    repeated = replace(
        whole, observed=whole.observed.repeat(counts), predicted=whole.predicted.repeat(counts, axis=0)
    )
    for measure in MEASURES[kind]:
        (found,) = measure.compute(replace(whole, resamples=Resamples(1.0 * counts[:, None], units)))
        is_exact = kind is OutcomeKind.CONTINUOUS or measure.key not in FIRST_ORDER
        assert found == pytest.approx(
            measure.compute(repeated), rel=1e-6 if is_exact else 0.04, abs=0 if is_exact else 0.004
        )


def test_bundling_many_patients_keeps_the_standard_error(held_out_of):
    y, predicted, _ = patients_of(OutcomeKind.CONTINUOUS, np.random.default_rng(0), 30_000)
    (mae,) = estimates_of(held_out_of(y, predicted), MEASURES[OutcomeKind.CONTINUOUS][1:2])
    assert np.ptp(mae.interval) == pytest.approx(
        2 * 1.96 * np.abs(y - predicted).std() / 30_000**0.5, rel=0.1
    )


def test_the_bands_cover_the_true_curves(held_out_of):
    random, roc, calibration = np.random.default_rng(0), [], []
    for _ in range(80):
        y = 1.0 * (random.random(300) < 0.5)
        x = random.normal(size=300) + y - 0.5
        held_out = held_out_of(y, expit(2 * x))
        places, low, high = (each[10:80] for each in roc_band(held_out, roc_points(held_out)))
        roc.append((low <= ndtr(1 + ndtri(places))) & (ndtr(1 + ndtri(places)) <= high))
        curve = smooth(held_out.predicted, y, np.arange(300), is_risk=True)
        truth = expit(np.log(curve.x / (1 - curve.x)) / 2)
        calibration.append((curve.low <= truth) & (truth <= curve.high))
    assert (np.mean(roc), np.mean(calibration)) == pytest.approx((0.95, 0.95), abs=0.03)


def test_the_smooth_curve_follows_a_bend_and_counts_a_patient_once():
    random = np.random.default_rng(0)
    x, patients = random.uniform(-2, 2, 4000), np.arange(4000)
    y = np.tanh(x) + 0.3 * random.normal(size=4000)
    curve = smooth(x, y, patients, is_risk=False)
    np.testing.assert_allclose(curve.y, np.tanh(curve.x), atol=0.05)
    thrice = smooth(x.repeat(3), y.repeat(3), patients.repeat(3), is_risk=False)
    np.testing.assert_allclose(thrice.high - thrice.low, curve.high - curve.low, rtol=0.02)
    assert smooth(0 * x + 0.3, 1.0 * (y > 0), patients, is_risk=True) is None


@given(st.integers(0, 999), st.floats(0.01, 0.99))
def test_net_benefit_is_its_definition(seed, t):
    y, risks, _ = patients_of(OutcomeKind.BINARY, np.random.default_rng(seed), 50)
    expected = [
        (np.sum(y[acts]) - np.sum(1 - y[acts]) * t / (1 - t)) / 50 for acts in (risks >= t, risks >= 0)
    ]
    assert np.ravel(net_benefit(Predictions(y, risks, 0.5), np.array([t]))) == pytest.approx(expected)

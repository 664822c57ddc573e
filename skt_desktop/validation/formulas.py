"""The arithmetic of the measures. Each gives one value, or one for each resample."""

from typing import Any

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.risks import surprise
from skt_desktop.validation.predictions import ClassPredictions, Predictions, ratio, totals, undefined
from skt_desktop.validation.roc import delong, resampled_auc


def mean(p: Predictions | ClassPredictions, values: Floats | Booleans, among: Booleans | None = None) -> Any:
    counted = np.ones(len(values)) if among is None else 1.0 * among
    return ratio(*totals(p, values * counted, counted))


def covariance(p: Predictions, first: Floats, second: Floats) -> Any:
    # Taken from the first row, equal values give exactly 0, and large ones lose no digits.
    first, second = first - first[0], second - second[0]
    count, *sums = totals(p, np.ones(len(first)), first * second, first, second)
    both, one, other = (ratio(each, count) for each in sums)
    excess = both - one * other
    return excess * (np.abs(excess) > 1e-12 * np.abs(both))


def auc(p: Predictions) -> Any:
    return _area(p) if np.ptp(p.observed) else undefined(p)


def _area(p: Predictions | ClassPredictions) -> Any:
    if p.resamples:
        return resampled_auc(p.observed, p.predicted, p.resamples)
    return delong(p.observed, p.predicted)[0]


def squared_error(p: Predictions) -> Any:
    return mean(p, (p.observed - p.predicted) ** 2)


def log_loss(p: Predictions) -> Any:
    return mean(p, surprise(np.where(p.observed == 1, p.predicted, 1 - p.predicted)))


def mean_auc(p: ClassPredictions) -> Any:
    return _area(p) if p.has_every_class else undefined(p)


def summed_brier(p: ClassPredictions) -> Any:
    return sum(squared_error(p.risks_of(k)) for k in range(len(p.shares)))


def class_log_loss(p: ClassPredictions) -> Any:
    return mean(p, surprise(p.predicted[np.arange(len(p.observed)), p.observed.astype(np.intp)]))


def rmse(p: Predictions) -> Any:
    return squared_error(p) ** 0.5


def uncorrelated_share(p: Predictions) -> Any:
    y, f = p.observed, p.predicted
    return 1 - ratio(covariance(p, y, f) ** 2, covariance(p, y, y) * covariance(p, f, f))


def unexplained_share(p: Predictions) -> Any:
    return ratio(squared_error(p), covariance(p, p.observed, p.observed))

"""Predictions beside their outcomes, and the class that follows from a risk."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.validation.resampling import RESAMPLES, Resamples


@dataclass(frozen=True)
class Predictions:
    """For a binary outcome `observed` is 1 or 0, and a risk of `threshold` or more predicts the event.

    With `resamples`, a measure gives a value for each resample.
    """

    observed: Floats
    predicted: Floats
    threshold: float
    resamples: Resamples | None = None

    @property
    def predicts_event(self) -> Booleans:
        return self.predicted >= self.threshold

    def confusion(self) -> Floats:
        """Counts as [[TP, FN], [FP, TN]]: observed down, predicted across, the event first."""
        cell = 2 * (self.observed == 0) + ~self.predicts_event
        return np.bincount(cell, minlength=4).reshape(2, 2).astype(float)


@dataclass(frozen=True)
class ClassPredictions:
    """`observed` is each row's class by position, `predicted` is (rows, classes), `shares` is (classes,)."""

    observed: Floats
    predicted: Floats
    shares: Floats
    resamples: Resamples | None = None

    @property
    def predicted_class(self) -> Integers:
        return class_from_risks(self.predicted, self.shares)

    @property
    def has_every_class(self) -> bool:
        return len(np.unique(self.observed)) == len(self.shares)

    def risks_of(self, k: int) -> Predictions:
        """Class k as the event, against the rest."""
        return Predictions(
            1.0 * (self.observed == k), self.predicted[:, k], float(self.shares[k]), self.resamples
        )

    def calls_of(self, k: int) -> Predictions:
        """The same, but predicting the event exactly where class k is the predicted class."""
        return Predictions(1.0 * (self.observed == k), 1.0 * (self.predicted_class == k), 0.5, self.resamples)

    def confusion(self) -> Floats:
        """Counts, observed down and predicted across."""
        count = len(self.shares)
        cell = count * self.observed.astype(np.intp) + self.predicted_class
        return np.bincount(cell, minlength=count**2).reshape(count, count).astype(float)


def totals(p: Predictions | ClassPredictions, *values: Floats | Booleans) -> Floats:
    """Each one's sum over the rows, with a last axis for the resamples where there are any."""
    return p.resamples.totals(*values) if p.resamples else np.array([each.sum() for each in values], float)


def undefined(p: Predictions | ClassPredictions) -> Any:
    return np.full(RESAMPLES, np.nan) if p.resamples else np.nan


def ratio(top: Any, bottom: Any) -> Any:
    """NaN where there is nothing to divide by."""
    return (top / np.where(bottom > 0, bottom, np.nan))[()]


def class_from_risks(risks: Floats, shares: Floats) -> Integers:
    """The class whose risk is the greatest multiple of its share of the data.

    With two classes this is the threshold at the share of events. The likeliest class would instead
    almost never be a rare one.
    """
    return np.argmax(risks / shares, axis=-1)

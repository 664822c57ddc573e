"""Estimators whose score is a sum of terms."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.estimator import Estimator, Training, squeezed
from skt_desktop.learners.explanation import Effect


class Term(Protocol):
    @property
    def predictors(self) -> tuple[int, ...]:
        """Column positions, in ascending order."""

    @property
    def variance(self) -> float:
        """Of its contribution over the training rows, summed over the scores."""


class SumOfTerms(Protocol):
    """A fitted model. Its arrays end in an axis of scores, as `Training.y` does."""

    @property
    def intercept(self) -> Floats: ...

    @property
    def terms(self) -> Sequence[Term]:
        """Strongest first, each with a mean of zero over the training rows."""

    def contributions(self, frame: pd.DataFrame) -> Floats:
        """Shape (rows, terms, scores)."""


class Additive(Estimator):
    def contributions(self, X: Any) -> Floats:
        """What each term adds to each row's score, as (rows, terms), or (rows, terms, classes).

        `intercept_` plus their sum is exactly the regressor's prediction or the classifier's
        `decision_function`.
        """
        frame = self._checked(X)
        return squeezed(self.model_.contributions(frame))

    def _fit_terms(self, training: Training, monitor: Monitor) -> SumOfTerms:
        raise NotImplementedError

    def _learn(self, training: Training, monitor: Monitor) -> None:
        self.model_: Any = self._fit_terms(training, monitor)
        self.intercept_ = squeezed(self.model_.intercept)
        self.terms_ = [tuple(training.names[p] for p in term.predictors) for term in self.model_.terms]
        variances = np.array([term.variance for term in self.model_.terms])
        self.term_shares_ = variances / (variances.sum() or 1)

    def _scores(self, frame: pd.DataFrame) -> Floats:
        return self.model_.contributions(frame).sum(axis=1) + self.model_.intercept


class AdditiveCurves(Additive):
    """Its model also has `effects(names)`."""

    def effects(self) -> list[Effect]:
        """Each term's curve or surface, in the order of `terms_`."""
        check_is_fitted(self)
        return [
            replace(
                each,
                values=squeezed(each.values),
                sd=squeezed(each.sd),
                missing=each.missing and (squeezed(each.missing[0]), squeezed(each.missing[1])),
            )
            for each in self.model_.effects(self._names())
        ]

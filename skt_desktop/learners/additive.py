"""The scikit-learn face of a model that is a sum of terms. A learner adds its settings and its fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import check_settings
from skt_desktop.learners.explanation import Effect
from skt_desktop.learners.inputs import as_frame


@dataclass(frozen=True)
class Training:
    """`y` is (rows, scores): the outcome, or 1 for the event, or a 0/1 column for each of several classes."""

    frame: pd.DataFrame
    names: Sequence[str]
    y: Floats
    kind: OutcomeKind
    groups: Any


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

    def effects(self, names: Sequence[str]) -> list[Effect]: ...


class Additive(BaseEstimator):
    def contributions(self, X: Any) -> Floats:
        """What each term adds to each row's score, as (rows, terms), or (rows, terms, classes).

        `intercept_` plus their sum is exactly the regressor's prediction or the classifier's
        `decision_function`.
        """
        check_is_fitted(self)
        return _squeezed(self.model_.contributions(as_frame(self, X, reset=False)))

    def effects(self) -> list[Effect]:
        """Each term's curve or surface, in the order of `terms_`."""
        check_is_fitted(self)
        return [
            replace(
                each,
                values=_squeezed(each.values),
                sd=_squeezed(each.sd),
                missing=each.missing and (_squeezed(each.missing[0]), _squeezed(each.missing[1])),
            )
            for each in self.model_.effects(self._names())
        ]

    def _fit_terms(self, training: Training, monitor: Monitor) -> SumOfTerms:
        raise NotImplementedError

    def _fit(self, X: Any, y: Floats, kind: OutcomeKind, groups: Any, monitor: Monitor) -> None:
        check_settings(self)
        frame = as_frame(self, X, reset=True)
        check_consistent_length(frame, y, groups)
        names = self._names()
        self.model_ = self._fit_terms(Training(frame, names, y, kind, groups), monitor)
        self.intercept_ = _squeezed(self.model_.intercept)
        self.terms_ = [tuple(names[p] for p in term.predictors) for term in self.model_.terms]
        variances = np.array([term.variance for term in self.model_.terms])
        self.term_shares_ = variances / (variances.sum() or 1)

    def _score(self, X: Any) -> Floats:
        return self.contributions(X).sum(axis=1) + self.intercept_

    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", (f"x{p}" for p in range(self.n_features_in_))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags


class AdditiveClassifier(ClassifierMixin, Additive):
    def fit(self, X: Any, y: Any, groups: Any = None, monitor: Monitor = UNWATCHED) -> Self:
        """`groups` names each row's patient, so that repeated rows are not taken for new evidence."""
        y = column_or_1d(y, warn=True)
        # Whole numbers always pass, and checking them would add a tenth to a small fit.
        if y.dtype.kind not in "biu":
            check_classification_targets(check_array(y, ensure_2d=False, dtype=None, input_name="y"))
        self.classes_, codes = np.unique(y, return_inverse=True)
        indicators = np.eye(len(self.classes_))[codes]
        if len(self.classes_) == 1:
            raise DataError("The outcome has 1 class. Give it two or more.")
        if len(self.classes_) == 2:
            self._fit(X, indicators[:, 1:], OutcomeKind.BINARY, groups, monitor)
        else:
            self._fit(X, indicators, OutcomeKind.CLASSES, groups, monitor)
        return self

    def decision_function(self, X: Any) -> Floats:
        """The log-odds of `classes_[1]` or, with more classes, a score for each that softmax makes a risk."""
        return self._score(X)

    def predict_proba(self, X: Any) -> Floats:
        score = self._score(X)
        return expit(np.outer(score, [-1, 1])) if score.ndim == 1 else softmax(score, axis=1)

    def predict(self, X: Any) -> Any:
        """The likeliest class, as scikit-learn expects. For another threshold, use `predict_proba`."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class AdditiveRegressor(RegressorMixin, Additive):
    def fit(self, X: Any, y: Any, groups: Any = None, monitor: Monitor = UNWATCHED) -> Self:
        """`groups` names each row's patient, so that repeated rows are not taken for new evidence."""
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=float, input_name="y")
        self._fit(X, y[:, None], OutcomeKind.CONTINUOUS, groups, monitor)
        return self

    def predict(self, X: Any) -> Floats:
        return self._score(X)


def _squeezed(values: Floats) -> Floats:
    """Without the axis of scores where there is only one, as scikit-learn has it."""
    return values[..., 0][()] if values.shape[-1] == 1 else values

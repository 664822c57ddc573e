"""The scikit-learn face of every learner. A learner adds its settings, its fit and its scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.groups import number_groups
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import check_settings
from skt_desktop.learners.inputs import as_frame

ROWS_AT_ONCE = 2**15
CELLS_AT_ONCE = 2**22
SCORE_DECIMALS = 12
"""BLAS sums rows in different orders. Rounding lets patients with equal values tie, as an AUC needs."""


class Interval(NamedTuple):
    predicted: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Training:
    """`y` is (rows, scores): the outcome, or 1 for the event, or a 0/1 column for each of several classes."""

    frame: pd.DataFrame
    names: Sequence[str]
    y: Floats
    kind: OutcomeKind
    groups: Any

    @property
    def patients(self) -> Integers:
        """Each row's, numbered from 0."""
        return np.arange(len(self.y)) if self.groups is None else number_groups(self.groups)


class TableEstimator(BaseEstimator):
    """Its `X` may hold numbers, text categories and gaps.

    A subclass lists as `records` the dataclasses that its fitted attributes hold, so that it can be saved.
    One of those that keeps training rows, or averages of a very few, says `holds_rows = True`.
    """

    records: ClassVar[tuple[type, ...]] = ()

    def _checked(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return as_frame(self, X, reset=False)

    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", (f"x{p}" for p in range(self.n_features_in_))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags


class Estimator(TableEstimator):
    def predict_interval(self, X: Any) -> Interval:
        """The prediction with its 95% confidence limits, which are NaN where the model has none.

        It is the outcome's mean, the risk of `classes_[1]` or, with more classes, a risk for each.
        """
        both = self._in_blocks(lambda frame: np.stack(self._scores_with_margins(frame), axis=1), X)
        return Interval(*map(squeezed, interval_of(both[:, 0], both[:, 1], as_risks=is_classifier(self))))

    def _in_blocks(self, work: Callable[[pd.DataFrame], Floats], X: Any) -> Floats:
        """So that the memory needed does not grow with the rows."""
        frame = self._checked(X)
        step = rows_at_once(frame.shape[1])
        if len(frame) <= step:
            return work(frame)
        return np.concatenate(
            [work(frame.iloc[start : start + step]) for start in range(0, len(frame), step)]
        )

    def _scores_with_margins(self, frame: pd.DataFrame) -> tuple[Floats, Floats]:
        """A margin is half a 95% interval. A class's is for its log-odds against the rest."""
        scores = self._scores(frame)
        return scores, np.full_like(scores, np.nan)

    def _learn(self, training: Training, monitor: Monitor) -> None:
        raise NotImplementedError

    def _scores(self, frame: pd.DataFrame) -> Floats:
        """Shaped as `Training.y`: the outcome, the event's log-odds, or scores that softmax makes risks."""
        raise NotImplementedError

    def _coded(self, y: Any) -> tuple[Floats, OutcomeKind]:
        """The outcome as `Training` has it."""
        return np.asarray(y, dtype=float)[:, None], OutcomeKind.CONTINUOUS

    def _fit(self, X: Any, y: Floats, kind: OutcomeKind, groups: Any, monitor: Monitor) -> None:
        check_settings(self)
        frame = as_frame(self, X, reset=True)
        check_consistent_length(frame, y, groups)
        self._learn(Training(frame, self._names(), y, kind, groups), monitor)


class Classifier(ClassifierMixin, Estimator):
    def fit(self, X: Any, y: Any, groups: Any = None, monitor: Monitor = UNWATCHED) -> Self:
        """`groups` names each row's patient, so that repeated rows are not taken for new evidence."""
        y = column_or_1d(y, warn=True)
        # Whole numbers always pass, and checking them would add a tenth to a small fit.
        if y.dtype.kind not in "biu":
            check_classification_targets(check_array(y, ensure_2d=False, dtype=None, input_name="y"))
        self.classes_ = np.unique(y)
        if len(self.classes_) == 1:
            raise DataError("The outcome has 1 class. Give it two or more.")
        self._fit(X, *self._coded(y), groups, monitor)
        return self

    def _coded(self, y: Any) -> tuple[Floats, OutcomeKind]:
        indicators = np.eye(len(self.classes_))[np.searchsorted(self.classes_, y)]
        if len(self.classes_) == 2:
            return indicators[:, 1:], OutcomeKind.BINARY
        return indicators, OutcomeKind.CLASSES

    def decision_function(self, X: Any) -> Floats:
        """The log-odds of `classes_[1]` or, with more classes, a score for each that softmax makes a risk."""
        return squeezed(self._in_blocks(self._scores, X))

    def predict_proba(self, X: Any) -> Floats:
        return class_risks(self._in_blocks(self._scores, X))

    def predict(self, X: Any) -> Any:
        """The likeliest class, as scikit-learn expects. For another threshold, use `predict_proba`."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class Regressor(RegressorMixin, Estimator):
    def fit(self, X: Any, y: Any, groups: Any = None, monitor: Monitor = UNWATCHED) -> Self:
        """`groups` names each row's patient, so that repeated rows are not taken for new evidence."""
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=float, input_name="y")
        self._fit(X, *self._coded(y), groups, monitor)
        return self

    def predict(self, X: Any) -> Floats:
        return squeezed(self._in_blocks(self._scores, X))


def rows_at_once(columns: int) -> int:
    return min(ROWS_AT_ONCE, max(CELLS_AT_ONCE // (columns or 1), 1))


def interval_of(scores: Floats, margins: Floats, *, as_risks: bool) -> Interval:
    """All are (rows, scores). A risk's limits are worked out on its log-odds."""
    scores = scores.round(SCORE_DECIMALS) if as_risks else scores
    if scores.shape[1] > 1:
        scores = scores - logsumexp(rivals(scores), axis=2)
    ends = scores, scores - margins, scores + margins
    return Interval(*(map(expit, ends) if as_risks else ends))


def rivals(scores: Floats) -> Floats:
    """For each row and class, the scores with that class's own ruled out."""
    return np.where(np.eye(scores.shape[1]) == 1, -np.inf, scores[:, None])


def class_risks(scores: Floats) -> Floats:
    """From (rows, scores) to (rows, classes)."""
    scores = scores.round(SCORE_DECIMALS)
    return expit(scores * [-1, 1]) if scores.shape[1] == 1 else softmax(scores, axis=1)


def squeezed(values: Floats) -> Floats:
    """Without the axis of scores where there is only one, as scikit-learn has it."""
    return values[..., 0][()] if values.shape[-1] == 1 else values

"""SUPANOVA as scikit-learn estimators."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import Choice, WholeNumber, check_settings
from skt_desktop.core.text import counted
from skt_desktop.learners.explanation import Effect
from skt_desktop.learners.inputs import as_frame
from skt_desktop.learners.repeats import row_weights
from skt_desktop.learners.supanova.dense import Outcome
from skt_desktop.learners.supanova.fitting import fit_supanova
from skt_desktop.learners.supanova.likelihood import Gaussian, Likelihood, Logistic


@dataclass(eq=False, repr=False)
class _Supanova(BaseEstimator):
    interactions: Annotated[
        str,
        Choice(
            "Interactions",
            "With pairs, one predictor's effect may depend on another, as when a dose matters more "
            "under chemotherapy. A pair is kept only where the data support it.",
            options=("none", "pairs"),
        ),
    ] = "pairs"
    max_terms: Annotated[
        int,
        WholeNumber(
            "Most terms",
            "The model stops adding terms once they no longer help, or at this number. "
            "Lower it for a shorter model, at some cost in accuracy.",
            low=1,
            high=200,
            advanced=True,
        ),
    ] = 40
    curve_detail: Annotated[
        int,
        WholeNumber(
            "Curve detail",
            "The most bends that one predictor's curve may have. The data decide how many are used. "
            "At 0 each effect only rises or only falls.",
            low=0,
            high=30,
            advanced=True,
        ),
    ] = 11

    def effects(self) -> list[Effect]:
        """Each term's curve or surface, in the order of `terms_`."""
        check_is_fitted(self)
        return [self.model_.effect(term, self._names()) for term in self.model_.terms]

    def _fit(self, X: Any, y: Floats, groups: Any, likelihood: Likelihood, monitor: Monitor) -> None:
        check_settings(self)
        frame = as_frame(self, X, reset=True)
        check_consistent_length(frame, y, groups)
        self.model_ = fit_supanova(
            frame,
            Outcome(y, row_weights(y, groups), likelihood),
            pairs=self.interactions == "pairs",
            cosines=self.curve_detail,
            most_terms=self.max_terms,
            monitor=monitor,
        )
        names = self._names()
        self.terms_ = [tuple(names[p] for p in term.predictors) for term in self.model_.terms]
        variances = np.array([term.variance for term in self.model_.terms])
        self.term_shares_ = variances / variances.sum()

    def _score(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.model_.score(as_frame(self, X, reset=False))

    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", (f"x{p}" for p in range(self.n_features_in_))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags


class SupanovaClassifier(ClassifierMixin, _Supanova):
    """The risk of a binary outcome, as a sparse sum of curves and surfaces on the log-odds scale.

    `X` may hold numbers, text categories and gaps. After `fit`, `terms_` names each term's predictors,
    strongest first, and `term_shares_` gives each term's share of the terms' summed variance.
    """

    def fit(self, X: Any, y: Any, groups: Any = None, monitor: Monitor = UNWATCHED) -> Self:
        """`groups` names each row's patient, so that repeated rows are not taken for new evidence."""
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            found = counted(len(self.classes_), "class", "classes")
            raise DataError(f"Only binary classification is supported. The outcome has {found}; give it two.")
        self._fit(X, codes.astype(float), groups, Logistic(), monitor)
        return self

    def decision_function(self, X: Any) -> Floats:
        """The log-odds of `classes_[1]`."""
        return self._score(X)

    def predict_proba(self, X: Any) -> Floats:
        return expit(np.outer(self._score(X), [-1, 1]))

    def predict(self, X: Any) -> Any:
        """The likelier class, as scikit-learn expects. For another threshold, use `predict_proba`."""
        is_second = self._score(X) > 0
        return self.classes_[is_second.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class SupanovaRegressor(RegressorMixin, _Supanova):
    """A continuous outcome, as a sparse sum of curves and surfaces in the outcome's units.

    It takes the same inputs, and has the same fitted attributes, as `SupanovaClassifier`.
    """

    def fit(self, X: Any, y: Any, groups: Any = None, monitor: Monitor = UNWATCHED) -> Self:
        """`groups` names each row's patient, so that repeated rows are not taken for new evidence."""
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=float, input_name="y")
        centre, spread = y.mean(), y.std() or 1.0
        self._fit(X, (y - centre) / spread, groups, Gaussian(), monitor)
        self.model_ = self.model_.rescaled(centre, spread)
        return self

    def predict(self, X: Any) -> Floats:
        return self._score(X)

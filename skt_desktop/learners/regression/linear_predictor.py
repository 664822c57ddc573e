"""Estimators whose score is a linear predictor, and so can be written as an equation."""

from typing import Any, ClassVar

import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.additive import Additive
from skt_desktop.learners.explanation import Response
from skt_desktop.learners.inputs import find_columns
from skt_desktop.learners.records import Account
from skt_desktop.learners.regression.coefficients import Coefficients, product_text
from skt_desktop.learners.regression.model import Model


class LinearPredictor(Additive):
    """Its fit sets `coefficients_`, and its `model_` is a regression's."""

    records: ClassVar[tuple[type, ...]] = (Model, Coefficients, Account)
    coefficients_: Coefficients

    def summary(self) -> pd.DataFrame:
        """Each coefficient in its predictor's units, with its standard error, 95% interval and p-value.

        With three or more classes there is a line for each class but the first, against the first.
        """
        check_is_fitted(self)
        found = self.coefficients_
        terms = [product_text(factors) for factors in found.factors]
        arrays = {
            "estimate": found.estimates,
            "se": found.errors,
            "low": found.low,
            "high": found.high,
            "p": found.p,
        }
        index = pd.Index(terms, name="term")
        if found.estimates.shape[1] > 1:
            index = pd.MultiIndex.from_product([self.classes_[1:], terms], names=["class", "term"])
        return pd.DataFrame({name: values.T.ravel() for name, values in arrays.items()}, index=index)

    def response(self, predictor: str | int, values: Any) -> Response:
        """The prediction at these values of one predictor, with the others at their training means."""
        check_is_fitted(self)
        names = self._names()
        (position,) = find_columns([predictor], names)
        grid, probes = self.model_.encoding.probes(position, list(values))
        return Response(
            names[position], grid, *self.model_.response(probes, position, as_risks=is_classifier(self))
        )

    def _scores(self, frame: pd.DataFrame) -> Floats:
        return self.model_.design(frame).T @ self.model_.beta

    def _scores_with_margins(self, frame: pd.DataFrame) -> tuple[Floats, Floats]:
        design = self.model_.design(frame)
        scores = design.T @ self.model_.beta
        return scores, self.model_.margins(design, scores)

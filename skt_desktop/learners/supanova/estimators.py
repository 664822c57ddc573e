"""SUPANOVA as scikit-learn estimators."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Choice, Predictors, WholeNumber
from skt_desktop.learners.additive import AdditiveCurves
from skt_desktop.learners.estimator import Classifier, Regressor, Training
from skt_desktop.learners.explanation import SDS_FOR_95_PERCENT
from skt_desktop.learners.inputs import find_columns
from skt_desktop.learners.supanova.basis import MOST_COSINES
from skt_desktop.learners.supanova.fitting import fit_supanova
from skt_desktop.learners.supanova.model import Model

INTERACTIONS = ("none", "pairs", "triples")


@dataclass(eq=False, repr=False)
class _Supanova(AdditiveCurves):
    records = (Model,)

    interactions: Annotated[
        str,
        Choice(
            "Interactions",
            "With pairs, one predictor's effect may depend on another, as when a dose matters more "
            "under chemotherapy. With triples, that may depend on a third. "
            "Either is kept only where the data support it.",
            options=INTERACTIONS,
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
            high=MOST_COSINES,
            advanced=True,
        ),
    ] = 15
    always_include: Annotated[
        Sequence[str | int],
        Predictors(
            "Always include",
            "Predictors that stay in the model whether or not they help, such as the dose or a known "
            "confounder. Their effects are hardly shrunk towards zero.",
            advanced=True,
        ),
    ] = ()

    def _fit_terms(self, training: Training, monitor: Monitor) -> Model:
        forced = find_columns(self.always_include, training.names)
        if len(forced) > self.max_terms:
            raise SettingError(
                f"{len(forced)} predictors are always included, but 'max_terms' is {self.max_terms}. "
                "Include fewer, or allow more terms."
            )
        return fit_supanova(
            training,
            order=1 + INTERACTIONS.index(self.interactions),
            most_cosines=self.curve_detail,
            most_terms=self.max_terms,
            forced=forced,
            monitor=monitor,
        )

    def _scores_with_margins(self, frame: pd.DataFrame) -> tuple[Floats, Floats]:
        scores, sd = self.model_.scores_with_sd(frame)
        return scores, SDS_FOR_95_PERCENT * sd


class SupanovaClassifier(Classifier, _Supanova):
    """The risk of each class, as a sparse sum of curves and surfaces on the log-odds scale.

    `X` may hold numbers, text categories and gaps. After `fit`, `terms_` names each term's predictors,
    strongest first, and `term_shares_` gives each term's share of the terms' summed variance.
    """


class SupanovaRegressor(Regressor, _Supanova):
    """A continuous outcome, as a sparse sum of curves and surfaces in the outcome's units.

    It takes the same inputs, and has the same fitted attributes, as `SupanovaClassifier`.
    """

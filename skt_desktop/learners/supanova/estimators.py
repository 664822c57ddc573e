"""SUPANOVA as scikit-learn estimators."""

from dataclasses import dataclass
from typing import Annotated, Any

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import Choice, WholeNumber
from skt_desktop.learners.additive import Additive, AdditiveClassifier, AdditiveRegressor, Training
from skt_desktop.learners.repeats import row_weights
from skt_desktop.learners.supanova.dense import Outcome
from skt_desktop.learners.supanova.fitting import fit_supanova
from skt_desktop.learners.supanova.likelihood import Gaussian, Logistic
from skt_desktop.learners.supanova.model import Model


@dataclass(eq=False, repr=False)
class _Supanova(Additive):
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

    def _fit_terms(self, training: Training, monitor: Monitor) -> Model:
        if training.kind is OutcomeKind.CLASSES:
            raise DataError("Only binary classification is supported. Give the outcome two classes.")
        y = training.y[:, 0]
        is_binary = training.kind is OutcomeKind.BINARY
        centre, spread = (0.0, 1.0) if is_binary else (y.mean(), y.std() or 1.0)
        outcome = Outcome(
            (y - centre) / spread, row_weights(y, training.groups), Logistic() if is_binary else Gaussian()
        )
        return fit_supanova(
            training.frame,
            outcome,
            pairs=self.interactions == "pairs",
            cosines=self.curve_detail,
            most_terms=self.max_terms,
            monitor=monitor,
        ).rescaled(centre, spread)


class SupanovaClassifier(AdditiveClassifier, _Supanova):
    """The risk of each class, as a sparse sum of curves and surfaces on the log-odds scale.

    `X` may hold numbers, text categories and gaps. After `fit`, `terms_` names each term's predictors,
    strongest first, and `term_shares_` gives each term's share of the terms' summed variance.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class SupanovaRegressor(AdditiveRegressor, _Supanova):
    """A continuous outcome, as a sparse sum of curves and surfaces in the outcome's units.

    It takes the same inputs, and has the same fitted attributes, as `SupanovaClassifier`.
    """

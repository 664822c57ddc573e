"""The 2006 SUPANOVA as scikit-learn estimators."""

from dataclasses import dataclass
from typing import Annotated

from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Choice, WholeNumber
from skt_desktop.learners.additive import AdditiveCurves
from skt_desktop.learners.estimator import Classifier, Regressor, Training
from skt_desktop.learners.supanova2006.fitting import MOST_VALIDATED_TERMS, fit_2006
from skt_desktop.learners.supanova2006.model import Model
from skt_desktop.learners.supanova2006.record import Selection

ORDERS = {"none": 1, "pairs": 2, "triples": 3, "all": None}


@dataclass(eq=False, repr=False)
class _Supanova2006(AdditiveCurves):
    records = (Model, Selection)

    interactions: Annotated[
        str,
        Choice(
            "Interactions",
            "How many predictors may act together in one term, as when a dose matters more under "
            "chemotherapy. Triples are slower, and all is only for tables with few predictors.",
            options=tuple(ORDERS),
        ),
    ] = "pairs"
    max_terms: Annotated[
        int | None,
        WholeNumber(
            "Most terms",
            "The model stops adding terms once they no longer help, or at this number; the constant counts "
            f"as one. By validation, it is the number up to {MOST_VALIDATED_TERMS} that best predicts "
            "patients who were set aside.",
            low=1,
            high=200,
            advanced=True,
            automatic="By validation",
        ),
    ] = None
    spline: Annotated[
        str,
        Choice(
            "Curve shape",
            "With 'first-order', a predictor's curve may have corners, so it can follow a threshold, such as "
            "a dose above which risk climbs. With 'cubic', curves are smoother and nearer to straight.",
            options=("first-order", "cubic"),
            advanced=True,
        ),
    ] = "first-order"
    selection: Annotated[
        str,
        Choice(
            "Adding terms",
            "A term is the effect of one predictor, or of a few together. Terms are added one at a time, as "
            "in stepwise regression. 'adjusted' estimates the earlier ones again after each, and suits most "
            "studies; it does not mean adjusted for confounders. 'unadjusted' leaves them as they were. "
            "'lasso' lets each in gradually.",
            options=("adjusted", "unadjusted", "lasso"),
            advanced=True,
        ),
    ] = "adjusted"
    term_price: Annotated[
        str,
        Choice(
            "Least gain",
            "With 'published', an effect is left out unless it improves the fit by the amount that the 2006 "
            "paper asks for. The model may be shorter, and a little less accurate. With 'none', any gain "
            "will do, up to the most terms allowed.",
            options=("none", "published"),
            advanced=True,
        ),
    ] = "none"

    def _fit_terms(self, training: Training, monitor: Monitor) -> Model:
        model, self.selection_ = fit_2006(
            training,
            order=ORDERS[self.interactions],
            spline=self.spline,
            method=self.selection,
            limit=self.max_terms,
            is_priced=self.term_price == "published",
            monitor=monitor,
        )
        return model


class Supanova2006Classifier(Classifier, _Supanova2006):
    """The risk of each class by the published SUPANOVA, calibrated on held-out patients.

    `X` may hold numbers, text categories and gaps. After `fit`, `terms_` names each term's predictors,
    strongest first; `selection_` has the sparse vector c, and the error as terms were added.
    The fitted model holds the training rows' values of the predictors that it uses.
    """


class Supanova2006Regressor(Regressor, _Supanova2006):
    """A continuous outcome by the published SUPANOVA, in the outcome's units.

    It takes the same inputs, and has the same fitted attributes, as `Supanova2006Classifier`.
    """

"""The learners on offer. A new learner is one module and one entry here."""

from collections.abc import Mapping
from dataclasses import dataclass

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.supanova.estimators import SupanovaClassifier, SupanovaRegressor
from skt_desktop.learners.supanova.scales import FEWEST_GAPS, MOST_CATEGORIES
from skt_desktop.learners.supanova2006.estimators import Supanova2006Classifier, Supanova2006Regressor


@dataclass(frozen=True)
class Learner:
    """`summary` is a line for the window, and `method` a paragraph for the report.

    The `estimators` share their settings, and each has `fit(X, y, groups, monitor)`.
    """

    name: str
    label: str
    summary: str
    method: str
    estimators: Mapping[OutcomeKind, type]

    @property
    def declaration(self) -> type:
        """The class whose fields declare the settings."""
        return next(iter(self.estimators.values()))

    def objection(self, kind: OutcomeKind) -> str | None:
        """Why this learner cannot model such an outcome, if it can't."""
        if kind in self.estimators:
            return None
        takes = " or ".join(each.value for each in self.estimators)
        return f"{self.label} needs an outcome that is {takes}."


LEARNERS = {
    learner.name: learner
    for learner in [
        Learner(
            "supanova",
            "SUPANOVA",
            "A short sum of curves, for the predictors that matter.",
            "SUPANOVA models the outcome as a sum of terms, each a function of one predictor or of a few. "
            "All predictors were fitted together, with the shrinkage of each set by the evidence, and steps, "
            "finer curves and interactions were added where the evidence supported them. The few terms "
            "that reproduce that fit were then chosen and refitted. A curve is flat outside the training "
            f"range. A predictor with {FEWEST_GAPS} or more missing values has its own effect for missing; "
            f"with fewer, for a category with one row, or beyond its {MOST_CATEGORIES} commonest categories, "
            "the average effect applies.",
            {
                OutcomeKind.BINARY: SupanovaClassifier,
                OutcomeKind.CLASSES: SupanovaClassifier,
                OutcomeKind.CONTINUOUS: SupanovaRegressor,
            },
        ),
        Learner(
            "supanova-2006",
            "SUPANOVA 2006",
            "The published algorithm, for comparison. For up to a few thousand rows.",
            "SUPANOVA 2006 (Szymanski and others, 2006; Gunn and Kandola, 2002) models the outcome as a sum "
            "of terms, each a spline kernel of one predictor or a product of several. Kernel ridge "
            "regression was solved with every candidate term, its penalty set by leaving out one patient at "
            "a time; a few terms were then given non-negative weights, and the regression was solved again "
            "with those alone. Classes were coded -1 and +1, and their scores calibrated into risks on "
            "patients held out within the training data. A curve is flat outside the training range. "
            "A missing number stands at the median, with an effect of its own; a missing category is one "
            "more category.",
            {
                OutcomeKind.BINARY: Supanova2006Classifier,
                OutcomeKind.CLASSES: Supanova2006Classifier,
                OutcomeKind.CONTINUOUS: Supanova2006Regressor,
            },
        ),
    ]
}
DEFAULT_LEARNER = "supanova"

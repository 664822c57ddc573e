"""The learners on offer. The command line, the window and the file formats take them from here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import joined, own_values
from skt_desktop.learners.ffnn.estimators import FfnnClassifier, FfnnRegressor
from skt_desktop.learners.grnn.estimators import GrnnClassifier, GrnnRegressor
from skt_desktop.learners.inputs import FEWEST_GAPS
from skt_desktop.learners.lda import LdaClassifier
from skt_desktop.learners.reduction import STEPS, ComponentsClassifier, ComponentsRegressor, Reduction
from skt_desktop.learners.regression.estimators import LinearRegressor, LogisticClassifier
from skt_desktop.learners.som import SomClassifier, SomRegressor
from skt_desktop.learners.supanova.estimators import SupanovaClassifier, SupanovaRegressor
from skt_desktop.learners.supanova.scales import MOST_CATEGORIES
from skt_desktop.learners.supanova2006.estimators import Supanova2006Classifier, Supanova2006Regressor
from skt_desktop.learners.svm.estimators import SvmClassifier, SvmRegressor


@dataclass(frozen=True)
class Learner:
    """`summary` is a line for the window, and `method` a paragraph for the report.

    `help_topic` is its page of the manual, with the heading there after a #.

    The `estimators` share their settings, and each has `fit(X, y, groups, monitor)`. A comparison starts
    with those ticked that are `usually_compared`, and runs them in order of `effort`, a rough time.
    `if_unconverged` is the remedy for a fit that stopped early, and `colour` its place in a theme's `series`.
    The bootstrap can correct a learner's score on its own rows only if it `has_little_optimism`.
    """

    name: str
    label: str
    summary: str
    method: str
    estimators: Mapping[OutcomeKind, type]
    colour: int
    help_topic: str
    usually_compared: bool = True
    effort: float = 1.0
    if_unconverged: str = ""
    has_little_optimism: bool = False

    @property
    def declaration(self) -> type:
        """The class whose fields declare the settings."""
        return joined(next(iter(self.estimators.values())), Reduction)

    def build(self, kind: OutcomeKind, settings: Mapping[str, Any]) -> Any:
        estimator = self.estimators[kind](**own_values(self.estimators[kind], settings))
        if settings.get("inputs") not in STEPS:
            return estimator
        wrapper = ComponentsRegressor if kind is OutcomeKind.CONTINUOUS else ComponentsClassifier
        return wrapper(estimator, **own_values(Reduction, settings))

    def objection(self, kind: OutcomeKind) -> str | None:
        """Why this learner cannot model such an outcome, if it can't."""
        if kind in self.estimators:
            return None
        takes = " or ".join(each.value for each in self.estimators)
        return f"{self.label} needs an outcome that is {takes}."


def _for(classes: type | None = None, continuous: type | None = None) -> dict[OutcomeKind, type]:
    offered = {OutcomeKind.BINARY: classes, OutcomeKind.CLASSES: classes, OutcomeKind.CONTINUOUS: continuous}
    return {kind: estimator for kind, estimator in offered.items() if estimator}


_PREPROCESSING = (
    f" Numbers were z-scored, and a missing one stands at the median; with {FEWEST_GAPS} or more missing "
    "values, being missing is an input too. Each category is an indicator, and one with a single row gets "
    "the average."
)
_REGRESSION = (
    " Any stepwise selection, and the choice and tuning of any penalty, were part of the fit. Where patients "
    "have several rows, the standard errors are cluster-robust."
)
_STRONGER = "Choose a stronger penalty, or fewer predictors."
LEARNERS = {
    learner.name: learner
    for learner in [
        Learner(
            "supanova",
            "SUPANOVA",
            "A short sum of curves, for the predictors that matter.",
            "SUPANOVA (after Gunn and Kandola, 2002) models the outcome as a sum of terms, each a function "
            "of one predictor or of a few. All predictors were fitted together, with the shrinkage of each "
            "set by the evidence, and steps, finer curves and interactions were added where the evidence "
            "supported them. The few terms that reproduce that fit were then chosen and refitted. A curve "
            f"is flat outside the training range. A predictor with {FEWEST_GAPS} or more missing values has "
            "its own effect for missing; with fewer, for a category with one row, or beyond its "
            f"{MOST_CATEGORIES} commonest categories, the average effect applies.",
            _for(SupanovaClassifier, SupanovaRegressor),
            colour=0,
            help_topic="supanova.md",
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
            _for(Supanova2006Classifier, Supanova2006Regressor),
            colour=1,
            help_topic="supanova.md#The 2006 fit",
            usually_compared=False,
            effort=10,
        ),
        Learner(
            "logistic",
            "Logistic regression",
            "The usual model of a risk, with odds ratios.",
            "Logistic regression models the log-odds as a weighted sum of the predictors, by maximum "
            "likelihood; "
            "for several classes it is multinomial." + _REGRESSION + _PREPROCESSING,
            _for(classes=LogisticClassifier),
            has_little_optimism=True,
            colour=2,
            help_topic="methods.md#Logistic and linear regression",
            if_unconverged=_STRONGER,
        ),
        Learner(
            "linear",
            "Linear regression",
            "The usual model of an amount, with coefficients.",
            "Linear regression models the outcome as a weighted sum of the predictors, by least squares."
            + _REGRESSION
            + _PREPROCESSING,
            _for(continuous=LinearRegressor),
            has_little_optimism=True,
            colour=2,
            help_topic="methods.md#Logistic and linear regression",
            if_unconverged=_STRONGER,
        ),
        Learner(
            "lda",
            "LDA",
            "Linear discriminants: the directions that part the classes.",
            "Linear discriminant analysis models each class as a Gaussian cloud. The classes share one "
            "covariance, which is shrunk towards a sphere, and their priors are their shares of the data."
            + _PREPROCESSING,
            _for(classes=LdaClassifier),
            colour=4,
            help_topic="methods.md#LDA",
        ),
        Learner(
            "ffnn",
            "Neural network",
            "A feed-forward network with one hidden layer.",
            "A feed-forward neural network with one hidden layer was trained on the log loss, or on the "
            "squared error for a continuous outcome, with weight decay. Unless they were set, the number "
            "of units and the "
            "decay were tuned on patients held out within the training data." + _PREPROCESSING,
            _for(FfnnClassifier, FfnnRegressor),
            colour=3,
            help_topic="methods.md#Neural network",
            effort=4,
            if_unconverged="Allow more epochs.",
        ),
        Learner(
            "grnn",
            "GRNN",
            "Averages the outcomes of similar patients.",
            "A general regression neural network (Specht, 1991) predicts the mean outcome of the training "
            "rows, weighted by a Gaussian of their distance. Unless it was set, that Gaussian’s sigma was "
            "tuned by "
            "leaving out one patient at a time." + _PREPROCESSING,
            _for(GrnnClassifier, GrnnRegressor),
            colour=6,
            help_topic="methods.md#GRNN",
            effort=2,
        ),
        Learner(
            "svm",
            "SVM",
            "A support vector machine, with calibrated risks.",
            "A soft-margin support vector machine was solved with LIBSVM, for each pair of classes or for a "
            "continuous outcome. Unless they were set, C and the kernel’s width were tuned on patients "
            "held out within the training data. Scores for classes were calibrated into risks in the same "
            "way." + _PREPROCESSING,
            _for(SvmClassifier, SvmRegressor),
            colour=7,
            help_topic="methods.md#SVM",
            effort=12,
            if_unconverged="Lower C.",
        ),
        Learner(
            "som",
            "SOM",
            "The outcome rate around a patient’s place on a self-organising map.",
            "A self-organising map (Kohonen, 2001) was trained on the predictors alone. A patient gets the "
            "mean outcome of the training rows, weighted by a Gaussian of their distance on the grid from "
            "the patient’s best matching node. Unless it was set, that smoothing was tuned by leaving out "
            "one patient at a time." + _PREPROCESSING,
            _for(SomClassifier, SomRegressor),
            colour=8,
            help_topic="methods.md#SOM",
            effort=2,
        ),
    ]
}
DEFAULT_LEARNER = "supanova"

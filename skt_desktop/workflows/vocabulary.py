"""What SKT's files may hold beyond what the dataclasses' annotations name."""

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.exploring.registry import METHODS, Method
from skt_desktop.learners.reduction import ComponentsClassifier, ComponentsRegressor
from skt_desktop.learners.registry import LEARNERS, Learner
from skt_desktop.storage.vocabulary import Catalogue, Vocabulary
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.column_changes import DeclareMissing, Describe, MergeCategories, SetType
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.validation.cross_validation import Remnant
from skt_desktop.validation.measures import MEASURES, Measure, class_measures

STEPS = (Append, DeclareMissing, Describe, EventBy, Filter, Join, MakeBinary, MergeCategories, SetType)
ESTIMATORS = (
    *dict.fromkeys(estimator for learner in LEARNERS.values() for estimator in learner.estimators.values()),
    *(method.estimator for method in METHODS.values()),
    ComponentsClassifier,
    ComponentsRegressor,
    Remnant,
)


def _identify_measure(measure: Measure) -> tuple[str, str | int]:
    """Its key, with the class that it is of, or else the kind of outcome."""
    if measure.of_class is not None:
        return measure.key, measure.of_class
    return measure.key, next(kind.name for kind, measures in MEASURES.items() if measure in measures)


def _find_measure(name: tuple[str, str | int]) -> Measure:
    key, among = name
    measures = class_measures(among) if isinstance(among, int) else MEASURES[OutcomeKind[among]]
    return {each.key: each for each in measures}[key]


VOCABULARY = Vocabulary(
    (*STEPS, *ESTIMATORS),
    {
        Learner: Catalogue(lambda learner: learner.name, LEARNERS.__getitem__),
        Method: Catalogue(lambda method: method.name, METHODS.__getitem__),
        Measure: Catalogue(_identify_measure, _find_measure),
    },
)

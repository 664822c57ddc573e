"""Cross-validation within the training patients, to set beside the result on another cohort."""

from dataclasses import replace
from typing import Any

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.validation.cross_validation import cross_validated
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.measures import threshold_free
from skt_desktop.validation.plan import Plan, dealt
from skt_desktop.validation.schemes import K_FOLD

INTERNAL_FOLDS = 5


def validate_within(
    estimator: Any, plan: Plan, monitor: Monitor
) -> tuple[tuple[Estimate, ...], tuple[Any, ...]]:
    """The estimates, and the folds' models if they have terms. Neither, where the patients are too few."""
    try:
        within = dealt(replace(plan.validation, scheme=K_FOLD, folds=INTERNAL_FOLDS), plan.cohort)
        held_out = cross_validated(estimator, within, monitor)
    except SktError:
        return (), ()
    models = tuple(each for each in held_out.models if isinstance(each, HasTerms))
    return estimates_of(held_out, threshold_free(plan.cohort.target.kind), monitor), models

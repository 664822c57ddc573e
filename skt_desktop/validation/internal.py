"""Cross-validation within the training patients, to set beside the result on another cohort."""

from dataclasses import replace
from typing import Any

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.validation.cross_validation import cross_validated
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.measures import threshold_free
from skt_desktop.validation.plan import Plan, dealt
from skt_desktop.validation.schemes import K_FOLD

INTERNAL_FOLDS = 5


def internal_estimates(estimator: Any, plan: Plan, monitor: Monitor) -> tuple[Estimate, ...]:
    """None, where the training patients are too few for it."""
    try:
        within = dealt(replace(plan.validation, scheme=K_FOLD, folds=INTERNAL_FOLDS), plan.cohort)
        held_out = cross_validated(estimator, within, monitor)
    except SktError:
        return ()
    return estimates_of(held_out, threshold_free(plan.cohort.target.kind), monitor)

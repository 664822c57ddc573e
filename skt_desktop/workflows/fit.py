"""The main job: fit a learner to all rows, and validate it."""

import os
from functools import cache

from threadpoolctl import threadpool_limits

from skt_desktop.core.errors import DataError, NotAPredictorError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import predictor_settings
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.overview import live_overview
from skt_desktop.reporting.results import present
from skt_desktop.tables.assignment import Role, assign, can_predict
from skt_desktop.tables.cohort import Cohort, choose_cohort
from skt_desktop.tables.data_check import check_data
from skt_desktop.tables.target import resolve_target
from skt_desktop.validation.cross_validation import class_estimates, cross_validate, final_estimates
from skt_desktop.validation.folds import check_folds
from skt_desktop.workflows.project import Request, Run

MOST_THREADS = 4


def prepare(request: Request) -> Cohort:
    """The cohort to model, or the error that a run would meet."""
    target = resolve_target(request.dataset, request.roles)
    if objection := LEARNERS[request.learner].objection(target.kind):
        raise DataError(
            f"{objection} The type of '{target.column}' is {target.kind.value}. Choose another method."
        )
    cohort = choose_cohort(request.dataset, request.roles, target)
    check_folds(cohort, request.validation.folds)
    _check_named_predictors(request)
    return cohort


def _check_named_predictors(request: Request) -> None:
    """A predictor that a setting names is never dropped from it unasked: the user settles the conflict."""
    for setting in predictor_settings(LEARNERS[request.learner].declaration):
        for name in request.settings.get(setting.name, ()):
            column = request.dataset.column(name)
            if (role := assign(request.dataset, request.roles).of(column)) is Role.PREDICTOR:
                continue
            state = "is left out" if role is Role.LEFT_OUT else f"is the {role.value} column"
            other = ", or make it a predictor" if role is Role.LEFT_OUT and can_predict(column) else ""
            raise NotAPredictorError(
                f"'{name}' {state}, but is named under '{setting.rule.label}'. Remove it there{other}."
            )


def run_fit(request: Request, monitor: Monitor = UNWATCHED) -> Run:
    """Publishes an `Overview` after each fold."""
    monitor.report(0, "Preparing")
    _leave_a_core_free()
    cohort = prepare(request)
    frame = cohort.frame()
    learner = LEARNERS[request.learner]
    estimator = learner.estimators[cohort.target.kind](**request.settings)

    # The final model trains on one table's worth of rows, and the folds on folds - 1 between them.
    share = 1 / request.validation.folds
    # The largest fit goes first, so that a table too large for the learner is refused before any waiting.
    model = estimator.fit(frame, cohort.y, groups=cohort.patients, monitor=monitor.part(0, share, "All rows"))
    for held_out in cross_validate(estimator, cohort, frame, request.validation, monitor.part(share, 1)):
        monitor.publish(live_overview, held_out)
    estimates, by_class = final_estimates(held_out, monitor), class_estimates(held_out, monitor)

    dataset, roles = request.dataset, request.roles
    concerns = check_data(dataset, assign(dataset, roles), monitor).concerns
    findings = Findings(
        dataset, roles.patient, concerns, learner, held_out, estimates, by_class, model, frame
    )
    return Run(request, findings, present(findings, monitor))


@cache
def _leave_a_core_free() -> None:
    """BLAS threads spin while they wait, and would starve the window.

    The command line has the same limit, since results differ in their last bits with the number of threads.
    """
    threadpool_limits(min(max((os.cpu_count() or 1) - 1, 1), MOST_THREADS), user_api="blas")

"""The main job: validate a learner, then fit it to all rows."""

import os
from functools import cache

from threadpoolctl import threadpool_limits

from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import predictor_settings
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.overview import live_overview
from skt_desktop.reporting.results import present
from skt_desktop.tables.cohort import Cohort, choose_cohort
from skt_desktop.tables.columns import Column
from skt_desktop.tables.roles import Role
from skt_desktop.tables.target import MOST_NUMBERED_CLASSES, class_counts, resolve_target
from skt_desktop.validation.cross_validation import cross_validate, final_estimates
from skt_desktop.validation.folds import check_folds
from skt_desktop.workflows.project import Request, Run

MOST_THREADS = 4


def prepare(request: Request) -> Cohort:
    """The cohort to model, or the error that a run would meet. Quick enough to call after every edit."""
    target = resolve_target(request.dataset, request.roles)
    if objection := LEARNERS[request.learner].objection(target.kind):
        column = request.dataset.columns[target.column]
        raise DataError(f"{_describe_classes(column)}. {objection} {_remedy(column)}")
    cohort = choose_cohort(request.dataset, request.roles, target)
    check_folds(cohort, request.validation.folds)
    _check_named_predictors(request)
    return cohort


def _check_named_predictors(request: Request) -> None:
    """A predictor that a setting names is never dropped from it unasked: the user settles the conflict."""
    for setting in predictor_settings(LEARNERS[request.learner].declaration):
        for name in request.settings.get(setting.name, ()):
            column = request.dataset.column(name)
            if (role := request.roles.of(column)) is Role.PREDICTOR:
                continue
            state = "is left out" if role is Role.LEFT_OUT else f"is the {role.value} column"
            other = ", or make it a predictor" if role is Role.LEFT_OUT and column.distinct > 1 else ""
            raise SettingError(
                f"'{name}' {state}, but is named under '{setting.rule.label}'. Remove it there{other}."
            )


def _describe_classes(column: Column) -> str:
    text = f"'{column.name}' has {column.distinct:,} classes"
    if column.distinct > MOST_NUMBERED_CLASSES:
        return text
    return f"{text}: " + ", ".join(f"'{label}' ({count:,})" for label, count in class_counts(column).items())


def _remedy(column: Column) -> str:
    remedy = "Correct, merge or empty cells until two values remain"
    return (
        f"{remedy} or, if they are amounts, set the type to continuous."
        if column.is_numeric
        else f"{remedy}."
    )


def run_fit(request: Request, monitor: Monitor = UNWATCHED) -> Run:
    """Publishes an `Overview` after each fold."""
    monitor.report(0, "Preparing")
    _leave_a_core_free()
    cohort = prepare(request)
    frame = cohort.frame()
    learner = LEARNERS[request.learner]
    estimator = learner.estimators[cohort.target.kind](**request.settings)

    folds = request.validation.folds
    # The folds train on folds - 1 tables' worth of rows between them, and the final model on one.
    validating = (folds - 1) / folds
    for held_out in cross_validate(estimator, cohort, frame, request.validation, monitor.part(0, validating)):
        monitor.publish(live_overview, held_out)
    estimates = final_estimates(held_out, monitor)
    final = monitor.part(validating, 1, "Final model")
    model = estimator.fit(frame, cohort.y, groups=cohort.patients, monitor=final)

    findings = Findings(request.dataset, request.roles.patient, learner, held_out, estimates, model)
    return Run(request, findings, present(findings, frame))


@cache
def _leave_a_core_free() -> None:
    """BLAS threads spin while they wait, and would starve the window.

    The command line has the same limit, since results differ in their last bits with the number of threads.
    """
    threadpool_limits(min(max((os.cpu_count() or 1) - 1, 1), MOST_THREADS), user_api="blas")

"""The main job: fit a learner to all rows, and validate it."""

import os
from dataclasses import replace
from functools import cache
from typing import Any

from threadpoolctl import threadpool_limits

from skt_desktop.core.errors import NotAPredictorError, UnsuitedError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import named_predictors
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.overview import Overview, live_overview, with_history
from skt_desktop.reporting.responses import first_responses
from skt_desktop.reporting.results import present
from skt_desktop.tables.assignment import Role, assign, can_predict
from skt_desktop.tables.cohort import Cohort, choose_cohort
from skt_desktop.tables.data_check import check_data
from skt_desktop.tables.target import Target, resolve_target
from skt_desktop.validation.cross_validation import (
    HeldOut,
    class_estimates,
    cross_validate,
    final_estimates,
    groups_for,
)
from skt_desktop.validation.folds import check_folds
from skt_desktop.validation.importance import permutation_importance
from skt_desktop.workflows.project import Request, Run

MOST_THREADS = 4
FITTING_SHARE = 0.85
"""Of the run's time, where each predictor must then be shuffled."""


def validated_cohort(request: Request) -> Cohort:
    """The cohort to model, or the error that any learner would meet."""
    cohort = choose_cohort(request.dataset, request.roles, resolve_target(request.dataset, request.roles))
    check_folds(cohort, request.validation.folds)
    return cohort


def prepare(request: Request) -> Cohort:
    """The cohort to model, or the error that a run would meet."""
    cohort = validated_cohort(request)
    check_learner(request, cohort)
    return cohort


def check_learner(request: Request, cohort: Cohort) -> None:
    target = cohort.target
    if objection := LEARNERS[request.learner].objection(target.kind):
        raise UnsuitedError(
            f"{objection} The type of '{target.column}' is {target.kind.value}. Choose another method."
        )
    _checked_settings(request)
    _check_named_predictors(request)


def _checked_settings(request: Request) -> dict[str, Any]:
    return {each.name: each.checked(request.settings[each.name]) for each in request.settings_in_force()}


def _check_named_predictors(request: Request) -> None:
    """A predictor that a setting names is never dropped from it unasked: the user settles the conflict."""
    for setting, name in named_predictors(LEARNERS[request.learner].declaration, request.settings):
        column = request.dataset.column(name)
        if (role := assign(request.dataset, request.roles).of(column)) is Role.PREDICTOR:
            continue
        state = "is left out" if role is Role.LEFT_OUT else f"is the {role.value} column"
        other = ", or make it a predictor" if role is Role.LEFT_OUT and can_predict(column) else ""
        raise NotAPredictorError(
            f"'{name}' {state}, but is named under '{setting.rule.label}'. Remove it there{other}."
        )


class _Live:
    """Passes on an overview after each fold, and a network's loss as a part of it while one trains."""

    def __init__(self, monitor: Monitor, target: Target) -> None:
        self._monitor, self._target = monitor, target
        self._overview: Overview | None = None
        self._source = "All rows"
        self.monitor = replace(monitor, on_partial=monitor.on_partial and self._show_history)

    def show_folds(self, held_out: HeldOut) -> None:
        if self._monitor.on_partial:
            self._overview = live_overview(held_out)
            self._monitor.on_partial(self._overview)
        self.start_fold(len(held_out.models))

    def start_fold(self, fold: int) -> None:
        self._source = f"Fold {fold + 1}"

    def _show_history(self, history: object) -> None:
        self._monitor.publish(with_history, self._overview, history, self._target, self._source)


def run_fit(request: Request, monitor: Monitor = UNWATCHED) -> Run:
    """Publishes an `Overview` as it goes."""
    monitor.report(0, "Preparing")
    _leave_a_core_free()
    cohort = prepare(request)
    frame = cohort.frame()
    learner = LEARNERS[request.learner]
    estimator = learner.estimators[cohort.target.kind](**_checked_settings(request))
    is_opaque, live = isinstance(estimator, Opaque), _Live(monitor, cohort.target)
    fitting = live.monitor.part(0, FITTING_SHARE if is_opaque else 1)

    # The final model trains on one table's worth of rows, and the folds on folds - 1 between them.
    share = 1 / request.validation.folds
    # The largest fit goes first, so that a table too large for the learner is refused before any waiting.
    model = estimator.fit(
        frame, cohort.y, groups=groups_for(estimator, cohort), monitor=fitting.part(0, share, "All rows")
    )
    live.start_fold(0)
    for held_out in cross_validate(estimator, cohort, frame, request.validation, fitting.part(share, 1)):
        live.show_folds(held_out)
    estimates, by_class = final_estimates(held_out, monitor), class_estimates(held_out, monitor)

    dataset, roles = request.dataset, request.roles
    concerns = check_data(dataset, assign(dataset, roles), monitor).concerns
    importance = (
        permutation_importance(held_out, frame, monitor.part(FITTING_SHARE, 1)) if is_opaque else None
    )
    findings = Findings(
        dataset, roles.patient, concerns, learner, held_out, estimates, by_class, model, frame, importance
    )
    if not findings.has_effects:
        findings = replace(findings, responses=first_responses(findings, monitor.part(1, 1)))
    return Run(request, findings, present(findings, monitor))


@cache
def _leave_a_core_free() -> None:
    """BLAS threads spin while they wait, and would starve the window.

    The command line has the same limit, since results differ in their last bits with the number of threads.
    """
    threadpool_limits(min(max((os.cpu_count() or 1) - 1, 1), MOST_THREADS), user_api="blas")

"""What comes before any fit: the plan, what is said of its patients, and whether the learner suits it."""

from typing import Any

from skt_desktop.core.errors import NotAPredictorError, SettingError, UnsuitedError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import checked_in_force, named_predictors
from skt_desktop.learners.reduction import STEPS
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.findings import Study
from skt_desktop.tables.assignment import Role, assign, can_predict
from skt_desktop.tables.cohort import Cohort, choose_cohort
from skt_desktop.tables.data_check import check_data
from skt_desktop.tables.target import resolve_target
from skt_desktop.validation.characteristics import by_cohort, by_outcome
from skt_desktop.validation.plan import Plan, make_plan
from skt_desktop.validation.sample_size import sample_size
from skt_desktop.workflows.project import Request


def plan_of(request: Request) -> Plan:
    """Or the error that any learner would meet."""
    dataset, roles = request.dataset, request.roles
    cohort = choose_cohort(dataset, roles, resolve_target(dataset, roles))
    return make_plan(request.validation, dataset, roles, cohort, request.test)


def study_of(request: Request, plan: Plan, monitor: Monitor) -> Study:
    dataset, roles = request.dataset, request.roles
    return Study(
        dataset,
        roles,
        plan,
        check_data(dataset, assign(dataset, roles), monitor).concerns,
        sample_size(plan.cohort, plan.validation.expected_r2),
        by_outcome(dataset, plan.cohort, monitor),
        by_cohort(dataset, plan, monitor) if plan.is_separate else None,
    )


def check_learner(request: Request, cohort: Cohort) -> None:
    target = cohort.target
    if objection := LEARNERS[request.learner].objection(target.kind):
        raise UnsuitedError(
            f"{objection} The type of '{target.column}' is {target.kind.value}. Choose another method."
        )
    checked_settings(request)
    _check_named_predictors(request)


def checked_settings(request: Request) -> dict[str, Any]:
    return checked_in_force(LEARNERS[request.learner].declaration, request.settings, request.outcome_kind)


def _check_named_predictors(request: Request) -> None:
    """A predictor that a setting names is never dropped from it unasked: the user settles the conflict."""
    for setting, name in named_predictors(LEARNERS[request.learner].declaration, request.settings):
        if request.settings["inputs"] in STEPS:
            raise SettingError(
                f"'{name}' is named under '{setting.rule.label}', but the method is to learn from "
                "components. Remove it there, or learn from the predictors."
            )
        column = request.dataset.column(name)
        if (role := assign(request.dataset, request.roles).of(column)) is Role.PREDICTOR:
            continue
        state = "is left out" if role is Role.LEFT_OUT else f"is the {role.value} column"
        other = ", or make it a predictor" if role is Role.LEFT_OUT and can_predict(column) else ""
        raise NotAPredictorError(
            f"'{name}' {state}, but is named under '{setting.rule.label}'. Remove it there{other}."
        )

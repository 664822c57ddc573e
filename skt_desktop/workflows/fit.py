"""The main job: fit a learner, and validate it."""

from dataclasses import replace
from typing import Any

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.findings import Findings, Study
from skt_desktop.reporting.overview import Overview, live_overview, with_history
from skt_desktop.reporting.responses import first_responses
from skt_desktop.reporting.results import present
from skt_desktop.validation.cross_validation import cross_validate, fit_rows, for_bootstraps, score_separately
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.importance import permutation_importance
from skt_desktop.validation.internal import INTERNAL_FOLDS, validate_within
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.measures import MEASURES, class_measures
from skt_desktop.validation.optimism import optimism
from skt_desktop.validation.plan import Plan
from skt_desktop.validation.schemes import BOOTSTRAP, SITES
from skt_desktop.validation.subgroups import by_site
from skt_desktop.workflows.pace import Pace
from skt_desktop.workflows.planning import check_learner, checked_settings, plan_of, study_of
from skt_desktop.workflows.project import Request, Run
from skt_desktop.workflows.threads import leave_a_core_free

FITTING_SHARE = 0.85
"""Of the run's time, where each predictor must then be shuffled."""
FEW_FOLDS = 20


class _Live:
    """Passes on an overview after each fold, and a network's loss as a part of it while one trains."""

    def __init__(self, monitor: Monitor, plan: Plan) -> None:
        self._monitor, self._plan, self._pace = monitor, plan, Pace()
        self._overview: Overview | None = None
        self._source = "Final model"
        self.monitor = replace(monitor, on_partial=monitor.on_partial and self._show_history)

    def show_folds(self, held_out: HeldOut) -> None:
        if self._monitor.on_partial and (len(self._plan.names) <= FEW_FOLDS or self._pace.is_due):
            with self._pace:
                self._overview = live_overview(held_out)
            self._monitor.on_partial(self._overview)
        self.start_fold(len(held_out.models))

    def start_fold(self, fold: int) -> None:
        self._source = f"{self._plan.noun.capitalize()} {fold + 1}"

    def _show_history(self, history: object) -> None:
        self._monitor.publish(with_history, self._overview, history, self._plan.cohort.target, self._source)


def run_fit(request: Request, monitor: Monitor = UNWATCHED, study: Study | None = None) -> Run:
    """Publishes an `Overview` as it goes. `study` is the request's, where it has been made already."""
    monitor.report(0, "Preparing")
    leave_a_core_free()
    plan = study.plan if study else plan_of(request)
    check_learner(request, plan.cohort)
    learner, target = LEARNERS[request.learner], plan.cohort.target
    estimator = learner.build(target.kind, checked_settings(request))
    is_opaque = isinstance(estimator, Opaque)
    end = FITTING_SHARE if is_opaque else 1
    middle = end / INTERNAL_FOLDS if plan.tests_another_cohort else end
    model, held_out = _fit_and_score(estimator, plan, monitor.part(0, middle))
    within = replace(monitor, on_partial=None).part(middle, end, "Training patients")
    internal, rebuilt = validate_within(estimator, plan, within) if plan.tests_another_cohort else ((), ())
    if rebuilt:
        held_out = replace(held_out, models=(*held_out.models, *rebuilt))

    monitor.report(end, "Measuring")
    findings = Findings(
        study or study_of(request, plan, monitor),
        learner,
        held_out,
        estimates_of(held_out, MEASURES[target.kind], monitor),
        {name: estimates_of(held_out, class_measures(k), monitor) for k, name in enumerate(target.classes)},
        model,
        permutation_importance(held_out, monitor.part(end, 1)) if is_opaque else None,
        internal=internal,
    )
    last = monitor.part(1, 1)
    if plan.validation.scheme == SITES:
        findings = replace(findings, sites=by_site(held_out, last))
    if plan.validation.scheme == BOOTSTRAP and learner.has_little_optimism and not is_opaque:
        findings = replace(findings, optimism=optimism(model, held_out, last))
    if not findings.has_effects:
        findings = replace(findings, responses=first_responses(findings, last))
    return Run(request, present(findings, monitor))


def _fit_and_score(estimator: Any, plan: Plan, monitor: Monitor) -> tuple[Any, HeldOut]:
    """The largest fit goes first, so that a table too large for the learner is refused before any waiting."""
    live, rows = _Live(monitor, plan), len(plan.cohort.y)
    share = 1 if plan.is_separate else rows / (rows * (len(plan.names) + 1) - len(plan.index))
    model = fit_rows(estimator, plan, slice(None), live.monitor.part(0, share, "Final model"))
    if plan.is_separate:
        return model, score_separately(model, plan)
    live.start_fold(0)
    estimator = for_bootstraps(model) if plan.validation.scheme == BOOTSTRAP else estimator
    for held_out in cross_validate(estimator, plan, live.monitor.part(share, 1)):
        live.show_folds(held_out)
    return model, held_out

"""What the user can ask of a finished run. Each gives a new run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.report import Section
from skt_desktop.reporting.results import robustness_sections
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.permutation import USUAL_SHUFFLES, permutation_test
from skt_desktop.validation.stability import USUAL_BOOTSTRAPS, rebuild
from skt_desktop.validation.subgroups import Subgroups, by_column, grouping_column, grouping_columns
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.pace import Pace
from skt_desktop.workflows.project import Request, Run


@dataclass(frozen=True)
class LiveCheck:
    """Of the run with this `model`."""

    model: object
    sections: tuple[Section, ...]


def check_stability(run: Run, monitor: Monitor = UNWATCHED, count: int = USUAL_BOOTSTRAPS) -> Run:
    """Publishes a `LiveCheck` as it goes, as the permutation test does."""
    states = rebuild(run.findings.model, run.findings.plan, count, replace(monitor, on_partial=None))
    return _followed(run, "stability", states, monitor)


def check_against_chance(run: Run, monitor: Monitor = UNWATCHED, count: int = USUAL_SHUFFLES) -> Run:
    states = permutation_test(
        run.findings.model, run.findings.held_out, count, replace(monitor, on_partial=None)
    )
    return _followed(run, "permutation", states, monitor)


def _followed(run: Run, field: str, states: Iterable[Any], monitor: Monitor) -> Run:
    pace, bare = Pace(), replace(run.findings, stability=None, permutation=None, subgroups=())
    for state in states:
        if monitor.on_partial and pace.is_due:
            with pace:
                monitor.on_partial(
                    LiveCheck(bare.model, robustness_sections(replace(bare, **{field: state})))
                )
    return run.having(**{field: state})


def with_subgroups(run: Run, columns: Sequence[str], monitor: Monitor = UNWATCHED) -> Run:
    findings, known = run.findings, {each.column: each for each in run.findings.subgroups}
    monitor.report(0, "Measuring the subgroups")
    table, roles = findings.study.tested_table, findings.study.roles
    columns = list(dict.fromkeys(grouping_column(table, roles, name).name for name in columns))
    found = tuple(
        known.get(name) or by_column(findings.held_out, table.columns[name], monitor) for name in columns
    )
    return run.having(subgroups=found)


def run_again(request: Request, earlier: Run | None, monitor: Monitor = UNWATCHED) -> Run:
    """A new run, in the earlier one's subgroups. It keeps its checks and threshold if nothing changed."""
    run = run_fit(request, monitor)
    if earlier and earlier.answers(request):
        run = run.having(stability=earlier.findings.stability, permutation=earlier.findings.permutation)
        run = at_threshold(run, earlier.findings.held_out.picked)
    if not (earlier and earlier.findings.subgroups):
        return run
    possible = grouping_columns(run.findings.study.tested_table, request.roles)
    columns = [each.column for each in earlier.findings.subgroups if each.column in possible]
    return with_subgroups(run, columns, monitor.part(1, 1))


def at_threshold(run: Run, picked: float | None) -> Run:
    """At a threshold picked on the results or, with None, back at the one that was asked for."""

    def again(held_out: HeldOut, estimates: tuple[Estimate, ...]) -> dict[str, Any]:
        held_out = replace(held_out, picked=picked)
        fresh = (estimates_of(held_out, [e.measure])[0] if e.measure.at_threshold else e for e in estimates)
        return {"held_out": held_out, "estimates": tuple(fresh)}

    def regrouped(found: Subgroups) -> Subgroups:
        return replace(
            found, groups=tuple(replace(g, **again(g.held_out, g.estimates)) for g in found.groups)
        )

    findings = run.findings
    if picked == findings.held_out.picked:
        return run
    return run.having(
        **again(findings.held_out, findings.estimates),
        sites=findings.sites and regrouped(findings.sites),
        subgroups=tuple(map(regrouped, findings.subgroups)),
    )

"""The comparison: several learners run on the same folds, where one's failure does not lose the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from skt_desktop.core.errors import SktError, explain
from skt_desktop.core.monitor import UNWATCHED, Cancelled, Monitor
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.comparison import present_standings
from skt_desktop.reporting.standings import Standings
from skt_desktop.validation.differences import with_intervals
from skt_desktop.workflows.fit import run_fit, validated_cohort
from skt_desktop.workflows.project import Comparison, Request, Run


def run_comparison(
    request: Request,
    learners: Sequence[str],
    monitor: Monitor = UNWATCHED,
    known: Mapping[str, Run] | None = None,
) -> Comparison:
    """Publishes a `ComparisonView` as each learner ends. A `known` run that is current is reused."""
    monitor.report(0, "Preparing")
    names = tuple(sorted(learners, key=lambda name: LEARNERS[name].effort))
    standings = Standings(validated_cohort(request), request.validation.folds, names, learners[0])
    runs: dict[str, Run] = {}
    done, total = 0.0, sum(LEARNERS[name].effort for name in names)
    for name in names:
        monitor.publish(present_standings, standings)
        learner, own = LEARNERS[name], request.using(name)
        part = replace(monitor, on_partial=None).part(
            done / total, (done + learner.effort) / total, learner.label
        )
        done += learner.effort
        try:
            run = (known or {}).get(name)
            run = run if run and run.request == own else run_fit(own, part)
            scored = with_intervals(run.findings.held_out, run.findings.estimates, part)
        except Cancelled:
            raise
        except Exception as error:  # noqa: BLE001 - each learner is a job of its own
            standings = replace(standings, failures={**standings.failures, name: str(explain(error))})
        else:
            runs[name] = run
            standings = replace(
                standings,
                findings={**standings.findings, name: run.findings},
                scored={**standings.scored, name: scored},
            )
    if not runs:
        reasons = " ".join(f"{LEARNERS[name].label}: {why}" for name, why in standings.failures.items())
        raise SktError(f"No method could be fitted. {reasons}")
    return Comparison(
        request,
        {name: runs[name] for name in learners if name in runs},
        standings,
        present_standings(standings),
    )

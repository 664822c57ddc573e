"""The comparison: several learners run on the same folds, where one's failure does not lose the others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from skt_desktop.core.errors import DataError, SktError, explain
from skt_desktop.core.monitor import UNWATCHED, Cancelled, Monitor
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.comparison import present_standings
from skt_desktop.reporting.standings import Standings
from skt_desktop.validation.differences import Scored
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import at_threshold
from skt_desktop.workflows.planning import plan_of, study_of
from skt_desktop.workflows.project import Comparison, Request, Run


def run_comparison(
    request: Request,
    learners: Sequence[str],
    monitor: Monitor = UNWATCHED,
    known: Mapping[str, Run] | None = None,
) -> Comparison:
    """Publishes a `ComparisonView` as each learner ends. A `known` run that is current is reused.

    A threshold that was picked on one learner's results would favour it, and is put back.
    """
    monitor.report(0, "Preparing")
    names = tuple(sorted(learners, key=lambda name: LEARNERS[name].effort))
    study = study_of(request, plan_of(request), monitor)
    standings = Standings(study.plan, names, learners[0])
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
            run = at_threshold(run, None) if run and run.request == own else run_fit(own, part, study)
            scored = _on_shared_rows(standings.scored, name, run.findings.held_out, part)
        except Cancelled:
            raise
        except Exception as error:  # noqa: BLE001 - each learner is a job of its own
            standings = replace(standings, failures={**standings.failures, name: str(explain(error))})
        else:
            runs[name] = run
            standings = replace(
                standings,
                findings={**standings.findings, name: run.findings},
                scored=scored,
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


def _on_shared_rows(
    scored: Mapping[str, Scored], name: str, held_out: HeldOut, monitor: Monitor
) -> dict[str, Scored]:
    """With one more learner. Of a test file, all are judged on the rows that none of them refuses."""
    if not scored or not held_out.plan.external:
        return {**scored, name: Scored.of(held_out, monitor)}
    every = {other: each.held_out for other, each in scored.items()} | {name: held_out}
    shared = np.intersect1d(next(iter(every.values())).index, held_out.index)
    if len(shared) < 2:
        raise DataError(
            "It refuses the test rows that the others can score, so it cannot be compared with them."
        )
    return {
        other: Scored.of(each.among(np.isin(each.index, shared)), monitor) for other, each in every.items()
    }

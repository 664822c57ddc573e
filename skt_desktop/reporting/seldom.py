"""The final model's terms that the models rebuilt on other patients mostly did without."""

from collections.abc import Mapping
from dataclasses import dataclass

from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.terms import forced_terms, times_chosen

SELDOM = 0.5


@dataclass(frozen=True)
class Seldom:
    """How often each such term was `chosen`, the strongest first, by `count` models. `noun` names those."""

    chosen: Mapping[tuple[str, ...], int]
    count: int
    noun: str


def seldom_chosen(findings: Findings) -> Seldom:
    """By the bootstraps once stability has been checked, and until then by the validation's models."""
    if not findings.is_readable:
        return Seldom({}, 0, "")
    if found := findings.stability:
        chosen, count, noun = found.chosen, found.count, "bootstraps"
    else:
        models, plan = findings.rebuilt_models, findings.plan
        chosen, count = times_chosen(models), len(models)
        noun = "folds" if plan.noun == "site" else f"{'training ' * plan.is_separate}{plan.noun}s"
    forced = forced_terms(findings.model)
    times = {term: chosen.get(term, 0) for term in findings.model.terms_ if term not in forced}
    return Seldom({term: each for term, each in times.items() if each < SELDOM * count}, count, noun)

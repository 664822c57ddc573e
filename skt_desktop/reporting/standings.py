"""Where a comparison stands, before it is put into words and pictures."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.findings import Findings
from skt_desktop.tables.target import Target
from skt_desktop.validation.differences import Scored
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.intervals import is_by_delong
from skt_desktop.validation.measures import COMPARED, Measure, measures_of
from skt_desktop.validation.plan import Plan


@dataclass(frozen=True, eq=False)
class Standings:
    """The learners of `names` that have finished, and why any failed. The first of the rest is running.

    The `subject` is the learner that the user put first, and so most wants to know about.
    """

    plan: Plan
    names: tuple[str, ...]
    subject: str
    findings: Mapping[str, Findings] = field(default_factory=dict)
    scored: Mapping[str, Scored] = field(default_factory=dict)
    failures: Mapping[str, str] = field(default_factory=dict)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return measures_of(self.target.kind, COMPARED)

    @property
    def target(self) -> Target:
        return self.plan.tested.target

    @property
    def shared(self) -> HeldOut:
        """One learner's predictions, for the rows and the threshold that all have in common."""
        return next(iter(self.scored.values())).held_out

    @property
    def waiting(self) -> list[str]:
        return [name for name in self.names if name not in self.scored and name not in self.failures]

    def label(self, name: str) -> str:
        """Until a learner has a model, it has only its own name."""
        return self.findings[name].label if name in self.findings else LEARNERS[name].label

    def is_by_delong(self, measure: Measure) -> bool:
        return is_by_delong(self.shared, measure)

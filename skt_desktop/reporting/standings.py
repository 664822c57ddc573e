"""Where a comparison stands, before it is put into words and pictures."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from skt_desktop.reporting.findings import Findings
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.differences import Scored
from skt_desktop.validation.measures import MEASURES, Measure


@dataclass(frozen=True, eq=False)
class Standings:
    """The learners of `names` that have finished, and why any failed. The first of the rest is running.

    The `subject` is the learner that the user put first, and so most wants to know about.
    """

    cohort: Cohort
    folds: int
    names: tuple[str, ...]
    subject: str
    findings: Mapping[str, Findings] = field(default_factory=dict)
    scored: Mapping[str, Scored] = field(default_factory=dict)
    failures: Mapping[str, str] = field(default_factory=dict)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return MEASURES[self.cohort.target.kind]

    @property
    def waiting(self) -> list[str]:
        return [name for name in self.names if name not in self.scored and name not in self.failures]

    def is_by_delong(self, measure: Measure) -> bool:
        return measure.key not in next(iter(self.scored.values())).samples

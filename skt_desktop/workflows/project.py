"""The user's work as frozen values: what to fit, and the last result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from skt_desktop.core.settings import default_values, predictor_settings
from skt_desktop.learners.registry import DEFAULT_LEARNER, LEARNERS
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.results import Results
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.prepared import carry_roles
from skt_desktop.tables.roles import Roles
from skt_desktop.validation.folds import Validation


@dataclass(frozen=True)
class Request:
    """Equal requests give equal results."""

    dataset: Dataset
    roles: Roles
    learner: str = DEFAULT_LEARNER
    settings: Mapping[str, Any] = field(
        default_factory=lambda: default_values(LEARNERS[DEFAULT_LEARNER].declaration)
    )
    validation: Validation = field(default_factory=Validation)

    def with_method_of(self, earlier: "Request") -> "Request":
        """With another table's method, validation and settings, except those that name its columns."""
        named = {
            each.name: each.default for each in predictor_settings(LEARNERS[earlier.learner].declaration)
        }
        return replace(
            self,
            learner=earlier.learner,
            settings={**earlier.settings, **named},
            validation=earlier.validation,
        )

    def with_dataset(self, dataset: Dataset) -> "Request":
        return replace(self, dataset=dataset, roles=carry_roles(self.roles, self.dataset, dataset))


@dataclass(frozen=True, eq=False)
class Run:
    request: Request
    findings: Findings
    results: Results


@dataclass(frozen=True)
class Project:
    request: Request
    run: Run | None = None

    @property
    def is_out_of_date(self) -> bool:
        return self.run is not None and self.run.request != self.request

"""The user's work as frozen values: what to fit, and the last result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from skt_desktop.core.settings import default_values, predictor_settings
from skt_desktop.core.text import category_key
from skt_desktop.learners.registry import DEFAULT_LEARNER, LEARNERS
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.results import Results
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.recipe.editing import NEW_COLUMNS, with_step
from skt_desktop.tables.roles import Roles, default_roles
from skt_desktop.tables.target import class_counts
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

    def with_step(self, step: Step) -> "Request":
        return self.with_dataset(with_step(self.dataset, step))

    def with_dataset(self, dataset: Dataset) -> "Request":
        """Roles stay where their columns and values do. A column that a new step made is the outcome."""
        roles, columns = self.roles, dataset.columns
        made = [step for step in dataset.steps if isinstance(step, NEW_COLUMNS)]
        if made and made[-1] not in self.dataset.steps:
            roles = roles.with_outcome(made[-1].name)
        elif roles.outcome is not None and roles.outcome not in columns:
            sources = self.dataset.columns[roles.outcome].sources
            roles = roles.with_outcome(next((name for name in sources[:1] if name in columns), None))
        elif roles.outcome is not None:
            outcome = columns[roles.outcome]
            values = set(map(category_key, class_counts(outcome))) if outcome.distinct == 2 else set()
            event = roles.event if category_key(roles.event) in values else None
            roles = replace(roles, event=event, continuous=roles.continuous if outcome.is_numeric else None)
        if roles.patient is not None and roles.patient not in columns:
            roles = replace(roles, patient=None)
        # A column that has just become an identifier may be the patient's, as it would be on opening.
        found, before = default_roles(dataset).patient, default_roles(self.dataset).patient
        if roles.patient is None and found != before and found != roles.outcome:
            roles = replace(roles, patient=found)
        retyped = {
            n for n in roles.used if n not in columns or columns[n].kind is not self.dataset.columns[n].kind
        }
        return replace(self, dataset=dataset, roles=replace(roles, used=roles.used - retyped))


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

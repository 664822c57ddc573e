"""Everything that a finished fit found, before it is put into words and pictures."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from skt_desktop.core.settings import settings_in_force
from skt_desktop.learners.explanation import Effect, HasEffects, HasTerms, Response
from skt_desktop.learners.naming import model_label
from skt_desktop.learners.reduction import OnComponents
from skt_desktop.learners.registry import Learner
from skt_desktop.tables.admission import Input
from skt_desktop.tables.checks.concerns import Concern
from skt_desktop.tables.checks.sites import look_differently_coded
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.roles import Roles
from skt_desktop.validation.characteristics import Characteristics
from skt_desktop.validation.cross_validation import used_predictors
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.importance import Importance
from skt_desktop.validation.optimism import Optimism
from skt_desktop.validation.permutation import PermutationTest
from skt_desktop.validation.plan import Plan
from skt_desktop.validation.sample_size import SampleSize
from skt_desktop.validation.stability import Stability
from skt_desktop.validation.subgroups import Subgroups


@dataclass(frozen=True, eq=False)
class Study:
    """What is the same whatever the learner. `by_cohort` is there where test patients were set apart."""

    dataset: Dataset
    roles: Roles
    plan: Plan
    concerns: tuple[Concern, ...]
    sample_size: SampleSize
    by_outcome: Characteristics
    by_cohort: Characteristics | None

    @property
    def tested_table(self) -> Dataset:
        return self.plan.external.dataset if self.plan.external else self.dataset

    @cached_property
    def miscoded(self) -> list[str]:
        """The predictors that the training and the test patients seem to have had coded differently."""
        plan = self.plan
        if not plan.tests_another_cohort:
            return []
        return [
            column.name
            for column in plan.tested.predictors
            if look_differently_coded(column.take(plan.cohort.positions), column.take(plan.tested.positions))
        ]


@dataclass(frozen=True, eq=False)
class Findings:
    """`model` is the final one, fitted to `frame`, which has all the cohort's rows.

    `class_estimates` is empty unless the outcome has several classes. `importance` is for a model that
    cannot be read, and `responses` for one that has no effects of its own. `internal` is the training
    patients' cross-validation, where another cohort was tested. `subgroups`, `stability` and
    `permutation` are there once the user has asked for them.
    """

    study: Study
    learner: Learner
    held_out: HeldOut
    estimates: tuple[Estimate, ...]
    class_estimates: Mapping[str, tuple[Estimate, ...]]
    model: Any
    importance: Importance | None = None
    responses: tuple[Response, ...] = ()
    internal: tuple[Estimate, ...] = ()
    optimism: tuple[Optimism, ...] = ()
    sites: Subgroups | None = None
    subgroups: tuple[Subgroups, ...] = ()
    stability: Stability | None = None
    permutation: PermutationTest | None = None

    @property
    def dataset(self) -> Dataset:
        return self.study.dataset

    @property
    def plan(self) -> Plan:
        return self.held_out.plan

    @property
    def cohort(self) -> Cohort:
        return self.plan.cohort

    @property
    def frame(self) -> pd.DataFrame:
        return self.plan.frame

    @property
    def is_readable(self) -> bool:
        return isinstance(self.model, HasTerms)

    @property
    def has_effects(self) -> bool:
        return isinstance(self.model, HasEffects)

    @cached_property
    def effects(self) -> list[Effect]:
        return self.model.effects() if self.has_effects else []

    @cached_property
    def inputs(self) -> tuple[Input, ...]:
        """The predictors that the final model uses, in the table's order."""
        used, first = (
            set(used_predictors(self.model, self.frame)),
            (self.dataset.unedited or self.dataset).columns,
        )
        return tuple(
            Input.of(column, self.frame[column.name], first.get(column.name, column).unit)
            for column in self.cohort.predictors
            if column.name in used
        )

    @property
    def groupings(self) -> tuple[Subgroups, ...]:
        return (self.sites, *self.subgroups) if self.sites else self.subgroups

    @property
    def fold_models(self) -> tuple[Any, ...]:
        """None where the final model is itself the one that was scored."""
        return () if self.plan.is_separate else self.held_out.models

    @property
    def rebuilt_models(self) -> tuple[Any, ...]:
        """Those that show how often a term is chosen: the folds', or the training patients' folds'."""
        return self.held_out.models[1:] if self.plan.is_separate else self.held_out.models

    @cached_property
    def label(self) -> str:
        """The method's name wherever this result is shown."""
        return model_label(self.learner.label, self.model, self.cohort.target.kind)

    def settings_of(self, owner: object, *, only_changed: bool = False) -> list[tuple[str, str]]:
        in_force = settings_in_force(type(owner), vars(owner), self.cohort.target.kind)
        shown = [(each, each.rule.show(getattr(owner, each.name))) for each in in_force]
        lines = [
            (s.rule.label, text) for s, text in shown if not only_changed or text != s.rule.show(s.default)
        ]
        if isinstance(owner, OnComponents):
            return [*self.settings_of(owner.learner, only_changed=only_changed), *lines]
        return lines

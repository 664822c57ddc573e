"""Everything that a finished fit found, before it is put into words and pictures."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from skt_desktop import __version__
from skt_desktop.core.settings import settings_in_force
from skt_desktop.learners.explanation import Effect, HasEffects, HasTerms, Response
from skt_desktop.learners.registry import Learner
from skt_desktop.tables.checks.concerns import Concern
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.dataset import Dataset
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.importance import Importance
from skt_desktop.validation.measures import Estimate


@dataclass(frozen=True, eq=False)
class Findings:
    """`model` is the final one, fitted to `frame`, which has all the cohort's rows.

    `class_estimates` is empty unless the outcome has several classes. `importance` is for a model that
    cannot be read, and `responses` for one that has no effects of its own.
    """

    dataset: Dataset
    patient_column: str | None
    concerns: tuple[Concern, ...]
    learner: Learner
    held_out: HeldOut
    estimates: tuple[Estimate, ...]
    class_estimates: Mapping[str, tuple[Estimate, ...]]
    model: Any
    frame: pd.DataFrame
    importance: Importance | None = None
    responses: tuple[Response, ...] = ()

    @property
    def cohort(self) -> Cohort:
        return self.held_out.cohort

    @property
    def is_readable(self) -> bool:
        return isinstance(self.model, HasTerms)

    @property
    def has_effects(self) -> bool:
        return isinstance(self.model, HasEffects)

    @cached_property
    def effects(self) -> list[Effect]:
        return self.model.effects() if self.has_effects else []

    def settings(self, *, with_method: bool = True) -> list[tuple[str, str]]:
        """What was run, as labelled lines."""
        target = self.cohort.target
        lines = [
            ("Table", self.dataset.name),
            ("Source", self.dataset.credit),
            *(self.dataset.reading.settings() if self.dataset.reading else ()),
            ("Outcome", f"{target.column} ({target.kind.value})"),
            ("Event", target.event),
            ("Classes", ", ".join(target.classes)),
            ("Patient column", self.patient_column or "none"),
            ("Predictors offered", f"{len(self.cohort.predictors):,}"),
            *([("Method", self.learner.label), *self.settings_of(self.model)] if with_method else ()),
            *self.settings_of(self.held_out.validation),
            ("SKT version", __version__),
        ]
        return [(label, text) for label, text in lines if text]

    def settings_of(self, owner: object, *, only_changed: bool = False) -> list[tuple[str, str]]:
        in_force = settings_in_force(type(owner), vars(owner), self.cohort.target.kind)
        shown = [(each, each.rule.show(getattr(owner, each.name))) for each in in_force]
        return [
            (s.rule.label, text) for s, text in shown if not only_changed or text != s.rule.show(s.default)
        ]

"""What the checks share: a temporary folder, the simulated cohort, and each fit of it, made once."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.selftest.samples import COHORT
from skt_desktop.validation.schemes import COLUMN, Validation
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.project import Comparison, Request, Run

TOXICITY, SCORE, GRADE = "toxicity", "score", "grade"
KINDS = {TOXICITY: OutcomeKind.BINARY, SCORE: OutcomeKind.CONTINUOUS, GRADE: OutcomeKind.CLASSES}
THRESHOLD = 0.4
GIVEN_FOLDS = Validation(COLUMN, column="fold")
"""The folds that R used."""


@dataclass(frozen=True, eq=False)
class Trial:
    """A validated fit of the simulated cohort, with `settings` in place of the learner's defaults."""

    learner: str
    outcome: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    predictors: tuple[str, ...] = ("dose", "age", "volume", "sex")
    validation: Validation = GIVEN_FOLDS


LOGISTIC = Trial("logistic", TOXICITY)
LINEAR = Trial("linear", SCORE)
GRNN = Trial("grnn", TOXICITY, {"sigma": 0.5})
SUPANOVA = Trial("supanova", TOXICITY, validation=Validation())


class Bench(ExitStack):
    """Leaving it removes the folder."""

    def __init__(self, monitor: Monitor) -> None:
        super().__init__()
        self.monitor = replace(monitor, on_progress=None, on_partial=None)
        self._runs: dict[Trial, Run] = {}

    @cached_property
    def folder(self) -> Path:
        """Made on first use, so that a computer with no room fails only the checks that write."""
        return Path(
            self.enter_context(TemporaryDirectory(prefix="skt self-test é ", ignore_cleanup_errors=True))
        )

    @cached_property
    def cohort(self) -> Request:
        return self.open(COHORT)

    @cached_property
    def comparison(self) -> Comparison:
        runs = {trial.learner: self.run(trial) for trial in (GRNN, LOGISTIC)}
        return run_comparison(self.run(GRNN).request, list(runs), self.monitor, runs)

    def open(self, source: Any) -> Request:
        return open_source(source, monitor=self.monitor)

    def column(self, name: str) -> Floats:
        return np.asarray(self.cohort.dataset.columns[name].array, dtype=float)

    def run(self, trial: Trial) -> Run:
        if trial not in self._runs:
            self._runs[trial] = run_fit(self._request(trial), self.monitor)
        return self._runs[trial]

    def held_out(self, trial: Trial) -> Floats:
        """Each patient's prediction by the model that did not learn from them, in the table's order."""
        held_out = self.run(trial).findings.held_out
        return held_out.predicted[np.argsort(held_out.index)]

    def _request(self, trial: Trial) -> Request:
        request = self.cohort.using(trial.learner)
        others = {*request.dataset.columns} - {*trial.predictors, trial.outcome, request.roles.patient}
        return replace(
            request,
            roles=request.roles.with_outcome(trial.outcome).leaving_out(filter(None, others)),
            settings={**request.settings, **trial.settings},
            validation=replace(trial.validation, threshold=THRESHOLD if trial.outcome == TOXICITY else None),
        )


def rms(differences: Floats) -> float:
    return float(np.sqrt(np.mean(differences**2)))


def digest(predicted: Floats, observed: Floats) -> list[float]:
    """The first three predictions, and the error of them all, which any other wrong one would move."""
    return [*predicted[:3], rms(predicted - observed)]

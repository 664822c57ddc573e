"""The user's work as frozen values: what to fit, and the last results."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Report, Section
from skt_desktop.core.settings import default_values, predictor_settings
from skt_desktop.learners.exploring.registry import FIRST_METHOD, METHODS
from skt_desktop.learners.registry import DEFAULT_LEARNER, LEARNERS
from skt_desktop.reporting.comparison import ComparisonView
from skt_desktop.reporting.comparison_report import comparison_report
from skt_desktop.reporting.document import AS_USUAL, Command, ReportOptions
from skt_desktop.reporting.exploring.document import exploration_report, methods_section, notes_section
from skt_desktop.reporting.exploring.explored import Explored, View, Viewing
from skt_desktop.reporting.exploring.plane import Frame
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.results import Results
from skt_desktop.reporting.standings import Standings
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.prepared import carry_roles
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.target import outcome_kind
from skt_desktop.validation.schemes import COLUMN, FILE, K_FOLD, SITES, Validation
from skt_desktop.workflows.command import command_for, exploring_command

MOST_UNNAMED = 30
MOST_UNNAMED_CELLS = 50_000_000


@dataclass(frozen=True)
class Exploring:
    """The way to explore, and the `changes` to each way's defaults. While it `is_chosen`, Run explores."""

    method: str = FIRST_METHOD
    is_chosen: bool = False
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, Any]:
        return default_values(METHODS[self.method].declaration) | dict(self.changes.get(self.method, {}))

    def having(self, values: Mapping[str, Any]) -> Exploring:
        return replace(self, changes={**self.changes, self.method: values})


@dataclass(frozen=True)
class Request:
    """Equal requests give equal results. `shelved` keeps the settings that other learners last had.

    `test` is the separate test file, which matters only under that scheme. `exploring` has no bearing
    on a model.
    """

    dataset: Dataset
    roles: Roles
    learner: str = DEFAULT_LEARNER
    settings: Mapping[str, Any] = field(
        default_factory=lambda: default_values(LEARNERS[DEFAULT_LEARNER].declaration)
    )
    validation: Validation = field(default_factory=Validation)
    shelved: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, compare=False)
    test: Dataset | None = None
    exploring: Exploring = field(default_factory=Exploring, compare=False)

    def __post_init__(self) -> None:
        # However a request is made, the column that splits the patients is no predictor.
        object.__setattr__(self, "roles", replace(self.roles, split=self.validation.split_column))

    @property
    def paths(self) -> tuple[Path, ...]:
        """Every file that it draws on."""
        return (*self.dataset.paths, *(self.test.paths if self.test else ()))

    def using(self, learner: str) -> Request:
        shelved = {**self.shelved, self.learner: self.settings}
        settings = shelved.pop(learner, None) or default_values(LEARNERS[learner].declaration)
        return replace(self, learner=learner, settings=settings, shelved=shelved)

    @property
    def outcome_kind(self) -> OutcomeKind | None:
        outcome = self.dataset.columns.get(self.roles.outcome or "")
        return outcome_kind(outcome, self.roles.continuous) if outcome else None

    def objection_to(self, learner: str) -> str | None:
        return LEARNERS[learner].objection(self.outcome_kind) if self.outcome_kind else None

    def with_method_of(self, earlier: Request) -> Request:
        """With another table's validation and, if it suits, its method, but nothing about that table."""
        scheme = K_FOLD if earlier.validation.scheme in (COLUMN, SITES, FILE) else earlier.validation.scheme
        validation = replace(earlier.validation, scheme=scheme, column="", numbering="shared", threshold=None)
        if self.validation.column:
            validation = replace(validation, scheme=self.validation.scheme, column=self.validation.column)
        if self.objection_to(earlier.learner):
            return replace(self, validation=validation)
        named = {
            each.name: each.default for each in predictor_settings(LEARNERS[earlier.learner].declaration)
        }
        settings = {**earlier.settings, **named}
        return replace(self, learner=earlier.learner, settings=settings, validation=validation)

    @property
    def question(self) -> tuple[object, ...]:
        """What decides the result of exploring."""
        return self.dataset, self.roles, self.exploring.method, self.exploring.values

    def with_dataset(self, dataset: Dataset) -> Request:
        return replace(self, dataset=dataset, roles=carry_roles(self.roles, self.dataset, dataset))


@dataclass(frozen=True, eq=False)
class Run:
    """A project gives it a `number`, and the user may give it a `name`."""

    request: Request
    results: Results
    number: int = 0
    name: str = ""
    made_at: str = field(default_factory=lambda: f"{datetime.now():%Y-%m-%d %H:%M}")

    @property
    def label(self) -> str:
        return self.name or f"Run {self.number}"

    @property
    def findings(self) -> Findings:
        return self.results.findings

    def having(self, **changes: Any) -> Run:
        """With findings added or measured again, for the same model and predictions."""
        return replace(self, results=replace(self.results, findings=replace(self.findings, **changes)))

    @property
    def title(self) -> str:
        return self.results.title

    def answers(self, request: Request) -> bool:
        return self.request == request

    def command(self) -> Command:
        return command_for(self.request, [self.request.learner], [self.findings])

    def report(self, options: ReportOptions = AS_USUAL) -> Report:
        return self.results.report(self.command(), options)


@dataclass(frozen=True, eq=False)
class Comparison:
    """`runs` are those of the learners that did not fail."""

    request: Request
    runs: Mapping[str, Run]
    standings: Standings
    view: ComparisonView

    @property
    def title(self) -> str:
        return f"Comparison of models of {self.standings.target.label}"

    def answers(self, request: Request) -> bool:
        return all(self.request.using(name) == request.using(name) for name in self.standings.names)

    def command(self) -> Command:
        learners = list(dict.fromkeys([self.standings.subject, *self.runs, *self.standings.failures]))
        return command_for(self.request, learners, [run.findings for run in self.runs.values()])

    def report(self, options: ReportOptions = AS_USUAL) -> Report:
        runs = [run.results for run in self.runs.values()]
        return comparison_report(self.title, self.view, self.standings.shared, runs, self.command(), options)

    def following(self, run: Run) -> Comparison:
        """With the checks that have since been added to one of its runs."""
        own, name = self.runs.get(run.request.learner), run.request.learner
        if (
            own is None
            or own is run
            or own.request != run.request
            or run.findings.held_out.picked is not None
        ):
            return self
        return self.having({**self.runs, name: run})

    def having(self, runs: Mapping[str, Run]) -> Comparison:
        """With the same models, checked further."""
        findings = {name: runs[name].findings for name in self.standings.findings}
        standings = replace(self.standings, findings=findings)
        return replace(self, runs=runs, standings=standings, view=self.view.updated(standings))


@dataclass(frozen=True, eq=False)
class Exploration:
    """`frames` are the steps by which its centres or grid came to rest, if they were watched."""

    request: Request
    explored: Explored
    viewing: Viewing
    view: View
    frames: tuple[Frame, ...] = ()

    @property
    def title(self) -> str:
        return self.explored.title

    @property
    def is_on_usual_plane(self) -> bool:
        """The one on which its frames were taken."""
        return (self.viewing.across, self.viewing.up) == (0, 1)

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        return (*self.view.sections, notes_section(self.explored), methods_section(self.explored))

    def answers(self, request: Request) -> bool:
        return self.request.question == request.question

    def command(self) -> Command:
        viewing = self.viewing if self.viewing.map in self.view.maps else replace(self.viewing, map=None)
        return exploring_command(self.request, self.explored, viewing)

    def report(self, options: ReportOptions = AS_USUAL) -> Report:
        return exploration_report(self.explored, self.view, self.command(), options)


Result = Run | Comparison | Exploration


@dataclass(frozen=True)
class Project:
    """`history` has the runs in the order made, and `explorations` each way's last.

    `ticked` are the learners to compare. `chosen` is the number of a run that the user asked to see.
    """

    request: Request
    history: tuple[Run, ...] = ()
    comparison: Comparison | None = None
    ticked: frozenset[str] = frozenset(name for name, each in LEARNERS.items() if each.usually_compared)
    report: ReportOptions = AS_USUAL
    explorations: Mapping[str, Exploration] = field(default_factory=dict)
    chosen: int | None = None
    last_number: int = 0

    @cached_property
    def runs(self) -> dict[str, Run]:
        """Each learner's latest that answers the request or, failing that, its latest."""
        latest = {run.request.learner: run for run in self.history}
        current = {
            run.request.learner: run
            for run in self.history
            if run.answers(self.request.using(run.request.learner))
        }
        return latest | current

    @property
    def groupings(self) -> list[Exploration]:
        """The explorations that the user ran. A projection follows by itself, so it need not be saved."""
        return [each for each in self.explorations.values() if each.explored.method.groups]

    @property
    def work(self) -> tuple[object, ...]:
        """What is equal in two projects unless one has something that the other would lose."""
        request, grouped = self.request, [each.explored for each in self.groupings]
        return request, request.exploring.changes, self.history, self.comparison, self.report, grouped

    @property
    def exploration(self) -> Exploration | None:
        return self.explorations.get(self.request.exploring.method)

    @property
    def run(self) -> Run | None:
        """The one asked for, or else the chosen learner's, or else the latest."""
        return (
            self.numbered(self.chosen)
            or self.runs.get(self.request.learner)
            or next(reversed(self.history), None)
        )

    @property
    def other_method_on_show(self) -> Run | None:
        """A run that the user asked to see, and that differs from the request only in its learner."""
        run = self.numbered(self.chosen)
        return run if run and run.answers(self.request.using(run.request.learner)) else None

    def numbered(self, number: int | None) -> Run | None:
        return next((run for run in self.history if run.number == number), None)

    @property
    def compared(self) -> list[str]:
        return [name for name in LEARNERS if name in self.ticked and not self.request.objection_to(name)]

    @property
    def paths(self) -> list[Path]:
        """Every file that it or one of its results draws on."""
        results: list[Result] = [
            *self.history,
            *self.explorations.values(),
            *filter(None, [self.comparison]),
        ]
        return [
            path for request in (self.request, *(each.request for each in results)) for path in request.paths
        ]

    def asking(self, request: Request) -> Project:
        """The run on show stays there, unless the learner has changed or another run answers the request."""
        gives_way = request.learner != self.request.learner or any(
            run.answers(request) for run in self.history
        )
        return replace(self, request=request, chosen=None if gives_way or not self.run else self.run.number)

    def keeping(self, run: Run) -> Project:
        """A run takes the place, the number and the name of any that answers the same request.

        One that was deleted while it was being checked stays deleted.
        """
        if run.number and not self.numbered(run.number):
            return self
        twin = self.numbered(run.number) or next(
            (each for each in self.history if each.answers(run.request)), None
        )
        if twin:
            is_labelled = (run.number, run.name) == (twin.number, twin.name)
            run = run if is_labelled else replace(run, number=twin.number, name=twin.name)
            history = tuple(run if each is twin else each for each in self.history)
            return replace(self, history=history)
        number = self.last_number + 1
        return replace(
            self, history=_pruned((*self.history, replace(run, number=number))), last_number=number
        )

    def without(self, numbers: Collection[int]) -> Project:
        """The comparison goes too if it holds one of those runs."""
        gone = [run.findings.model for run in self.history if run.number in numbers]
        holds = self.comparison and any(run.findings.model in gone for run in self.comparison.runs.values())
        history = tuple(run for run in self.history if run.number not in numbers)
        return replace(self, history=history, comparison=None if holds else self.comparison)


def _pruned(history: tuple[Run, ...]) -> tuple[Run, ...]:
    """Named runs stay, and each learner's last. The oldest of the rest go, so that memory stays bounded."""
    kept, learners, count, cells = [], set(), 0, 0
    for run in reversed(history):
        if not run.name and run.request.learner in learners:
            count, cells = count + 1, cells + run.findings.frame.size
            if count > MOST_UNNAMED or cells > MOST_UNNAMED_CELLS:
                continue
        learners.add(run.request.learner)
        kept.append(run)
    return tuple(reversed(kept))

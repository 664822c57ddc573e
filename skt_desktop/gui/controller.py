"""Holds the Project. Panels read from here and send their intent here."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import SettingError, SktError
from skt_desktop.gui.background import Background, is_quick
from skt_desktop.gui.explorer import EXPLORING, Explorer
from skt_desktop.gui.follow_ups import FollowUps
from skt_desktop.gui.history import History
from skt_desktop.gui.opener import OPENING, Opener
from skt_desktop.gui.run_keeping import RunKeeping
from skt_desktop.gui.runner import Activity, Runner
from skt_desktop.gui.table_editor import TableEditor
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.reporting.document import ReportOptions
from skt_desktop.tables.assignment import Assignment, assign_at_once
from skt_desktop.tables.reading import Pasted
from skt_desktop.tables.recipe.editing import difference
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.follow_ups import run_again
from skt_desktop.workflows.jobs import RIGHT_OF_WAY, Done, Job, ThreadJob
from skt_desktop.workflows.opening import Look, open_source, read_differently
from skt_desktop.workflows.project import Comparison, Exploration, Project, Request, Result, Run
from skt_desktop.workflows.review import Review, review

NO_ROWS = np.empty(0, dtype=np.intp)


class Subject(Enum):
    """Which result is on show."""

    RUN = "One method’s result"
    COMPARISON = "The comparison"
    EXPLORATION = "The exploration"

    @property
    def export_text(self) -> str:
        return "Export" if self is Subject.RUN else f"Export {self.value.lower()}"


class Controller(QObject):
    """`failure` is what last went wrong, until dismissed.

    `has_run_failed` holds until the request changes or is run again. `review` is None until it has caught
    up with the dataset, and on a large table it trails other edits by a moment.

    `model` is one that was opened alone, and is on show in place of the project. Nothing may be written over
    the `protected` files.
    """

    opened = Signal()
    dataset_changed = Signal()
    request_changed = Signal()
    reviewed = Signal()
    changed = Signal()
    progressed = Signal()
    run_refused = Signal()
    selection_changed = Signal()
    announced = Signal(str)
    look_wanted = Signal(object)
    check_wanted = Signal()
    comparison_wanted = Signal()
    robustness_wanted = Signal()
    summary_wanted = Signal()
    report_described = Signal()
    model_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.subject = Subject.RUN
        self.review: Review | None = None
        self.failure: SktError | None = None
        self.has_run_failed = False
        self.selection: Integers = NO_ROWS
        self.history = History()
        self.project_path: Path | None = None
        self.model: OutcomeModel | None = None
        self.model_path: Path | None = None
        self.protected: set[Path] = set()
        self._runner = Runner(self)
        self._runner.progressed.connect(self.progressed)
        self._runner.ended.connect(self._take_ending)
        self.reviewer = Background(self)
        self.reviewer.done.connect(self._keep_review)
        self.reviewer.failed.connect(self.show_failure)
        self.table = TableEditor(self)
        self.follow_ups = FollowUps(self)
        self.explorer = Explorer(self)
        self.runs = RunKeeping(self)
        self.opener = Opener(self)

    @property
    def activity(self) -> Activity | None:
        return self._runner.activity

    @property
    def live(self) -> object | None:
        return self._runner.live

    @property
    def _opened(self) -> Project:
        assert self.project is not None
        return self.project

    @property
    def request(self) -> Request:
        return self._opened.request

    @property
    def inputs(self) -> list[Path]:
        """The files that nothing may be written over."""
        return [*(self.project.paths if self.project else ()), *self.protected]

    @property
    def home(self) -> Path | None:
        """The file beside which others are first offered a place."""
        return self.model_path if self.model else self.project_path or self.request.dataset.home

    @property
    def last_run(self) -> Run | None:
        return self.project.run if self.project else None

    @property
    def shown_result(self) -> Result | None:
        """What Export would write."""
        return self.result_of(self.subject)

    @property
    def selected_row(self) -> int | None:
        return int(self.selection[0]) if len(self.selection) == 1 else None

    def result_of(self, subject: Subject) -> Result | None:
        if self.project is None or subject is Subject.RUN:
            return self.last_run
        return self.project.comparison if subject is Subject.COMPARISON else self.project.exploration

    @property
    def can_run(self) -> bool:
        return self.table.can_prepare and self.activity is None

    @property
    def is_busy(self) -> bool:
        beside = self.reviewer, self.table.preparer, self.follow_ups, self.explorer, self.opener.model_reader
        return self.activity is not None or any(each.is_busy for each in beside)

    def is_doing(self, name: str) -> bool:
        return self.activity is not None and self.activity.name == name

    @property
    def assignment(self) -> Assignment:
        return assign_at_once(self.request.dataset, self.request.roles)

    @property
    def problem(self) -> SktError | None:
        """What would stop the next run, once that is known."""
        return self.review.problem if self.review and self.review.request == self.request else None

    @property
    def comparison_problem(self) -> SktError | None:
        """The same, unless it concerns only a learner that is not ticked."""
        is_shared = self.review is not None and self.review.stops_every_learner
        return self.problem if is_shared or self.request.learner in self._opened.compared else None

    def open(self, source: str | Pasted) -> None:
        self.opener.open(source)

    def replace_project(self, project: Project, path: Path | None) -> None:
        if self.activity:
            self.stop_all()
        self.history, self.project_path = History(), path
        if self.model:
            self.close_model()
        self.select(NO_ROWS)
        self.explorer.forget()
        if exploration := project.exploration:
            self.explorer.viewing = exploration.viewing
        with RIGHT_OF_WAY:
            self._set_project(project)
            self.opened.emit()

    def show_model(self, path: Path | None, model: OutcomeModel | None) -> None:
        if self.model and (self.is_doing("Scoring") or self.is_doing(OPENING)):
            self.stop()
        self.model, self.model_path, self.failure = model, path, None
        self.model_changed.emit()
        self.changed.emit()

    def close_model(self) -> None:
        self.show_model(None, None)

    def read_other(self, path: str, then: Callable[[Request], None]) -> None:
        self.opener.read(partial(open_source, path), then, "Continue")

    def read_differently(self) -> None:
        read = partial(read_differently, self.request)
        self.look_wanted.emit(Look(self.request, read, self._use_reading, "Apply"))

    def edit(self, **changes: Any) -> None:
        self.ask(replace(self.request, **changes))

    def edit_setting(self, name: str, value: object, *, is_typed: bool) -> None:
        self.ask(replace(self.request, settings={**self.request.settings, name: value}), name * is_typed)

    def edit_validation(self, name: str, value: Any, *, is_typed: bool) -> None:
        validation = replace(self.request.validation, **{name: value})
        self.ask(replace(self.request, validation=validation), name * is_typed)

    def describe_report(self, options: ReportOptions) -> None:
        self.project = replace(self._opened, report=options)
        self.report_described.emit()

    def keep(self, run: Run) -> None:
        project = self._opened.keeping(run)
        self.project = replace(project, comparison=project.comparison and project.comparison.following(run))

    def keep_exploration(self, exploration: Exploration) -> None:
        explorations = {**self._opened.explorations, exploration.explored.method.name: exploration}
        self.project = replace(self._opened, explorations=explorations)

    def finish(self, run: Run) -> None:
        self.keep(run)
        self.announced.emit("Finished.")

    def _finish_run(self, run: Run) -> None:
        self.finish(run)
        kept = next(each for each in self._opened.history if each.results is run.results)
        self.project = replace(
            self._opened, chosen=kept.number if run.request.learner == self.request.learner else None
        )

    def choose_learner(self, name: str) -> None:
        exploring = replace(self.request.exploring, is_chosen=False)
        self.ask(replace(self.request.using(name), exploring=exploring))

    def tick(self, learner: str, *, is_ticked: bool) -> None:
        others = self._opened.ticked - {learner}
        self.project = replace(self._opened, ticked=others | {learner} if is_ticked else others)
        self.show_failure(None)

    def show_subject(self, subject: Subject) -> None:
        if subject is not self.subject:
            self.subject = subject
            self.explorer.watch(is_watched=subject is Subject.EXPLORATION)
            self.changed.emit()

    def choose_outcome(self, name: str) -> None:
        """A column that was modelled as an outcome is seldom known beforehand, so it is no predictor."""
        roles, former = self.request.roles.with_outcome(name), self.request.roles.outcome
        modelled = {run.request.roles.outcome for run in self._opened.history}
        if former is None or former == name or former not in modelled:
            self.edit(roles=roles)
            return
        self.edit(roles=roles.leaving_out([former]))
        self.announced.emit(f"'{former}' was the outcome, so it is left out. Tick it to make it a predictor.")

    def edit_roles(self, **changes: Any) -> None:
        self.edit(roles=replace(self.request.roles, **changes))

    def undo(self) -> None:
        self._go_back(self.history.undo(self.request), "Undid")

    def redo(self) -> None:
        self._go_back(self.history.redo(self.request), "Redid")

    def run(self) -> None:
        if self.request.exploring.is_chosen:
            if problem := self.explorer.setting_problem:
                self.announced.emit(str(problem))
            else:
                self.explorer.run()
        elif self.problem:
            self._refuse(self.problem)
        else:
            self.has_run_failed, earlier = False, self._opened.runs.get(self.request.learner, self.last_run)
            self.start("Running", ThreadJob(partial(run_again, self.request, earlier)), self._finish_run)

    def compare(self) -> None:
        project = self._opened
        if self.comparison_problem:
            self._refuse(self.comparison_problem)
            return
        self.comparison_wanted.emit()
        if len(project.compared) < 2:
            self.show_failure(SettingError("Tick two or more methods to compare."))
            return
        work = partial(run_comparison, project.request, project.compared, known=project.runs)
        self.start("Comparing", ThreadJob(work), self._keep_comparison)

    def start(self, name: str, job: Job, on_done: Callable[[Any], object]) -> None:
        """Other work goes on behind the opening of a file, which may yet be refused or cancelled."""
        is_opening = name == OPENING and not self.is_doing(OPENING)
        self._runner.watch(Activity(name, job, on_done), keeps_earlier=is_opening)
        self.history.end_typing()
        self.failure = None
        self.announced.emit("")
        self.changed.emit()
        # Last, because each call into Qt waits its turn for the interpreter once a worker is running.
        job.start()

    def stop(self) -> None:
        """The window is free at once; the abandoned work ends at its next check, unheard."""
        if self.activity is None or self.is_doing(EXPLORING):
            self.explorer.stop()
        if self.activity:
            kept = " The earlier result is unchanged." * bool(self.last_run)
            consequence = " The export was not finished." if self.is_doing("Exporting") else kept
            self._runner.stop()
            self.changed.emit()
            self.announced.emit(f"Stopped.{consequence}")

    def stop_all(self) -> None:
        self.stop()
        if self.activity:
            self.stop()

    def select(self, rows: ArrayLike) -> None:
        """By their places in the table as it was read. Any that a filter has since left out are not taken."""
        present = self.request.dataset.rows if self.project else NO_ROWS
        selection = present[np.isin(present, np.asarray(rows, dtype=np.intp))]
        if not np.array_equal(selection, self.selection):
            self.selection = selection
            self.selection_changed.emit()

    def show_failure(self, error: SktError | None = None) -> None:
        self.failure = error
        self.changed.emit()

    def ask(self, request: Request, typing: str = "") -> None:
        """`typing` names the setting whose box or slider made the change, if one did."""
        if (request, request.exploring) != (self.request, self.request.exploring):
            self.history.record(self.request, typing)
            self._set_project(self._opened.asking(request))

    def _refuse(self, problem: SktError) -> None:
        self.announced.emit(str(problem))
        self.run_refused.emit()

    def _go_back(self, request: Request, verb: str) -> None:
        left = self.request
        self._set_project(self._opened.asking(request))
        self.announced.emit(
            f"{verb}: {difference(left.dataset, self.request.dataset) or 'a change of role or setting.'}"
        )

    def _use_reading(self, request: Request) -> None:
        self.edit(dataset=request.dataset, roles=request.roles)

    def _take_ending(self, activity: Activity) -> None:
        self.announced.emit("")
        if isinstance(ending := activity.job.ending, Done):
            activity.on_done(ending.result)
        elif ending:
            self.failure = ending.error
            self.has_run_failed |= activity.name == "Running"
        with RIGHT_OF_WAY:
            self.changed.emit()

    def _keep_comparison(self, comparison: Comparison) -> None:
        known = {run.findings.model for run in self._opened.history}
        fresh = (run for run in comparison.runs.values() if run.findings.model not in known)
        self.project = replace(
            reduce(Project.keeping, fresh, self._opened), comparison=comparison, chosen=None
        )
        self.announced.emit(
            "Finished. Choose a method in the Model panel to see its own results in the other tabs."
        )

    def _set_project(self, project: Project) -> None:
        is_new_dataset = self.project is None or project.request.dataset is not self.request.dataset
        self.project = project
        if self.has_run_failed or is_new_dataset:
            self.has_run_failed, self.failure = False, None
        if is_new_dataset:
            self.table.preparer.stop()
            self.review = None
            self.dataset_changed.emit()
            self.select(self.selection)
        self.announced.emit("")
        work = partial(review, project.request, self.review)
        if all(map(is_quick, filter(None, [project.request.dataset, project.request.test]))):
            self.reviewer.start(work, at_once=True)
            return
        self._show_review(is_new=is_new_dataset)
        # Last, as for a job.
        self.reviewer.start(work)

    def _keep_review(self, fresh: Review) -> None:
        is_new = self.review is None or fresh.check is not self.review.check
        self.review = fresh
        self._show_review(is_new=is_new)

    def _show_review(self, *, is_new: bool) -> None:
        self.request_changed.emit()
        self.changed.emit()
        if is_new:
            self.reviewed.emit()

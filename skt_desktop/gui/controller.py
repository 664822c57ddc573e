"""Holds the Project and the one running job. Panels read from here and send their intent here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.render.pdf import pdf_steps
from skt_desktop.reporting.overview import Overview
from skt_desktop.tables.examples import PREFIX
from skt_desktop.workflows.export import export_folder, write_files
from skt_desktop.workflows.fit import prepare, run_fit
from skt_desktop.workflows.jobs import RIGHT_OF_WAY, Done, Job, SlicedJob, ThreadJob
from skt_desktop.workflows.project import Project, Request, Run, open_source

POLL_MS = 30


@dataclass(frozen=True)
class Activity:
    name: str
    job: Job
    on_done: Callable[[Any], None]


class Controller(QObject):
    """`problem` is what would stop the next run; `failure` is what last went wrong, until dismissed.

    `has_run_failed` holds until the request changes or is run again.
    """

    opened = Signal()
    request_changed = Signal()
    changed = Signal()
    progressed = Signal()
    run_refused = Signal()
    row_selected = Signal()
    announced = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.project: Project | None = None
        self.activity: Activity | None = None
        self.live: Overview | None = None
        self.problem: SktError | None = None
        self.failure: SktError | None = None
        self.has_run_failed = False
        self.selected_row: int | None = None
        self.undoable: list[Request] = []
        self.redoable: list[Request] = []
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)

    @property
    def request(self) -> Request:
        assert self.project is not None
        return self.project.request

    @property
    def last_run(self) -> Run | None:
        return self.project.run if self.project else None

    def is_doing(self, name: str) -> bool:
        return self.activity is not None and self.activity.name == name

    def open(self, source: str) -> None:
        """An example also runs at once."""
        self._start("Opening", ThreadJob(partial(open_source, source)), partial(self._adopt, source))

    def edit(self, **changes: Any) -> None:
        edited = replace(self.request, **changes)
        if edited != self.request:
            self.undoable.append(self.request)
            self.redoable.clear()
            self._set_project(Project(edited, self.last_run))

    def edit_roles(self, **changes: Any) -> None:
        self.edit(roles=replace(self.request.roles, **changes))

    def undo(self) -> None:
        self.redoable.append(self.request)
        self._set_project(Project(self.undoable.pop(), self.last_run))

    def redo(self) -> None:
        self.undoable.append(self.request)
        self._set_project(Project(self.redoable.pop(), self.last_run))

    def run(self) -> None:
        if self.problem:
            self.announced.emit(str(self.problem))
            self.run_refused.emit()
        else:
            self.has_run_failed = False
            self._start("Running", ThreadJob(partial(run_fit, self.request)), self._keep)

    def export(self, target: Path, *, with_csv: bool) -> None:
        """Write the last run's PDF to a file, or its PDF and CSV files to a folder."""
        run = self.last_run
        assert run is not None

        def write(pdf: bytes, monitor: Monitor) -> str:
            if with_csv:
                export_folder(run, pdf, target, monitor)
                return f"Saved the report and the CSV files in {target}"
            write_files({target: pdf}, run.request.dataset, monitor)
            return f"Saved {target}"

        def drawn(pdf: bytes) -> None:
            self._start("Exporting", ThreadJob(partial(write, pdf)), self.announced.emit)

        self._start("Exporting", SlicedJob(pdf_steps(run.results.report())), drawn)

    def save(self, path: Path, data: bytes) -> None:
        try:
            write_files({path: data}, self.request.dataset)
        except SktError as error:
            self.show_failure(error)
        else:
            self.announced.emit(f"Saved {path}")

    def stop(self) -> None:
        """The window is free at once; the abandoned work ends at its next check, unheard."""
        if self.activity:
            self.activity.job.stop()
            self._finish()
            self.changed.emit()
            self.announced.emit("Stopped. The earlier result is unchanged." if self.last_run else "Stopped.")

    def select_row(self, row: int | None) -> None:
        if row != self.selected_row:
            self.selected_row = row
            self.row_selected.emit()

    def show_failure(self, error: SktError | None = None) -> None:
        self.failure = error
        self.changed.emit()

    def _start(self, name: str, job: Job, on_done: Callable[[Any], None]) -> None:
        if self.activity:
            self.activity.job.stop()
        self.activity, self.live, self.failure = Activity(name, job, on_done), None, None
        self._timer.start(0 if isinstance(job, SlicedJob) else POLL_MS)
        self.announced.emit("")
        self.changed.emit()
        # Last, because each call into Qt waits its turn for the interpreter once a worker is running.
        job.start()

    def _finish(self) -> None:
        self.activity = self.live = None
        self._timer.stop()

    def _poll(self) -> None:
        assert self.activity is not None
        job, on_done = self.activity.job, self.activity.on_done
        job.advance()
        if (ending := job.ending) is None:
            if isinstance(job.partial, Overview):
                self.live = job.partial
            with RIGHT_OF_WAY:
                self.progressed.emit()
            return
        was_running = self.is_doing("Running")
        self._finish()
        self.announced.emit("")
        if isinstance(ending, Done):
            on_done(ending.result)
        else:
            self.failure = ending.error
            self.has_run_failed |= was_running
        self.changed.emit()

    def _adopt(self, source: str, request: Request) -> None:
        self.undoable.clear()
        self.redoable.clear()
        self.selected_row = None
        self.project = Project(request.with_method_of(self.request) if self.project else request)
        self.opened.emit()
        self._set_project(self.project)
        if source.startswith(PREFIX):
            self.run()

    def _keep(self, run: Run) -> None:
        self.project = Project(self.request, run)
        self.announced.emit("Finished.")

    def _set_project(self, project: Project) -> None:
        self.project = project
        if self.has_run_failed:
            self.has_run_failed, self.failure = False, None
        try:
            prepare(project.request)
            self.problem = None
        except SktError as error:
            self.problem = error
        self.announced.emit("")
        self.request_changed.emit()
        self.changed.emit()

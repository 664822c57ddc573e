"""Opens a table, a project or a model. A file is read first, so that a refused one closes nothing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import declared_settings
from skt_desktop.core.text import listed
from skt_desktop.gui.background import Background, is_quick
from skt_desktop.gui.recent import usual_paper
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.reporting.document import ReportOptions
from skt_desktop.storage.archive import PROJECT, format_of
from skt_desktop.tables.reading import Pasted, UnsettledReading
from skt_desktop.tables.recordings.formats import are_recordings
from skt_desktop.tables.recordings.survey import Survey
from skt_desktop.workflows.jobs import ThreadJob
from skt_desktop.workflows.models import open_model
from skt_desktop.workflows.opening import Look, Read, open_source, take_a_look
from skt_desktop.workflows.project import Project, Request
from skt_desktop.workflows.project_file import open_project
from skt_desktop.workflows.recordings import open_recordings

if TYPE_CHECKING:
    from skt_desktop.gui.controller import Controller

OPENING = "Opening"


def _read_ahead(read: Read, monitor: Monitor) -> Request | UnsettledReading:
    """A small table is reviewed on the window's thread, so the slowest part of that is done here first."""
    outcome = take_a_look(read, monitor)
    if isinstance(outcome, Request) and is_quick(outcome.dataset):
        _ = outcome.dataset.repeats
    return outcome


def _changed_settings(request: Request) -> list[str]:
    declared = declared_settings(LEARNERS[request.learner].declaration)
    return [each.rule.label for each in declared if request.settings[each.name] != each.default]


class Opener(QObject):
    """`before_closing` is given what would close the project, to call once that may be done.

    `saves` counts the project's saves, one of which may replace the very file that was just read.
    """

    recordings_wanted = Signal(object)

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.before_closing: Callable[[Callable[[], object]], object] = lambda then: then()
        self.saves = 0
        # A model leaves the project open, so it does not stop the project's job either.
        self.model_reader = Background(self)
        self.model_reader.done.connect(self._show_model)
        self.model_reader.failed.connect(controller.show_failure)

    def open(self, source: str | Pasted) -> None:
        """A pasted table is always shown first, so that a stray Ctrl+V closes nothing."""
        self.model_reader.stop()
        if isinstance(source, str) and are_recordings(source):
            self.recordings_wanted.emit((Path(source).absolute(),))
        elif isinstance(source, Pasted) or (kind := format_of(source)) is None:
            self.read(
                partial(open_source, source), self._adopt, "Open", always_shows=isinstance(source, Pasted)
            )
        elif kind is PROJECT:
            self.open_project(Path(source).absolute())
        else:
            path = Path(source).absolute()
            self.model_reader.start(lambda monitor: (path, open_model(path, monitor)))

    def measure(self, found: Survey, then: Callable[[Request], None] | None) -> None:
        self._controller.start(OPENING, ThreadJob(partial(open_recordings, found)), then or self._adopt)

    def open_project(self, path: Path, if_recovered: Callable[[], None] | None = None) -> None:
        saves = self.saves

        def take(project: Project) -> None:
            if self.saves != saves:
                self.open_project(path, if_recovered)
                return
            self._controller.replace_project(project, None if if_recovered else path)
            if if_recovered:
                if_recovered()

        job = ThreadJob(partial(open_project, path))
        self._controller.start(OPENING, job, lambda project: self.before_closing(partial(take, project)))

    def read(
        self, read: Read, then: Callable[[Request], None], verb: str, *, always_shows: bool = False
    ) -> None:
        def look_at(outcome: Request | UnsettledReading) -> None:
            look = Look(outcome, read, then, verb)
            if isinstance(outcome, Request) and not (always_shows or look.is_needed):
                then(outcome)
            else:
                self._controller.look_wanted.emit(look)

        self._controller.start(OPENING, ThreadJob(partial(_read_ahead, read)), look_at)

    def _show_model(self, opened: tuple[Path, OutcomeModel]) -> None:
        self._controller.show_model(*opened)

    def _adopt(self, request: Request) -> None:
        self.before_closing(partial(self._start_project, request))

    def _start_project(self, request: Request) -> None:
        """An example comes with its outcome, and runs at once."""
        earlier = self._controller.project
        report = ReportOptions(authors=earlier.report.authors if earlier else "", paper=usual_paper())
        project = Project(request, report=report)
        if earlier:
            project = Project(request.with_method_of(earlier.request), ticked=earlier.ticked, report=report)
        self._controller.replace_project(project, None)
        if request.roles.outcome and request.dataset.credit:
            self._controller.run()
        elif kept := _changed_settings(project.request):
            self._controller.announced.emit(f"Kept from the last table: {listed(kept)}. See the Model panel.")

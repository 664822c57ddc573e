"""Knows the project's file and whether the work differs from it. It saves, and asks before work is lost."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from skt_desktop.core.errors import SktError
from skt_desktop.gui import dialogs
from skt_desktop.gui.background import Background
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.recent import remember
from skt_desktop.gui.recovery import Abandoned, Recovery, abandoned
from skt_desktop.storage.archive import PROJECT
from skt_desktop.workflows.project import Project
from skt_desktop.workflows.project_file import save_project


class Keeper(QObject):
    """A save runs beside any other job, and holds the project as it was when it was asked for."""

    changed = Signal()

    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._saved: Project | None = None
        self._saving: tuple[Project, Path] | None = None
        self._then: Callable[[], object] | None = None
        self._is_new_example = False
        self.recovery = Recovery(self, controller)
        self.saver = Background(self)
        self.saver.done.connect(self._note_saved)
        self.saver.failed.connect(self._note_failure)
        controller.opener.before_closing = self.after_asking
        controller.opened.connect(self._note_opened)
        controller.changed.connect(self._refresh)
        controller.report_described.connect(self._refresh)

    @property
    def is_modified(self) -> bool:
        project = self._controller.project
        return project is not None and (self._saved is None or project.work != self._saved.work)

    @property
    def name(self) -> str:
        return path.name if (path := self._controller.project_path) else self._controller.request.dataset.name

    def save(self) -> None:
        self._save(self._controller.project_path or self._choose_path())

    def save_as(self) -> None:
        self._save(self._choose_path())

    def after_asking(self, then: Callable[[], object]) -> None:
        """Goes on once the work is saved or given up, and never after Cancel or a failed save."""
        if self.saver.is_busy:
            self._then = then
            return
        self._then = None
        answer = dialogs.ask_to_save(self._window, self.name) if self.is_modified else "discard"
        if answer == "save":
            self._save(self._controller.project_path or self._choose_path(), then)
        elif answer == "discard":
            then()

    def offer_recovery(self) -> bool:
        """Whether work that a crash left behind is now being opened."""
        for left in abandoned():
            answer = dialogs.ask_to_recover(self._window, left.saved_at)
            if answer == "recover":
                self._controller.opener.open_project(left.file, partial(self._note_recovered, left))
                return True
            if answer == "discard":
                left.remove()
        return False

    def _choose_path(self) -> Path | None:
        return dialogs.choose_file_to_save(
            self._window, Path(self.name).stem, PROJECT.suffix[1:], self._controller.home
        )

    def _save(self, path: Path | None, then: Callable[[], object] | None = None) -> None:
        project = self._controller.project
        if path is None or project is None:
            return
        self._then = then or self._then
        self._saving = project, path
        self._controller.announced.emit(f"Saving {path}…")
        self.saver.stop(waits=True)
        self.saver.start(partial(save_project, project, path))

    def _note_saved(self) -> None:
        assert self._saving is not None
        (self._saved, path), self._saving = self._saving, None
        self._controller.project_path, self._is_new_example = path, False
        self._controller.opener.saves += 1
        remember(path)
        self._controller.announced.emit(f"Saved {path}")
        self._refresh()
        if then := self._then:
            self.after_asking(then)

    def _note_failure(self, error: SktError) -> None:
        self._saving = self._then = None
        self._controller.announced.emit("The project was not saved.")
        self._controller.show_failure(error)

    def _note_opened(self) -> None:
        self._saved = project = self._controller.project
        assert project is not None
        self._is_new_example = bool(project.request.roles.outcome) and self._controller.project_path is None
        self._refresh()

    def _note_recovered(self, left: Abandoned) -> None:
        self._saved, self._is_new_example = None, False
        self.recovery.take_over(left)
        self._controller.announced.emit("Recovered. Save the project to keep it.")
        self._refresh()

    def _refresh(self) -> None:
        project = self._controller.project
        if self._is_new_example and project and self._saved and project.history:
            # The run that an example starts with is none of the user's work.
            first = tuple(run for run in project.history[:1] if not run.name)
            self._saved, self._is_new_example = replace(self._saved, history=first), False
        self.recovery.follow(project if self.is_modified else None)
        self.changed.emit()

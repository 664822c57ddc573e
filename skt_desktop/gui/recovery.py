"""A private copy of unsaved work, for after a crash. Each running SKT has a folder, and holds its lock."""

import shutil
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from skt_desktop.core.errors import FileError, SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.gui.background import Background
from skt_desktop.gui.controller import Controller
from skt_desktop.workflows.project import Project
from skt_desktop.workflows.project_file import save_project

FILE_NAME = "unsaved.sktproj"
LEAST_WAIT_MS = 2000
REST = 10
"""The wait is at least this many times as long as the last copy took."""
OWNER_ONLY = 0o700


def recovery_folder() -> Path:
    return (
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
        / "recovery"
    )


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    # A lock is stale only if its process has ended, however old it is.
    lock.setStaleLockTime(0)
    return lock


@dataclass(frozen=True)
class Abandoned:
    folder: Path

    @property
    def file(self) -> Path:
        return self.folder / FILE_NAME

    @property
    def saved_at(self) -> datetime:
        return datetime.fromtimestamp(self.file.stat().st_mtime)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def abandoned() -> Iterator[Abandoned]:
    """The newest first. A folder with nothing whole in it is removed."""
    found = []
    for folder in recovery_folder().glob("*/"):
        if (lock := _lock_of(folder)).tryLock(0):
            if (left := Abandoned(folder)).file.is_file():
                found.append(left)
            else:
                left.remove()
            lock.unlock()
    return iter(sorted(found, key=lambda each: each.saved_at, reverse=True))


class Recovery(QObject):
    def __init__(self, parent: QObject, controller: Controller) -> None:
        super().__init__(parent)
        self._controller = controller
        self.folder = recovery_folder() / uuid.uuid4().hex
        self._lock = _lock_of(self.folder)
        self._wanted: Project | None = None
        self._copied: Project | None = None
        self._has_failed = self._has_ended = False
        self._timer = QTimer(self, singleShot=True, interval=LEAST_WAIT_MS)
        self._timer.timeout.connect(self._copy)
        self.copier = Background(self)
        self.copier.done.connect(self._note_copied)
        self.copier.failed.connect(self._note_failure)

    def follow(self, unsaved: Project | None) -> None:
        """With None, nothing is unsaved, and the copy is removed."""
        had, self._wanted = self._wanted, unsaved
        if unsaved is None or self._has_ended:
            if had:
                self._remove()
        elif not (
            self._timer.isActive()
            or self.copier.is_busy
            or (self._copied and self._copied.work == unsaved.work)
        ):
            self._timer.start()

    def end(self) -> None:
        self._has_ended = True
        self._remove()

    def take_over(self, left: Abandoned) -> None:
        """So that a second crash loses nothing either."""
        try:
            self._make_folder()
            left.file.replace(self.folder / FILE_NAME)
        except OSError, SktError:
            return
        left.remove()

    def _make_folder(self) -> None:
        try:
            self.folder.parent.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
            self.folder.parent.chmod(OWNER_ONLY)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            self.folder.mkdir(OWNER_ONLY, exist_ok=True)
        except OSError as error:
            raise FileError(f"Cannot write '{self.folder.parent}': {error.strerror}.") from None

    def _copy(self) -> None:
        self._copied = project = self._wanted
        assert project is not None
        path = self.folder / FILE_NAME

        def work(monitor: Monitor) -> float:
            start = time.monotonic()
            save_project(project, path, monitor, is_private=True)
            return time.monotonic() - start

        try:
            self._make_folder()
        except SktError as error:
            self._note_failure(error)
        else:
            self.copier.start(work)

    def _note_copied(self, seconds: float) -> None:
        self._has_failed = False
        self._timer.setInterval(max(LEAST_WAIT_MS, round(1000 * REST * seconds)))
        self.follow(self._wanted)

    def _note_failure(self, error: SktError) -> None:
        if not self._has_failed:
            self._has_failed = True
            cause = str(error).partition(". ")[0].rstrip(".")
            self._controller.show_failure(
                FileError(f"Unsaved work would not survive a crash, so save often. {cause}.")
            )

    def _remove(self) -> None:
        self._timer.stop()
        self.copier.stop(waits=True)
        self._copied = None
        shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.unlock()

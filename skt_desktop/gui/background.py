"""Work beside the main job, of which only the latest request matters."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from skt_desktop.core.errors import explain
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.workflows.jobs import Done, ThreadJob

if TYPE_CHECKING:
    from skt_desktop.tables.dataset import Dataset

POLL_MS = 15
QUICK_CELLS = 100_000
QUICK_COLUMNS = 150


def is_quick(dataset: Dataset) -> bool:
    """Whether work on it is over before a thread would be worth starting."""
    if dataset.recordings:
        # Each drag of a window makes a new table, whose review would hold up the next.
        return False
    return dataset.row_count * len(dataset.columns) <= QUICK_CELLS and len(dataset.columns) <= QUICK_COLUMNS


class Background(QObject):
    done = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job: ThreadJob | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[Monitor], object], *, at_once: bool = False) -> None:
        self.stop()
        if not at_once:
            self._job = ThreadJob(work)
            self._timer.start()
            self._job.start()
            return
        try:
            result = work(UNWATCHED)
        except Exception as error:  # noqa: BLE001 - the job boundary
            self.failed.emit(explain(error))
        else:
            self.done.emit(result)

    def stop(self, *, waits: bool = False) -> None:
        """It `waits` for the work to end where that writes a file which is about to be touched."""
        if self._job:
            self._job.stop()
            if waits:
                self._job.thread.join()
        self._job = None
        self._timer.stop()

    def _poll(self) -> None:
        if self._job and (ending := self._job.ending):
            self._job = None
            self._timer.stop()
            if isinstance(ending, Done):
                self.done.emit(ending.result)
            else:
                self.failed.emit(ending.error)

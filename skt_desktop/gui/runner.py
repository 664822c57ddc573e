"""The job that the window waits for, whose mailbox it reads on a timer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from skt_desktop.workflows.jobs import RIGHT_OF_WAY, Job, SlicedJob

POLL_MS = 30


@dataclass(frozen=True)
class Activity:
    name: str
    job: Job
    on_done: Callable[[Any], object]


class Runner(QObject):
    """`live` is the activity's latest partial result. `ended` gives one that was not stopped."""

    progressed = Signal()
    ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.activity: Activity | None = None
        self.live: object | None = None
        self._behind: Activity | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)

    def watch(self, activity: Activity, *, keeps_earlier: bool) -> None:
        """The earlier one is stopped, or else goes on behind this and is watched again after it."""
        if self.activity and keeps_earlier:
            self._behind = self.activity
        elif self.activity:
            self.activity.job.stop()
        self.activity, self.live = activity, None
        self._timer.start(0 if isinstance(activity.job, SlicedJob) else POLL_MS)

    def stop(self) -> None:
        if self.activity:
            self.activity.job.stop()
            self._move_on()

    def _move_on(self) -> None:
        self.activity, self._behind, self.live = self._behind, None, None
        if self.activity is None:
            self._timer.stop()

    def _poll(self) -> None:
        activity = self.activity
        assert activity is not None
        activity.job.advance()
        if activity.job.ending is None:
            self.live = activity.job.partial
            with RIGHT_OF_WAY:
                self.progressed.emit()
        else:
            self._move_on()
            self.ended.emit(activity)

"""What the user asks of the result that is shown, carried out through the controller."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from skt_desktop.core.monitor import Monitor
from skt_desktop.workflows.follow_ups import (
    at_threshold,
    check_against_chance,
    check_stability,
    with_subgroups,
)
from skt_desktop.workflows.jobs import ThreadJob
from skt_desktop.workflows.project import Run

if TYPE_CHECKING:
    from skt_desktop.gui.controller import Controller


class FollowUps(QObject):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self._wanted: tuple[Run, float | None] | None = None
        # A drag sends more moves than a large table can follow, and only the last one matters.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._move_threshold)

    @property
    def can_ask(self) -> bool:
        return self._controller.last_run is not None and self._controller.activity is None

    @property
    def is_busy(self) -> bool:
        return self._wanted is not None

    def check_stability(self) -> None:
        self._start("Checking", check_stability)

    def check_against_chance(self) -> None:
        self._start("Checking", check_against_chance)

    def group_by(self, columns: Sequence[str]) -> None:
        self._start("Grouping", lambda run, monitor: with_subgroups(run, columns, monitor))

    def pick_threshold(self, threshold: float | None) -> None:
        if self.can_ask and (run := self._controller.last_run):
            self._wanted = run, threshold
            self._timer.start()

    def reset_threshold(self) -> None:
        self.pick_threshold(None)

    def _move_threshold(self) -> None:
        assert self._wanted is not None
        (run, threshold), self._wanted = self._wanted, None
        if self.can_ask and run is self._controller.last_run:
            self._controller.keep(at_threshold(run, threshold))
            self._controller.changed.emit()

    def _start(self, name: str, work: Callable[[Run, Monitor], Run]) -> None:
        assert self._controller.last_run is not None
        self._controller.robustness_wanted.emit()
        self._controller.start(
            name, ThreadJob(partial(work, self._controller.last_run)), self._controller.finish
        )

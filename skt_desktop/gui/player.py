"""Moves a method's centres or grid smoothly from one frame to the next."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from skt_desktop.reporting.exploring.plane import Frame

TICK_MS = 20
SECONDS_A_FRAME = 0.25
MOST_SECONDS = 1.5
EASING = 0.35
"""Of the way to the latest frame, at each tick."""
TICKS_TO_ARRIVE = 15
SETTLING_SECONDS = 0.15
MOST_DRAWING = 0.6
"""Of the time, while a method trains."""


class Player(QObject):
    """`frame` is what to show now, or None at rest."""

    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.frame: Frame | None = None
        self._frames: Sequence[Frame] = ()
        self._started: float | None = None
        self._ticks_left = 0
        self._used = self._cost_ms = 0.0
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def is_live(self) -> bool:
        return self._timer.isActive() and self._started is None

    def follow(self, latest: Frame) -> None:
        """Head for this one, until told of another."""
        if not self._frames or latest is not self._frames[0]:
            self._ticks_left = TICKS_TO_ARRIVE
        self._frames, self._started = (latest,), None
        if not self._timer.isActive():
            self._used, self._cost_ms = time.thread_time(), 0.0
            self._timer.start(TICK_MS)

    def play(self, frames: Sequence[Frame]) -> None:
        self._frames, self._started, self.frame = frames, time.monotonic(), None
        self._timer.start(TICK_MS)
        self._tick()

    def stop(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._frames, self.frame = (), None
            self.moved.emit()

    def _leave_time_for_training(self) -> None:
        """Training waits while the window draws, so a slow computer gets fewer frames, not a longer wait."""
        before, self._used = self._used, time.thread_time()
        self._cost_ms += EASING * (1000 * (self._used - before) - self._cost_ms)
        self._timer.setInterval(max(TICK_MS, round(self._cost_ms / MOST_DRAWING)))

    def _tick(self) -> None:
        if self.is_live:
            self._leave_time_for_training()
        place, self._ticks_left = 0, self._ticks_left - 1
        if self._started is None and self._ticks_left < 0:
            # Drawing holds the training up, so a frame that has been reached is not drawn again.
            return
        if self._started is not None:
            seconds, length = (
                time.monotonic() - self._started,
                min(SECONDS_A_FRAME * len(self._frames), MOST_SECONDS),
            )
            if seconds > length + SETTLING_SECONDS:
                self.stop()
                return
            place = min(int(len(self._frames) * seconds / length), len(self._frames) - 1)
        self.frame = self.frame.nearer(self._frames[place], EASING) if self.frame else self._frames[place]
        self.moved.emit()

"""Long work that the window can watch and stop. It leaves its news in a mailbox; nothing here calls Qt."""

import threading
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any

from skt_desktop.core.errors import SktError, explain
from skt_desktop.core.monitor import Cancelled, Monitor, Progress

SECONDS_BEFORE_ESTIMATE = 1.0
SECONDS_PER_SLICE = 0.02
SECONDS_BETWEEN_NAPS = 0.005
NAP_SECONDS = 0.0002

RIGHT_OF_WAY = threading.RLock()
"""The window holds this while it draws, and a worker waits at its next check.

Drawing enters Python hundreds of times, and would otherwise queue for the interpreter at every one.
"""


@dataclass(frozen=True)
class Done:
    result: Any


@dataclass(frozen=True)
class Failed:
    error: SktError


class Job:
    """It ends once: `ending` becomes Done or Failed, or stays None for good if it was stopped."""

    def __init__(self) -> None:
        self.progress = Progress(0.0, "Starting")
        self.partial: object | None = None
        self.ending: Done | Failed | None = None
        self._started = time.monotonic()
        self._expected_end: float | None = None
        self._monitor = Monitor(self._note_progress, self._note_partial)

    def start(self) -> None:
        """Called by the watcher once it is ready."""

    def stop(self) -> None:
        self._monitor.stop.set()

    def advance(self) -> None:
        """Called by the watcher before it reads the mailbox."""

    @property
    def seconds_left(self) -> float | None:
        return None if self._expected_end is None else max(self._expected_end - time.monotonic(), 0)

    def _note_progress(self, progress: Progress) -> None:
        self.progress = progress
        elapsed = time.monotonic() - self._started
        if elapsed > SECONDS_BEFORE_ESTIMATE and progress.fraction > 0.03:
            self._expected_end = self._started + elapsed / progress.fraction

    def _note_partial(self, partial: object) -> None:
        self.partial = partial

    def _attempt(self, work: Callable[[], Done | None]) -> None:
        try:
            ending: Done | Failed | None = work()
        except Cancelled:
            return
        except Exception as error:  # noqa: BLE001 - the job boundary
            ending = None if self._monitor.stop.is_set() else Failed(explain(error))
        if not self._monitor.stop.is_set():
            self.ending = ending


class ThreadJob(Job):
    """Runs `work(monitor)` on a thread of its own."""

    def __init__(self, work: Callable[[Monitor], object]) -> None:
        super().__init__()
        self._last_nap = time.perf_counter()
        monitor = replace(self._monitor, on_check=self._give_way)
        self.thread = threading.Thread(
            target=self._attempt, args=[lambda: Done(work(monitor))], name="skt-job"
        )

    def start(self) -> None:
        self.thread.start()

    def _give_way(self) -> None:
        # A run of small NumPy calls drops and retakes the GIL so fast that a waiting thread neither gets
        # it nor times out. A real pause lets the window in.
        if time.perf_counter() - self._last_nap > SECONDS_BETWEEN_NAPS:
            time.sleep(NAP_SECONDS)
            # The window may itself be waiting for a job that it has stopped.
            while not self._monitor.stop.is_set():
                if RIGHT_OF_WAY.acquire(timeout=SECONDS_PER_SLICE):
                    RIGHT_OF_WAY.release()
                    break
            self._last_nap = time.perf_counter()


class SlicedJob(Job):
    """Runs a generator in short slices on the watcher's thread, for drawing that must stay there."""

    def __init__(self, steps: Generator[Progress, None, object]) -> None:
        super().__init__()
        self._steps = steps

    def stop(self) -> None:
        super().stop()
        self._steps.close()

    def advance(self) -> None:
        if self.ending is None:
            self._attempt(self._slice)

    def _slice(self) -> Done | None:
        deadline = time.monotonic() + SECONDS_PER_SLICE
        try:
            while time.monotonic() < deadline:
                self._note_progress(next(self._steps))
        except StopIteration as end:
            return Done(end.value)
        return None

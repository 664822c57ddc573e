"""How long the window stalls during a run, and how soon Stop frees it.

A 2 ms timer ticks on the window's thread, and a stall is the longest gap between two ticks: from pressing
Run until the result is drawn. Run it on a real display, or with `xvfb-run -s "-screen 0 1366x768x24"`.
"""

import random
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from simulated import write_table

from skt_desktop.gui import dialogs, recovery
from skt_desktop.gui.app import Launch
from skt_desktop.gui.window import MainWindow
from skt_desktop.render.application import start_qt

STALL_LIMIT = 0.1
STOP_LIMIT = 1.0
REPEATS = 3
TABLES = [
    (300, 13, True),
    (500, 13, False),
    (400, 270, True),
    (200, 2_000, True),
    (5_000, 20, False),
    (100_000, 30, True),
]


def longest_stall(action: Callable[[], object], is_over: Callable[[], bool]) -> float:
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    ticks = [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if is_over():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    action()
    loop.exec()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(ticks))


def after(seconds: float, condition: Callable[[], bool] = lambda: True) -> Callable[[], bool]:
    """True once `condition` has held for this long."""
    since = time.perf_counter()

    def is_over() -> bool:
        nonlocal since
        since = since if condition() else time.perf_counter()
        return time.perf_counter() - since > seconds

    return is_over


def measure(window: MainWindow, path: Path) -> tuple[float, float, float]:
    """The worst stall, the worst time from Stop to a free window, and from Stop to an ended thread."""
    controller, actions = window.desk.controller, window.commands.actions
    grid = window.desk.workspace.results.summary.grid

    def is_idle() -> bool:
        return controller.activity is None and (grid.is_settled or not grid.isVisible())

    longest_stall(lambda: controller.open(str(path)), after(0.2, is_idle))
    controller.edit(roles=controller.request.roles.with_outcome("outcome"))
    stalls, frees, ends = [], [], []
    for _ in range(REPEATS):
        start = time.perf_counter()
        stalls.append(longest_stall(actions["run"].trigger, after(0.1, is_idle)))
        duration = time.perf_counter() - start - 0.1
        assert controller.failure is None, controller.failure

        longest_stall(actions["run"].trigger, after(duration * random.uniform(0.05, 0.5)))
        start = time.perf_counter()
        longest_stall(actions["stop"].trigger, actions["run"].isEnabled)
        frees.append(time.perf_counter() - start)
        longest_stall(lambda: None, lambda: all(each.name != "skt-job" for each in threading.enumerate()))
        ends.append(time.perf_counter() - start)
    return max(stalls), max(frees), max(ends)


@contextmanager
def benchmark_window(folder: str) -> Iterator[MainWindow]:
    """The real window, with its settings kept in `folder` and away from the user's."""
    start_qt()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    dialogs.ask_to_save = lambda *_: "discard"
    recovery.recovery_folder = lambda: Path(folder) / "recovery"
    launch, loading = Launch(), QEventLoop()
    launch.ready.connect(loading.quit)
    window = launch.window
    window.resize(1366, 768)
    window.show()
    loading.exec()
    yield window
    window.desk.controller.stop_all()
    window.close()
    launch.end()


def main() -> int:
    random.seed(0)
    missed = False
    with tempfile.TemporaryDirectory() as folder, benchmark_window(folder) as window:
        print("| Simulated table | Longest stall / 100 ms | Window free / 1 s | Thread ended / 1 s |")
        print("|---|---|---|---|")
        for rows, columns, binary in TABLES:
            stall, free, end = measure(window, write_table(Path(folder), rows, columns, binary=binary))
            missed |= stall >= STALL_LIMIT or free >= STOP_LIMIT
            name = f"{rows:,} × {columns:,}, {'binary' if binary else 'continuous'}"
            print(
                f"| {name} | {stall / STALL_LIMIT:.2f} | {free / STOP_LIMIT:.2f} | {end / STOP_LIMIT:.2f} |"
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

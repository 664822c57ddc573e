"""The Explore tab's frames a second, and its longest stall, as `responsiveness.py` measures one.

A frame is a repaint of the main plot. Run it on a real display, or with `xvfb-run -s "-screen 0
1366x768x24"`.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QTimer
from responsiveness import STALL_LIMIT, after, benchmark_window, longest_stall
from simulated import write_table

from skt_desktop.gui.window import MainWindow

LEAST_FRAMES = 30
TABLES = [(300, 13), (2_500, 20), (200, 2_000), (100_000, 30)]


class Paints(QObject):
    """Notes the time of each repaint for which `counts` holds."""

    def __init__(self, counts: Callable[[], object]) -> None:
        super().__init__()
        self._counts = counts
        self.times: list[float] = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and self._counts():
            self.times.append(time.perf_counter())
        return False


class Trial:
    def __init__(self, window: MainWindow) -> None:
        self.controller, self.page = window.desk.controller, window.desk.workspace.results.explore
        self.stalls: dict[str, float] = {}

    def is_idle(self) -> bool:
        return not self.controller.is_busy and self.page.grid.is_settled and self.page.player.frame is None

    def do(self, name: str, action: Callable[[], object], is_over: Callable[[], bool] | None = None) -> None:
        stall = longest_stall(action, is_over or after(0.3, self.is_idle))
        self.stalls[name] = max(stall, self.stalls.get(name, 0))
        assert (self.controller.failure or self.controller.explorer.failure) is None

    def rate(
        self, name: str, action: Callable[[], object], counts: Callable[[], object], seconds: float = 0
    ) -> float:
        paints = Paints(counts)
        self.page.grid.cards[0].view.viewport().installEventFilter(paints)
        self.do(name, action, after(seconds) if seconds else None)
        return (len(paints.times) - 1) / (paints.times[-1] - paints.times[0])

    def panning(self) -> float:
        view, moves = self.page.grid.cards[0].view, cycle([QPointF(2, 1)] * 20 + [QPointF(-2, -1)] * 20)
        timer = QTimer(interval=8)
        timer.timeout.connect(lambda: view.pan(next(moves)))
        rate = self.rate("pan", timer.start, timer.isActive, seconds=2)
        timer.stop()
        return rate

    def sliding(self) -> None:
        slider = self.page.bar.slider
        self.do("kernel PCA", partial(self.controller.explorer.choose, "kernel-pca"))
        slider.setSliderDown(True)
        for place in range(1, 12):
            self.do("slider", partial(slider.setValue, place), after(0.05))
        self.do("slider", partial(slider.setSliderDown, False))

    def training(self, method: str, **settings: object) -> float:
        self.do(method, partial(self.controller.explorer.choose, method))
        for name, value in settings.items():
            self.do(method, partial(self.controller.explorer.edit_setting, name, value, is_typed=False))
        return self.rate(method, self.controller.run, lambda: self.page.player.frame)


def measure(window: MainWindow, path: Path, rows: int) -> tuple[list[float], dict[str, float]]:
    trial, controller = Trial(window), window.desk.controller
    trial.do("open", partial(controller.open, str(path)))
    trial.do("outcome", lambda: controller.edit(roles=controller.request.roles.with_outcome("outcome")))
    window.desk.workspace.results.tabs.setCurrentWidget(trial.page)
    trial.do("colour", partial(controller.explorer.view, colour="x0"))
    rates = [trial.panning()]
    for selection in (np.arange(0, rows, 2), np.arange(0, min(rows, 2_000)), ()):
        trial.do("select", partial(controller.select, selection))
    trial.sliding()
    rates += [trial.training("kmeans", n_clusters=5), trial.training("som")]
    rates.append(
        trial.training("som", rule="sequential", epochs=max(100_000 // rows // (1 + (rows < 250) * 30), 1))
    )
    return rates, trial.stalls


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as folder, benchmark_window(folder) as window:
        print("| Simulated table | Panning | k-means | Batch map | Sequential map | Longest stall / 100 ms |")
        print("|---|---|---|---|---|---|")
        for rows, columns in TABLES:
            rates, stalls = measure(window, write_table(Path(folder), rows, columns, binary=True), rows)
            worst = max(stalls, key=lambda name: stalls[name])
            missed |= min(rates) < LEAST_FRAMES or stalls[worst] >= STALL_LIMIT
            ratios = " | ".join(f"{rate / LEAST_FRAMES:.1f}" for rate in rates)
            print(f"| {rows:,} × {columns:,} | {ratios} | {stalls[worst] / STALL_LIMIT:.2f} ({worst}) |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

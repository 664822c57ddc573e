"""How the window bears very long and very wide simulated tables: its stalls, and its frames while scrolling.

A frame is one jump of the scroll bar and the repaint that follows. Run it on a real display, or with
`xvfb-run -s "-screen 0 1366x768x24"`.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from opening import clinical
from PySide6.QtWidgets import QApplication, QScrollBar
from responsiveness import STALL_LIMIT, after, benchmark_window, longest_stall

from skt_desktop.gui.window import MainWindow
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.filters import Filter

TABLES = [(430_000, 20), (1_000_000, 50), (500, 20_000)]
FRAME_LIMIT = 1 / 30
FRAMES = 100


def slow_frame(bar: QScrollBar) -> float:
    """The 95th percentile, over jumps that each change all that is in view."""
    times = []
    for place in np.random.default_rng(0).integers(bar.maximum() + 1, size=FRAMES).tolist():
        start = time.perf_counter()
        bar.setValue(place)
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return float(np.quantile(times, 0.95))


def measure(window: MainWindow, path: Path) -> list[float]:
    controller, workspace = window.desk.controller, window.desk.workspace
    adults = Filter(Condition("measure 2", Comparison.AT_LEAST, ("18",)))
    actions = [
        lambda: controller.open(str(path)),
        lambda: controller.edit(roles=controller.request.roles.with_outcome("event")),
        lambda: controller.table.add_step(adults),
    ]
    stalls = [longest_stall(action, after(0.2, lambda: not controller.is_busy)) for action in actions]
    assert controller.failure is None, controller.failure
    assert controller.request.dataset.recipe
    workspace.results.tabs.setCurrentWidget(workspace.results.data)
    table, columns = workspace.results.data.table, workspace.dataset.columns
    bars = table.verticalScrollBar(), table.horizontalScrollBar(), columns.verticalScrollBar()
    return [stall / STALL_LIMIT for stall in stalls] + [slow_frame(bar) / FRAME_LIMIT for bar in bars]


def main() -> None:
    print("| Table | Opening | Choosing the outcome | Filtering | Data, down | Data, across | Column list |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as folder, benchmark_window(folder) as window:
        for rows, columns in TABLES:
            path = Path(folder) / "table.csv"
            clinical(rows, columns).to_csv(path, index=False)
            figures = " | ".join(f"{figure:.2f}" for figure in measure(window, path))
            print(f"| {rows:,} × {columns:,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()

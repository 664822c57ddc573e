"""A recording's averaged beat, with the window that the user can move and the map that follows a cursor."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QSpinBox, QWidget

from skt_desktop.cardiac.records import Window
from skt_desktop.cardiac.takes import STEP_MS
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of, describe, label, row_of
from skt_desktop.gui.plot_card import PlotCard
from skt_desktop.gui.settings_form import is_for_the_window
from skt_desktop.reporting.recordings.beat import MAP_KEY, WINDOW_NAMES, BeatView

HEIGHT = 284
BOX_WIDTH = 84


class TimeBox(QSpinBox):
    def __init__(self, key: str, name: str, explanation: str) -> None:
        super().__init__(suffix=" ms", singleStep=round(STEP_MS))
        self.setKeyboardTracking(False)
        self.setObjectName(key)
        self.setFixedWidth(BOX_WIDTH)
        self.caption = label(name, "muted")
        describe(self, name, explanation)

    def event(self, event: QEvent) -> bool:
        return not is_for_the_window(event) and super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change a measurement."""
        event.ignore()

    def show_time(self, time_ms: float, low_ms: float, high_ms: float) -> None:
        with QSignalBlocker(self):
            self.setRange(min(math.ceil(low_ms), round(time_ms)), max(math.floor(high_ms), round(time_ms)))
            self.setValue(round(time_ms))


class BeatPanel(QWidget):
    """`window_set` carries the user's window, or None for SKT's own."""

    window_set = Signal(object)

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._view: BeatView | None = None
        self._window: Window | None = None
        self._given: Window | None = None
        self.map_ms = 0.0
        explanation = "In ms from R. Type it, or drag its line in the plot."
        self.boxes = {key: TimeBox(key, name, explanation) for key, name in WINDOW_NAMES.items()}
        self.boxes[MAP_KEY] = TimeBox(MAP_KEY, "Map at", explanation)
        self.reset = QPushButton("Reset the window")
        self.reset.setObjectName("quiet")
        describe(self.reset, "Reset the window", "Go back to the T3, T peak and T4 that SKT found.")
        controls = row_of(
            None, *(part for box in self.boxes.values() for part in (box.caption, box)), spacing=6
        )
        controls.insertWidget(6, self.reset)
        controls.insertStretch(7, 1)
        self.overlaid, self.field, self.on_grid, self.delays = (
            PlotCard(controller, appearance) for _ in range(4)
        )
        self._cards = QGridLayout()
        self._cards.setSpacing(8)
        for card in (self.overlaid, self.field, self.on_grid, self.delays):
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            card.setFixedHeight(HEIGHT + 50 * (card in (self.on_grid, self.delays)))
            self._cards.addWidget(card, 0, 0)
        self._cards.setColumnStretch(0, 11)
        self._cards.setColumnStretch(1, 9)
        layout = column_of(self, spacing=4)
        layout.addLayout(controls)
        layout.addLayout(self._cards)
        # The map is redrawn once the pointer's moves have been taken in, so that a drag never lags behind.
        self._map_timer = QTimer(self, singleShot=True, interval=0)
        self._map_timer.timeout.connect(self._draw_map)
        self.overlaid.view.cursor_moved.connect(self._move)
        self.overlaid.view.cursor_dropped.connect(self._commit)
        self.reset.clicked.connect(self._reset)
        for box in self.boxes.values():
            box.valueChanged.connect(self._type)

    def show_view(self, view: BeatView, window: Window | None, *, is_manual: bool) -> None:
        is_new, self._view = view is not self._view, view
        self._window = self._given = window
        self.reset.setVisible(is_manual)
        if is_new:
            self.map_ms, has_map = window.peak_ms if window else 0, view.mapper is not None
            for key, box in self.boxes.items():
                for part in (box, box.caption):
                    part.setVisible(has_map if key == MAP_KEY else window is not None)
            self._arrange(has_map=has_map)
            self.on_grid.show_figure(view.on_grid)
            self._draw_map()
        self.delays.show_figure(view.delays(window))
        self._draw_cursors()

    def _arrange(self, *, has_map: bool) -> None:
        self.field.setVisible(has_map)
        self.delays.setFixedHeight(self.on_grid.height() if has_map else HEIGHT)
        self._cards.addWidget(self.field, 0, 1)
        self._cards.addWidget(self.delays, int(has_map), 1)
        self._cards.addWidget(self.on_grid, 1, 0, 1, 1 if has_map else 2)

    def _limits(self, key: str) -> tuple[float, float]:
        """None of the window's times passes another."""
        assert self._view is not None
        times = self._view.average.times_ms
        if key == MAP_KEY or self._window is None:
            return float(times[0]), float(times[-1])
        ends = [0, *(getattr(self._window, name) for name in WINDOW_NAMES), float(times[-1]) + STEP_MS]
        place = [*WINDOW_NAMES].index(key)
        return ends[place] + STEP_MS, ends[place + 2] - STEP_MS

    def _move(self, key: str, time_ms: float) -> None:
        low, high = self._limits(key)
        time_ms = float(min(max(round(time_ms), low), high))
        if key == MAP_KEY:
            self.map_ms = time_ms
            self._map_timer.start()
        elif self._window and low <= high:
            self._window = replace(self._window, **{key: time_ms})
        self._draw_cursors()

    def _type(self, time_ms: int) -> None:
        self._move(self.sender().objectName(), time_ms)
        self._commit()

    def _commit(self) -> None:
        if self._window != self._given:
            self.window_set.emit(self._window)

    def _reset(self) -> None:
        self.boxes["peak_ms"].setFocus()
        self.window_set.emit(None)

    def _draw_cursors(self) -> None:
        assert self._view is not None
        self.overlaid.show_figure(self._view.overlaid(self._window, self.map_ms))
        for key, box in self.boxes.items():
            box.show_time(getattr(self._window, key, self.map_ms), *self._limits(key))

    def _draw_map(self) -> None:
        if self._view and self._view.mapper:
            self.field.show_figure(self._view.field(self.map_ms))

"""The Explore tab: the main plots above their details, and under both a list of the selected patients."""

import time

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from skt_desktop.core.text import counted
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import OneLine, ProblemLabel, column_of, frame, label, row_of
from skt_desktop.gui.explore_bar import ExploreBar
from skt_desktop.gui.explorer import EXPLORING
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.gui.player import Player
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.gui.table_view import DatasetTable
from skt_desktop.reporting.exploring.plane import Frame
from skt_desktop.workflows.project import Exploration

LEAST_HEIGHT = 280
ABOVE_AND_BELOW = 150
"""What the main plots leave of the page's height, so that the first heading shows under them."""
LIST_HEIGHT = 132
SEEN_SECONDS = 0.7
"""Training that was over sooner is played once it has ended."""


class ExplorePage(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller, self._explorer = controller, controller.explorer
        self._shown: tuple[Exploration | None, bool] | None = None
        self._live_since = 0.0
        self.bar, self.player = ExploreBar(self._explorer), Player(self)
        self.text, self.problem = label(wrap=True), ProblemLabel()
        # Two lines are reserved, so that the plots stay put as the sentence changes.
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.grid = FigureGrid(controller, appearance)
        lead = QWidget()
        column_of(lead, self.problem, self.text, self.grid, spacing=6)
        self.details = SectionsView("Exploration", controller, appearance, lead=lead)
        self.details.body.setContentsMargins(12, 8, 12, 12)

        self.count, self.clear = OneLine("caption"), QPushButton("Clear the selection")
        self.clear.setObjectName("quiet")
        self.patients = DatasetTable("The selected patients", appearance)
        self.patients.setFixedHeight(LIST_HEIGHT)
        self._list = frame("drawer")
        heading = row_of(None, self.count, self.clear, margins=(12, 4, 8, 0))
        heading.setStretch(0, 1)
        column_of(self._list, self.patients, margins=(0, 1, 0, 0), spacing=0).insertLayout(0, heading)
        self._list.hide()
        column_of(self, self.bar, self.details, self._list, spacing=0).setStretch(1, 1)

        self.clear.clicked.connect(self._clear_selection)
        self.bar.replay.clicked.connect(self._replay)
        self.player.moved.connect(self._show_figures)
        self._explorer.finished.connect(self._replay_if_missed)
        controller.changed.connect(self._refresh)
        controller.progressed.connect(self._refresh)
        controller.selection_changed.connect(self._list_selection)
        controller.dataset_changed.connect(self._list_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._list_selection()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_plots()

    def _fit_plots(self) -> None:
        below = 0 if self._list.isHidden() else LIST_HEIGHT
        self.grid.setFixedHeight(max(self.height() - ABOVE_AND_BELOW - below, LEAST_HEIGHT))

    def _refresh(self) -> None:
        controller, explorer = self._controller, self._explorer
        if controller.project is None or not self.isVisible():
            self.player.stop()
            return
        result = explorer.result
        if isinstance(controller.live, Frame) and controller.is_doing(EXPLORING):
            self._live_since = self._live_since if self.player.is_live else time.monotonic()
            self.player.follow(controller.live)
        elif self.player.is_live or (self._shown and result is not self._shown[0]):
            self.player.stop()
        self.problem.show_problem(explorer.failure)
        is_current = result is not None and result.answers(controller.request)
        if result is None:
            is_waiting = explorer.method.groups and not controller.is_doing(EXPLORING)
            self.text.setText(explorer.method.summary + " Press Run." * is_waiting)
        if (result, is_current) != self._shown:
            self._show(result, is_current=is_current)

    def _show(self, result: Exploration | None, *, is_current: bool) -> None:
        earlier = self._shown[0] if self._shown else None
        self._shown = result, is_current
        if not (result and earlier and result.explored.method is earlier.explored.method):
            self.details.verticalScrollBar().setValue(0)
        self.bar.setVisible(result is not None)
        if result:
            self.bar.show_exploration(result, is_current=is_current)
            self.text.setText(result.view.text)
        self.details.show_sections(result.sections if result else ())
        self._show_figures()

    def _show_figures(self) -> None:
        result = self._explorer.result
        figures = result.view.figures if result else ()
        if self.player.frame:
            figures = (self.player.frame.figure(), *(() if self.player.is_live else figures[1:]))
        self.grid.show_figures(figures)

    def _replay(self) -> None:
        if (result := self._explorer.result) and result.frames and self.isVisible():
            self.details.verticalScrollBar().setValue(0)
            self.player.play(result.frames)

    def _replay_if_missed(self) -> None:
        was_seen = self.player.is_live and time.monotonic() - self._live_since > SEEN_SECONDS
        self._refresh()
        if not was_seen and (result := self._explorer.result) and result.is_on_usual_plane:
            self._replay()

    def _clear_selection(self) -> None:
        self._controller.select(())

    def _list_selection(self) -> None:
        if self._controller.project is None or not self.isVisible():
            return
        if len(selection := self._controller.selection):
            self.patients.show_dataset(self._controller.request.dataset, only=selection)
            self.count.setText(f"{counted(self.patients.source.rowCount(), 'row')} selected")
        self._list.setVisible(bool(len(selection)))
        self._fit_plots()

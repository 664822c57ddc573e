"""The Data tab: the table and, under it, what raised and lowered the selected patient's prediction."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import OneLine, column_of
from skt_desktop.gui.data_view import DataView
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.reporting.contributions import patient_figure

CHART_HEIGHT = 288


class DataPage(QWidget):
    """The chart is worked out for one row at a time, and only while it can be seen."""

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._charted: tuple[object, int | None] | None = None
        self.table = DataView(controller, appearance)
        self.hint = OneLine("muted")
        self.hint.setText("Select a row to see what raised and lowered that patient’s prediction.")
        self.chart = FigureGrid(controller, appearance, CHART_HEIGHT)
        self.chart.setFixedHeight(CHART_HEIGHT)
        self._below = QWidget()
        column_of(self._below, self.hint, self.chart, margins=(12, 8, 12, 8))
        self._layout = column_of(self, self.table, self._below, spacing=0)
        controller.changed.connect(self._refresh)
        controller.selection_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        run, row = self._controller.last_run, self._controller.selected_row
        findings = run.findings if run and run.findings.is_readable else None
        if not self.isVisible() or (findings and findings.model, row) == self._charted:
            return
        self._charted = findings and findings.model, row
        figures = (patient_figure(findings, row),) if findings and row is not None else ()
        self.chart.show_figures(figures)
        self.chart.setVisible(bool(figures))
        self.hint.setVisible(not figures)
        self._below.setVisible(findings is not None)
        if figures:
            # The chart may have taken the room where the selected row was.
            self._layout.activate()
            self.table.scrollTo(self.table.currentIndex())

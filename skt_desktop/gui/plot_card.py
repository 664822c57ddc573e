"""A plot on screen, with the behaviour that all plots share: hover, zoom, selection and the menu."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QToolTip

from skt_desktop.core.figures import Figure, Points
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of, row_of
from skt_desktop.gui.exporter import save_file
from skt_desktop.gui.readout import Readout, read_out
from skt_desktop.render.images import PICTURE_FORMATS, figure_image
from skt_desktop.render.plot import PlotView
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.reporting.csv_files import figure_table
from skt_desktop.reporting.csv_text import csv_bytes

CLICK_PIXELS = 4
KEY_ZOOM = 0.8


class InteractiveView(PlotView):
    """Drag a box, or turn the wheel with Ctrl, to zoom. The bare wheel is left to scroll the page."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._pressed_at = QPoint()
        self.plot.box.setMouseMode(pg.ViewBox.RectMode)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def readout_at(self, position: QPoint) -> Readout | None:
        box, point = self.plot.box, self.mapToScene(position)
        if not box.sceneBoundingRect().contains(point):
            return None
        place = box.mapSceneToView(point)
        return read_out(self.plot.figure, (place.x(), place.y()), box.viewPixelSize())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        readout = None if event.buttons() else self.readout_at(event.position().toPoint())
        QToolTip.showText(event.globalPosition().toPoint(), as_tooltip(readout.text if readout else ""), self)

    def viewportEvent(self, event: QEvent) -> bool:
        # Left to Qt, a resting pointer would ask the scene for a tooltip, find none, and hide the readout.
        return event.type() == QEvent.Type.ToolTip or super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        position = event.position().toPoint()
        if (
            event.button() == Qt.MouseButton.LeftButton
            and (position - self._pressed_at).manhattanLength() < CLICK_PIXELS
        ):
            readout = self.readout_at(position)
            self._controller.select_row(readout.row if readout else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.plot.reset_zoom()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()


class PlotCard(QFrame):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._controller, self._appearance = controller, appearance
        self.view = InteractiveView(controller)
        self._ring = pg.ScatterPlotItem(size=14, brush=None)
        self._ring.setZValue(100)
        self.view.plot.box.addItem(self._ring, ignoreBounds=True)
        column_of(self, self.view, margins=(2, 2, 2, 2))

        self.menu = QMenu(self)
        self.menu.addAction("&Copy", self._copy)
        for suffix in PICTURE_FORMATS:
            self.menu.addAction(f"Save as {suffix.upper()}…", self._save).setProperty("suffix", suffix)
        self.menu.addAction("Save data as CSV…", self._save).setProperty("suffix", "csv")
        self.menu.addSeparator()
        self.menu.addAction("&Reset zoom", self._reset_zoom)
        self.reset = _corner_button("Reset zoom")
        self.reset.clicked.connect(self._reset_zoom)
        self._more = _corner_button("Plot menu")
        self._more.setMenu(self.menu)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        corner = row_of(self.view, self._more, self.reset, margins=(2, 2, 2, 2), spacing=0)
        corner.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)

        self.view.plot.box.sigRangeChanged.connect(self._show_zoom)
        controller.row_selected.connect(self._show_selection)
        appearance.changed.connect(self._recolour)
        self._recolour()

    @property
    def figure(self) -> Figure:
        return self.view.plot.figure

    def show_figure(self, figure: Figure) -> None:
        theme = replace(self._appearance.theme, pixel_ratio=self.devicePixelRatioF())
        self.view.plot.show_figure(figure, theme)
        self.setAccessibleName(f"Plot: {figure.full_title}. {figure.subtitle}")
        self._show_selection()
        self._show_zoom()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.text():
            case "+" | "=" | "-":
                factor = 1 / KEY_ZOOM if event.text() == "-" else KEY_ZOOM
                self.view.plot.box.scaleBy((factor, factor))
            case "0":
                self._reset_zoom()
            case _:
                super().keyPressEvent(event)

    def _recolour(self) -> None:
        self._more.setIcon(self._appearance.icon("more", self._appearance.theme.guide))
        self.view.setBackground(self._appearance.theme.surface)
        self.show_figure(self.figure)

    def _reset_zoom(self) -> None:
        self.view.plot.reset_zoom()

    def _show_zoom(self, *_: Any) -> None:
        self.reset.setVisible(self.view.plot.is_zoomed)

    def _show_selection(self) -> None:
        places = [
            (mark.x[i], mark.y[i])
            for mark in self.figure.marks
            if isinstance(mark, Points)
            and mark.rows is not None
            and self._controller.selected_row is not None
            for i in np.flatnonzero(mark.rows == self._controller.selected_row)
        ]
        self._ring.setData(pos=places, pen=pg.mkPen(self._appearance.theme.text, width=2))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(figure_image(self.figure))
        self._controller.announced.emit("Copied the plot.")

    def _save(self) -> None:
        suffix, figure = self.sender().property("suffix"), self.figure
        if path := dialogs.choose_file_to_save(
            self, figure.full_title, suffix, self._controller.request.dataset
        ):
            data = csv_bytes(figure_table(figure)) if suffix == "csv" else PICTURE_FORMATS[suffix](figure)
            save_file(self._controller, path, data)


def _corner_button(name: str) -> QToolButton:
    button = QToolButton()
    button.setObjectName("corner")
    button.setText(name)
    button.setToolTip(name)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button

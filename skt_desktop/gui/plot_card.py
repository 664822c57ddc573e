"""A plot on screen, with its menu, its keys and the marks on the selected patients."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from skt_desktop.core.figures import Figure
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of, row_of
from skt_desktop.gui.dragging import next_stop
from skt_desktop.gui.exporter import save_file
from skt_desktop.gui.plot_view import InteractiveView
from skt_desktop.gui.recent import wants_semicolons
from skt_desktop.gui.selecting import selected_places
from skt_desktop.render.dots import DenseDots
from skt_desktop.render.images import PICTURE_FORMATS, figure_image
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.reporting.plot_data import figure_table

KEY_ZOOM = 0.8
KEY_PAN = 0.1
MOST_RINGS = 500
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class PlotCard(QFrame):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._controller, self._appearance = controller, appearance
        self.view = InteractiveView(controller)
        self.view.pressed.connect(self.setFocus)
        self._ring, self._dots, self._is_marked = pg.ScatterPlotItem(brush=None), DenseDots(), False
        self._dots.hide()
        for item in (self._ring, self._dots):
            item.setZValue(100)
            self.view.plot.box.addItem(item, ignoreBounds=True)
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
        controller.selection_changed.connect(self._show_selection)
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
        if (handle := self.figure.handle) and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._controller.follow_ups.pick_threshold(
                next_stop(handle, is_up=event.key() == Qt.Key.Key_Right)
            )
            return
        if self.view.plot.is_zoomed and (way := ARROWS.get(Qt.Key(event.key()))):
            self.view.pan(QPointF(-way[0] * self.width(), way[1] * self.height()) * KEY_PAN)
            return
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
        """With rings or, for more than rings could tell apart, with dots."""
        x, y = selected_places(self.figure, self._controller.selection)
        if len(x) or self._is_marked:
            few = slice(None if len(x) <= MOST_RINGS else 0)
            ink, is_lone = QColor(self._appearance.theme.text), len(x) == 1
            self._ring.setData(
                x[few], y[few], size=14 if is_lone else 9, pen=pg.mkPen(ink, width=2 if is_lone else 1.2)
            )
            many = slice(0 if len(x) <= MOST_RINGS else None)
            self._dots.set_dots(x[many], y[many], [ink], np.zeros(len(x[many]), dtype=np.intp))
        self._is_marked = bool(len(x))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(figure_image(self.figure))
        self._controller.announced.emit("Copied the plot.")

    def _save(self) -> None:
        suffix, figure = self.sender().property("suffix"), self.figure
        if path := dialogs.choose_file_to_save(self, figure.full_title, suffix, self._controller.home):
            data = (
                csv_bytes(figure_table(figure), has_semicolons=wants_semicolons())
                if suffix == "csv"
                else PICTURE_FORMATS[suffix](figure)
            )
            save_file(self._controller, path, data)


def _corner_button(name: str) -> QToolButton:
    button = QToolButton()
    button.setObjectName("corner")
    button.setText(name)
    button.setToolTip(name)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button

"""What the mouse does in a plot: hover, zoom, pan, select patients and drag the threshold or a cursor."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QRubberBand, QToolTip

from skt_desktop.core.marks import Cursor
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.dragging import Pair, is_on, nearest_cursor, nearest_stop
from skt_desktop.gui.readout import Readout, read_out
from skt_desktop.gui.selecting import has_patients, rows_within
from skt_desktop.render.plot import PlotView
from skt_desktop.render.rich_text import as_tooltip

CLICK_PIXELS = 4


class InteractiveView(PlotView):
    """Drag a box, or turn the wheel with Ctrl, to zoom. The bare wheel is left to scroll the page.

    A drag with Shift selects the patients in the box, and one with Ctrl or the middle button pans.
    """

    pressed = Signal()
    cursor_moved = Signal(str, float)
    cursor_dropped = Signal(str)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._pressed_at = QPoint()
        # How the screen mapped to the data when a drag began: the page may shift under the pointer.
        self._grip: tuple[QPoint, Pair, Pair] | None = None
        self._held = ""
        self._panned_to: QPointF | None = None
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())
        self.plot.box.setMouseMode(pg.ViewBox.RectMode)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def readout_at(self, position: QPoint) -> Readout | None:
        return read_out(self.plot.figure, *self._in_data(position)) if self._is_inside(position) else None

    def pan(self, pixels: QPointF) -> None:
        box = self.plot.box
        box.translateBy(box.mapSceneToView(QPointF()) - box.mapSceneToView(pixels))

    def _is_inside(self, position: QPoint) -> bool:
        return bool(self.plot.box.sceneBoundingRect().contains(self.mapToScene(position)))

    def _in_data(self, position: QPoint) -> tuple[Pair, Pair]:
        """That place, and the size of a pixel."""
        place = self.plot.box.mapSceneToView(self.mapToScene(position))
        return (place.x(), place.y()), self.plot.box.viewPixelSize()

    def _is_on_handle(self, position: QPoint) -> bool:
        handle = self.plot.figure.handle
        is_free = self._controller.follow_ups.can_ask and self._is_inside(position)
        return handle is not None and is_free and is_on(handle, *self._in_data(position))

    def _cursor_at(self, position: QPoint) -> Cursor | None:
        if not self._is_inside(position):
            return None
        is_low = self.mapToScene(position).y() > self.plot.box.sceneBoundingRect().center().y()
        return nearest_cursor(self.plot.figure.cursors, *self._in_data(position), is_low=is_low)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if self._held:
            self.cursor_moved.emit(self._held, self._in_data(position)[0][0])
            return
        if self._grip and (handle := self.plot.figure.handle):
            start, (x, y), pixel = self._grip
            moved = event.globalPosition().toPoint() - start
            place = x + moved.x() * pixel[0], y - moved.y() * pixel[1]
            self._controller.follow_ups.pick_threshold(nearest_stop(handle, place, pixel))
            return
        if self._panned_to is not None:
            self.pan(event.position() - self._panned_to)
            self._panned_to = event.position()
            return
        if self._band.isVisible():
            self._band.setGeometry(QRect(self._pressed_at, position).normalized())
            return
        super().mouseMoveEvent(event)
        readout = None if event.buttons() else self.readout_at(position)
        is_on_handle = not event.buttons() and self._is_on_handle(position)
        text = "Drag to move the threshold" if is_on_handle else readout.text if readout else ""
        shape = Qt.CursorShape.SizeAllCursor if is_on_handle else Qt.CursorShape.ArrowCursor
        if not event.buttons() and (cursor := self._cursor_at(position)):
            text, shape = f"Drag to move: {cursor.name}", Qt.CursorShape.SizeHorCursor
        self.viewport().setCursor(shape)
        QToolTip.showText(event.globalPosition().toPoint(), as_tooltip(text), self)

    def viewportEvent(self, event: QEvent) -> bool:
        # Left to Qt, a resting pointer would ask the scene for a tooltip, find none, and hide the readout.
        return event.type() == QEvent.Type.ToolTip or super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        self.pressed.emit()
        keys = event.modifiers() if event.button() == Qt.MouseButton.LeftButton else None
        if event.button() == Qt.MouseButton.MiddleButton or keys == Qt.KeyboardModifier.ControlModifier:
            self._panned_to = event.position()
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
        elif keys == Qt.KeyboardModifier.ShiftModifier and has_patients(self.plot.figure):
            self._band.setGeometry(QRect(self._pressed_at, QSize()))
            self._band.show()
        elif keys is not None and self._is_on_handle(self._pressed_at):
            self._grip = event.globalPosition().toPoint(), *self._in_data(self._pressed_at)
            QToolTip.hideText()
        elif keys is not None and (cursor := self._cursor_at(self._pressed_at)):
            self._held = cursor.key
            QToolTip.hideText()
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held:
            held, self._held = self._held, ""
            self.cursor_dropped.emit(held)
            return
        if self._grip or self._panned_to is not None:
            self._grip = self._panned_to = None
            self.viewport().unsetCursor()
            return
        position, is_adding = event.position().toPoint(), self._band.isVisible()
        is_click = (position - self._pressed_at).manhattanLength() < CLICK_PIXELS
        if is_adding:
            self._band.hide()
        else:
            super().mouseReleaseEvent(event)
        if is_adding and not is_click:
            across, up = zip(
                *(self._in_data(corner)[0] for corner in (self._pressed_at, position)), strict=True
            )
            self._controller.select(rows_within(self.plot.figure, across, up))
        elif is_click and event.button() == Qt.MouseButton.LeftButton:
            readout = self.readout_at(position)
            if readout and readout.is_of_columns:
                self._controller.announced.emit(readout.text.replace("\n", ". "))
                return
            if not has_patients(self.plot.figure):
                return
            self._controller.select(
                np.r_[readout.rows if readout else (), self._controller.selection if is_adding else ()]
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.plot.reset_zoom()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()

"""What the mouse does in a plot: hover, zoom, select a patient and drag the threshold."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from skt_desktop.gui.controller import Controller
from skt_desktop.gui.dragging import Pair, is_on, nearest_stop
from skt_desktop.gui.readout import Readout, read_out
from skt_desktop.render.plot import PlotView
from skt_desktop.render.rich_text import as_tooltip

CLICK_PIXELS = 4


class InteractiveView(PlotView):
    """Drag a box, or turn the wheel with Ctrl, to zoom. The bare wheel is left to scroll the page."""

    pressed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._pressed_at = QPoint()
        # How the screen mapped to the data when a drag began: the page may shift under the pointer.
        self._grip: tuple[QPoint, Pair, Pair] | None = None
        self.plot.box.setMouseMode(pg.ViewBox.RectMode)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)

    def readout_at(self, position: QPoint) -> Readout | None:
        return read_out(self.plot.figure, *self._in_data(position)) if self._is_inside(position) else None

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

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if self._grip and (handle := self.plot.figure.handle):
            start, (x, y), pixel = self._grip
            moved = event.globalPosition().toPoint() - start
            place = x + moved.x() * pixel[0], y - moved.y() * pixel[1]
            self._controller.follow_ups.pick_threshold(nearest_stop(handle, place, pixel))
            return
        super().mouseMoveEvent(event)
        readout = None if event.buttons() else self.readout_at(position)
        is_on_handle = not event.buttons() and self._is_on_handle(position)
        text = "Drag to move the threshold" if is_on_handle else readout.text if readout else ""
        self.viewport().setCursor(
            Qt.CursorShape.SizeAllCursor if is_on_handle else Qt.CursorShape.ArrowCursor
        )
        QToolTip.showText(event.globalPosition().toPoint(), as_tooltip(text), self)

    def viewportEvent(self, event: QEvent) -> bool:
        # Left to Qt, a resting pointer would ask the scene for a tooltip, find none, and hide the readout.
        return event.type() == QEvent.Type.ToolTip or super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()
        self.pressed.emit()
        if event.button() == Qt.MouseButton.LeftButton and self._is_on_handle(self._pressed_at):
            self._grip = event.globalPosition().toPoint(), *self._in_data(self._pressed_at)
            QToolTip.hideText()
        else:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            self._grip = None
            return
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

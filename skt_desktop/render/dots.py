"""Any number of points. A few thousand are pyqtgraph's own, and more are set into a picture with NumPy.

pyqtgraph's scatter plot takes about a second to draw 100,000 points.
"""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QColor, QImage, QPainter

from skt_desktop.core.arrays import Floats, Integers

MOST_SMOOTH = 2_500
OPACITY = 0.72
SIZES = {150: 7, 700: 5.5, MOST_SMOOTH: 4.5}
"""A dot's width, for up to so many."""
MOST_PIXELS_SET = 400_000
PRINT_SCALE = 3


class DenseDots(pg.GraphicsObject):
    """They grow as a zoom leaves fewer in view, and are set in random order, so no colour hides another."""

    def __init__(self) -> None:
        super().__init__()
        self._x: Floats = np.empty(0)
        self._y: Floats = np.empty(0)
        self._colours = np.empty(0, dtype=np.uint32)
        self._is_printed = False

    def set_dots(self, x: Floats, y: Floats, colours: list[QColor], codes: Integers) -> None:
        order = np.random.default_rng(0).permutation(len(x))
        self._x, self._y = x[order], y[order]
        self._colours = np.array([colour.rgb() for colour in colours], dtype=np.uint32)[codes[order]]
        self.setVisible(bool(len(x)))
        self.update()

    def setExportMode(self, export: bool, options: Any = None) -> None:
        self._is_printed = export

    def boundingRect(self) -> QRectF:
        return box.viewRect() if (box := self.getViewBox()) else QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: object) -> None:
        box = self.getViewBox()
        scale = PRINT_SCALE if self._is_printed else painter.device().devicePixelRatioF()
        width, height = max(round(box.width() * scale), 1), max(round(box.height() * scale), 1)
        view = box.viewRect()
        across, up = (
            (self._x - view.left()) * (width / view.width()),
            (self._y - view.top()) * (height / view.height()),
        )
        seen = np.flatnonzero((across >= 0) & (across < width) & (up >= 0) & (up < height))
        radius = min(2.4 * scale, np.sqrt(MOST_PIXELS_SET * scale / max(len(seen), 1) / np.pi))
        edge = int(radius)
        stride = width + 2 * edge
        rows, columns = np.mgrid[: 2 * edge + 1, : 2 * edge + 1]
        disc = (rows * stride + columns)[np.hypot(rows - edge, columns - edge) <= radius]
        pixels = np.zeros((height + 2 * edge) * stride, dtype=np.uint32)
        corners = up[seen].astype(np.intp) * stride + across[seen].astype(np.intp)
        pixels[corners[:, None] + disc] = self._colours[seen, None]
        image = QImage(pixels.data, stride, height + 2 * edge, QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(view, image.copy(edge, edge, width, height))


def create_dots() -> list[Any]:
    return [pg.ScatterPlotItem(antialias=True, pen=None), DenseDots()]


def update_dots(items: list[Any], x: Floats, y: Floats, colours: list[QColor], codes: Integers) -> None:
    smooth, dense = items
    few = slice(None if len(x) <= MOST_SMOOTH else 0)
    many = slice(0 if len(x) <= MOST_SMOOTH else None)
    dense.set_dots(x[many], y[many], colours, codes[many])
    brushes = [QBrush(QColor(c.red(), c.green(), c.blue(), round(255 * OPACITY))) for c in colours]
    size = next((size for most, size in SIZES.items() if len(x) <= most), 0)
    smooth.setData(x[few], y[few], size=size, brush=[brushes[code] for code in codes[few].tolist()])

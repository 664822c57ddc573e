"""A map's nodes, as hexagons or squares."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from skt_desktop.core.marks import Nodes
from skt_desktop.render.scales import scale_colours, scale_steps
from skt_desktop.render.theme import Theme

HEXAGON = np.array([(0, 4), (3, 2), (3, -2), (0, -4), (-3, -2), (-3, 2), (0, 4)]) / 6
SQUARE = np.array([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)]) / 2
EMPTY_SIZE = 0.3


class NodeTiles(pg.GraphicsObject):
    """A node with no value is drawn small."""

    def __init__(self) -> None:
        super().__init__()
        self._paths: list[tuple[QPainterPath, QColor]] = []
        self._bounds, self._seam = QRectF(), QPen()

    def show_nodes(self, nodes: Nodes, theme: Theme) -> None:
        self.prepareGeometryChange()
        colours = [*scale_colours(nodes.scale, nodes.colour, theme), QColor(theme.border)]
        steps, places = scale_steps(nodes.scale, nodes.values), np.column_stack([nodes.x, nodes.y])
        outline = HEXAGON if nodes.is_hexagonal else SQUARE
        self._paths = []
        for step in np.unique(steps):
            corners = (places[steps == step, None] + outline * (EMPTY_SIZE if step < 0 else 1)).reshape(-1, 2)
            is_joined = np.arange(1, len(corners) + 1) % len(outline) > 0
            self._paths.append((pg.arrayToQPath(*corners.T, connect=is_joined), colours[step]))
        self._bounds = QRectF(0, 0, nodes.x.max() + 1, nodes.y.max() + 1)
        self._seam = theme.pen(theme.surface, 0.75)
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(self._seam)
        for path, colour in self._paths:
            painter.setBrush(colour)
            painter.drawPath(path)

"""Draws a Figure with pyqtgraph, for the screen, for images and for the PDF alike.

All text is painted as plain text. pyqtgraph's own titles and legends are HTML, and would mangle `V20<b`.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Band, Bars, Graduations, Nodes, Spans
from skt_desktop.render import legend
from skt_desktop.render.axes import PlainAxis, full_range
from skt_desktop.render.labels import Labels
from skt_desktop.render.marks import create_items, update_items
from skt_desktop.render.shortening import shortened
from skt_desktop.render.theme import LIGHT, Theme, font

BLANK = Figure("", "", Axis(""), Axis(""), ())
MARGIN = 12
TITLE_HEIGHT = 20
LINE_HEIGHT = 16
TICK_HEIGHT = 20
CORNER = 36
MOST_NOTE_LINES = 4
PROPORTIONED_HEIGHT = 420
LEAST_AREA = QSizeF(80, 50)
LIST_FRAME, LIST_LINE, SCALE_LINE = 116, 20, 36
_CENTRE = Qt.AlignmentFlag.AlignCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def height_alone(figure: Figure, usual: int) -> int:
    """For a figure that has a row to itself: a list of bars or spans takes the height that its lines need."""
    if figure.aspect:
        return PROPORTIONED_HEIGHT
    has_scales = any(isinstance(mark, Graduations) for mark in figure.marks)
    if not has_scales and not any(isinstance(mark, Bars | Spans) for mark in figure.marks):
        return usual
    return (
        LIST_FRAME
        + LINE_HEIGHT * (bool(figure.note) + bool(figure.caption))
        + (SCALE_LINE if has_scales else LIST_LINE) * len(figure.y.categories)
    )


class Plot(pg.GraphicsWidget):
    """A heading, a legend, two axes and the marks."""

    def __init__(self) -> None:
        super().__init__()
        self.figure, self.theme = BLANK, LIGHT
        self.box = box = pg.ViewBox(enableMenu=False)
        self._whole = (0.0, 1.0), (0.0, 1.0)
        self._items: dict[tuple[str, type], list[Any]] = {}
        self._legend: list[legend.Entry] = []
        self._left, self._bottom = PlainAxis("left"), PlainAxis("bottom")
        self._labels = Labels(box)
        box.setParentItem(self)
        box.setZValue(1)
        for axis in (self._left, self._bottom):
            axis.setParentItem(self)
            axis.linkToView(box)
        box.sigYRangeChanged.connect(self._arrange)

    def show_figure(self, figure: Figure, theme: Theme) -> None:
        is_new = figure is not self.figure
        is_dragged = all(each.handle or each.cursors for each in (figure, self.figure))
        is_dragged = is_dragged and figure.marks[0] is self.figure.marks[0]
        unchanged = self.figure.marks if theme == self.theme else ()
        self.figure, self.theme = figure, theme
        earlier, self._items = self._items, {}
        for depth, mark in enumerate(figure.marks):
            key = mark.key, type(mark)
            items = self._items[key] = earlier.pop(key, []) or self._added(create_items(mark))
            if mark not in unchanged:
                update_items(items, mark, theme)
            for item in items:
                item.setZValue(-1 if isinstance(mark, Band) else depth)
        for items in earlier.values():
            for item in items:
                self.box.removeItem(item)
        self._labels.marks, self._labels.theme = figure.marks, theme
        for item, axis in [(self._left, figure.y), (self._bottom, figure.x)]:
            item.show_axis(axis, theme, has_grid=not any(isinstance(mark, Nodes) for mark in figure.marks))
            item.setVisible(bool(figure.marks) and not axis.is_hidden)
        if is_new and not is_dragged:
            self._whole = full_range(figure, "x"), full_range(figure, "y")
            self.reset_zoom()
        self._arrange()

    def reset_zoom(self) -> None:
        self.box.invertY(bool(self.figure.y.categories))
        self.box.setRange(xRange=self._whole[0], yRange=self._whole[1], padding=0)

    @property
    def is_zoomed(self) -> bool:
        return not np.allclose(self.box.viewRange(), self._whole, rtol=1e-9, atol=0)

    def resizeEvent(self, event: object) -> None:
        self._arrange()

    def paint(self, painter: QPainter, *_: object) -> None:
        figure, theme, area = self.figure, self.theme, self.box.geometry()
        width = self.width() - 2 * MARGIN
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        top = QRectF(MARGIN, MARGIN - 4, width, TITLE_HEIGHT)
        write_line(painter, figure.title, font(13, strong=True), theme.text, top)
        if self._subtitle_fits_beside():
            write_line(painter, figure.subtitle, font(11), theme.muted, top, _RIGHT)
        else:
            write_line(painter, figure.subtitle, font(11), theme.muted, top.translated(0, LINE_HEIGHT + 1))
        caption = QRectF(MARGIN, self._heading_bottom() - LINE_HEIGHT, width, LINE_HEIGHT)
        write_line(painter, figure.caption, font(11, strong=True), theme.text, caption)
        note = self._note_box()
        painter.setFont(font(11))
        painter.setPen(QColor(theme.muted))
        painter.drawText(note, _WRAPPED, figure.note)
        if not figure.marks:
            write_line(painter, figure.empty_text, font(12), theme.muted, self.rect(), _CENTRE)
            return
        legend.paint_legend(painter, self._legend, note.bottomLeft(), theme)
        self._paint_side_texts(painter, area)
        below = QRectF(area.left(), area.bottom() + TICK_HEIGHT, area.width(), LINE_HEIGHT)
        if QFontMetricsF(font(11)).horizontalAdvance(figure.x.label) > area.width():
            below.setLeft(CORNER)
        write_line(painter, figure.x.label, font(11), theme.muted, below, _CENTRE)
        # A long label may run down beside the ticks.
        is_long = QFontMetricsF(font(11)).horizontalAdvance(figure.y.label) > area.height()
        below_area = TICK_HEIGHT + 4 if is_long else 0
        painter.translate(self._left.geometry().left() - LINE_HEIGHT - 2, area.bottom() + below_area)
        painter.rotate(-90)
        beside = QRectF(0, 0, area.height() + below_area + (6 if is_long else 0), LINE_HEIGHT)
        write_line(painter, figure.y.label, font(11), theme.muted, beside, _CENTRE)

    def _side_texts(self) -> tuple[str, ...]:
        return next((mark.texts for mark in self.figure.marks if isinstance(mark, Spans)), ())

    def _side_width(self) -> float:
        widths = [QFontMetricsF(font(11)).horizontalAdvance(text) + MARGIN for text in self._side_texts()]
        return min(max(widths, default=0), 0.3 * self.width())

    def _paint_side_texts(self, painter: QPainter, area: QRectF) -> None:
        for place, text in enumerate(self._side_texts()):
            middle = area.top() + self.box.mapFromView(QPointF(0, place)).y()
            if area.top() <= middle <= area.bottom():
                line = QRectF(area.right() + 4, middle - LINE_HEIGHT / 2, self._side_width(), LINE_HEIGHT)
                write_line(painter, text, font(11), self.theme.text, line, _RIGHT)

    def _added(self, items: list[Any]) -> list[Any]:
        for item in items:
            self.box.addItem(item, ignoreBounds=True)
        return items

    def _subtitle_fits_beside(self) -> bool:
        title = QFontMetricsF(font(13, strong=True)).horizontalAdvance(self.figure.title)
        return (
            title + QFontMetricsF(font(11)).horizontalAdvance(self.figure.subtitle) + 3 * MARGIN
            < self.width()
        )

    def _heading_bottom(self) -> float:
        lines = (not self._subtitle_fits_beside()) + bool(self.figure.caption)
        return MARGIN - 3 + TITLE_HEIGHT + lines * LINE_HEIGHT

    def _note_box(self) -> QRectF:
        metrics = QFontMetricsF(font(11))
        box = QRectF(MARGIN, self._heading_bottom(), self.width() - 2 * MARGIN, 0)
        if self.figure.note:
            needed = metrics.boundingRect(box, _WRAPPED, self.figure.note).height()
            box.setHeight(min(needed, MOST_NOTE_LINES * metrics.lineSpacing()) + 2)
        return box

    def _in_proportion(self, room: QRectF, aspect: float) -> QRectF:
        across, up = np.ptp(self._whole, axis=1)
        size = QSizeF(across, up * aspect).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(QPointF(), size.expandedTo(LEAST_AREA.boundedTo(room.size())))
        area.moveCenter(room.center())
        return area

    def _arrange(self, *_: object) -> None:
        self._legend = legend.lay_out(self.figure, self.width() - 2 * MARGIN)
        top = self._note_box().bottom() + legend.height_of(self._legend) + 5
        is_bare = self.figure.x.is_hidden and not self.figure.x.label
        height = max(self.height() - top - (MARGIN if is_bare else TICK_HEIGHT + LINE_HEIGHT + 7), 1)
        self.box.resize(self.box.width(), height)
        share = 0.25 if self.figure.x.categories else 0.45
        ticks = (
            0
            if is_bare and self.figure.y.is_hidden
            else min(self._left.widest_text() + 8, share * self.width())
        )
        left = MARGIN + (LINE_HEIGHT if self.figure.y.label else 0) + ticks
        area = QRectF(left, top, max(self.width() - left - self._side_width() - MARGIN - 4, 1), height)
        if self.figure.aspect:
            area = self._in_proportion(area, self.figure.aspect)
            left, top, height = area.left(), area.top(), area.height()
        self.box.setGeometry(area)
        self._labels.setGeometry(QRectF(QPointF(), area.size()))
        self._left.setWidth(ticks)
        self._left.setGeometry(QRectF(left - ticks, top, ticks, height))
        self._bottom.setHeight(TICK_HEIGHT)
        self._bottom.setGeometry(QRectF(left, area.bottom(), area.width(), TICK_HEIGHT))
        self.update()


def write_line(
    painter: QPainter, text: str, text_font: QFont, colour: str, box: QRectF, align: Qt.AlignmentFlag = _LEFT
) -> None:
    """Plain text on one line, shortened in the middle if it must be."""
    painter.setFont(text_font)
    painter.setPen(QColor(colour))
    painter.drawText(box, align, shortened(text, text_font, box.width()))


class PlotView(pg.GraphicsView):
    """The widget that holds a Plot. Hidden, it serves to draw figures onto other surfaces."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.setAntialiasing(True)
        self.plot = Plot()
        self.setCentralItem(self.plot)

    def paint_figure(self, figure: Figure, painter: QPainter, target: QRectF) -> None:
        """Draw in the light theme, as vectors where the surface has them."""
        source = QRectF(QPointF(), target.size())
        self.resize(source.size().toSize())
        self.setRange(source, padding=0)
        self.plot.setGeometry(source)
        self.plot.show_figure(figure, replace(LIGHT, pixel_ratio=painter.device().devicePixelRatioF()))
        # Outside export mode, pyqtgraph stamps points from a bitmap.
        for item in self.scene().items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True, "painter": painter, "resolutionScale": 1.0})
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scene().render(painter, target, source)

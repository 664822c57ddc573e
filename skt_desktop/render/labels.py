"""The text and arrowheads among a plot's marks, kept upright and at one size under any zoom."""

import math
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF

from skt_desktop.core.marks import Bars, Cells, Cloud, Cursor, Graduations, Links, Mark, Points, Sites, Tags
from skt_desktop.render.shortening import shortened
from skt_desktop.render.sites import paint_sites
from skt_desktop.render.theme import LIGHT, Theme, font

MOST_NAMED = 60
TAG_WIDTH, TAG_HEIGHT = 130, 13
CENTRE_RADIUS = 9
TICK = 4
FLAG_HEIGHT = 15
_CENTRE = Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True)
class _Tag:
    """A name beside a place, on the side towards `heading` if there is room."""

    text: str
    place: QPointF
    heading: QPointF


class Labels(pg.GraphicsWidget):
    def __init__(self, box: Any) -> None:
        super().__init__(box)
        self.marks: tuple[Mark, ...] = ()
        self.theme: Theme = LIGHT
        self.setZValue(1000)

    def paint(self, painter: QPainter, *unused: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        taken: list[QRectF] = []
        tags: list[_Tag] = []
        for mark in self.marks:
            match mark:
                case Bars() | Cells() if mark.texts:
                    columns = mark.columns()
                    for x, y, text in zip(columns["x"], columns["y"], mark.texts, strict=True):
                        if isinstance(mark, Bars):
                            self._paint_on_bar(painter, self._at(max(x, 0), y), text)
                        else:
                            self._paint_in_cell(painter, self._at(x, y), text)
                case Graduations():
                    self._paint_graduations(painter, mark)
                case Points(shape="centre"):
                    taken += self._paint_centres(painter, mark)
                case Links() if mark.names or mark.has_heads:
                    tags += self._paint_heads(painter, mark)
                case Cursor():
                    taken.append(self._paint_flag(painter, mark, taken))
                case Tags():
                    self._paint_texts(painter, mark)
                case Sites():
                    paint_sites(painter, mark, self._at, self.theme)
                case Cloud() if 0 < len(mark.names) <= MOST_NAMED:
                    named = zip(mark.names, mark.x, mark.y, strict=True)
                    tags += [_Tag(name, self._at(x, y), QPointF(1, 0)) for name, x, y in named]
        self._paint_tags(painter, tags, taken)

    def _at(self, x: float, y: float) -> QPointF:
        return self.parentItem().mapFromView(QPointF(x, y))

    def _paint_on_bar(self, painter: QPainter, place: QPointF, text: str) -> None:
        painter.setFont(font(11))
        width = painter.fontMetrics().horizontalAdvance(text)
        is_inside = place.x() + 5 + width > self.width()
        painter.setPen(QColor(self.theme.on_model if is_inside else self.theme.muted))
        painter.drawText(place + QPointF(-5 - width if is_inside else 5, 4), text)

    def _paint_in_cell(self, painter: QPainter, place: QPointF, text: str) -> None:
        painter.setPen(QColor(self.theme.text))
        first, _, second = text.partition("\n")
        pair = [(first, font(20, strong=True), -7), (second, font(11), 12)]
        for line, line_font, offset in pair if second else [(first, font(11, strong=True), 0)]:
            painter.setFont(line_font)
            painter.drawText(QRectF(place.x() - 100, place.y() + offset - 20, 200, 40), _CENTRE, line)

    def _paint_graduations(self, painter: QPainter, mark: Graduations) -> None:
        """A label goes above its scale or else, if it is a name or an end, below. No tick is left bare."""
        painter.setFont(font(10))
        painter.setPen(self.theme.pen(self.theme.text))
        taken: list[QRectF] = []
        for x, y, whole, is_needed in zip(mark.x, mark.y, mark.texts, mark.are_needed, strict=True):
            place, text = self._at(x, y), shortened(whole, font(10), TAG_WIDTH)
            width = QFontMetricsF(font(10)).horizontalAdvance(text) + 8
            left = min(max(place.x() - width / 2, 0), self.width() - width)
            for tick in [-TICK, TICK] if is_needed else [-TICK]:
                box = QRectF(left, place.y() + tick - TAG_HEIGHT * (tick < 0), width, TAG_HEIGHT)
                if self.rect().contains(place) and not any(map(box.intersects, taken)):
                    taken.append(box)
                    # It hides any guide that would run through the label.
                    painter.fillRect(box.adjusted(2, 1, -2, -1), QColor(self.theme.surface))
                    painter.drawLine(place, place + QPointF(0, tick))
                    painter.drawText(box, _CENTRE, text)
                    break

    def _paint_centres(self, painter: QPainter, centres: Points) -> list[QRectF]:
        painter.setFont(font(11, strong=True))
        painter.setBrush(QColor(self.theme.surface))
        painter.setPen(QColor(self.theme.text))
        half = QPointF(CENTRE_RADIUS, CENTRE_RADIUS)
        discs = [
            QRectF(place - half, place + half) for place in map(self._at, centres.x, centres.y, strict=True)
        ]
        for number, disc in enumerate(discs, start=1):
            painter.drawEllipse(disc)
            painter.drawText(disc, _CENTRE, str(number))
        return discs

    def _paint_heads(self, painter: QPainter, arrows: Links) -> list[_Tag]:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour(arrows.colour))
        tags = []
        for name, x, y in zip_longest(arrows.names, arrows.x, arrows.y):
            tail, tip = map(self._at, x, y, strict=True)
            length = math.hypot(tip.x() - tail.x(), tip.y() - tail.y()) or 1
            along, size = (tip - tail) / length, 8 if name else min(6, length / 2)
            base, side = tip - along * size, QPointF(along.y(), -along.x()) * size * 3 / 8
            painter.drawPolygon(QPolygonF([tip, base + side, base - side]))
            tags += [_Tag(name, tip, along)] * bool(name)
        return tags

    def _paint_flag(self, painter: QPainter, cursor: Cursor, taken: list[QRectF]) -> QRectF:
        """It steps inwards past any that it would cover."""
        width = QFontMetricsF(font(10, strong=True)).horizontalAdvance(cursor.name) + 8
        top = self.height() - FLAG_HEIGHT - 1 if cursor.is_low else 1
        box = QRectF(self._at(cursor.x or 0, 0).x() - width / 2, top, width, FLAG_HEIGHT)
        while any(map(box.intersects, taken)):
            box.translate(0, (FLAG_HEIGHT + 1) * (-1 if cursor.is_low else 1))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour(cursor.colour))
        painter.drawRoundedRect(box, 3, 3)
        painter.setFont(font(10, strong=True))
        painter.setPen(QColor(self.theme.surface))
        painter.drawText(box, _CENTRE, cursor.name)
        return box

    def _paint_texts(self, painter: QPainter, tags: Tags) -> None:
        own = font(16, strong=True) if tags.is_strong else font(10)
        painter.setFont(own)
        painter.setPen(self.theme.colour(tags.colour))
        for name, place in zip(tags.names, map(self._at, tags.x, tags.y, strict=True), strict=True):
            box = QRectF(place - QPointF(TAG_WIDTH / 2, TAG_HEIGHT), QSizeF(TAG_WIDTH, 2 * TAG_HEIGHT))
            painter.drawText(box, _CENTRE, shortened(name, own, TAG_WIDTH / 2))

    def _paint_tags(self, painter: QPainter, tags: list[_Tag], taken: list[QRectF]) -> None:
        """One that would cover another is left out. Hovering still names its mark."""
        painter.setFont(font(10))
        painter.setPen(QColor(self.theme.text))
        backing = QColor(self.theme.surface)
        backing.setAlphaF(0.7)
        for tag in tags:
            text = shortened(tag.text, font(10), TAG_WIDTH)
            width = QFontMetricsF(font(10)).horizontalAdvance(text) + 2
            right, left = 4, -4 - width
            rise = TAG_HEIGHT * (1 if tag.heading.y() > 0 else -1)
            boxes = (
                QRectF(tag.place + QPointF(across, down - TAG_HEIGHT / 2), QSizeF(width, TAG_HEIGHT))
                for across in ((right, left) if tag.heading.x() >= 0 else (left, right))
                for down in (0, rise, -rise)
            )
            box = next(
                (b for b in boxes if self.rect().contains(b) and not any(map(b.intersects, taken))), None
            )
            if box:
                taken.append(box)
                painter.fillRect(box, backing)
                painter.drawText(box, _CENTRE, text)

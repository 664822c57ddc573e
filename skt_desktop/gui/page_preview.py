"""A report's pages on screen, as the PDF will have them. Only those in sight are drawn, a slice at a time."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from skt_desktop.core.report import Report
from skt_desktop.gui.appearance import Appearance
from skt_desktop.render.pages import Pages
from skt_desktop.render.plot import PlotView
from skt_desktop.workflows.jobs import RIGHT_OF_WAY, SECONDS_PER_SLICE

MARGIN = 12
MOST_SCALE = 1.25
FINENESS = 2
"""Pages are drawn at least this fine and then shrunk, which keeps small text even."""


class PagePreview(QAbstractScrollArea):
    moved = Signal()

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the report")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._appearance = appearance
        self._view = PlotView()
        self._view.setParent(self)
        self._view.hide()
        self.pages: Pages | None = None
        self.images: dict[int, QImage] = {}
        self._fresh: set[int] = set()
        self._work: Iterator[None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._advance)
        appearance.changed.connect(self.viewport().update)

    @property
    def is_settled(self) -> bool:
        return not self._timer.isActive()

    @property
    def in_sight(self) -> range:
        if not self.pages:
            return range(0)
        top, step = self.verticalScrollBar().value(), self._place(1).top() - self._place(0).top()
        return range(
            int(top // step), min(int((top + self.viewport().height()) // step) + 1, len(self.pages))
        )

    def show_report(self, report: Report, *, is_revision: bool) -> None:
        """A revision keeps the place, and its old pages stay up until the new ones are drawn."""
        if not is_revision:
            self.pages, self.images = None, {}
            self.verticalScrollBar().setValue(0)
            self.viewport().update()
        self._work = self._laying_out(Pages(report, self._view))
        self._timer.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._appearance.theme
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.window))
            for place in self.in_sight:
                box = self._place(place).translated(0, -self.verticalScrollBar().value())
                painter.fillRect(box.adjusted(-1, -1, 1, 1), QColor(theme.border))
                painter.fillRect(box, Qt.GlobalColor.white)
                if place in self.images:
                    painter.drawImage(box, self.images[place])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fresh.clear()
        self._measure()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self._timer.start()
        self.moved.emit()

    def _place(self, place: int) -> QRectF:
        assert self.pages is not None
        sheet, room = self.pages.sheet, self.viewport().width()
        width = round(max(min(room - 2 * MARGIN, MOST_SCALE * sheet.width()), 1))
        height = round(width * sheet.height() / sheet.width())
        return QRectF((room - width) // 2, MARGIN + place * (height + MARGIN), width, height)

    def _measure(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, int(self._place(len(self.pages)).top()) - height if self.pages else 0)
        bar.setPageStep(height)
        bar.setSingleStep(40)
        self.scrollContentsBy(0, 0)

    def _advance(self) -> None:
        if self._work is None:
            self.images = {k: image for k, image in self.images.items() if k in self.in_sight}
            self._fresh &= self.images.keys()
            if (place := next((k for k in self.in_sight if k not in self._fresh), None)) is None:
                return
            self._work = self._drawing(place)
        deadline = time.monotonic() + SECONDS_PER_SLICE
        with RIGHT_OF_WAY:
            for _ in self._work:
                if time.monotonic() > deadline:
                    break
            else:
                self._work = None
        self._timer.start()

    def _laying_out(self, pages: Pages) -> Iterator[None]:
        yield from pages.lay_out()
        self.pages = pages
        self._fresh.clear()
        self._measure()

    def _drawing(self, place: int) -> Iterator[None]:
        assert self.pages is not None
        size = (self._place(place).size() * self.devicePixelRatioF()).toSize()
        ratio = max(size.width() / self.pages.sheet.width(), FINENESS)
        image = QImage((self.pages.sheet.size() * ratio).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            yield from self.pages.paint(place, painter)
        self.images[place] = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        self._fresh.add(place)
        self.viewport().update()

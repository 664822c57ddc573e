"""Sections of the report as a page of the window: text, with live plots where the report has figures."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from skt_desktop.core.report import Figures, Section
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import ScrollingPage
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.render.rich_text import section_parts

FIGURE_HEIGHT = 300


class TextPart(QTextBrowser):
    """As tall as its text, so that only the page scrolls."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def _fit(self, size: QSizeF) -> None:
        # A table of the full width can round to a pixel more.
        is_wide = size.width() > self.viewport().width() + 2
        policy = Qt.ScrollBarPolicy.ScrollBarAsNeeded if is_wide else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setHorizontalScrollBarPolicy(policy)
        self.setFixedHeight(
            math.ceil(size.height()) + 2 + is_wide * self.horizontalScrollBar().sizeHint().height()
        )


class SectionsView(ScrollingPage):
    """It is laid out only when it is looked at, and reuses its parts. A `lead` stands above them."""

    def __init__(
        self, name: str, controller: Controller, appearance: Appearance, lead: QWidget | None = None
    ) -> None:
        super().__init__("panel")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.body.setContentsMargins(20, 20, 20, 20)
        self.body.setSpacing(16)
        if lead:
            self.body.addWidget(lead)
        self._first = self.body.count()
        self.body.addStretch(1)
        self._controller, self._appearance = controller, appearance
        self._sections: Sequence[Section] = ()
        self._is_current = True
        self.texts: list[TextPart] = []
        self.grids: list[FigureGrid] = []
        appearance.changed.connect(self._invalidate)

    def show_sections(self, sections: Sequence[Section]) -> None:
        if sections is not self._sections:
            self._sections = sections
            self._invalidate()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._lay_out()

    def _invalidate(self) -> None:
        self._is_current = False
        self._lay_out()

    def _lay_out(self) -> None:
        if self._is_current or not self.isVisible():
            return
        self._is_current = True
        parts = section_parts(self._sections, self._appearance.theme)
        galleries = sum(isinstance(part, Figures) for part in parts)
        while len(self.grids) < galleries:
            self.grids.append(FigureGrid(self._controller, self._appearance, FIGURE_HEIGHT, fits_lists=True))
        while len(self.texts) < len(parts) - galleries:
            self.texts.append(TextPart(self.accessibleName()))
        spare_texts, spare_grids = self.texts[::-1], self.grids[::-1]
        for place, part in enumerate(parts, start=self._first):
            widget: QWidget
            if isinstance(part, Figures):
                widget = spare_grids.pop()
                widget.show_figures(part.figures)
            else:
                widget = spare_texts.pop()
                widget.setHtml(part)
            self.body.removeWidget(widget)
            self.body.insertWidget(place, widget)
            widget.show()
        for widget in (*spare_texts, *spare_grids):
            widget.hide()

"""The manual, shown offline from the same pages as docs/."""

from collections.abc import Iterator
from functools import cache

from PySide6.QtCore import QEvent, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from skt_desktop.core.resources import MANUAL
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controls import column_of, label, row_of

FIRST_SIZE = QSize(1120, 680)
MARGIN = 24
PICTURE = "\N{OBJECT REPLACEMENT CHARACTER}"
PICTURE_SCALE = 2
"""A picture's file has this many pixels for each of the window's, so that it stays sharp on a fine screen."""
PAGES = {
    "first-analysis.md": "A first analysis",
    "window.md": "The window",
    "tables.md": "Tables",
    "preparing.md": "Preparing a table",
    "data-check.md": "The data check",
    "exploring.md": "Exploring",
    "recordings.md": "Heart recordings",
    "validation.md": "Validation",
    "checks.md": "Further checks",
    "results.md": "Reading the model",
    "comparing.md": "Comparing methods",
    "predicting.md": "Predicting",
    "projects.md": "Projects and runs",
    "report.md": "The report and files",
    "supanova.md": "SUPANOVA",
    "methods.md": "The other methods",
    "exploring-methods.md": "The exploring methods",
    "recording-methods.md": "Measuring a recording",
    "installing.md": "Installing",
    "self-test.md": "The self-test",
    "benchmarks.md": "Benchmarks",
    "command-line.md": "The command line",
    "python.md": "Python",
    "formats.md": "File formats",
}


@cache
def _text_of(page: str) -> str:
    return (MANUAL / page).read_text("utf-8")


class Page(QTextBrowser):
    """One page of Markdown. Its pictures, each a paragraph of its own, shrink to fit its width."""

    def __init__(self) -> None:
        self._pictures: list[tuple[QTextCursor, QImage]] = []
        super().__init__()
        self.setAccessibleName("Manual page")
        self.setOpenLinks(False)
        self.document().setDocumentMargin(MARGIN)

    def show_markdown(self, text: str) -> None:
        self._pictures = []
        self.setMarkdown(text)
        for block in self.blocks():
            if block.text() == PICTURE:
                cursor = QTextCursor(block)
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                self._pictures.append((cursor, QImage(MANUAL / cursor.charFormat().toImageFormat().name())))
        self._fit_pictures()

    def blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_pictures()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._fit_pictures()
        return super().event(event)

    def _fit_pictures(self) -> None:
        """Qt would scale them by dropping pixels, which breaks up their text."""
        room, ratio = self.viewport().width() - 2 * MARGIN, self.devicePixelRatio()
        for cursor, original in self._pictures:
            if original.isNull():
                continue
            width = max(1, min(room, original.width() // PICTURE_SCALE))
            fitted = original.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
            fitted.setDevicePixelRatio(ratio)
            style = cursor.charFormat().toImageFormat()
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(style.name()), fitted)
            style.setWidth(fitted.width() / ratio)
            style.setHeight(fitted.height() / ratio)
            cursor.setCharFormat(style)


class Manual(QDialog):
    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.setWindowTitle("SKT manual")
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(8, 40)))
        self.contents, self.page = QListWidget(), Page()
        self.contents.setAccessibleName("Pages")
        self.contents.setObjectName("pages")
        self.contents.addItems(list(PAGES.values()))
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self._nothing = label("No page has that.", "muted")
        side = QWidget()
        side.setFixedWidth(226)
        column_of(side, self.search, self._nothing, self.contents, margins=(8, 12, 8, 0), spacing=4)
        self._nothing.hide()
        row_of(self, side, self.page, spacing=0)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        self.contents.currentRowChanged.connect(self._load)
        self.page.anchorClicked.connect(self._follow)
        appearance.changed.connect(self._load)

    def bring_up(self, topic: str = "") -> None:
        """A `topic` is a page, and perhaps a heading after a #. Without one, it stays where it was."""
        self.show()
        self.raise_()
        self.activateWindow()
        self.page.setFocus()
        if topic or self.contents.currentRow() < 0:
            self._turn_to(topic or next(iter(PAGES)))

    def _turn_to(self, topic: str) -> None:
        page, _, heading = topic.partition("#")
        self.search.clear()
        self.contents.setCurrentRow(list(PAGES).index(page))
        headings = (block for block in self.page.blocks() if block.blockFormat().headingLevel())
        start = next((block for block in headings if block.text() == heading), self.page.document().begin())
        self.page.setTextCursor(QTextCursor(start))
        top = self.page.document().documentLayout().blockBoundingRect(start).top()
        self.page.verticalScrollBar().setValue(round(top) - MARGIN)

    def _filter(self, words: str) -> None:
        rows = [row for row, page in enumerate(PAGES) if words.casefold() in _text_of(page).casefold()]
        for row in range(len(PAGES)):
            self.contents.setRowHidden(row, row not in rows)
        self._nothing.setVisible(not rows)
        if rows and self.contents.currentRow() not in rows:
            self.contents.setCurrentRow(rows[0])
        self._find_first()

    def _find_first(self) -> None:
        if self.search.text():
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())

    def _find_next(self) -> None:
        if not self.page.find(self.search.text()):
            self._find_first()

    def _follow(self, link: QUrl) -> None:
        self._turn_to(link.fileName())

    def _load(self) -> None:
        if self.contents.currentRow() >= 0:
            self.page.show_markdown(_text_of(list(PAGES)[self.contents.currentRow()]))
            self._space_out()
            self._find_first()

    def _space_out(self) -> None:
        """Qt's Markdown ignores style sheets, and by itself sets everything tight."""
        for block in self.page.blocks():
            cursor, style = QTextCursor(block), block.blockFormat()
            if style.hasProperty(QTextBlockFormat.Property.BlockCodeFence):
                style.setNonBreakableLines(False)
                cursor.setBlockFormat(style)
            elif not cursor.currentTable():
                style.setTopMargin(20 if style.headingLevel() > 1 else 6)
                style.setBottomMargin(6)
                if block.text() != PICTURE:
                    style.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
                cursor.setBlockFormat(style)
        for table in self.page.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                grid = table.format()
                grid.setCellPadding(6)
                grid.setCellSpacing(0)
                grid.setBorderCollapse(False)
                grid.setBorder(0.5)
                grid.setBorderStyle(grid.BorderStyle.BorderStyle_Solid)
                grid.setBorderBrush(QColor(self._appearance.theme.border))
                grid.setTopMargin(8)
                grid.setBottomMargin(8)
                table.setFormat(grid)

"""The manual, shown offline from the same pages as docs/."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCursor, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from skt_desktop.core.resources import MANUAL
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controls import row_of

PAGES = {
    "window.md": "The window",
    "tables.md": "Tables",
    "preparing.md": "Preparing a table",
    "data-check.md": "The data check",
    "exploring.md": "Exploring",
    "recordings.md": "Heart recordings",
    "validation.md": "Validation",
    "checks.md": "Further checks",
    "results.md": "Reading the model",
    "predicting.md": "Predicting",
    "projects.md": "Projects and runs",
    "report.md": "The report and files",
    "supanova.md": "SUPANOVA",
    "methods.md": "The other methods",
    "exploring-methods.md": "The exploring methods",
    "recording-methods.md": "Measuring a recording",
    "comparing.md": "Comparing methods",
    "benchmarks.md": "Benchmarks",
    "scripting.md": "Command line and Python",
    "formats.md": "File formats",
}


class Manual(QDialog):
    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.setWindowTitle("SKT manual")
        self.resize(980, 640)
        self.contents, self.page = QListWidget(), QTextBrowser()
        self.contents.setAccessibleName("Pages")
        self.contents.setFixedWidth(210)
        self.contents.addItems(list(PAGES.values()))
        self.page.setAccessibleName("Manual page")
        self.page.setOpenLinks(False)
        self.page.document().setDocumentMargin(24)
        row_of(self, self.contents, self.page, spacing=0)
        self.contents.currentRowChanged.connect(self._load)
        self.page.anchorClicked.connect(self._follow)
        appearance.changed.connect(self._load)

    def bring_up(self) -> None:
        self.contents.setCurrentRow(max(self.contents.currentRow(), 0))
        self.show()
        self.raise_()
        self.activateWindow()

    def _follow(self, link: QUrl) -> None:
        self.contents.setCurrentRow(list(PAGES).index(link.fileName()))

    def _load(self) -> None:
        if self.contents.currentRow() >= 0:
            self.page.setMarkdown((MANUAL / list(PAGES)[self.contents.currentRow()]).read_text("utf-8"))
            self._space_out()

    def _space_out(self) -> None:
        """Qt's Markdown ignores style sheets, and by itself sets everything tight."""
        document = self.page.document()
        block = document.begin()
        while block.isValid():
            cursor, style = QTextCursor(block), block.blockFormat()
            if not cursor.currentTable() and not style.hasProperty(QTextBlockFormat.Property.BlockCodeFence):
                style.setTopMargin(20 if style.headingLevel() > 1 else 6)
                style.setBottomMargin(6)
                style.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
                cursor.setBlockFormat(style)
            block = block.next()
        for table in document.rootFrame().childFrames():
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

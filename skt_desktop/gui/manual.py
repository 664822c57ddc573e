"""The manual, shown offline from the same pages as docs/."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QTextBrowser, QWidget

from skt_desktop.core.resources import MANUAL


class Manual(QTextBrowser):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowFlag(Qt.WindowType.Window)
        self.setWindowTitle("SKT manual")
        self.resize(820, 640)
        self.document().setDocumentMargin(24)

    def open_at_start(self) -> None:
        self.setSource(QUrl.fromLocalFile(MANUAL / "window.md"))
        self.show()
        self.raise_()
        self.activateWindow()

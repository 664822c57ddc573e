"""What the user sees of an unexpected error: a calm dialog, once for each fault."""

import logging
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QPushButton, QWidget

from skt_desktop.core.errors import FAULTS, REINSTALL, OwnFaultError, SktError
from skt_desktop.core.log import Entry, kept_log
from skt_desktop.gui.controls import Disclosure, column_of, label, row_of

WIDTH = 560
GO_ON = "That step was not finished. Your files and your open work are intact, and you can go on."


class _Listener(logging.Handler):
    def __init__(self, hear: Callable[[logging.LogRecord], None]) -> None:
        super().__init__()
        self._hear = hear

    def emit(self, record: logging.LogRecord) -> None:
        self._hear(record)


class FaultWatch(QObject):
    """Every fault passes through the log, from any thread, and this listens there.

    `met` gives the details of a new one. A known one is only `repeated`, since a fault in drawing would
    bring its dialog back for ever.
    """

    met = Signal(str)
    repeated = Signal()
    _logged = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._known: set[str] = set()
        self._logged.connect(self._sort, Qt.ConnectionType.QueuedConnection)
        self._listener = _Listener(self._logged.emit)
        FAULTS.addHandler(self._listener)

    def end(self) -> None:
        """A fault that is already on its way must not bring up a dialog over a closed window."""
        FAULTS.removeHandler(self._listener)
        self.blockSignals(True)

    def _sort(self, record: logging.LogRecord) -> None:
        if record.getMessage() in self._known:
            self.repeated.emit()
        else:
            self._known.add(record.getMessage())
            self.met.emit(Entry().format(record))


class FaultDialog(QDialog):
    """`save` is offered where there is unsaved work."""

    def __init__(self, parent: QWidget, save: Callable[[], object] | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("SKT")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.details = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.details.setAccessibleName("Details of the fault")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.details.setTabChangesFocus(True)
        self.copy, self.save, self.carry_on = map(
            QPushButton, ("Copy the details", "Save the project", "Continue")
        )
        self.copy.setObjectName("link")
        self.copy.clicked.connect(self._copy)
        self.carry_on.setObjectName("confirm")
        self.carry_on.setDefault(True)
        self.carry_on.clicked.connect(self.accept)
        self.save.clicked.connect(self.accept)
        if save:
            self.save.clicked.connect(save)

        log = kept_log()
        kept = f" They are also in {log}" if log else ""
        self.words = [
            label("SKT met a fault of its own", "heading"),
            label(GO_ON, wrap=True),
            label(
                f"Please report it with the details, which hold no patient data.{kept}", "muted", wrap=True
            ),
        ]
        for part in self.words:
            part.setFixedWidth(WIDTH)
            part.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._folded = Disclosure("Details", self.details, self.copy)
        layout = column_of(self, *self.words, self._folded, margins=(24, 20, 24, 20), spacing=12)
        buttons = row_of(None, self.save, self.carry_on)
        buttons.insertStretch(0, 1)
        layout.addLayout(buttons)
        layout.setSizeConstraint(layout.SizeConstraint.SetFixedSize)
        self.save.setVisible(save is not None)
        self.carry_on.setFocus()

    def make_final(self, problem: SktError) -> None:
        heading, advice, plea = self.words
        heading.setText("SKT could not start")
        is_fault = isinstance(problem, OwnFaultError)
        advice.setText(REINSTALL if is_fault else str(problem))
        for part in (plea, self._folded):
            part.setVisible(is_fault)
        self.carry_on.setText("Close")

    def add(self, details: str) -> None:
        self.details.setPlainText(f"{self.details.toPlainText()}\n{details}".strip())

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self.copy.setText("Copied")

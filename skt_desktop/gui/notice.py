"""The strip that says what just went wrong, and what to do about it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import frame, label, row_of


class Notice(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller, self._appearance = controller, appearance
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._dismiss = QToolButton()
        self._dismiss.setAccessibleName("Dismiss this message")
        self._dismiss.clicked.connect(self._clear)
        strip = frame("problem")
        row_of(strip, self.text, self._dismiss, margins=(12, 4, 4, 4))
        row_of(self, strip, margins=(8, 8, 8, 8))
        controller.changed.connect(self._refresh)
        appearance.changed.connect(self._refresh)
        self._refresh()

    def _clear(self) -> None:
        self._controller.show_failure(None)

    def _refresh(self) -> None:
        failure = self._controller.failure
        self.setVisible(failure is not None)
        if failure:
            self.text.setText(str(failure))
            self._dismiss.setIcon(self._appearance.icon("close", self._appearance.theme.warning))

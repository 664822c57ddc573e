"""A dialog that works out the effect of its controls as they change, and accepts only what worked."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.gui.background import Background
from skt_desktop.gui.controls import ProblemLabel

PAUSE_MS = 250
_Button = QDialogButtonBox.StandardButton


class LiveDialog(QDialog):
    """A subclass gives the `work` that its controls ask for, and shows the result or the problem."""

    def __init__(self, parent: QWidget, title: str, verb: str, *, is_quick: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._is_quick = is_quick
        self.problem = ProblemLabel()
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.confirm = self.buttons.button(_Button.Ok)
        self.confirm.setText(verb)
        self.confirm.setDefault(True)
        # The focus passes to it while the other is disabled, and Enter must not then cancel.
        cancel = self.buttons.button(_Button.Cancel)
        cancel.setAutoDefault(False)
        for button in (self.confirm, cancel):
            button.setIcon(QIcon())
        self.confirm.setObjectName("confirm")
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._background = Background(self)
        self._background.done.connect(self.succeed)
        self._background.failed.connect(self.fail)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._start)

    @property
    def is_busy(self) -> bool:
        return self._pause.isActive() or self._background.is_busy

    def work(self) -> Callable[[Monitor], object]:
        """The work holds no widget."""
        raise NotImplementedError

    def show_waiting(self) -> None:
        raise NotImplementedError

    def succeed(self, result: object) -> None:
        self.problem.show_problem(None)
        self.confirm.setEnabled(True)

    def fail(self, error: SktError) -> None:
        self.problem.show_problem(error)
        self.confirm.setEnabled(False)

    def refresh(self) -> None:
        if self._is_quick:
            self._start()
            return
        self._background.stop()
        self.confirm.setEnabled(False)
        self.show_waiting()
        self._pause.start()

    def done(self, result: int) -> None:
        self._pause.stop()
        self._background.stop()
        super().done(result)

    def _start(self) -> None:
        try:
            work = self.work()
        except SktError as error:
            self.fail(error)
        else:
            self._background.start(work, at_once=self._is_quick)

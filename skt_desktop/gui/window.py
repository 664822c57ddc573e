"""The main window. It shows with only Qt loaded, and its `desk` follows once the libraries are."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from skt_desktop.core.errors import SktError
from skt_desktop.gui.about import show_about
from skt_desktop.gui.appearance import Appearance, drawn_icon
from skt_desktop.gui.commands import Commands
from skt_desktop.gui.controls import column_of
from skt_desktop.gui.faults import FaultDialog, FaultWatch
from skt_desktop.gui.manual import Manual
from skt_desktop.gui.recent import remember_semicolons
from skt_desktop.gui.status_bar import StatusBar
from skt_desktop.gui.welcome import Welcome
from skt_desktop.workflows.jobs import RIGHT_OF_WAY

if TYPE_CHECKING:
    from skt_desktop.gui.desk import Desk

FIRST_SIZE = QSize(1366, 768)


class MainWindow(QMainWindow):
    """What the user asks for before there is a desk waits for it, and the latest wish wins."""

    first_painted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("SKT")
        self.setWindowIcon(QIcon(drawn_icon("skt", pixels=256)))
        self.setAcceptDrops(True)
        self.desk: Desk | None = None
        self._wish: Callable[[Desk], object] | None = None
        self._is_painted = False
        self.appearance = Appearance(self)
        self.welcome, self.manual = Welcome(), Manual(self, self.appearance)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.welcome)
        centre = QWidget()
        self.column = column_of(centre, self.pages, spacing=0)
        self.column.setStretch(0, 1)
        self.setCentralWidget(centre)

        self.commands = Commands(self, self.appearance)
        self.status = StatusBar(self.commands.actions["stop"])
        self.setStatusBar(self.status)
        for chooser in (self.commands, self.welcome):
            chooser.chosen.connect(self._obey)
            chooser.source_chosen.connect(self.open)
        self.faults = FaultWatch(self)
        self.faults.met.connect(self._show_fault)
        self.faults.repeated.connect(self._mention_fault)

        # Leaves room for the title bar and the frame.
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(8, 40)))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def furnish(self) -> Desk:
        from skt_desktop.gui.desk import Desk

        self.desk = Desk(self)
        return self.desk

    def grant_wish(self, *, is_overtaken: bool = False) -> None:
        wish, self._wish = self._wish, None
        self.unsetCursor()
        if wish and not (self.desk and self.desk.controller.activity):
            self.status.message.setText("")
            self.commands.actions["stop"].setEnabled(False)
        if wish and self.desk and not is_overtaken:
            wish(self.desk)

    def give_up(self, problem: SktError) -> None:
        """There will be no desk, so the window closes once the user has read why."""
        dialog = self._fault_dialog()
        dialog.make_final(problem)
        dialog.finished.connect(self.close)

    def open(self, source: str) -> None:
        self._with_desk(lambda desk: desk.controller.open(source))

    def event(self, event: QEvent) -> bool:
        # All the window's painting happens inside this one event.
        with RIGHT_OF_WAY if event.type() == QEvent.Type.UpdateRequest else nullcontext():
            is_handled = super().event(event)
        if event.type() == QEvent.Type.Paint and not self._is_painted:
            self._is_painted = True
            self.first_painted.emit()
        return is_handled

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls) and self.commands.actions["open"].isEnabled():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        sources = [url.toLocalFile() for url in event.mimeData().urls()]
        self._with_desk(lambda desk: desk.take_drop(*sources))

    def closeEvent(self, event: QCloseEvent) -> None:
        # First, so that a fault on the way leaves the window and its work open.
        event.ignore()
        if self.desk is None or self.desk.try_closing():
            event.accept()
            self.faults.end()
            self.manual.close()
            QSettings().setValue("geometry", self.saveGeometry())

    def _obey(self, command: str) -> None:
        match command:
            case "quit":
                self.close()
            case "manual":
                self.manual.bring_up(self.desk.help_topic if self.desk else "")
            case "stop" if self.desk is None:
                self.grant_wish(is_overtaken=True)
            case "about":
                show_about(self)
            case "semicolons":
                remember_semicolons(self.commands.actions["semicolons"].isChecked())
            case _:
                self._with_desk(lambda desk: desk.handlers[command]())

    def _with_desk(self, wish: Callable[[Desk], object]) -> None:
        if self.desk:
            wish(self.desk)
            return
        self._wish = wish
        self.commands.actions["stop"].setEnabled(True)
        self.setCursor(Qt.CursorShape.BusyCursor)
        self.status.message.setText("Starting. This takes a moment…")

    def _show_fault(self, details: str) -> None:
        self._fault_dialog().add(details)

    def _fault_dialog(self) -> FaultDialog:
        """One serves for every fault that comes while it is open."""
        dialog = next((each for each in self.findChildren(FaultDialog) if each.isVisible()), None)
        if dialog is None:
            keeper = self.desk.keeper if self.desk else None
            dialog = FaultDialog(self, keeper.save if keeper and keeper.is_modified else None)
            dialog.open()
        return dialog

    def _mention_fault(self) -> None:
        self.status.message.setText("SKT met the same fault again. Save your work, and restart SKT.")

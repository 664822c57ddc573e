"""The main window, which puts the parts together."""

from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from skt_desktop.core.errors import FileError
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance, drawn_icon
from skt_desktop.gui.commands import Commands
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of
from skt_desktop.gui.exporter import export_prepared, export_result
from skt_desktop.gui.manual import Manual
from skt_desktop.gui.notice import Notice
from skt_desktop.gui.preview import Preview
from skt_desktop.gui.recent import remember, remember_export_folder, remember_semicolons
from skt_desktop.gui.status_bar import StatusBar
from skt_desktop.gui.welcome import Welcome
from skt_desktop.gui.workspace import Workspace
from skt_desktop.tables.reading import Pasted
from skt_desktop.workflows.export import outputs_of
from skt_desktop.workflows.jobs import RIGHT_OF_WAY
from skt_desktop.workflows.opening import Look
from skt_desktop.workflows.project import Exploration, Project, Run

FIRST_SIZE = QSize(1366, 768)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("SKT")
        self.setWindowIcon(QIcon(drawn_icon("skt", pixels=256)))
        self.setAcceptDrops(True)
        self._closes_after_export = False
        self.appearance = Appearance(self)
        self.controller = controller = Controller(self)
        self.welcome, self.workspace = Welcome(), Workspace(controller, self.appearance)
        self.notice, self.manual = Notice(controller, self.appearance), Manual(self, self.appearance)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace)
        centre = QWidget()
        column_of(centre, self.notice, self._pages, spacing=0).setStretch(1, 1)
        self.setCentralWidget(centre)

        handlers = {
            "open": self._choose_table,
            "paste": self._paste_table,
            "reread": controller.read_differently,
            "export_table": self._export_table,
            "export": self._export_pdf,
            "export_all": self._export_all,
            "semicolons": self._choose_separator,
            "quit": self.close,
            "undo": controller.undo,
            "redo": controller.redo,
            "run": controller.run,
            "compare": controller.compare,
            "stability": controller.follow_ups.check_stability,
            "chance": controller.follow_ups.check_against_chance,
            "stop": controller.stop,
            "reset_layout": self.workspace.reset_layout,
            "manual": self.manual.bring_up,
            "about": self._show_about,
        }
        self.commands = Commands(self, controller, self.appearance, handlers, self.workspace.dataset.menu)
        self.status = StatusBar(controller, self.commands.actions["stop"])
        self.setStatusBar(self.status)
        self.welcome.open_requested.connect(self._choose_table)
        self.welcome.source_chosen.connect(controller.open)
        self.welcome.paste_requested.connect(self._paste_table)
        controller.confirm_loss = self._confirm_loss
        controller.look_wanted.connect(self._show_preview)
        controller.opened.connect(self._show_workspace)
        controller.changed.connect(self._close_if_waiting)

        # Leaves room for the title bar and the frame.
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(8, 40)))
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def event(self, event: QEvent) -> bool:
        # All the window's painting happens inside this one event.
        with RIGHT_OF_WAY if event.type() == QEvent.Type.UpdateRequest else nullcontext():
            return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if len(urls) == 1 and urls[0].isLocalFile() and self.commands.actions["open"].isEnabled():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.controller.open(event.mimeData().urls()[0].toLocalFile())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.controller.is_doing("Exporting"):
            self._closes_after_export = True
            event.ignore()
            return
        if not self.controller.may_close_table():
            event.ignore()
            return
        self.controller.stop()
        self.controller.reviewer.stop()
        self.controller.table.preparer.stop()
        self.controller.explorer.watch(is_watched=False)
        self.controller.explorer.forget()
        self.workspace.results.effects.drawer.stop()
        self.manual.close()
        self.workspace.save_layout()
        QSettings().setValue("geometry", self.saveGeometry())

    def _close_if_waiting(self) -> None:
        if self._closes_after_export and not self.controller.is_doing("Exporting"):
            self._closes_after_export = False
            if self.controller.failure is None:
                self.close()

    def _show_workspace(self) -> None:
        dataset = self.controller.request.dataset
        self.setWindowTitle(f"{dataset.name} – SKT")
        self._pages.setCurrentWidget(self.workspace)
        self.workspace.dataset.outcome.setFocus()
        remember_export_folder(None)
        if dataset.path:
            remember(dataset.path)

    def _choose_table(self) -> None:
        if source := dialogs.choose_table(self):
            self.controller.open(source)

    def _paste_table(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self.controller.open(Pasted(text))
        else:
            advice = "The clipboard holds no table. Copy the cells, with their column names, and paste again."
            self.controller.show_failure(FileError(advice))

    def _confirm_loss(self, project: Project) -> bool:
        return dialogs.may_lose_work(self, project)

    def _show_preview(self, look: Look) -> None:
        Preview(self, self.appearance, look).open()

    def _export_table(self) -> None:
        dataset = self.controller.request.dataset
        if path := dialogs.choose_file_to_save(self, f"{Path(dataset.name).stem} prepared", "csv", dataset):
            export_prepared(self.controller, path)

    def _export_pdf(self) -> None:
        dataset = self.controller.request.dataset
        result = self.controller.shown_result
        kind = f"{result.findings.learner.label} report" if isinstance(result, Run) else "comparison"
        name = f"{Path(dataset.name).stem} {result.title if isinstance(result, Exploration) else kind}"
        if path := dialogs.choose_file_to_save(self, name, "pdf", dataset):
            export_result(self.controller, path, with_csv=False)

    def _export_all(self) -> None:
        result = self.controller.shown_result
        assert result is not None
        if folder := dialogs.choose_export_folder(self, self.controller.request.dataset, outputs_of(result)):
            export_result(self.controller, folder, with_csv=True)

    def _choose_separator(self) -> None:
        remember_semicolons(self.commands.actions["semicolons"].isChecked())

    def _show_about(self) -> None:
        dialogs.show_about(self)

"""The main window, which puts the parts together."""

from contextlib import nullcontext
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from skt_desktop.core.errors import FileError
from skt_desktop.core.report import Report
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance, drawn_icon
from skt_desktop.gui.background import Background
from skt_desktop.gui.commands import Commands
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of
from skt_desktop.gui.exporter import export_model, export_prepared, export_report, export_with_csv
from skt_desktop.gui.keeper import Keeper
from skt_desktop.gui.manual import Manual
from skt_desktop.gui.notice import Notice
from skt_desktop.gui.predicting.calculator import ModelAlone
from skt_desktop.gui.preview import Preview
from skt_desktop.gui.recent import remember, remember_export_folder, remember_semicolons
from skt_desktop.gui.recordings.dialog import RecordingsDialog
from skt_desktop.gui.status_bar import StatusBar
from skt_desktop.gui.welcome import Welcome
from skt_desktop.gui.workspace import Workspace
from skt_desktop.storage.archive import format_of
from skt_desktop.tables.reading import Pasted
from skt_desktop.workflows.export import outputs_of
from skt_desktop.workflows.jobs import RIGHT_OF_WAY
from skt_desktop.workflows.opening import Look
from skt_desktop.workflows.project import Exploration, Run

FIRST_SIZE = QSize(1366, 768)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("SKT")
        self.setWindowIcon(QIcon(drawn_icon("skt", pixels=256)))
        self.setAcceptDrops(True)
        self._closes_after_export = self._may_close = False
        self.appearance = Appearance(self)
        self.controller = controller = Controller(self)
        self.welcome, self.workspace = Welcome(), Workspace(controller, self.appearance)
        self.notice, self.manual = Notice(controller, self.appearance), Manual(self, self.appearance)
        self.keeper = Keeper(self, controller)
        self.alone: ModelAlone | None = None
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.workspace)
        centre = QWidget()
        column_of(centre, self.notice, self._pages, spacing=0).setStretch(1, 1)
        self.setCentralWidget(centre)

        handlers = {
            "open": self._choose_table,
            "open_recordings": self._choose_recordings,
            "save": self.keeper.save,
            "save_as": self.keeper.save_as,
            "save_model": self._save_model,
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
        self.welcome.recordings_requested.connect(self._choose_recordings)
        controller.opener.recordings_wanted.connect(self._show_recordings)
        self.keeper.changed.connect(self._show_title)
        controller.model_changed.connect(self._show_model)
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
        if urls and all(url.isLocalFile() for url in urls) and self.commands.actions["open"].isEnabled():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        source, *others = (url.toLocalFile() for url in event.mimeData().urls())
        if others:
            self._show_recordings(tuple(map(Path, (source, *others))))
        elif self.alone and format_of(source) is None:
            self.alone.calculator.setCurrentWidget(self.alone.calculator.table)
            self.alone.calculator.table.score(source)
        else:
            self.controller.open(source)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.controller.is_doing("Exporting"):
            self._closes_after_export = True
            event.ignore()
            return
        if not self._may_close:
            self.keeper.after_asking(self._allow_closing)
        event.setAccepted(self._may_close)
        if not self._may_close:
            return
        self.controller.stop()
        self.controller.explorer.watch(is_watched=False)
        self.controller.explorer.forget()
        for background in self.findChildren(Background):
            background.stop()
        self.manual.close()
        self.workspace.save_layout()
        QSettings().setValue("geometry", self.saveGeometry())

    def _allow_closing(self) -> None:
        """Qt ignores `close` from within `closeEvent`, so this serves both at once and after a save."""
        self._may_close = True
        self.keeper.recovery.end()
        self.close()

    def _close_if_waiting(self) -> None:
        if self._closes_after_export and not self.controller.is_doing("Exporting"):
            self._closes_after_export = False
            if self.controller.failure is None:
                self.close()

    def _show_workspace(self) -> None:
        self._pages.setCurrentWidget(self.workspace)
        self.workspace.dataset.outcome.setFocus()
        remember_export_folder(None)
        if path := self.controller.home:
            remember(path)

    def _show_model(self) -> None:
        controller = self.controller
        if self.alone:
            # A closed model leaves no patient's values behind.
            self._pages.removeWidget(self.alone)
            self.alone.deleteLater()
        self.alone = None
        if controller.model and controller.model_path:
            self.alone = ModelAlone(controller, self.appearance)
            self._pages.addWidget(self.alone)
            self._pages.setCurrentWidget(self.alone)
            self.alone.show_model(controller.model)
            remember_export_folder(None)
            remember(controller.model_path)
        else:
            self._pages.setCurrentWidget(self.workspace if controller.project else self.welcome)

    def _show_title(self) -> None:
        controller = self.controller
        name = (
            controller.model_path.name
            if controller.model_path
            else self.keeper.name
            if controller.project
            else ""
        )
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – SKT" if name else "SKT")
        self.setWindowModified(self.keeper.is_modified and not controller.model)

    def _save_model(self) -> None:
        export_model(self.controller, self)

    def _choose_table(self) -> None:
        if source := dialogs.choose_table(self, "Open a table, a project or a model", or_saved=True):
            self.controller.open(source)

    def _choose_recordings(self) -> None:
        if folder := dialogs.choose_recordings(self):
            self.controller.open(folder)

    def _show_recordings(self, paths: tuple[Path, ...]) -> None:
        RecordingsDialog(self, self.controller, paths).open()

    def _paste_table(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self.controller.open(Pasted(text))
        else:
            advice = "The clipboard holds no table. Copy the cells, with their column names, and paste again."
            self.controller.show_failure(FileError(advice))

    def _show_preview(self, look: Look) -> None:
        Preview(self, self.appearance, look).open()

    def _export_table(self) -> None:
        dataset = self.controller.request.dataset
        if path := dialogs.choose_file_to_save(
            self, f"{Path(dataset.name).stem} prepared", "csv", self.controller.home
        ):
            export_prepared(self.controller, path)

    def _export_pdf(self) -> None:
        dataset = self.controller.request.dataset
        result = self.controller.shown_result
        kind = f"{result.findings.learner.label} report" if isinstance(result, Run) else "comparison"
        name = f"{Path(dataset.name).stem} {result.title if isinstance(result, Exploration) else kind}"
        if path := dialogs.choose_file_to_save(self, name, "pdf", self.controller.home):
            export_report(self.controller, self._report(), path)

    def _export_all(self) -> None:
        result = self.controller.shown_result
        assert result is not None
        if folder := dialogs.choose_export_folder(self, self.controller.home, outputs_of(result)):
            export_with_csv(self.controller, result, self._report(), folder)

    def _report(self) -> Report:
        result, project = self.controller.shown_result, self.controller.project
        assert result is not None
        assert project is not None
        return result.report(project.report)

    def _choose_separator(self) -> None:
        remember_semicolons(self.commands.actions["semicolons"].isChecked())

    def _show_about(self) -> None:
        dialogs.show_about(self)

"""The window's working parts, put together: the controller, the panels, and what each command does."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QScrollArea

from skt_desktop.core.errors import FileError
from skt_desktop.core.report import Report
from skt_desktop.gui import dialogs
from skt_desktop.gui.background import Background
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.exporter import export_model, export_prepared, export_report, export_with_csv
from skt_desktop.gui.keeper import Keeper
from skt_desktop.gui.notice import Notice
from skt_desktop.gui.opener import OPENING
from skt_desktop.gui.predicting.calculator import ModelAlone
from skt_desktop.gui.preview import Preview
from skt_desktop.gui.recent import remember, remember_export_folder
from skt_desktop.gui.recordings.dialog import RecordingsDialog
from skt_desktop.gui.workspace import Workspace
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.storage.archive import format_of
from skt_desktop.tables.reading import Pasted
from skt_desktop.workflows.export import outputs_of
from skt_desktop.workflows.opening import Look
from skt_desktop.workflows.project import Exploration, Run

if TYPE_CHECKING:
    from skt_desktop.gui.window import MainWindow


class Desk(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._closes_after_export = self._may_close = False
        self.controller = controller = Controller(self)
        self.workspace = Workspace(controller, window.appearance)
        self.notice = Notice(controller, window.appearance)
        self.keeper = Keeper(window, controller)
        self.alone: ModelAlone | None = None
        # It scrolls where the screen is too small for it, as 1920 × 1080 is at 200%.
        self._panels = QScrollArea(widgetResizable=True)
        self._panels.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._panels.setWidget(self.workspace)
        window.pages.addWidget(self._panels)
        window.column.insertWidget(0, self.notice)
        window.commands.follow(controller, self.workspace.dataset.menu)
        window.status.follow(controller)

        self.handlers: dict[str, Callable[[], object]] = {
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
            "undo": controller.undo,
            "redo": controller.redo,
            "run": controller.run,
            "compare": controller.compare,
            "stability": controller.follow_ups.check_stability,
            "chance": controller.follow_ups.check_against_chance,
            "stop": controller.stop,
            "next_tab": partial(self.workspace.results.turn, 1),
            "previous_tab": partial(self.workspace.results.turn, -1),
            "reset_layout": self.workspace.reset_layout,
            "self_test": self._run_self_test,
        }
        controller.opener.recordings_wanted.connect(self._show_recordings)
        self.keeper.changed.connect(self._show_title)
        controller.model_changed.connect(self._show_model)
        controller.look_wanted.connect(self._show_preview)
        controller.opened.connect(self._show_workspace)
        controller.changed.connect(self._close_if_waiting)

    @property
    def help_topic(self) -> str:
        """The manual's place for the method in use, unless the tab on show is not about a method."""
        if self.controller.model:
            return "predicting.md"
        if self.controller.project is None:
            return ""
        is_choosing = self.workspace.model.isAncestorOf(self._window.focusWidget() or self._window)
        if (topic := self.workspace.results.help_topic) and not is_choosing:
            return topic
        request = self.controller.request
        if request.exploring.is_chosen:
            return METHODS[request.exploring.method].help_topic
        return LEARNERS[request.learner].help_topic

    def take_drop(self, source: str, *others: str) -> None:
        if others:
            self._show_recordings(tuple(map(Path, (source, *others))))
        elif self.alone and format_of(source) is None:
            self.alone.calculator.setCurrentWidget(self.alone.calculator.table)
            self.alone.calculator.table.score(source)
        else:
            self.controller.open(source)

    def try_closing(self) -> bool:
        """Whether the window may close now. If it must wait for an export or a save, it closes after that."""
        if self.controller.is_doing("Exporting"):
            self._closes_after_export = True
            return False
        is_working = self.controller.activity is not None and not self.controller.is_doing(OPENING)
        if not self._may_close and (not is_working or dialogs.may_abandon(self._window)):
            self.keeper.after_asking(self._allow_closing)
        if self._may_close:
            self.controller.stop_all()
            self.controller.explorer.watch(is_watched=False)
            self.controller.explorer.forget()
            for background in self._window.findChildren(Background):
                background.stop()
            self.workspace.save_layout()
        return self._may_close

    def _allow_closing(self) -> None:
        """Qt ignores `close` from within `closeEvent`, so this serves both at once and after a save."""
        self._may_close = True
        self.keeper.recovery.end()
        self._window.close()

    def _close_if_waiting(self) -> None:
        if self._closes_after_export and not self.controller.is_doing("Exporting"):
            self._closes_after_export = False
            if self.controller.failure is None:
                self._window.close()

    def _show_workspace(self) -> None:
        self._window.pages.setCurrentWidget(self._panels)
        self.workspace.dataset.outcome.setFocus()
        remember_export_folder(None)
        if path := self.controller.home:
            remember(path)

    def _show_model(self) -> None:
        controller = self.controller
        if self.alone:
            # A closed model leaves no patient's values behind.
            self._window.pages.removeWidget(self.alone)
            self.alone.deleteLater()
        self.alone = None
        if controller.model and controller.model_path:
            self.alone = ModelAlone(controller, self._window.appearance)
            self._window.pages.addWidget(self.alone)
            self._window.pages.setCurrentWidget(self.alone)
            self.alone.show_model(controller.model)
            remember_export_folder(None)
            remember(controller.model_path)
        else:
            self._window.pages.setCurrentWidget(self._panels if controller.project else self._window.welcome)

    def _show_title(self) -> None:
        controller = self.controller
        name = (
            controller.model_path.name
            if controller.model_path
            else self.keeper.name
            if controller.project
            else ""
        )
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – SKT" if name else "SKT")
        self._window.setWindowModified(self.keeper.is_modified and not controller.model)

    def _save_model(self) -> None:
        export_model(self.controller, self._window)

    def _choose_table(self) -> None:
        if source := dialogs.choose_table(self._window, "Open a table, a project or a model", or_saved=True):
            self.controller.open(source)

    def _choose_recordings(self) -> None:
        if folder := dialogs.choose_recordings(self._window):
            self.controller.open(folder)

    def _show_recordings(self, paths: tuple[Path, ...]) -> None:
        RecordingsDialog(self._window, self.controller, paths).open()

    def _paste_table(self) -> None:
        if (text := QApplication.clipboard().text()).strip():
            self.controller.open(Pasted(text))
        else:
            advice = "The clipboard holds no table. Copy the cells, with their column names, and paste again."
            self.controller.show_failure(FileError(advice))

    def _show_preview(self, look: Look) -> None:
        Preview(self._window, self._window.appearance, look).open()

    def _export_table(self) -> None:
        dataset = self.controller.request.dataset
        if path := dialogs.choose_file_to_save(
            self._window, f"{Path(dataset.name).stem} prepared", "csv", self.controller.home
        ):
            export_prepared(self.controller, path)

    def _may_export(self) -> bool:
        result = self.controller.shown_result
        assert result is not None
        return not self.workspace.results.state.is_out_of_date or dialogs.may_export_earlier(
            self._window, result.title
        )

    def _export_pdf(self) -> None:
        if not self._may_export():
            return
        dataset = self.controller.request.dataset
        result = self.controller.shown_result
        kind = f"{result.findings.label} report" if isinstance(result, Run) else "comparison"
        name = f"{Path(dataset.name).stem} {result.title if isinstance(result, Exploration) else kind}"
        if path := dialogs.choose_file_to_save(self._window, name, "pdf", self.controller.home):
            export_report(self.controller, self._report(), path)

    def _export_all(self) -> None:
        result = self.controller.shown_result
        assert result is not None
        if not self._may_export():
            return
        if folder := dialogs.choose_export_folder(self._window, self.controller.home, outputs_of(result)):
            export_with_csv(self.controller, result, self._report(), folder)

    def _report(self) -> Report:
        result, project = self.controller.shown_result, self.controller.project
        assert result is not None
        assert project is not None
        return result.report(project.report)

    def _run_self_test(self) -> None:
        # Few starts need it.
        from skt_desktop.gui.self_test import SelfTestDialog

        SelfTestDialog(self._window, self._window.appearance).open()

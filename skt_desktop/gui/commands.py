"""Every command of the window, declared once, and the menus and toolbar that offer them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from skt_desktop.gui.appearance import MODES, Appearance
from skt_desktop.gui.recent import menu_text, recent_files, wants_semicolons
from skt_desktop.tables.example_list import EXAMPLES, PREFIX

if TYPE_CHECKING:
    from skt_desktop.gui.controller import Controller


@dataclass(frozen=True)
class Command:
    menu: str
    text: str
    keys: tuple[str, ...] = ()
    icon: str = ""
    is_enabled: Callable[[Controller], object] = lambda _: True
    is_for_project: bool = True


def _can_open(controller: Controller) -> bool:
    return not controller.is_doing("Exporting")


def _can_reread(controller: Controller) -> bool:
    return controller.table.can_prepare and controller.request.dataset.reading is not None


def _can_export(controller: Controller) -> bool:
    return controller.shown_result is not None and controller.activity is None


def _is_idle(controller: Controller) -> bool:
    return controller.activity is None


COMMANDS = {
    "open": Command("&File", "&Open…", ("Ctrl+O",), "open", _can_open, is_for_project=False),
    "open_recordings": Command(
        "&File", "Open a folder of recordin&gs…", ("Ctrl+Shift+O",), "", _can_open, is_for_project=False
    ),
    "paste": Command("&File", "Open a &pasted table…", ("Ctrl+V",), "", _can_open),
    "reread": Command("&File", "Change &how the file is read…", is_enabled=_can_reread),
    "save": Command("&File", "&Save the project", ("Ctrl+S",), "save", lambda c: c.project),
    "save_as": Command("&File", "Save the project &as…", ("Ctrl+Shift+S",), "", lambda c: c.project),
    "save_model": Command("&File", "Save the &model…", is_enabled=lambda c: c.last_run and not c.activity),
    "export": Command("&File", "&Export the report as PDF…", ("Ctrl+E",), "export", _can_export),
    "export_all": Command("&File", "Export the report and &CSV files…", ("Ctrl+Shift+E",), "", _can_export),
    "export_table": Command(
        "&File", "Export the prepared &table as CSV…", is_enabled=lambda c: c.project and not c.activity
    ),
    "semicolons": Command("&File", "&Write CSV with semicolons and decimal commas", is_for_project=False),
    "quit": Command("&File", "&Quit", ("Ctrl+Q",), is_for_project=False),
    "undo": Command("&Edit", "&Undo", ("Ctrl+Z",), "undo", lambda c: c.history.undoable),
    "redo": Command("&Edit", "&Redo", ("Ctrl+Y", "Ctrl+Shift+Z"), "redo", lambda c: c.history.redoable),
    "run": Command("&Analysis", "&Run", ("Ctrl+R", "F5"), "run", lambda c: c.can_run),
    "compare": Command("&Analysis", "&Compare methods", ("Ctrl+Shift+R",), "compare", lambda c: c.can_run),
    "stability": Command("&Analysis", "Check sta&bility", is_enabled=lambda c: c.follow_ups.can_ask),
    "chance": Command("&Analysis", "&Test against chance", is_enabled=lambda c: c.follow_ups.can_ask),
    "stop": Command(
        "&Analysis",
        "&Stop",
        ("Esc",),
        "stop",
        lambda c: c.activity or c.explorer.follower.is_busy,
        is_for_project=False,
    ),
    "next_tab": Command("&View", "&Next tab", ("Ctrl+Tab", "Ctrl+PgDown"), "", lambda c: c.project),
    "previous_tab": Command(
        "&View", "&Previous tab", ("Ctrl+Shift+Tab", "Ctrl+PgUp"), "", lambda c: c.project
    ),
    "reset_layout": Command("&View", "&Reset the layout", is_enabled=lambda c: c.project),
    "manual": Command("&Help", "&Manual", ("F1",), "help", is_for_project=False),
    "self_test": Command("&Help", "Run the &self-test…", is_enabled=_is_idle, is_for_project=False),
    "about": Command("&Help", "&About SKT", is_for_project=False),
}
FROM_THE_START = {"open", "open_recordings", "paste", "semicolons", "quit", "manual", "self_test", "about"}
"""Those on offer before there is a controller to ask."""


class Commands(QObject):
    """`chosen` gives a command's name, and `source_chosen` an example or a recent file."""

    chosen = Signal(str)
    source_chosen = Signal(str)

    def __init__(self, window: QMainWindow, appearance: Appearance) -> None:
        super().__init__(window)
        self._appearance, self._bar = appearance, window.menuBar()
        self._controller: Controller | None = None
        self.actions: dict[str, QAction] = {}
        menus: dict[str, QMenu] = {}
        for name, command in COMMANDS.items():
            if command.menu not in menus:
                menus[command.menu] = self._bar.addMenu(command.menu)
            action = self.actions[name] = menus[command.menu].addAction(command.text)
            action.setShortcuts([QKeySequence(keys) for keys in command.keys])
            action.setIconVisibleInMenu(False)
            action.setToolTip(
                action.iconText().rstrip("…") + (f" ({command.keys[0]})" if command.keys else "")
            )
            action.setData(name)
            action.triggered.connect(self._choose)
        self.actions["semicolons"].setCheckable(True)
        self.actions["semicolons"].setChecked(wants_semicolons())
        self._table_to_come = self._bar.insertMenu(
            menus["&Analysis"].menuAction(), QMenu("&Table", self._bar)
        )
        self._add_sources(menus["&File"])
        self._add_themes(menus["&View"])
        self.toolbar = self._toolbar(window)
        appearance.changed.connect(self._draw_icons)
        self._enable()
        self._draw_icons()

    def follow(self, controller: Controller, table_menu: QMenu) -> None:
        self._controller = controller
        self._bar.insertMenu(self._table_to_come, table_menu)
        self._bar.removeAction(self._table_to_come)
        controller.changed.connect(self._enable)
        self._enable()

    def button(self, name: str) -> QToolButton:
        button = self.toolbar.widgetForAction(self.actions[name])
        assert isinstance(button, QToolButton)
        return button

    def _add_sources(self, file_menu: QMenu) -> None:
        self._recent, self._examples = QMenu("Open &recent", file_menu), QMenu("Open an e&xample", file_menu)
        for name, example in EXAMPLES.items():
            self._examples.addAction(example.title).setData(PREFIX + name)
        for menu in (self._recent, self._examples):
            file_menu.insertMenu(self.actions["paste"], menu)
            menu.triggered.connect(self._open_source)
        file_menu.insertSeparator(self.actions["save"])
        file_menu.insertSeparator(self.actions["export"])
        file_menu.insertSeparator(self.actions["quit"])
        file_menu.aboutToShow.connect(self._list_sources)

    def _add_themes(self, view_menu: QMenu) -> None:
        menu, group = view_menu.addMenu("&Theme"), QActionGroup(self)
        for mode in MODES:
            action = group.addAction(menu.addAction(mode))
            action.setData(mode)
            action.setCheckable(True)
            action.setChecked(mode == self._appearance.mode)
        group.triggered.connect(self._choose_theme)

    def _toolbar(self, window: QMainWindow) -> QToolBar:
        self.toolbar = toolbar = window.addToolBar("Toolbar")
        toolbar.setMovable(False)
        toolbar.setIconSize(QSize(18, 18))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        for group in (["open", "save"], ["run", "compare", "stop"], ["export"]):
            toolbar.addActions([self.actions[name] for name in group])
            toolbar.addSeparator()
        toolbar.removeAction(toolbar.actions()[-1])
        spacer = QWidget()
        spacer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        toolbar.addWidget(spacer)
        for name in ("undo", "redo", "manual"):
            toolbar.addAction(self.actions[name])
            self.button(name).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.actions["open"].setIconText("Open")
        self.actions["save"].setIconText("Save")
        self.actions["export"].setIconText("Export")
        self.actions["compare"].setIconText("Compare")
        self.button("run").setObjectName("primary")
        exports = QMenu(toolbar)
        exports.addActions([self.actions["export"], self.actions["export_all"], self.actions["save_model"]])
        exports.addSeparator()
        exports.addAction(self.actions["semicolons"])
        self.button("export").setMenu(exports)
        self.button("export").setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        return toolbar

    def _list_sources(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(menu_text(path)).setData(str(path))
        can_open = self.actions["open"].isEnabled()
        self._recent.setEnabled(can_open and not self._recent.isEmpty())
        self._examples.setEnabled(can_open)

    def _choose(self) -> None:
        action = self.sender()
        assert isinstance(action, QAction)
        self.chosen.emit(action.data())

    def _open_source(self, action: QAction) -> None:
        self.source_chosen.emit(action.data())

    def _choose_theme(self, action: QAction) -> None:
        self._appearance.choose(action.data())

    def _enable(self) -> None:
        if (controller := self._controller) is None:
            for name, action in self.actions.items():
                action.setEnabled(name in FROM_THE_START)
            return
        for name, command in COMMANDS.items():
            is_offered = not (command.is_for_project and controller.model)
            self.actions[name].setEnabled(is_offered and bool(command.is_enabled(controller)))
        self.toolbar.setVisible(controller.model is None)
        self.actions["export"].setIconText(controller.subject.export_text)

    def _draw_icons(self) -> None:
        for name, command in COMMANDS.items():
            if command.icon:
                colour = self._appearance.theme.on_model if name == "run" else None
                self.actions[name].setIcon(self._appearance.icon(command.icon, colour))

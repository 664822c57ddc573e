"""The Table menu: every change to the selected columns or to the table, declared once."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from skt_desktop.gui import dialogs
from skt_desktop.gui.column_list import ColumnList
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.steps.columns import DescribeDialog, MergeDialog, MissingCodesDialog
from skt_desktop.gui.steps.patients import BinaryDialog, EventByDialog, FilterDialog
from skt_desktop.gui.steps.tables import AppendDialog, JoinDialog
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.recipe.column_changes import SetType
from skt_desktop.workflows.project import Request

ON_COLUMNS = {
    "missing": ("Declare &missing codes…", MissingCodesDialog),
    "describe": ("Give a &unit or a label…", DescribeDialog),
    "merge": ("Mer&ge categories…", MergeDialog),
    "binary": ("Make a &binary outcome…", BinaryDialog),
    "event_by": ("Predict the &event by a set time…", EventByDialog),
    "filter": ("&Filter patients…", FilterDialog),
}
ON_TABLES = {
    "append": ("&Append another site’s table…", AppendDialog),
    "join": ("&Join a table by identifier…", JoinDialog),
}


class TableMenu(QMenu):
    def __init__(self, controller: Controller, columns: ColumnList, parent: QWidget) -> None:
        super().__init__("&Table", parent)
        self._controller, self._columns = controller, columns
        self.commands = {
            "use": self.addAction("Use as &predictor", columns.use_selected),
            "leave_out": self.addAction("&Leave out", columns.leave_selected_out),
            "outcome": self.addAction("Use as &outcome", self._predict),
            "patient": self.addAction("Use as patient &column", self._identify),
        }
        self.types = self.addMenu("Change the &type to")
        for kind in ColumnKind:
            self.types.addAction(kind.value.capitalize()).setData(kind)
        for name, (text, _) in (ON_COLUMNS | ON_TABLES).items():
            if name in ("missing", "binary", "filter"):
                self.addSeparator()
            self.commands[name] = self.addAction(text)
            self.commands[name].setData(name)
        self.triggered.connect(self._carry_out)
        self.aboutToShow.connect(self._enable)
        controller.changed.connect(self._enable)
        controller.table.step_wanted.connect(self.ask)
        columns.menu_wanted.connect(self.popup)
        self._enable()

    def ask(self, name: str, columns: tuple[str, ...]) -> None:
        if self._controller.table.can_prepare:
            ON_COLUMNS[name][1](self._window(), self._controller, columns).open()

    def _window(self) -> QWidget:
        return self._columns.window()

    def _selected(self) -> tuple[str, ...]:
        return tuple(column.name for column in self._columns.selected())

    def _enable(self) -> None:
        is_open, count = self._controller.table.can_prepare, len(self._columns.selected())
        needs = {"use": count, "leave_out": count, "outcome": count == 1, "patient": count == 1}
        for name, action in self.commands.items():
            action.setEnabled(is_open and bool(needs.get(name, True)))
        self.types.setEnabled(is_open and count > 0)

    def _predict(self) -> None:
        self._controller.choose_outcome(self._selected()[0])

    def _identify(self) -> None:
        self._controller.edit_roles(patient=self._selected()[0])

    def _carry_out(self, action: QAction) -> None:
        choice = action.data()
        if isinstance(choice, ColumnKind):
            if names := tuple(c.name for c in self._columns.selected() if c.kind is not choice):
                self._controller.table.add_step(SetType(names, choice))
        elif choice in ON_COLUMNS:
            self.ask(choice, self._selected())
        elif choice in ON_TABLES and (
            path := dialogs.choose_table(self._window(), f"Choose the table to {choice}")
        ):
            self._controller.read_other(path, partial(self._ask_about_table, choice))

    def _ask_about_table(self, name: str, other: Request) -> None:
        ON_TABLES[name][1](self._window(), self._controller, other).open()

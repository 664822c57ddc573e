"""The Runs tab: every run of the project, to name, show, set side by side or delete."""

from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QShowEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QPushButton, QTableView, QWidget

from skt_desktop.core.report import Paragraph, Section
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.background import Background
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_of, describe, row_of
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.gui.table_view import PlainTable
from skt_desktop.reporting.scheme_words import scheme_name
from skt_desktop.reporting.shown import shown_with_interval
from skt_desktop.reporting.side_by_side import MOST_SIDE_BY_SIDE, side_by_side
from skt_desktop.workflows.project import MOST_UNNAMED, Run

HEADINGS = ("Name", "Method", "Outcome", "Held out (95% CI)", "Validation", "Made")
LONGEST_NAME = 60
MOST_LINES = 8
NAME_WIDTH = 110
GUIDE = Section(
    "Side by side",
    (
        Paragraph(f"To compare runs, select 2 to {MOST_SIDE_BY_SIDE} of them with Ctrl or Shift."),
        Paragraph(
            "A named run stays until you delete it, and so does each method’s last. Of the others the latest "
            f"{MOST_UNNAMED} are kept, or fewer on a very large table."
        ),
    ),
)


class RunsPage(SectionsView):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        lead = QWidget()
        super().__init__("Runs", controller, appearance, lead)
        self._runs: tuple[Run, ...] = ()
        self.table, self._cells = PlainTable("The runs"), QStandardItemModel(self)
        self.table.setModel(self._cells)
        self.table.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.table.setEditTriggers(
            QTableView.EditTrigger.DoubleClicked | QTableView.EditTrigger.EditKeyPressed
        )
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.buttons: dict[str, QPushButton] = {}
        for name, explanation, act in [
            ("Show", "See this run’s results in the other tabs.", self._show),
            ("Rename", "Give this run a name, which also keeps it.", self._rename),
            (
                "Restore its settings",
                "Go back to this run’s recipe, roles and settings. Undo returns.",
                self._restore,
            ),
            ("Delete…", "Remove the selected runs from the project.", self._delete),
        ]:
            self.buttons[name] = button = QPushButton(name, autoDefault=True)
            describe(button, name, explanation)
            button.clicked.connect(act)
        actions = row_of(None, *self.buttons.values())
        actions.addStretch(1)
        column_of(lead, self.table).addLayout(actions)
        self.comparer = Background(self)
        self.comparer.done.connect(self.show_sections)
        self.comparer.failed.connect(controller.show_failure)
        # Not at once, since a cell cannot be replaced while it is telling of its own change.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._list)
        self._cells.itemChanged.connect(self._take_name)
        self.table.selectionModel().selectionChanged.connect(self._compare)
        controller.changed.connect(self._timer.start)

    @property
    def selected(self) -> list[Run]:
        return [
            self._runs[row]
            for row in sorted(index.row() for index in self.table.selectionModel().selectedRows())
        ]

    def showEvent(self, event: QShowEvent) -> None:
        self._list()
        super().showEvent(event)

    def _list(self) -> None:
        project = self._controller.project
        runs = project.history[::-1] if project else ()
        if not self.isVisible():
            self.comparer.stop()
        if runs == self._runs or not self.isVisible():
            return
        wanted = {run.findings.model for run in self.selected} & {run.findings.model for run in runs}
        if runs and self._runs and runs[0].number > self._runs[0].number:
            # A new run takes the highlight, which would otherwise rest on an old one above Delete.
            wanted = set()
        self.table.clearSelection()
        self._runs, lines = runs, list(map(_line, runs))
        self._cells.clear()
        self._cells.setHorizontalHeaderLabels(HEADINGS)
        for line in lines:
            items = list(map(QStandardItem, line))
            for item in items[1:]:
                item.setEditable(False)
            self._cells.appendRow(items)
        self.table.resizeColumnsToContents()
        self.table.setColumnWidth(0, min(max(self.table.columnWidth(0), NAME_WIDTH), 2 * NAME_WIDTH))
        self.table.setFixedHeight(
            self.table.verticalHeader().defaultSectionSize() * (min(len(runs), MOST_LINES) + 2)
        )
        flags = QItemSelectionModel.SelectionFlag
        for row, run in enumerate(runs):
            if run.findings.model in wanted or (not wanted and run is self._controller.last_run):
                self.table.selectionModel().select(self._cells.index(row, 0), flags.Select | flags.Rows)
        self._compare()

    def _compare(self) -> None:
        runs = self.selected[::-1]
        for name, button in self.buttons.items():
            button.setEnabled(len(runs) == 1 or (name == "Delete…" and bool(runs)))
        self.comparer.stop()
        self.show_sections((GUIDE,))
        if 1 < len(runs) <= MOST_SIDE_BY_SIDE:
            named = {f"{run.number}. {run.name or run.findings.label}": run.findings for run in runs}
            self.comparer.start(partial(side_by_side, named))

    def _show(self) -> None:
        self._controller.runs.show(self.selected[0].number)
        self._controller.summary_wanted.emit()

    def _rename(self) -> None:
        self.table.edit(self.table.selectionModel().selectedRows()[0])

    def _take_name(self, item: QStandardItem) -> None:
        self._controller.runs.rename(
            self._runs[item.row()].number, " ".join(item.text().split())[:LONGEST_NAME]
        )

    def _restore(self) -> None:
        self._controller.runs.restore(self.selected[0])

    def _delete(self) -> None:
        runs = self.selected
        if dialogs.may_delete(self, [run.label for run in runs]):
            self._controller.runs.delete({run.number for run in runs})


def _line(run: Run) -> tuple[str, ...]:
    findings, first = run.findings, run.findings.estimates[0]
    figure = f"{first.measure.short or first.measure.label} {shown_with_interval(first)}"
    return (
        run.label,
        findings.label,
        findings.cohort.target.label,
        figure,
        scheme_name(findings.plan),
        run.made_at,
    )

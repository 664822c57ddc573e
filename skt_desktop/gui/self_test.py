"""The self-test's dialog. It shares nothing with the open project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QProgressBar,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from skt_desktop.core.errors import SktError
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.background import POLL_MS
from skt_desktop.gui.controls import (
    OneLine,
    ProblemLabel,
    WrappedLabel,
    column_of,
    frame,
    label,
    row_of,
)
from skt_desktop.gui.recent import usual_paper
from skt_desktop.render.pdf import pdf_steps
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.render.theme import font
from skt_desktop.selftest import catalogue
from skt_desktop.selftest.check import Check, Outcome
from skt_desktop.selftest.record import COLUMNS, REMEDY, SCOPE, record_of, verdict
from skt_desktop.selftest.sitting import Sitting
from skt_desktop.workflows.jobs import Done, Job, SlicedJob, ThreadJob
from skt_desktop.workflows.writing import write_files

NAME, EXPECTED, FOUND, TOLERANCE, RESULT = range(len(COLUMNS))
WIDTHS = {EXPECTED: 210, FOUND: 210, TOLERANCE: 80, RESULT: 70}
ROW_HEIGHT = 26


class CheckList(QTableWidget):
    """Every check under its group's heading, filled in as its outcome comes."""

    def __init__(self, groups: catalogue.Groups, appearance: Appearance) -> None:
        super().__init__(0, len(COLUMNS))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self._appearance = appearance
        self._rows: dict[Check, int] = {}
        self.setAccessibleName("The checks")
        self.setHorizontalHeaderLabels(COLUMNS)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in WIDTHS.items():
            self.setColumnWidth(column, width)
        for group, checks in groups.items():
            self._put(self._new_row(), NAME, group).setFont(font(13, strong=True))
            for check in checks:
                row = self._rows[check] = self._new_row()
                self._put(row, NAME, check.name)
                self._put(row, EXPECTED, check.expected_text)
                self._put(row, TOLERANCE, check.tolerance_text)

    @property
    def chosen(self) -> Check | None:
        return next((check for check, row in self._rows.items() if row == self.currentRow()), None)

    def choose(self, check: Check) -> None:
        self.setCurrentCell(self._rows[check], NAME)

    def show_outcome(self, outcome: Outcome) -> None:
        row, theme = self._rows[outcome.check], self._appearance.theme
        icon, colour = ("good", theme.model) if outcome.has_passed else ("failed", theme.event)
        self._put(row, FOUND, outcome.found_text)
        result = self._put(row, RESULT, outcome.result)
        result.setIcon(self._appearance.icon(icon, colour))
        result.setForeground(QColor(colour))
        # It follows the run until the user picks a line to read.
        if not self.selectedIndexes():
            self.scrollToItem(result)

    def _new_row(self) -> int:
        self.insertRow(self.rowCount())
        return self.rowCount() - 1

    def _put(self, row: int, column: int, text: str) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setToolTip(as_tooltip(text))
        self.setItem(row, column, item)
        return item


class SelfTestDialog(QDialog):
    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self.setWindowTitle("Self-test")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sitting = Sitting(catalogue.GROUPS)
        self._shown: dict[Check, Outcome] = {}
        self._job: tuple[Job, Callable[[Any], None]] | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

        self.heading = label("Checking this copy of SKT…", "heading")
        scope, self.advice, self.detail = WrappedLabel("muted"), ProblemLabel(), WrappedLabel("note")
        self.bar = QProgressBar(maximum=len(self.sitting.checks), textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.list = CheckList(self.sitting.groups, appearance)
        self.list.itemSelectionChanged.connect(self._describe)
        card = frame("card")
        column_of(card, self.list, margins=(4, 4, 4, 4))
        self.status, self.problem = OneLine("muted"), ProblemLabel()
        self.save = QPushButton("Save the record as PDF…", autoDefault=False)
        self.save.setEnabled(False)
        self.save.setObjectName("confirm")
        self.save.clicked.connect(self._save)
        self.leave = QPushButton("Stop", autoDefault=False)
        self.leave.clicked.connect(self.reject)
        buttons = row_of(None, self.status, self.save, self.leave)
        buttons.setStretch(0, 1)
        parts = self.heading, scope, self.bar, self.advice, card, self.detail, self.problem
        column_of(self, *parts, margins=(20, 16, 20, 16), spacing=12).addLayout(buttons)
        scope.show_text(SCOPE)
        self.leave.setFocus()
        self._describe()
        room = self.screen().availableSize() * 0.9
        self.resize(min(1060, room.width()), min(680, room.height()))
        self._start(ThreadJob(self.sitting.compute), self._draw)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def done(self, result: int) -> None:
        """It waits for the worker, which has a folder to remove."""
        self._timer.stop()
        if self._job:
            job, self._job = self._job[0], None
            job.stop()
            if isinstance(job, ThreadJob):
                job.thread.join()
        super().done(result)

    def _start(self, job: Job, then: Callable[[Any], None]) -> None:
        self._job = job, then
        self._timer.start()
        job.start()

    def _poll(self) -> None:
        if not self._job:
            return
        job, then = self._job
        job.advance()
        # Read before the outcomes, so that none can come between the two.
        ending = job.ending
        self._show_outcomes()
        if ending:
            self._job = None
            self._timer.stop()
            if isinstance(ending, Done):
                then(ending.result)
            else:
                self._fail(ending.error)

    def _show_outcomes(self) -> None:
        for outcome in self.sitting.outcomes[len(self._shown) :]:
            self._shown[outcome.check] = outcome
            self.list.show_outcome(outcome)
            self.bar.setValue(len(self._shown))
            self.status.setText(f"{len(self._shown)} of {len(self.sitting.checks)} checks done")
            self._describe()

    def _draw(self, _: None) -> None:
        self._start(SlicedJob(self.sitting.draw()), self._finish)

    def _finish(self, _: None) -> None:
        self.heading.setText(verdict(self.sitting))
        self.bar.hide()
        self.leave.setText("Close")
        self.save.setEnabled(True)
        self.save.setFocus()
        if failures := self.sitting.failures:
            self.advice.show_text(REMEDY)
            self.list.choose(failures[0].check)
        elif not self.list.chosen:
            self.list.scrollToTop()

    def _fail(self, error: SktError) -> None:
        self.problem.show_problem(error)
        self.status.setText("")
        self.leave.setText("Close")
        self.save.setEnabled(self.sitting.is_finished)
        if not self.sitting.is_finished:
            self.heading.setText("The self-test could not be finished.")

    def _describe(self) -> None:
        if (check := self.list.chosen) is None:
            self.detail.show_text("Select a check to see it in full, and where its known value comes from.")
            return
        found = f"  Found: {self._shown[check].found_text}" if check in self._shown else ""
        self.detail.show_text(
            f"{check.name}. Source: {check.source}.\nExpected: {check.expected_text}.{found}"
        )

    def _save(self) -> None:
        if path := dialogs.choose_file_to_save(
            self, f"SKT self-test {self.sitting.started:%Y-%m-%d}", "pdf", None
        ):
            self.save.setEnabled(False)
            self.problem.show_problem(None)
            self.status.setText("Saving the record…")
            self._start(
                SlicedJob(pdf_steps(record_of(self.sitting, usual_paper()))), partial(self._write, path)
            )

    def _write(self, path: Path, pdf: bytes) -> None:
        self._start(ThreadJob(partial(write_files, {path: pdf}, ())), partial(self._saved, path))

    def _saved(self, path: Path, _: None) -> None:
        self.save.setEnabled(True)
        self.status.setText(f"Saved {path}")

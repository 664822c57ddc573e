"""What was found among some recordings, and the few things that their files may not say."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Amount
from skt_desktop.core.text import counted
from skt_desktop.gui import dialogs
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Form, OneLine, WrappedLabel, column_of, describe, row_of
from skt_desktop.gui.live_dialog import LiveDialog
from skt_desktop.gui.settings_form import AmountBox
from skt_desktop.tables.recordings.limits import LEAST_RATE_HZ, MOST_RATE_HZ
from skt_desktop.tables.recordings.survey import Sought
from skt_desktop.workflows.project import Request
from skt_desktop.workflows.recordings import Glance, glance_at

WIDTH = 600
GUIDE = (
    "Each recording becomes a row of T-wave features. For a sensor layout of your own, or files that are "
    "named another way, put a recordings.toml beside them, as the manual shows under Heart recordings."
)
RATE = Amount(
    "Sample rate (Hz)",
    "For text files that have no column of times.",
    LEAST_RATE_HZ,
    MOST_RATE_HZ,
    "From the files",
)


class RecordingsDialog(LiveDialog):
    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        paths: tuple[Path, ...],
        then: Callable[[Request], None] | None = None,
    ) -> None:
        """`then` takes the table, in place of a new project."""
        super().__init__(parent, "Open recordings", "Measure", is_quick=False)
        self._controller, self._paths, self._then = controller, paths, then
        self._glance: Glance | None = None
        self._diagnoses: str | None = None
        self.found, heading, guide = WrappedLabel("effect"), WrappedLabel("heading"), WrappedLabel("muted")
        heading.show_text(paths[0].name if len(paths) == 1 else counted(len(paths), "file"))
        guide.show_text(GUIDE)
        self.rate, self.ecg = (
            AmountBox(RATE),
            QLineEdit(placeholderText="By its name, or type a name or a number"),
        )
        self.ecg.setTextMargins(3, 0, 0, 0)
        self.table, self.choose, self.drop = OneLine(), QPushButton("Choose…"), QPushButton("None")
        describe(self.choose, "Choose the table of diagnoses", "One of its columns must name the recordings.")
        describe(self.drop, "Use no table of diagnoses", "Measure the recordings alone.")
        for button in (self.choose, self.drop):
            button.setAutoDefault(False)
        diagnoses, form = QWidget(), Form()
        row_of(diagnoses, self.table, self.choose, self.drop).setStretch(0, 1)
        form.setSpacing(8)
        form.add("Diagnoses", diagnoses, "A table with a row for each recording, and the outcome to predict.")
        form.add(RATE.label, self.rate, RATE.help)
        form.add("ECG channel", self.ecg, "The channel that times the beats. It is not measured as a site.")
        layout = column_of(self, self.found, self.problem, self.buttons, margins=(20, 16, 20, 16), spacing=12)
        layout.insertLayout(0, column_of(None, heading, guide, spacing=4))
        layout.insertLayout(1, form)
        layout.insertStretch(4)
        self.setMinimumWidth(WIDTH)
        self.rate.textEdited.connect(self.refresh)
        self.ecg.textEdited.connect(self.refresh)
        self.choose.clicked.connect(self._choose_table)
        self.drop.clicked.connect(self._drop_table)
        self.accepted.connect(self._measure)

    def open(self) -> None:
        self.refresh()
        self.rate.setFocus()
        super().open()

    def work(self) -> Callable[[Monitor], object]:
        given: dict[str, Any] = {"rate_hz": self.rate.amount, "ecg": self.ecg.text().strip() or None}
        given["diagnoses"] = self._diagnoses
        return partial(
            glance_at, Sought(self._paths, {key: each for key, each in given.items() if each is not None})
        )

    def show_waiting(self) -> None:
        self.found.show_text("Looking at the files…")

    def succeed(self, result: object) -> None:
        assert isinstance(result, Glance)
        super().succeed(result)
        self._glance, found = result, result.survey
        self.found.show_text(" ".join([result.text, *found.remarks]))
        self.problem.show_problem(result.problem)
        self.confirm.setEnabled(not result.are_all_unreadable)
        self.drop.setEnabled(found.diagnoses is not None)
        self.table.setText(
            f"{found.diagnoses.table.name}: {found.diagnoses.matched:,} matched by '{found.diagnoses.key}'"
            if found.diagnoses
            else "None"
        )

    def fail(self, error: SktError) -> None:
        super().fail(error)
        self.found.show_text("")
        self.table.setText(Path(self._diagnoses or "").name)
        self.drop.setEnabled(True)

    def _choose_table(self) -> None:
        if path := dialogs.choose_table(self, "Choose the table of diagnoses", near=self._paths[0]):
            self._diagnoses = path
            self.refresh()

    def _drop_table(self) -> None:
        self._diagnoses = ""
        self.refresh()

    def _measure(self) -> None:
        assert self._glance is not None
        self._controller.opener.measure(self._glance.survey, self._then)

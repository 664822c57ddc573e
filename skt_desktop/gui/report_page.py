"""The Report tab: what the user adds to the report, beside its pages."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from skt_desktop.core.report import Paper
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller, Subject
from skt_desktop.gui.controls import Chooser, OneLine, ScrollingPage, label, row_of
from skt_desktop.gui.page_preview import PagePreview
from skt_desktop.gui.recent import remember_paper
from skt_desktop.reporting.document import LONGEST, PARTS, ReportOptions
from skt_desktop.reporting.exploring.document import OWN_PARTS
from skt_desktop.workflows.project import Exploration, Result

SIDE_WIDTH = 224
TYPING_MS = 300


class ReportPage(QWidget):
    """The preview is made only while it can be seen."""

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._shown: tuple[Result, ReportOptions] | None = None
        self.subject, self.paper = Chooser(), Chooser()
        self.paper.offer([paper.value for paper in Paper], list(Paper))
        self.title = QLineEdit(maxLength=LONGEST["title"], placeholderText="The method and outcome")
        self.authors = QLineEdit(maxLength=LONGEST["authors"])
        self.notes = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="Whom the model is for, and how the data were gathered"
        )
        self.notes.setMinimumHeight(64)
        self.parts = {key: QCheckBox(text) for key, text in PARTS.items()}
        self.preview, self.position = PagePreview(appearance), OneLine("muted")

        side = ScrollingPage("panel")
        side.setFixedWidth(SIDE_WIDTH)
        side.body.setSpacing(3)
        self._captions = {}
        for name, control in [
            *(("Report of", self.subject), ("Title", self.title), ("Authors", self.authors)),
            *(("Notes", self.notes), ("Paper", self.paper)),
        ]:
            control.setAccessibleName(name)
            self._captions[control] = label(name, "caption")
            side.body.addWidget(self._captions[control])
            side.body.addWidget(control, stretch=int(control is self.notes))
        for part in (label("After page one", "caption"), *self.parts.values(), self.position):
            side.body.addWidget(part)
        row_of(self, side, self.preview, spacing=0).setStretch(1, 1)

        self._timer = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._timer.timeout.connect(self._show_report)
        for signal in (
            self.title.textEdited,
            self.authors.textEdited,
            self.notes.textChanged,
            self.paper.activated,
        ):
            signal.connect(self._edit)
        for tick in self.parts.values():
            tick.clicked.connect(self._edit)
        self.subject.activated.connect(self._choose_subject)
        self.preview.moved.connect(self._show_position)
        controller.opened.connect(self._show_options)
        controller.changed.connect(self._show_report)

    @property
    def is_settled(self) -> bool:
        return not self._timer.isActive() and self.preview.is_settled

    @property
    def subjects(self) -> list[Subject]:
        return [each for each in Subject if self._controller.result_of(each)]

    def showEvent(self, event: QShowEvent) -> None:
        self._show_subjects()
        self._timer.start(0)

    def _show_options(self) -> None:
        assert self._controller.project is not None
        options = self._controller.project.report
        self.title.setText(options.title)
        self.authors.setText(options.authors)
        self.paper.show_value(options.paper)
        for key, tick in self.parts.items():
            tick.setChecked(key not in options.omitted)
        # Last, since this one reports its change.
        self.notes.setPlainText(options.notes)

    def _edit(self) -> None:
        omitted = frozenset(key for key, tick in self.parts.items() if not tick.isChecked())
        texts = self.title.text(), self.authors.text(), self.notes.toPlainText()
        self._controller.describe_report(ReportOptions(*texts, self.paper.value(), omitted))
        remember_paper(self.paper.value())
        self._timer.start(TYPING_MS)

    def _choose_subject(self) -> None:
        self._controller.show_subject(self.subject.value())

    def _show_subjects(self) -> None:
        self.subject.offer([each.value for each in self.subjects], self.subjects)
        self.subject.show_value(self._controller.subject)
        for part in (self.subject, self._captions[self.subject]):
            part.setVisible(len(self.subjects) > 1)
        for key, tick in self.parts.items():
            tick.setVisible(key in OWN_PARTS or not isinstance(self._controller.shown_result, Exploration))

    def _show_report(self) -> None:
        project, result = self._controller.project, self._controller.shown_result
        if project is None or result is None or not self.isVisible():
            return
        self._show_subjects()
        if self._shown != (result, project.report):
            is_revision = self._shown is not None and self._shown[0] is result
            self._shown = result, project.report
            self.preview.show_report(result.report(project.report), is_revision=is_revision)

    def _show_position(self) -> None:
        pages, seen = self.preview.pages, self.preview.in_sight
        self.position.setText(f"Page {seen[0] + 1} of {len(pages)}" if pages and seen else "")

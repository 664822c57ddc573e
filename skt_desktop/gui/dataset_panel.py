"""The Dataset panel: what is open, what to predict, and from which columns."""

from PySide6.QtWidgets import QLineEdit, QTabWidget, QTextBrowser, QToolButton, QWidget

from skt_desktop.core.errors import DataError, EventNotNamedError, UnsuitedError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Bullets
from skt_desktop.core.text import counted, listed, percent
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.column_list import ColumnList
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import (
    Chooser,
    Form,
    Hint,
    OneLine,
    ProblemLabel,
    ScrollingPage,
    column_of,
    restyle,
    row_of,
)
from skt_desktop.gui.recipe_list import RecipeList
from skt_desktop.gui.table_menu import TableMenu
from skt_desktop.render.rich_text import block_html
from skt_desktop.tables.checks.concerns import Subtopic, Topic
from skt_desktop.tables.columns import Column
from skt_desktop.tables.data_check import DataCheck
from skt_desktop.tables.target import MOST_CLASSES, class_counts, find_event, outcome_kind
from skt_desktop.workflows.review import Review

LEAST_WIDTH = 380
FILTER_WIDTH = 128
MOST_NOTES = 200


def _counts(review: Review) -> str:
    rows = review.request.dataset.row_count
    start = f"{rows:,} rows from " if review.patients < rows else ""
    gaps = f", {counted(review.gaps, 'gap')}" if review.gaps else ""
    return (
        f"{start}{counted(review.patients, 'patient')}, {counted(len(review.predictors), 'predictor')}{gaps}"
    )


def _held_back(check: DataCheck) -> str:
    """A follow-up time is left out for when it is known, whether or not it tells the outcome."""
    held = [concern for concern in check.concerns if concern.topic is Topic.GIVEAWAY]
    if not held:
        return ""
    are_later = [check.subtopics.get(concern) is Subtopic.LATER for concern in held]
    names = listed([name for concern in held for name in concern.columns], most=1)
    if any(are_later) and not all(are_later):
        return f"Giveaway or known later, so left out: {names}"
    return f"{(Subtopic.LATER if all(are_later) else Topic.GIVEAWAY).value}, so left out: {names}"


class DatasetPanel(ScrollingPage):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__("panel")
        self.setMinimumWidth(LEAST_WIDTH)
        self._controller, self._appearance = controller, appearance
        self.name, self.counts = OneLine("strong"), OneLine("muted")
        self.outcome = Chooser("Choose the column to predict")
        self.outcome_type, self.event_chooser, self.patient = (
            Chooser(),
            Chooser("Choose the event"),
            Chooser(),
        )
        self.classes = OneLine("muted")
        self.problem = ProblemLabel()
        self.columns = ColumnList(controller, appearance)
        self.filter = QLineEdit(placeholderText="Filter columns", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter columns")
        self.notes = QTextBrowser()
        self.notes.setAccessibleName("Notes on the data")
        self.recipe = RecipeList(controller)
        self.menu = TableMenu(controller, self.columns, self)
        self.prepare = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.prepare.setText("Prepare")
        self.prepare.setObjectName("dropdown")
        self.prepare.setToolTip("Change the selected columns, filter patients, or bring in another table")
        self.prepare.setMenu(self.menu)
        self.check = Hint()
        self.tabs = QTabWidget()
        self.tabs.setObjectName("small")
        self.tabs.tabBar().setAccessibleName("Pages on the table")
        for page, title in [(self.columns, "Columns"), (self.recipe, "Recipe"), (self.notes, "Notes")]:
            self.tabs.addTab(page, title)
        corner = QWidget()
        self.filter.setFixedWidth(FILTER_WIDTH)
        row_of(corner, self.filter)
        self.tabs.setCornerWidget(corner)

        self._form = Form()
        self._form.add("Outcome", self.outcome, "The column that the model will predict.")
        self._form.add("Type", self.outcome_type, "Whether the outcome's values are classes or amounts.")
        self._form.add("Event", self.event_chooser, "The value whose risk is predicted.")
        self._form.add("Classes", self.classes, "The outcome's classes, and the rows that each has.")
        self._form.add(
            "Patient",
            self.patient,
            "The column that names the patient. One patient's rows stay together, so that no model is "
            "tested on a patient that it has seen.",
        )
        layout = self.body
        layout.setSpacing(6)
        top = row_of(None, self.prepare)
        top.insertLayout(0, column_of(None, self.name, self.counts, spacing=0), stretch=1)
        layout.addLayout(top)
        layout.addLayout(self._form)
        for part in (self.problem, self.check, self.tabs):
            layout.addWidget(part, stretch=part is self.tabs)

        self.outcome.activated.connect(self._choose_outcome)
        self.outcome_type.activated.connect(self._choose_type)
        self.event_chooser.activated.connect(self._choose_event)
        self.patient.activated.connect(self._choose_patient)
        self.filter.textChanged.connect(self._narrow)
        self.check.clicked.connect(controller.check_wanted)
        controller.opened.connect(self._start_afresh)
        controller.dataset_changed.connect(self._load)
        controller.reviewed.connect(self._show_review)
        controller.request_changed.connect(self._refresh)
        controller.run_refused.connect(self._ask)
        appearance.changed.connect(self._show_review)

    def _choose_outcome(self) -> None:
        self._controller.choose_outcome(self.outcome.value())

    def _choose_type(self) -> None:
        column, continuous = self._outcome_column(), self.outcome_type.value()
        if outcome_kind(column, continuous) is not outcome_kind(
            column, self._controller.request.roles.continuous
        ):
            self._controller.edit_roles(continuous=continuous, event=None)

    def _choose_event(self) -> None:
        event = self.event_chooser.value()
        if event != find_event(self._outcome_column(), self._controller.request.roles.event):
            self._controller.edit_roles(event=event)

    def _choose_patient(self) -> None:
        self._controller.edit_roles(patient=self.patient.value() or None)

    def _ask(self) -> None:
        for chooser in (self.outcome, self.event_chooser):
            if chooser.property("wanted"):
                chooser.setFocus()
                chooser.showPopup()

    def _outcome_column(self) -> Column:
        request = self._controller.request
        return request.dataset.columns[str(request.roles.outcome)]

    def _load(self) -> None:
        names = list(self._controller.request.dataset.columns)
        self.outcome.offer(names, names)
        self.patient.offer(["None", *names], ["", *names])
        steps = len(self._controller.request.dataset.recipe)
        self.tabs.setTabText(1, f"Recipe ({steps})" if steps else "Recipe")

    def _start_afresh(self) -> None:
        self.filter.clear()
        self.columns.clearSelection()
        self.tabs.setCurrentWidget(self.columns)

    def _narrow(self, text: str) -> None:
        self.columns.source.narrow(text)
        self.tabs.setCurrentWidget(self.columns)

    def _refresh(self) -> None:
        if self._controller.project is None:
            return
        dataset, roles = self._controller.request.dataset, self._controller.request.roles
        self.name.setText(dataset.name)
        self.outcome.show_value(roles.outcome)
        self.patient.show_value(roles.patient or "")
        self._refresh_outcome()

        problem = self._controller.problem
        restyle(self.outcome, "wanted", roles.outcome is None)
        restyle(self.event_chooser, "wanted", isinstance(problem, EventNotNamedError))
        is_ours = isinstance(problem, DataError) and not isinstance(problem, UnsuitedError)
        self.problem.show_problem(problem if is_ours and roles.outcome else None)

    def _show_review(self) -> None:
        if self._controller.project is None:
            return
        review, rows = self._controller.review, self._controller.request.dataset.row_count
        self.counts.setText(_counts(review) if review else f"{counted(rows, 'row')}, being checked…")
        notes, concerns = (review.notes, review.check.concerns) if review else ((), ())
        self.tabs.setTabText(2, f"Notes ({len(notes):,})" if notes else "Notes")
        shown = Bullets.first(notes or ("Nothing was skipped, changed or left out.",), MOST_NOTES)
        self.notes.setHtml(block_html(shown, self._appearance.theme))
        held = _held_back(review.check) if review else ""
        text = held or f"Data check: {counted(len(concerns), 'point')} to look at"
        self.check.show_hint(text if concerns else "", is_urgent=bool(held))

    def _refresh_outcome(self) -> None:
        roles = self._controller.request.roles
        kind, has_classes = None, False
        if roles.outcome is not None and (column := self._outcome_column()).distinct > 1:
            kind = outcome_kind(column, roles.continuous)
            options = [False, True] if column.is_numeric else [False]
            self.outcome_type.offer(
                [outcome_kind(column, each).value.capitalize() for each in options], options
            )
            self.outcome_type.show_value(kind is OutcomeKind.CONTINUOUS)
            if kind is OutcomeKind.BINARY:
                counts = class_counts(column)
                total = sum(counts.values())
                texts = [
                    f"{value}   ({count:,}, {percent(count / total)})" for value, count in counts.items()
                ]
                self.event_chooser.offer(texts, list(counts))
                self.event_chooser.show_value(find_event(column, roles.event))
            elif has_classes := kind is OutcomeKind.CLASSES and column.distinct <= MOST_CLASSES:
                self.classes.setText(", ".join(f"{name} ({n:,})" for name, n in class_counts(column).items()))
        self._form.setRowVisible(self.classes, has_classes)
        self._form.setRowVisible(self.outcome_type, kind is not None)
        self._form.setRowVisible(self.event_chooser, kind is OutcomeKind.BINARY)

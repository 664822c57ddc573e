"""Dialogs that sort patients by a condition: a binary outcome, an event by a set time, and a filter."""

from PySide6.QtWidgets import QLineEdit, QWidget

from skt_desktop.core.errors import DataError
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Chooser, column_chooser
from skt_desktop.gui.steps.base import StepDialog
from skt_desktop.gui.steps.pickers import ConditionRows
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Step
from skt_desktop.tables.recipe.conditions import typed_number
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.target import resolve_target
from skt_desktop.tables.timed_outcome import event_by_name, propose_event_by, unit_of_time


class BinaryDialog(StepDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        guide = "The new outcome says yes where the condition holds, as in “grade 2 or more”."
        super().__init__(parent, controller, "Make a binary outcome", guide)
        self.rows = ConditionRows(self, next(iter(names), self.roles.outcome))
        self.name = QLineEdit()
        self.add("Name", self.name, "What the new outcome is called.")

    def step(self) -> Step | None:
        condition = self.rows.condition()
        self.name.setPlaceholderText(condition.name_in(self.dataset) if condition else "")
        name = self.name.text().strip() or self.name.placeholderText()
        return MakeBinary(condition, name) if condition else None


class EventByDialog(StepDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        guide = (
            "A patient followed for only a short while is not known to be event-free. The new outcome is the "
            "event by a set time, and those whose follow-up ended earlier without it are left out."
        )
        super().__init__(parent, controller, "Predict the event by a set time", guide)
        review = controller.review
        is_current = review is not None and review.request.roles == self.roles
        proposal = (
            review.check.proposal if review and is_current else propose_event_by(self.dataset, self.roles)
        )
        numbers = [
            c.name for c in self.dataset.columns.values() if c.kind is ColumnKind.NUMBER and c.distinct > 2
        ]
        self.time = column_chooser(numbers, None)
        self.time.setPlaceholderText("Choose the column")
        self.time.show_value(proposal.time if proposal else next(iter(names), None))
        self.event_time = Chooser()
        self.event_time.offer(["The follow-up time", *numbers], ["", *numbers])
        self.event_time.show_value((proposal and proposal.event_time) or "")
        self.horizon, self.name = QLineEdit(cell_text(proposal.horizon) if proposal else ""), QLineEdit()
        self.add("Follow-up time", self.time, "The time to the event or, without one, to the last follow-up.")
        self.add("Time of event", self.event_time, "Another column, if follow-up runs on after the event.")
        self.add("By time", self.horizon, "In the unit of the follow-up time.")
        self.add("Name", self.name, "What the new outcome is called.")
        self.horizon.setFocus()
        self.horizon.selectAll()

    def step(self) -> Step | None:
        target = resolve_target(self.dataset, self.roles)
        if not target.event:
            raise DataError(
                f"The outcome '{target.column}' is not binary. Make a binary outcome from it first."
            )
        if (time := self.time.value()) is None:
            return None
        clock = self.dataset.columns[time]
        self.horizon.setPlaceholderText(f"Its values run from {clock.outline} {unit_of_time(clock)}")
        if not self.horizon.text().strip():
            return None
        horizon = typed_number(self.horizon.text())
        self.name.setPlaceholderText(event_by_name(self.dataset, target.column, target.event, time, horizon))
        name = self.name.text().strip() or self.name.placeholderText()
        return EventBy(target.column, target.event, time, horizon, name, self.event_time.value() or None)


class FilterDialog(StepDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        guide = "Only the rows where the condition holds are kept. The report gives only the counts."
        super().__init__(parent, controller, "Filter patients", guide)
        self.rows = ConditionRows(self, next(iter(names), None))

    def step(self) -> Step | None:
        condition = self.rows.condition()
        return Filter(condition) if condition else None

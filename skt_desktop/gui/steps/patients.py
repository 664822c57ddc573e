"""Dialogs that sort patients by a condition: a binary outcome, an event by a set time, and a filter."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QWidget

from skt_desktop.core.errors import DataError
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Chooser, OneLine, column_chooser
from skt_desktop.gui.steps.base import StepDialog
from skt_desktop.gui.steps.pickers import ConditionRows
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Step
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.target import resolve_target
from skt_desktop.tables.timed_outcome import (
    event_by_name,
    follow_up_range,
    propose_event_by,
    timing_step,
    typed_time,
    unit_of_time,
)


class BinaryDialog(StepDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        guide = "The new outcome says yes where the condition holds, as in “grade 2 or more”."
        super().__init__(parent, controller, "Make a binary outcome", guide)
        self.rows = ConditionRows(self, next(iter(names), self.roles.outcome or [*self.dataset.columns][-1]))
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
        # An outcome that is already timed has its time changed.
        proposal = self.replaced = timing_step(self.dataset, self.roles.outcome)
        if proposal is None:
            is_current = review is not None and review.request.roles == self.roles
            proposal = (
                review.check.proposal if review and is_current else propose_event_by(self.dataset, self.roles)
            )
        numbers = [
            c.name for c in self.dataset.columns.values() if c.kind is ColumnKind.NUMBER and c.distinct > 2
        ]
        self.time = column_chooser(numbers, None)
        self.time.setPlaceholderText("Choose the column")
        self.time.show_value(proposal and proposal.time)
        self.event_time = Chooser()
        self.event_time.offer(["The follow-up time", *numbers], ["", *numbers])
        self.event_time.show_value((proposal and proposal.event_time) or "")
        self.horizon, self.name = QLineEdit(cell_text(proposal.horizon) if proposal else ""), QLineEdit()
        self.add("Follow-up time", self.time, "The time to the event or, without one, to the last follow-up.")
        self.span = OneLine("muted")
        self.form.add("Runs from", self.span, "The shortest and the longest follow-up.")
        self.add("Time of event", self.event_time, "Another column, if follow-up runs on after the event.")
        self.add("By time", self.horizon, "In the follow-up time's unit, or with its own, as in 2 years.")
        self._caption = self.form.caption_of(self.horizon)
        others = {
            n: c for n, c in self.dataset.columns.items() if not (self.replaced and n == self.roles.outcome)
        }
        self._others = replace(self.dataset, columns=others)
        self.add("Name", self.name, "What the new outcome is called.")
        if proposal:
            self.horizon.setFocus()
        self.horizon.selectAll()

    def step(self) -> Step | None:
        column, event = self._event()
        if (time := self.time.value()) is None:
            return None
        clock = self.dataset.columns[time]
        unit = unit_of_time(clock)
        self.span.setText(follow_up_range(clock))
        self._caption.setText(f"By time ({unit})" if unit else "By time")
        if not self.horizon.text().strip():
            return None
        horizon = typed_time(self.horizon.text(), clock)
        self.name.setPlaceholderText(event_by_name(self._others, column, event, time, horizon))
        name = self.name.text().strip() or self.name.placeholderText()
        return EventBy(column, event, time, horizon, name, self.event_time.value() or None)

    def _event(self) -> tuple[str, str]:
        if isinstance(self.replaced, EventBy):
            return self.replaced.column, self.replaced.event
        if self.roles.outcome is None:
            raise DataError("First close this, and choose the outcome in the Dataset panel.")
        target = resolve_target(self.dataset, self.roles)
        if not target.event:
            raise DataError(
                f"The outcome '{target.column}' is not binary. Make a binary outcome from it first."
            )
        return target.column, target.event


class FilterDialog(StepDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        guide = "Only the rows where the condition holds are kept. The report gives only the counts."
        super().__init__(parent, controller, "Filter patients", guide)
        self.rows = ConditionRows(self, next(iter(names or self.predictors), None))

    def step(self) -> Step | None:
        condition = self.rows.condition()
        return Filter(condition) if condition else None

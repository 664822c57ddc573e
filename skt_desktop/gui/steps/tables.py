"""Dialogs that bring in another table."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import column_chooser
from skt_desktop.gui.steps.base import StepDialog
from skt_desktop.tables.dataset import Step
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.join import Join
from skt_desktop.workflows.project import Request


class AppendDialog(StepDialog):
    def __init__(self, parent: QWidget, controller: Controller, other: Request) -> None:
        guide = f"The rows of {other.dataset.name} go under these, with columns matched by name."
        super().__init__(parent, controller, "Append another site’s table", guide, other.dataset)
        self._suggested = start = Append.suggested(
            self.dataset, other.dataset, self.roles.patient, other.roles.patient
        )
        self.site_column, self.this_site = QLineEdit(start.site_column), QLineEdit(start.this_site)
        self.other_site = QLineEdit(start.other_site)
        self.patients_differ = QCheckBox("Each site numbers its own patients")
        self.add("Site column", self.site_column, "The new column that says where each row is from.")
        self.add("These rows", self.this_site, "The site of the rows that are open.")
        self.add("New rows", self.other_site, "The site of the rows to append.")
        self.add("Identifiers", self.patients_differ, "Otherwise an identifier that both use is one patient.")
        is_first = not any(isinstance(step, Append) for step in self.dataset.steps)
        for control in (self.site_column, self.this_site):
            self.form.setRowVisible(control, is_first)

    def step(self) -> Step | None:
        column, here, there = (
            line.text().strip() for line in (self.site_column, self.this_site, self.other_site)
        )
        return replace(
            self._suggested,
            site_column=column,
            this_site=here,
            other_site=there,
            patients_differ=self.patients_differ.isChecked(),
        )


class JoinDialog(StepDialog):
    def __init__(self, parent: QWidget, controller: Controller, other: Request) -> None:
        guide = f"The columns of {other.dataset.name} go beside these. A row with no match gets gaps."
        super().__init__(parent, controller, "Join a table by identifier", guide, other.dataset)
        self._other = other.dataset
        start = Join.suggested(self.dataset, other.dataset, self.roles.patient, other.roles.patient)
        self.key = column_chooser(self.dataset.columns, start.key)
        self.other_key = column_chooser(other.dataset.columns, start.other_key)
        self.add("In this table", self.key, "The column of identifiers in the table that is open.")
        self.add("In the other", self.other_key, "The column with the same identifiers in the other table.")

    def step(self) -> Step | None:
        return Join(self._other, self.key.value(), self.other_key.value())

"""Dialogs that change columns: missing codes, units and labels, and merged categories."""

from PySide6.QtWidgets import QLineEdit, QWidget

from skt_desktop.core.errors import DataError
from skt_desktop.core.text import listed, split_values
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import OneLine, column_chooser
from skt_desktop.gui.steps.base import StepDialog
from skt_desktop.gui.steps.pickers import ValueList, can_list
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Step
from skt_desktop.tables.recipe.column_changes import DeclareMissing, Describe, MergeCategories

MOST_IN_NAME = 3


class _ColumnsDialog(StepDialog):
    """For the selected columns or, short of several, for one that can be chosen here."""

    def __init__(
        self, parent: QWidget, controller: Controller, title: str, guide: str, names: tuple[str, ...]
    ) -> None:
        super().__init__(parent, controller, title, guide)
        self._several = names if len(names) > 1 else ()
        self.column = column_chooser(self.dataset.columns, next(iter(names or self.predictors), None))
        self.column.activated.connect(self.show_column)
        self.add(
            "Column", self.column, "The column to change. Select several in the list to change them all."
        )
        if self._several:
            summary = OneLine()
            summary.setText(listed(names, most=4))
            self.form.add("Columns", summary, listed(names, most=30))
            self.form.setRowVisible(self.column, False)

    @property
    def names(self) -> tuple[str, ...]:
        return self._several or (self.column.value(),)

    def show_column(self) -> None:
        """Called when another column is chosen."""


class MissingCodesDialog(_ColumnsDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        guide = "Values that only stand for “not known”, such as 9999, or 0 in a blood pressure, become gaps."
        super().__init__(parent, controller, "Declare missing codes", guide, names)
        self.codes = QLineEdit(placeholderText="For example: 9999, -1, not tested")
        self.add("Codes", self.codes, "The codes, with commas between them. Write fractions with a point.")
        self.codes.setFocus()

    def step(self) -> Step | None:
        codes = split_values(self.codes.text())
        return DeclareMissing(self.names, codes) if codes else None


class DescribeDialog(_ColumnsDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        guide = "They appear on the axes of plots and in the report. No value is converted."
        super().__init__(parent, controller, "Give a unit or a label", guide, names)
        self.unit = QLineEdit(placeholderText="For example: Gy")
        self.label = QLineEdit(placeholderText="For example: Mean thyroid dose")
        self.show_column()
        self.add("Unit", self.unit, "What the values are measured in.")
        self.add("Label", self.label, "A fuller name for the column.")
        self.form.setRowVisible(self.label, len(names) < 2)
        self.unit.setFocus()

    def show_column(self) -> None:
        column = self.dataset.columns[self.names[0]]
        self.unit.setText(column.unit)
        self.label.setText(column.label)

    def step(self) -> Step | None:
        columns = [self.dataset.columns[name] for name in self.names]
        unit, label = self.unit.text().strip(), self.label.text().strip()
        is_new_unit, is_new_label = any(c.unit != unit for c in columns), label != columns[0].label
        if not (is_new_unit or is_new_label):
            return None
        return Describe(self.names, unit if is_new_unit else None, label if is_new_label else None)


class MergeDialog(_ColumnsDialog):
    def __init__(self, parent: QWidget, controller: Controller, names: tuple[str, ...]) -> None:
        columns = controller.request.dataset.columns.values()
        start = names[:1] or tuple(c.name for c in columns if c.kind is ColumnKind.CATEGORY)[:1]
        guide = "The ticked categories become one. Tick a single one to rename it."
        super().__init__(parent, controller, "Merge categories", guide, start)
        self.values, self.into = ValueList(), QLineEdit()
        self.add("Categories", self.values, "The categories to merge.")
        self.add("New name", self.into, "What the merged category is called.")
        self.show_column()

    def show_column(self) -> None:
        self.values.offer(self.dataset.columns[self.names[0]])

    def step(self) -> Step | None:
        column, ticked = self.dataset.columns[self.names[0]], self.values.ticked()
        if not can_list(column):
            raise DataError(
                f"'{column.name}' has {column.distinct:,} different values. Choose a column of categories."
            )
        self.into.setPlaceholderText(" or ".join(ticked) if len(ticked) <= MOST_IN_NAME else "other")
        into = self.into.text().strip() or self.into.placeholderText()
        return MergeCategories(column.name, ticked, into) if ticked and ticked != (into,) else None

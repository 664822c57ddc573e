"""Controls for choosing a column's values, and a condition on them."""

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from skt_desktop.core.text import split_values
from skt_desktop.gui.controls import Chooser, column_chooser
from skt_desktop.gui.steps.base import StepDialog
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.recipe.conditions import (
    ORDERINGS,
    WITHOUT_VALUES,
    Comparison,
    Condition,
    comparisons_for,
)
from skt_desktop.tables.target import class_counts

MOST_LISTED = 500
MOST_LISTED_NUMBERS = 30
LIST_HEIGHT = 156
WORDS = {
    Comparison.AT_LEAST: "is at least  (≥)",
    Comparison.ABOVE: "is above  (>)",
    Comparison.AT_MOST: "is at most  (≤)",
    Comparison.BELOW: "is below  (<)",
    Comparison.IS: "is one of",
    Comparison.IS_NOT: "is none of",
}


def can_list(column: Column) -> bool:
    return 0 < column.distinct <= (MOST_LISTED_NUMBERS if column.is_numeric else MOST_LISTED)


class ValueList(QListWidget):
    """A column's values with their counts, to tick."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("values")
        self.setFixedHeight(LIST_HEIGHT)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._pressed = Qt.CheckState.Unchecked
        self.itemPressed.connect(self._remember)
        self.itemClicked.connect(self._toggle)

    def offer(self, column: Column) -> None:
        with QSignalBlocker(self):
            self.clear()
            for value, count in class_counts(column).items() if can_list(column) else ():
                item = QListWidgetItem(f"{value}   ({count:,})", self)
                item.setData(Qt.ItemDataRole.UserRole, value)
                item.setCheckState(Qt.CheckState.Unchecked)

    def ticked(self) -> tuple[str, ...]:
        items = map(self.item, range(self.count()))
        return tuple(
            i.data(Qt.ItemDataRole.UserRole) for i in items if i.checkState() == Qt.CheckState.Checked
        )

    def _remember(self, item: QListWidgetItem) -> None:
        self._pressed = item.checkState()

    def _toggle(self, item: QListWidgetItem) -> None:
        """The whole row is the target. A click on the box has toggled it already."""
        if item.checkState() == self._pressed:
            is_ticked = self._pressed == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)


class ConditionRows(QObject):
    """Adds the rows of a condition to a dialog's form."""

    def __init__(self, dialog: StepDialog, start: str | None) -> None:
        super().__init__(dialog)
        self._dialog = dialog
        self.column, self.comparison = column_chooser(dialog.dataset.columns, start), Chooser()
        self.value, self.values = QLineEdit(), ValueList()
        self.column.activated.connect(self._offer_comparisons)
        self.comparison.activated.connect(self._offer_values)
        dialog.add("Column", self.column, "The column to test.")
        dialog.add("Condition", self.comparison, "How its values are tested.")
        dialog.add("Value", self.value, "What to compare with.")
        dialog.add("Values", self.values, "The values to compare with.")
        self._offer_comparisons()

    def condition(self) -> Condition | None:
        column, comparison = self._chosen()
        if comparison in WITHOUT_VALUES:
            return Condition(column.name, comparison)
        text = self.value.text().strip()
        if comparison in ORDERINGS:
            values: tuple[str, ...] = (text,) if text else ()
        else:
            values = self.values.ticked() if can_list(column) else split_values(text)
        return Condition(column.name, comparison, values) if values else None

    def _chosen(self) -> tuple[Column, Comparison]:
        return self._dialog.dataset.columns[self.column.value()], self.comparison.value()

    def _offer_comparisons(self) -> None:
        column = self._chosen()[0]
        offered = comparisons_for(column)
        self.comparison.offer([WORDS.get(each, each.value) for each in offered], offered)
        self.comparison.setCurrentIndex(0)
        self.values.offer(column)
        self._offer_values()

    def _offer_values(self) -> None:
        column, comparison = self._chosen()
        is_listed = comparison in (Comparison.IS, Comparison.IS_NOT) and can_list(column)
        is_date = column.kind is ColumnKind.DATE and not column.is_numeric
        hint = "Year-month-day" if is_date else f"Its values run from {column.outline}"
        self.value.setPlaceholderText(hint if comparison in ORDERINGS else "Values, with commas between")
        self._dialog.form.setRowVisible(self.values, is_listed)
        self._dialog.form.setRowVisible(self.value, not is_listed and comparison not in WITHOUT_VALUES)

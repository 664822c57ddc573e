"""A form made from declared settings."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from skt_desktop.core.settings import Amount, Choice, ColumnName, Predictors, Setting, WholeNumber
from skt_desktop.gui.controls import Chooser, Form, describe, restyle, row_of
from skt_desktop.gui.predictor_picker import PredictorPicker

ARROWS_WIDTH = 38
WINDOW_KEYS = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo


def is_for_the_window(event: QEvent) -> bool:
    """Undo and redo are the window's, which knows of the other settings too."""
    is_theirs = isinstance(event, QKeyEvent) and any(map(event.matches, WINDOW_KEYS))
    return is_theirs and event.type() == QEvent.Type.ShortcutOverride


class NumberBox(QSpinBox):
    def __init__(self, rule: WholeNumber) -> None:
        super().__init__(minimum=rule.low, maximum=rule.high, suffix=rule.suffix)
        self.lineEdit().setTextMargins(5, 0, 0, 0)
        if rule.beside:
            self.setFixedWidth(self.fontMetrics().horizontalAdvance(rule.show(rule.high)) + ARROWS_WIDTH)

    def show_number(self, number: int) -> None:
        if number != self.value():
            with QSignalBlocker(self):
                self.setValue(number)


class AmountBox(QLineEdit):
    """Empty stands for None. What is no number is passed on as typed, so that Run can say why not."""

    def __init__(self, rule: Amount | WholeNumber) -> None:
        super().__init__(placeholderText=rule.automatic and f"{rule.automatic}, or type a number")
        self._rule = rule
        self.setTextMargins(3, 0, 0, 0)

    @property
    def amount(self) -> object:
        return self._rule.parse(self.text().strip())

    def show_amount(self, amount: object) -> None:
        if amount != self.amount:
            self.setText(
                "" if amount is None else f"{amount:.10g}" if isinstance(amount, float) else str(amount)
            )
        restyle(self, "wanted", not self._rule.accepts(amount))

    def event(self, event: QEvent) -> bool:
        return not is_for_the_window(event) and super().event(event)


Control = Chooser | NumberBox | AmountBox


class SettingsForm(QWidget):
    edited = Signal(str, object)

    def __init__(self, settings: Sequence[Setting] = ()) -> None:
        super().__init__()
        self.form = Form(self)
        self.controls: dict[str, Control] = {}
        self._rules: dict[str, object] = {}
        self._rows: dict[str, QWidget] = {}
        self.declare(settings)

    def declare(self, settings: Sequence[Setting]) -> None:
        while self.form.rowCount():
            self.form.removeRow(0)
        self.controls = {setting.name: self._control(setting) for setting in settings}
        self._rules = {setting.name: setting.rule for setting in settings}
        self._rows = {
            setting.name: self.controls[setting.name] for setting in settings if not setting.rule.beside
        }
        if beside := [self.controls[setting.name] for setting in settings if setting.rule.beside]:
            first = settings[0].name
            self._rows[first] = QWidget()
            row_of(self._rows[first], self.controls[first], *beside, spacing=4).setStretch(0, 1)
        for setting in settings:
            describe(self.controls[setting.name], setting.rule.label, setting.rule.help)
            if setting.name in self._rows:
                self.form.add(setting.rule.label, self._rows[setting.name], setting.rule.help)

    def is_typed(self, name: str) -> bool:
        return isinstance(self.controls[name], AmountBox)

    def show_values(self, values: Mapping[str, Any], columns: Sequence[str] = ()) -> None:
        """`columns` are those that a setting may name."""
        for name, control in self.controls.items():
            if isinstance(control, PredictorPicker):
                control.show_choice(values[name], columns)
            elif isinstance(control, Chooser):
                if isinstance(self._rules[name], ColumnName):
                    control.offer(columns, columns)
                control.show_value(values[name])
            elif isinstance(control, AmountBox):
                control.show_amount(values[name])
            else:
                control.show_number(values[name])

    def show_only(self, names: Collection[str]) -> None:
        for name, control in self.controls.items():
            if name in self._rows:
                self.form.setRowVisible(self._rows[name], name in names)
            else:
                control.setVisible(name in names)
        self.setVisible(any(name in names for name in self.controls))

    def _control(self, setting: Setting) -> Control:
        rule = setting.rule
        control: Control
        if isinstance(rule, Choice):
            control = Chooser()
            control.offer([text[0].upper() + text[1:] for text in map(rule.show, rule.options)], rule.options)
            control.view().setMinimumWidth(control.view().sizeHintForColumn(0) + ARROWS_WIDTH)
            control.activated.connect(self._report)
        elif isinstance(rule, ColumnName):
            control = Chooser("Choose the column")
            control.activated.connect(self._report)
        elif isinstance(rule, Predictors):
            control = PredictorPicker()
            control.picked.connect(self._report)
        elif isinstance(rule, Amount) or rule.automatic:
            control = AmountBox(rule)
            control.textEdited.connect(self._report)
        else:
            control = NumberBox(rule)
            control.valueChanged.connect(self._report)
        control.setObjectName(setting.name)
        return control

    def _report(self) -> None:
        name = self.sender().objectName()
        control = self.controls[name]
        if isinstance(control, PredictorPicker):
            self.edited.emit(name, control.chosen)
        elif isinstance(control, AmountBox):
            self.edited.emit(name, control.amount)
        else:
            self.edited.emit(name, control.value())

"""A form made from declared settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from skt_desktop.core.settings import Choice, Setting
from skt_desktop.gui.controls import Chooser, Form


class SettingsForm(QWidget):
    edited = Signal(str, object)

    def __init__(self, settings: Sequence[Setting] = ()) -> None:
        super().__init__()
        self._form = Form(self)
        self.controls: dict[str, Chooser | QSpinBox] = {}
        self.declare(settings)

    def declare(self, settings: Sequence[Setting]) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self.controls = {setting.name: self._control(setting) for setting in settings}

    def show_values(self, values: Mapping[str, Any]) -> None:
        for name, control in self.controls.items():
            if isinstance(control, Chooser):
                control.show_value(values[name])
            elif control.value() != values[name]:
                with QSignalBlocker(control):
                    control.setValue(values[name])

    def _control(self, setting: Setting) -> Chooser | QSpinBox:
        rule = setting.rule
        control: Chooser | QSpinBox
        if isinstance(rule, Choice):
            control = Chooser()
            control.offer([option.capitalize() for option in rule.options], rule.options)
            control.activated.connect(self._report)
        else:
            control = QSpinBox(minimum=rule.low, maximum=rule.high, suffix=rule.suffix, value=setting.default)
            control.lineEdit().setTextMargins(5, 0, 0, 0)
            control.valueChanged.connect(self._report)
        control.setObjectName(setting.name)
        self._form.add(rule.label, control, rule.help)
        return control

    def _report(self) -> None:
        name = self.sender().objectName()
        control = self.controls[name]
        self.edited.emit(name, control.currentData() if isinstance(control, Chooser) else control.value())

"""The controls that say how a file is read. Each shows what was found until the user changes it."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from skt_desktop.core.errors import SettingError
from skt_desktop.core.text import join_values, split_values
from skt_desktop.gui.controls import Chooser, Form, restyle
from skt_desktop.tables.reading import (
    DATE_ORDER_NAMES,
    DECIMAL_NAMES,
    ENCODING_NAMES,
    SEPARATOR_NAMES,
    Options,
    Reading,
    parse_rows,
    rows_text,
)

DECIMAL_EXAMPLES = {".": "1,234.5", ",": "1.234,5"}
DATE_EXAMPLES = {True: "31/12/2024", False: "12/31/2024"}
ROWS = {
    "sheet": ("Sheet", "The sheet that holds the patients."),
    "header": ("Header in rows", "Which rows hold the column names, by their numbers: 1, 3-4 or none."),
    "last_row": ("Last row", "The last row of data. Notes and totals under it are skipped."),
    "separator": ("Separator", "The mark between one cell and the next."),
    "decimal": ("Decimal mark", "The mark between a number's whole part and its fraction."),
    "day_first": ("Dates", "The order of day and month, in a date such as 01/02/2024."),
    "encoding": ("Encoding", "Change this if accented or non-Latin letters look wrong."),
    "missing": ("Missing codes", "What stands for a missing value in any column, with commas between."),
}


class ReadingForm(QWidget):
    edited = Signal()

    def __init__(self, given: Options) -> None:
        super().__init__()
        self._given = given
        self._typed: set[str] = set()
        self.choosers = {
            name: Chooser("Automatic") for name in ("sheet", "separator", "decimal", "day_first", "encoding")
        }
        self.lines = {name: QLineEdit() for name in ("header", "last_row", "missing")}
        for name in ("header", "last_row"):
            self.lines[name].setPlaceholderText("Automatic")
        self.controls: dict[str, QWidget] = {**self.choosers, **self.lines}
        self._form = Form(self)
        self._form.setSpacing(8)
        for name, (caption, explanation) in ROWS.items():
            self._form.add(caption, self.controls[name], explanation)
            self.controls[name].setObjectName(name)
        for chooser in self.choosers.values():
            chooser.activated.connect(self._choose)
        for line in self.lines.values():
            line.textEdited.connect(self._type)

    def options(self) -> Options:
        """Raises SettingError for what was typed wrongly."""
        typed: dict[str, Any] = {}
        header, last_row, missing = (line.text().strip() for line in self.lines.values())
        if "header" in self._typed:
            typed["header"] = parse_rows(header) if header else None
        if "last_row" in self._typed:
            if last_row and not last_row.isdecimal():
                raise SettingError(f"'{last_row}' is not a row. Write the last row's number, or nothing.")
            typed["last_row"] = int(last_row) if last_row else None
        if "missing" in self._typed:
            typed["missing"] = split_values(missing)
        return replace(self._given, **typed)

    def show_reading(self, reading: Reading, wanted: str = "") -> None:
        """`wanted` names the option that the user must settle."""
        found = reading.found
        choices: dict[str, dict[Any, str]] = {
            "sheet": {sheet: sheet for sheet in reading.sheets},
            "separator": {mark: name.capitalize() for mark, name in SEPARATOR_NAMES.items()},
            "decimal": {
                m: f"{name.capitalize()}   {DECIMAL_EXAMPLES[m]}" for m, name in DECIMAL_NAMES.items()
            },
            "day_first": {
                k: f"{name.capitalize()}   {DATE_EXAMPLES[k]}" for k, name in DATE_ORDER_NAMES.items()
            },
            "encoding": ENCODING_NAMES,
        }
        for name, chooser in self.choosers.items():
            value = getattr(found, name)
            offered = choices[name] if value is None else {value: str(value)} | choices[name]
            ordered = sorted(offered, key=[*choices[name], value].index)
            chooser.offer([offered[each] for each in ordered], ordered)
            chooser.show_value(value)
        texts = {
            "header": "" if found.header is None else rows_text(found.header) or "none",
            "last_row": str(found.last_row or ""),
            "missing": join_values(found.missing),
        }
        for name, line in self.lines.items():
            if name not in self._typed:
                line.setText(texts[name])
        for name, control in self.controls.items():
            self._form.setRowVisible(control, name in reading.adjustable)
            restyle(control, "wanted", name == wanted)

    def _choose(self) -> None:
        chooser = self.sender()
        assert isinstance(chooser, Chooser)
        self._given = replace(self._given, **{chooser.objectName(): chooser.value()})
        if chooser.objectName() == "sheet":
            # Another sheet has rows of its own.
            self._given = replace(self._given, header=None, last_row=None)
            self._typed -= {"header", "last_row"}
        self.edited.emit()

    def _type(self) -> None:
        self._typed.add(self.sender().objectName())
        self.edited.emit()

"""A form made from a model's inputs. It starts empty, so that no value is ever assumed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollArea, QSizePolicy, QWidget

from skt_desktop.core.errors import DataError
from skt_desktop.gui.controls import (
    Chooser,
    OneLine,
    ProblemLabel,
    column_of,
    describe,
    label,
    restyle,
    row_of,
)
from skt_desktop.tables.admission import Input, objections
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dates import years_of
from skt_desktop.tables.recipe.conditions import typed_number

NOT_KNOWN = "Not known"
LONGEST_ENTRY = 40
ENTRY_WIDTH = 100
Value = float | str


def as_column(known: Input, value: Value) -> pd.Series:
    return pd.Series([value], dtype="category" if known.kind is ColumnKind.CATEGORY else float)


class Field(QWidget):
    """`value` is None until a usable one is given, and NaN for one that is said to be unknown."""

    edited = Signal()

    def __init__(self, known: Input) -> None:
        super().__init__()
        self.known = known
        self.value: Value | None = None
        self.is_refused = self.is_assumed = False
        caption, self.hint, self.problem = (
            label(known.caption, "note", wrap=True),
            OneLine("small"),
            ProblemLabel(),
        )
        caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.chooser, self.line, self.unknown = (
            Chooser("Choose…"),
            QLineEdit(maxLength=LONGEST_ENTRY),
            QCheckBox(NOT_KNOWN),
        )
        self.is_choice = known.kind is ColumnKind.CATEGORY or known.is_two_valued
        self.control = self.chooser if self.is_choice else self.line
        if self.is_choice:
            values: list[Value] = [*known.categories] or [*dict.fromkeys([known.low, known.high])]
            self.chooser.offer(
                [*map(known.text, values), *[NOT_KNOWN] * bool(known.gaps)],
                [*values, *[np.nan] * bool(known.gaps)],
            )
        else:
            low, high = (
                known.text(end if known.kind is ColumnKind.DATE else float(f"{end:.4g}"))
                for end in known.usual
            )
            self.hint.setText(f"{'usually ' * (len(low + high) < 13)}{low} to {high}")
            self.line.setPlaceholderText(
                "year-month-day" if known.kind is ColumnKind.DATE else "".join(known.units[:1])
            )
        describe(self.control, known.caption, f"In training: {known.allowed}.")
        self.unknown.setAccessibleName(f"{known.caption} is not known")
        self.assumed = label("assumed", "urgent")
        self.unknown.setObjectName("small")
        self.line.setFixedWidth(ENTRY_WIDTH)
        heading, entry = (
            row_of(None, caption, self.assumed, self.unknown),
            row_of(None, self.chooser, self.line, self.hint),
        )
        heading.setStretch(0, 1)
        layout = column_of(self, self.problem, spacing=2)
        layout.insertLayout(0, heading)
        layout.insertLayout(1, entry)
        self.assumed.hide()
        self.chooser.setHidden(not self.is_choice)
        self.line.setHidden(self.is_choice)
        self.hint.setHidden(self.is_choice)
        self.unknown.setHidden(self.is_choice or not known.gaps)
        for signal in (self.chooser.activated, self.line.textEdited, self.unknown.clicked):
            signal.connect(self._edit)

    def show_value(self, value: Value | None, *, is_assumed: bool = False) -> None:
        self.is_assumed = is_assumed
        is_gap = value is not None and pd.isna(value)
        self.chooser.show_value(np.nan if is_gap else value)
        self.unknown.setChecked(is_gap and bool(self.known.gaps))
        is_amount = isinstance(value, float) and self.known.kind is ColumnKind.NUMBER
        self.line.setText(
            "" if value is None or is_gap else f"{value:.15g}" if is_amount else self.known.text(value)
        )
        self._read()

    def _edit(self) -> None:
        self.is_assumed = False
        self._read()
        self.edited.emit()
        if self.problem.text():
            # Once the layout has made room for the message.
            QTimer.singleShot(0, self, self._scroll_into_view)

    def _scroll_into_view(self) -> None:
        owner: QWidget | None = self
        while owner := owner and owner.parentWidget():
            if isinstance(owner, QScrollArea):
                owner.ensureWidgetVisible(self.problem, 0, self.problem.height())

    def _read(self) -> None:
        self.line.setEnabled(not self.unknown.isChecked())
        try:
            self.value = self.chooser.value() if self.is_choice else self._typed()
        except DataError as error:
            self.value, self.is_refused, text = None, True, str(error)
        else:
            given = np.nan if self.value is None else self.value
            found = next(objections(self.known, as_column(self.known, given), among=pd.notna(given)), None)
            self.is_refused = bool(found and found.refuses)
            text = f"{replace(found, column=self.known.caption).full_text}." if found else ""
        self.problem.show_text(text)
        self.assumed.setVisible(self.is_assumed and self.value is not None)
        restyle(self.control, "wanted", self.is_refused)

    def _typed(self) -> float | None:
        if self.unknown.isChecked():
            return np.nan
        if not (text := self.line.text().strip()):
            return None
        if self.known.kind is ColumnKind.NUMBER:
            return typed_number(text)
        if np.isnan(year := years_of([text])[0]):
            raise DataError(f"'{text}' is not a date. Write it as year-month-day.")
        return float(year)


class PatientForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, Field] = {}
        self._layout = column_of(self, spacing=10)

    def show_inputs(self, inputs: Sequence[Input]) -> None:
        """What was entered stays, where the new model asks for the same thing in the same unit."""
        earlier, self.fields = self.fields, {each.name: Field(each) for each in inputs}
        for field in earlier.values():
            field.hide()
            field.deleteLater()
        for name, field in self.fields.items():
            self._layout.addWidget(field)
            if (old := earlier.get(name)) and (old.known.kind, old.known.units) == (
                field.known.kind,
                field.known.units,
            ):
                field.show_value(old.value, is_assumed=old.is_assumed)
            field.edited.connect(self.edited)

    def assume_the_rest(self) -> None:
        for field in self.fields.values():
            if field.value is None and not field.is_refused:
                field.show_value(field.known.typical, is_assumed=True)
        self.edited.emit()

    def fill(self, values: Mapping[str, Value]) -> None:
        for name, field in self.fields.items():
            field.show_value(values.get(name))
        self.edited.emit()

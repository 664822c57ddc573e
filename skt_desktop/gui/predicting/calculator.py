"""The calculator's pages, as the Predict tab and as the whole window for a model that is opened alone."""

from functools import partial

import pandas as pd
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from skt_desktop.core.text import DISCLAIMER
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.background import Background, is_quick
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import OneLine, column_of, frame, row_of
from skt_desktop.gui.exporter import export_model
from skt_desktop.gui.predicting.patient_page import PatientPage
from skt_desktop.gui.predicting.table_page import TablePage
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.reporting.predicting.about import about_section, origin_of
from skt_desktop.workflows.models import model_of
from skt_desktop.workflows.project import Run


class Calculator(QTabWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self.tabBar().setAccessibleName("Ways to predict")
        self.model: OutcomeModel | None = None
        self.patient, self.table = PatientPage(controller, appearance), TablePage(controller, appearance)
        self.about = SectionsView("About the model", controller, appearance)
        for page, name in [
            (self.patient, "One patient"),
            (self.table, "A table"),
            (self.about, "About the model"),
        ]:
            self.addTab(page, name)
        self.table.patient_picked.connect(self._show_patient)

    def show_model(self, model: OutcomeModel, number: int = 0) -> None:
        """`number` is that of its run, if it has one."""
        self.model = model
        self.patient.show_model(model)
        self.table.show_model(model, number)
        self.about.show_sections((about_section(model),))

    def forget(self) -> None:
        """The patients that were typed in or scored."""
        self.patient.forget()
        self.table.forget()

    def _show_patient(self, patient: pd.DataFrame) -> None:
        self.setCurrentWidget(self.patient)
        self.patient.show_patient(patient)


class PredictPage(QWidget):
    """The shown run's calculator, which is made only when it is looked at."""

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._run: Run | None = None
        self.calculator = Calculator(controller, appearance)
        self.save = QPushButton("Save the model…", autoDefault=True)
        self.save.setObjectName("link")
        self.calculator.setCornerWidget(self.save)
        column_of(self, self.calculator, margins=(0, 0, 4, 0))
        self.maker = Background(self)
        self.maker.done.connect(self._show_model)
        self.maker.failed.connect(controller.show_failure)
        self.save.clicked.connect(self._save)
        controller.changed.connect(self._refresh)
        controller.opened.connect(self.calculator.forget)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        run = self._controller.last_run
        self.save.setEnabled(self._controller.activity is None)
        if run is not self._run and run and self.isVisible():
            self._run = run
            # The earlier model's answers must not stand under this run's name.
            self.calculator.setVisible(is_quick(run.findings.dataset))
            self.maker.start(partial(model_of, run), at_once=is_quick(run.findings.dataset))

    def _show_model(self, model: OutcomeModel) -> None:
        assert self._run is not None
        self.calculator.show()
        self.calculator.show_model(model, self._run.number)

    def _save(self) -> None:
        export_model(self._controller, self)


class ModelAlone(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self.title, self.origin = OneLine("heading"), OneLine("muted")
        self.leave = QPushButton("Close the model", autoDefault=True)
        self.calculator = Calculator(controller, appearance)
        bar = frame("bar")
        row_of(bar, self.leave, margins=(16, 10, 12, 10)).insertLayout(
            0, column_of(None, self.title, self.origin, spacing=2), 1
        )
        column_of(self, bar, self.calculator, spacing=4).setStretch(1, 1)
        self.leave.clicked.connect(controller.close_model)

    def show_model(self, model: OutcomeModel) -> None:
        self.title.setText(model.title)
        self.origin.setText(f"{origin_of(model)} {DISCLAIMER}")
        self.calculator.forget()
        self.calculator.show_model(model)
        self.calculator.setCurrentIndex(0)
        for field in list(self.calculator.patient.form.fields.values())[:1]:
            field.control.setFocus()

"""One patient: the form, and beside it the prediction as it stands."""

from itertools import pairwise

import pandas as pd
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QPushButton, QWidget

from skt_desktop.core.text import counted, listed
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import (
    ProblemLabel,
    ScrollingPage,
    WrappedLabel,
    column_of,
    describe,
    frame,
    row_of,
)
from skt_desktop.gui.exporter import export_report
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.gui.predicting.form import PatientForm, as_column
from skt_desktop.gui.recent import usual_paper
from skt_desktop.gui.summary_page import TileView
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.prediction.scoring import score
from skt_desktop.reporting.document import wary_of
from skt_desktop.reporting.nomogram import Nomogram, readable_nomogram
from skt_desktop.reporting.nomogram_plot import GUIDE, nomogram_figure
from skt_desktop.reporting.predicting.about import cautions_of, headline, summary_of
from skt_desktop.reporting.predicting.patient import (
    Assessment,
    as_labelled,
    assess,
    patient_nomogram,
    patient_report,
)

FORM_WIDTH = 284
MOST_FIELDS = 100
FIGURE_HEIGHT = 310
WIDTH_FOR_TWO_CHARTS = 1150
TILE_HEIGHT = 80


class PatientPage(QWidget):
    """A prediction is on show only while the form is complete, and is always that of the form."""

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._model: OutcomeModel | None = None
        self._nomogram: Nomogram | None = None
        self._picked: pd.DataFrame | None = None
        self.assessment: Assessment | None = None
        self.form = PatientForm()
        self.typical, self.clear, self.pdf = (
            QPushButton("Fill with typical values"),
            QPushButton("Clear"),
            QPushButton("Save this patient’s PDF…"),
        )
        describe(
            self.typical,
            self.typical.text(),
            "Puts the median, or the commonest category, in each empty box.",
        )
        for button, style in [(self.typical, "link"), (self.clear, "link"), (self.pdf, "confirm")]:
            button.setObjectName(style)
            button.setAutoDefault(True)
        self._scroller, side = ScrollingPage("panel"), frame("side")
        self._scroller.body.addWidget(self.form)
        self._scroller.body.addStretch(1)
        helpers = row_of(None, self.typical, self.clear)
        helpers.insertStretch(1, 1)
        below = column_of(None, self.pdf, margins=(12, 4, 12, 10), spacing=4)
        below.insertLayout(0, helpers)
        column_of(side, self._scroller, margins=(0, 0, 1, 0), spacing=0).addLayout(below)
        side.setFixedWidth(FORM_WIDTH)

        self.tiles = [TileView(width=None) for _ in range(3)]
        self._tiles = QWidget()
        self._tiles.setFixedHeight(TILE_HEIGHT)
        tiles = row_of(self._tiles, *self.tiles)
        for place, share in enumerate((8, 6, 5)):
            tiles.setStretch(place, share)
        self.prompt, self.text, self.flags = WrappedLabel("effect"), WrappedLabel(), ProblemLabel()
        self.validity, self.cautions = WrappedLabel("muted"), ProblemLabel()
        self.charts = [FigureGrid(controller, appearance, FIGURE_HEIGHT) for _ in range(2)]
        self._charts = QWidget()
        self._chart_row = row_of(self._charts, *self.charts)
        self.nomogram = FigureGrid(controller, appearance, FIGURE_HEIGHT, fits_lists=True)
        self._results = results = ScrollingPage()
        self.guide = WrappedLabel("muted")
        for part in (
            self.prompt,
            self._tiles,
            self.text,
            self.flags,
            self._charts,
            self.validity,
            self.cautions,
            self.guide,
            self.nomogram,
        ):
            results.body.addWidget(part)
        results.body.addStretch(1)
        row_of(self, side, results, spacing=0).setStretch(1, 1)
        self.form.edited.connect(self._predict)
        self.typical.clicked.connect(self.form.assume_the_rest)
        self.clear.clicked.connect(self.forget)
        self.pdf.setShortcut(QKeySequence.StandardKey.Print)
        describe(
            self.pdf, self.pdf.text(), "One page, with the values, the reasons and the validation (Ctrl+P)."
        )
        self.pdf.clicked.connect(self._save_pdf)
        controller.changed.connect(self._enable)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= WIDTH_FOR_TWO_CHARTS
        self._chart_row.setDirection(
            QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom
        )

    def show_model(self, model: OutcomeModel) -> None:
        self._model, self._picked = model, None
        drawn = readable_nomogram(model.estimator, model.inputs, model.target, model.estimates)
        self._nomogram = None if isinstance(drawn, str) else drawn
        self.guide.show_text(drawn if isinstance(drawn, str) else GUIDE)
        self.form.show_inputs(model.inputs if len(model.inputs) <= MOST_FIELDS else ())
        controls = [part for field in self.form.fields.values() for part in (field.control, field.unknown)]
        for earlier, later in pairwise([self._scroller, *controls, self.typical, self.clear, self.pdf]):
            QWidget.setTabOrder(earlier, later)
        self.typical.setEnabled(bool(controls))
        self.validity.show_text(f"{summary_of(model)} {headline(model)}")
        self.cautions.show_text(wary_of(cautions, 3) if (cautions := cautions_of(model)) else "")
        self._predict()

    def show_patient(self, patient: pd.DataFrame) -> None:
        """One row of a scored table."""
        self._picked = patient.reset_index(drop=True)
        self._results.verticalScrollBar().setValue(0)
        self.form.fill(
            {name: values.tolist()[0] for name, values in patient.items() if isinstance(name, str)}
        )

    def forget(self) -> None:
        self._picked = None
        self.form.fill({})

    def _patient(self, model: OutcomeModel) -> pd.DataFrame | str:
        """Or else why there is none."""
        fields = self.form.fields.values()
        if len(model.inputs) > MOST_FIELDS:
            advice = (
                f"This model uses {len(model.inputs):,} predictors, too many to type. Score a table, and "
                "double-click a row there to see that patient here."
            )
            return advice if self._picked is None else self._picked
        if wrong := [each.known.caption for each in fields if each.is_refused]:
            return (
                f"There is no prediction, because of {listed(wrong, most=3)}. Check the value and its unit."
            )
        if empty := [each.known.caption for each in fields if each.value is None]:
            wanted = counted(len(empty), "more value") if len(empty) < len(fields) else "the patient’s values"
            return f"Give {wanted} to see the prediction: {listed(empty, most=4)}."
        return pd.DataFrame(
            {each.known.name: as_column(each.known, each.value) for each in fields if each.value is not None},
            index=range(1),
        )

    def _predict(self) -> None:
        if (model := self._model) is None:
            return
        patient = self._patient(model)
        scores = None if isinstance(patient, str) else score(model, patient, {})
        if scores and scores.is_refused[0]:
            reasons = as_labelled(model, str(scores.status[0]).partition(": ")[2])
            patient, scores = f"There is no prediction: {reasons}.", None
        fields = self.form.fields
        self.assessment = found = (
            assess(model, scores, [name for name in fields if fields[name].is_assumed]) if scores else None
        )
        why_not = patient if isinstance(patient, str) else ""
        is_wrong = any(each.is_refused for each in fields.values())
        self.prompt.show_text("" if is_wrong else why_not)
        for view, tile in zip(self.tiles, found.tiles if found else (), strict=False):
            view.show_tile(tile)
        self.text.show_text(found.text if found else "")
        self.flags.show_text(found.flags if found else why_not * is_wrong)
        for place, chart in enumerate(self.charts):
            chart.show_figures(found.figures[place : place + 1] if found else ())
        for part in (self._tiles, self._charts):
            part.setVisible(found is not None)
        drawn = self._nomogram
        self.nomogram.show_figures(
            ()
            if drawn is None
            else (patient_nomogram(model, drawn, scores) if scores else nomogram_figure(drawn),)
        )
        self.nomogram.setVisible(drawn is not None)
        self._enable()

    def _enable(self) -> None:
        self.pdf.setEnabled(self.assessment is not None and self._controller.activity is None)

    def _save_pdf(self) -> None:
        assert self._model is not None
        assert self.assessment is not None
        report = patient_report(self._model, self.assessment, usual_paper())
        if path := dialogs.choose_file_to_save(self, "prediction", "pdf", self._controller.home):
            export_report(self._controller, report, path)

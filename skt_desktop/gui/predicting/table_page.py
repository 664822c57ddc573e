"""A whole table scored, with its external validation where it has the outcome."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Bullets
from skt_desktop.core.text import listed
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.background import Background
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import ProblemLabel, WrappedLabel, column_of, row_of
from skt_desktop.gui.exporter import export_csv, export_report
from skt_desktop.gui.recent import usual_paper
from skt_desktop.gui.recordings.dialog import RecordingsDialog
from skt_desktop.gui.sections_view import SectionsView
from skt_desktop.gui.summary_page import TileView
from skt_desktop.gui.table_view import DatasetTable
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.reporting.predicting.table import ScoredTable
from skt_desktop.reporting.shown import tiles
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import is_feature
from skt_desktop.tables.reading import Options
from skt_desktop.tables.roles import Roles
from skt_desktop.validation.measures import HEADLINE
from skt_desktop.workflows.jobs import ThreadJob
from skt_desktop.workflows.predict import predict_table, read_for
from skt_desktop.workflows.project import Request

MOST_LINES = 9
STATUS_WIDTH = 520
TILE_HEIGHT = 76
FULL_REPORT = (
    "For one report of development and external validation together, run with Validation > A separate test "
    "file."
)


@dataclass(frozen=True, eq=False)
class _Scoring:
    """A `table` as it was read, scored under the run of this `number`. `lines` are what the window shows."""

    number: int
    table: Dataset
    scored: ScoredTable
    lines: Dataset


def _read(model: OutcomeModel, source: str, options: Options, monitor: Monitor) -> Request:
    return Request(read_for(model, source, options, monitor), Roles())


def _score(model: OutcomeModel, number: int, table: Dataset, monitor: Monitor) -> _Scoring:
    scored, columns = predict_table(model, table, monitor), {}
    lines = scored.predictions().drop(columns=["row", "outcome", "threshold"], errors="ignore")
    target = model.target
    headings = {
        "predicted": "Risk (%)" if target.event else "Predicted",
        "low": "95% CI from",
        "high": "95% CI to",
        "predicted_class": "Predicted class",
    }
    for key in lines.columns:
        values, name = lines[key], headings.get(key, key[0].upper() + key[1:] + " (%)" * (":" in key))
        if isinstance(values.array, pd.Categorical):
            columns[name] = Column(name, ColumnKind.CATEGORY, values.array)
        elif key == "patient":
            columns[name] = Column(name, ColumnKind.IDENTIFIER, values.to_numpy())
        elif target.levels and (key == "predicted" or values.notna().any()):
            # No risk is shown as none or as certain.
            columns[name] = Column(
                name, ColumnKind.NUMBER, (100 * values.to_numpy()).clip(0.1, 99.9).round(1)
            )
        elif key == "predicted" or values.notna().any():
            digits = 3 - int(np.log10(np.nanmax(np.abs(values), initial=1e-300)))
            columns[name] = Column(name, ColumnKind.NUMBER, values.to_numpy().round(digits))
    return _Scoring(number, table, scored, Dataset(table.name, columns, table.rows))


class TablePage(SectionsView):
    """Each run's last table is kept, in memory only, until `forget`."""

    patient_picked = Signal(object)

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        lead = QWidget()
        super().__init__("A table of patients", controller, appearance, lead)
        self._model: OutcomeModel | None = None
        self._number = 0
        self._kept: dict[int, _Scoring] = {}
        self._rescorer = Background(self)
        self.scored: ScoredTable | None = None
        self.choose = QPushButton("Score a table…", autoDefault=True)
        self.choose.setObjectName("confirm")
        self.choose_recordings = QPushButton("Score recordings…", autoDefault=True)
        self.save_csv = QPushButton("Save the predictions…", autoDefault=True)
        self.save_pdf = QPushButton("Save the validation’s report…", autoDefault=True)
        self.text, self.notes, self.problem = WrappedLabel(), WrappedLabel("muted"), ProblemLabel()
        self.table = DatasetTable("The predictions", appearance)
        self.table.horizontalHeader().setStretchLastSection(True)
        buttons = row_of(None, self.choose, self.choose_recordings, self.save_csv, self.save_pdf)
        buttons.addStretch(1)
        self.tiles = [TileView(width=None) for _ in range(max(map(len, HEADLINE.values())))]
        self._tiles, self.full_report = QWidget(), WrappedLabel("muted")
        self._tiles.setFixedHeight(TILE_HEIGHT)
        row_of(self._tiles, *self.tiles)
        parts = self.text, self.problem, self._tiles, self.notes, self.full_report, self.table
        column_of(lead, *parts).insertLayout(0, buttons)
        self._rescorer.done.connect(self._keep)
        self._rescorer.failed.connect(controller.show_failure)
        self.choose.clicked.connect(self._choose)
        self.choose_recordings.clicked.connect(self._choose_recordings)
        self.save_csv.clicked.connect(self._save_csv)
        self.save_pdf.clicked.connect(self._save_pdf)
        self.table.activated.connect(self._pick)
        controller.changed.connect(self._enable)

    def show_model(self, model: OutcomeModel, number: int = 0) -> None:
        """`number` is its run's. That run's table is scored again if the threshold or the fit is new."""
        self._model, self._number = model, number
        self.choose_recordings.setVisible(any(is_feature(each.name) for each in model.inputs))
        self.full_report.show_text(FULL_REPORT)
        self._refresh()

    def forget(self) -> None:
        self._kept.clear()
        self._refresh()

    def _keep(self, scoring: _Scoring) -> None:
        self._kept[scoring.number] = scoring
        if scoring.number == self._number:
            self._refresh()

    def _refresh(self) -> None:
        self._rescorer.stop()
        if (model := self._model) is None:
            return
        if (kept := self._kept.get(self._number)) is None:
            self._show_nothing(model)
        elif (used := kept.scored.model).estimator is model.estimator and used.threshold == model.threshold:
            self._show(replace(kept.scored, model=model), kept.lines)
        else:
            self._show_nothing(model)
            self.text.show_text(f"Scoring '{kept.table.name}' again, since the run has changed…")
            self._rescorer.start(partial(_score, model, self._number, kept.table))

    def _show_nothing(self, model: OutcomeModel) -> None:
        self.scored = None
        self.text.show_text(
            "Choose a table with a row for each patient. Its columns are matched by name. If it also has "
            f"'{model.target.column}', the model is validated on it."
        )
        needed = [each.name for each in model.inputs]
        self.notes.show_text(f"It needs {listed(needed, most=40)}." if needed else "")
        self.problem.show_text("")
        self._tiles.hide()
        self.table.hide()
        self.show_sections(())
        self._enable()

    def score(self, source: str) -> None:
        assert self._model is not None
        self._controller.opener.read(partial(_read, self._model, source), self._start, "Score")

    def _choose(self) -> None:
        if source := dialogs.choose_table(self, "Choose the patients to score"):
            self.score(source)

    def _choose_recordings(self) -> None:
        if folder := dialogs.choose_recordings(self):
            RecordingsDialog(self, self._controller, (Path(folder),), self._start).open()

    def _start(self, request: Request) -> None:
        assert self._model is not None
        self._rescorer.stop()
        self._controller.protected.update(request.dataset.paths)
        self._controller.start(
            "Scoring", ThreadJob(partial(_score, self._model, self._number, request.dataset)), self._keep
        )

    def _show(self, scored: ScoredTable, lines: Dataset) -> None:
        self.scored, found = scored, scored.validation
        below = " The whole validation is below." * bool(found)
        self.text.show_text(f"{scored.text}{below} Double-click a row to see that patient’s reasons.")
        self.notes.show_text("\n".join(Bullets.first(scored.notes, 12).items))
        self.problem.show_text(f"{scored.warning} {scored.why_not}".strip())
        headline = tiles(found.estimates, found.held_out) if found else ()
        for view, tile in zip(self.tiles, headline, strict=False):
            view.show_tile(tile)
        for place, view in enumerate(self.tiles):
            view.setVisible(place < len(headline))
        self._tiles.setVisible(bool(headline))
        self.table.show_dataset(lines)
        self.table.setColumnWidth(
            len(lines.columns) - 1, STATUS_WIDTH if scored.scores.status.codes.any() else 0
        )
        self.table.setFixedHeight(
            self.table.verticalHeader().defaultSectionSize() * (min(lines.row_count, MOST_LINES) + 2)
        )
        self.table.show()
        self.show_sections(scored.sections())
        self._enable()

    def _pick(self, index: QModelIndex) -> None:
        assert self.scored is not None
        row = self.table.source.order[index.row()]
        if self.scored.scores.is_refused[row]:
            self._controller.announced.emit(f"That row was {self.scored.scores.status[row]}.")
        else:
            self._controller.announced.emit(
                f"This is row {self.scored.table.rows[row] + 1:,} of '{self.scored.table.name}'."
            )
            self.patient_picked.emit(self.scored.scores.frame.iloc[[row]])

    def _enable(self) -> None:
        is_free = self._controller.activity is None
        self.choose.setEnabled(is_free)
        self.choose_recordings.setEnabled(is_free)
        self.save_csv.setEnabled(is_free and self.scored is not None)
        self.save_pdf.setEnabled(is_free and self.scored is not None and self.scored.validation is not None)

    def _ask_where(self, what: str, suffix: str) -> Path | None:
        assert self.scored is not None
        table = self.scored.table
        return dialogs.choose_file_to_save(self, f"{Path(table.name).stem} {what}", suffix, table.home)

    def _save_csv(self) -> None:
        if (scored := self.scored) and (path := self._ask_where("predictions", "csv")):
            export_csv(self._controller, scored.predictions, path)

    def _save_pdf(self) -> None:
        if (scored := self.scored) and (path := self._ask_where("validation", "pdf")):
            export_report(self._controller, scored.report(usual_paper()), path)

"""What the window writes to files, carried out as the controller's jobs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtWidgets import QWidget

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Report
from skt_desktop.gui import dialogs
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.recent import wants_semicolons
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.render.pdf import pdf_steps
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.storage.archive import MODEL
from skt_desktop.workflows.export import check_folder, export_folder, outputs_of
from skt_desktop.workflows.jobs import SlicedJob, ThreadJob
from skt_desktop.workflows.models import model_of, model_writer
from skt_desktop.workflows.project import Result
from skt_desktop.workflows.writing import Writer, export_table, write_files


def export_report(controller: Controller, report: Report, path: Path) -> None:
    inputs = controller.inputs

    def write(pdf: bytes, monitor: Monitor) -> str:
        write_files({path: pdf}, inputs, monitor)
        return f"Saved {path}"

    _draw_and_write(controller, report, write)


def export_with_csv(controller: Controller, result: Result, report: Report, folder: Path) -> None:
    inputs, has_semicolons = controller.inputs, wants_semicolons()

    def write(pdf: bytes, monitor: Monitor) -> str:
        check_folder(folder, outputs_of(result), inputs)
        export_folder(result, pdf, folder, monitor, has_semicolons=has_semicolons)
        return f"Saved the report and the CSV files in {folder}"

    _draw_and_write(controller, report, write)


def _draw_and_write(controller: Controller, report: Report, write: Callable[[bytes, Monitor], str]) -> None:
    def drawn(pdf: bytes) -> None:
        controller.start("Exporting", ThreadJob(partial(write, pdf)), controller.announced.emit)

    controller.start("Exporting", SlicedJob(pdf_steps(report)), drawn)


def export_csv(controller: Controller, make_table: Callable[[], pd.DataFrame], path: Path) -> None:
    has_semicolons = wants_semicolons()
    _export(controller, path, lambda monitor: csv_bytes(make_table(), monitor, has_semicolons=has_semicolons))


def export_model(controller: Controller, parent: QWidget) -> None:
    """The shown run's. One that holds patients' data is written only on the user's word."""
    run = controller.last_run
    assert run is not None

    def made(model: OutcomeModel) -> None:
        controller.changed.emit()
        if model.holdings and not dialogs.may_include_rows(parent, model.holdings):
            return
        name = run.name or f"{model.target.column} {model.learner.label}"
        if path := dialogs.choose_file_to_save(parent, name, MODEL.suffix[1:], controller.home):
            _export(controller, path, partial(model_writer, model))

    controller.start("Preparing the model", ThreadJob(partial(model_of, run)), made)


def _export(controller: Controller, path: Path, make: Callable[[Monitor], bytes | Writer]) -> None:
    inputs = controller.inputs
    job = ThreadJob(lambda monitor: write_files({path: make(monitor)}, inputs, monitor))
    controller.start("Exporting", job, lambda _: controller.announced.emit(f"Saved {path}"))


def export_prepared(controller: Controller, path: Path) -> None:
    job = ThreadJob(partial(export_table, controller.request.dataset, path, controller.inputs))
    controller.start("Exporting", job, lambda _: controller.announced.emit(f"Saved {path}"))


def save_file(controller: Controller, path: Path, data: bytes) -> None:
    try:
        write_files({path: data}, controller.inputs)
    except SktError as error:
        controller.show_failure(error)
    else:
        controller.announced.emit(f"Saved {path}")

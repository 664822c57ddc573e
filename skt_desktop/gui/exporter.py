"""What the window writes to files, carried out as the controller's jobs."""

from functools import partial
from pathlib import Path

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.recent import wants_semicolons
from skt_desktop.render.pdf import pdf_steps
from skt_desktop.workflows.export import check_folder, export_folder, outputs_of
from skt_desktop.workflows.jobs import SlicedJob, ThreadJob
from skt_desktop.workflows.writing import export_table, write_files


def export_result(controller: Controller, target: Path, *, with_csv: bool) -> None:
    """Write the shown result's PDF to a file, or its PDF and CSV files to a folder."""
    result = controller.shown_result
    assert result is not None
    assert controller.project is not None
    inputs, has_semicolons = controller.inputs, wants_semicolons()

    def write(pdf: bytes, monitor: Monitor) -> str:
        if with_csv:
            check_folder(target, outputs_of(result), inputs)
            export_folder(result, pdf, target, monitor, has_semicolons=has_semicolons)
            return f"Saved the report and the CSV files in {target}"
        write_files({target: pdf}, inputs, monitor)
        return f"Saved {target}"

    def drawn(pdf: bytes) -> None:
        controller.start("Exporting", ThreadJob(partial(write, pdf)), controller.announced.emit)

    controller.start("Exporting", SlicedJob(pdf_steps(result.report(controller.project.report))), drawn)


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

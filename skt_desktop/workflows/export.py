"""A run's report and CSV files, written to a folder."""

import os
from pathlib import Path

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.tables.dataset import Dataset
from skt_desktop.workflows.project import Run
from skt_desktop.workflows.writing import check_targets, write_files

REPORT_NAME = "report.pdf"
OUTPUT_NAMES = (REPORT_NAME, *CSV_FILES)


def with_suffix(path: Path, suffix: str) -> Path:
    """'report' and 'report.pdf' both give 'report.pdf', and 'v1.2' gives 'v1.2.pdf'."""
    return path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)


def existing_outputs(folder: Path) -> list[str]:
    return [name for name in OUTPUT_NAMES if os.path.lexists(folder / name)]


def check_folder(folder: Path, dataset: Dataset) -> None:
    """Refuse an unusable folder before the work is done, rather than after it."""
    check_targets([folder / name for name in OUTPUT_NAMES], dataset)
    nearest = next(each for each in [folder, *folder.absolute().parents] if os.path.lexists(each))
    if not os.access(nearest, os.W_OK | os.X_OK) or not nearest.is_dir():
        raise FileError(f"Cannot write to '{folder}': '{nearest}' is not a writable folder. Choose another.")


def export_folder(run: Run, pdf: bytes, folder: Path, monitor: Monitor = UNWATCHED) -> None:
    contents = {folder / REPORT_NAME: pdf}
    for done, (name, make_table) in enumerate(CSV_FILES.items()):
        part = monitor.part(done / len(CSV_FILES), (done + 1) / len(CSV_FILES), name)
        part.report(0, "preparing")
        contents[folder / name] = csv_bytes(make_table(run.findings), part)
    write_files(contents, run.request.dataset, monitor)

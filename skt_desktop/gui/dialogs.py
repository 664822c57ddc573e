"""The few things that are asked in a dialog."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from skt_desktop import __version__
from skt_desktop.core.text import DISCLAIMER, listed
from skt_desktop.gui.recent import export_folder, recent_files, remember_export_folder
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.files.formats import SUFFIXES
from skt_desktop.workflows.export import existing_outputs, with_suffix
from skt_desktop.workflows.project import Project

_Button = QMessageBox.StandardButton


def choose_table(parent: QWidget, title: str = "Open a patient table") -> str:
    start = next((path.parent for path in recent_files()), Path.home())
    patterns = " ".join(f"*{suffix}" for suffixes in SUFFIXES.values() for suffix in suffixes)
    kinds = f"Tables ({patterns});;All files (*)"
    return QFileDialog.getOpenFileName(parent, title, str(start), kinds)[0]


def choose_file_to_save(parent: QWidget, name: str, suffix: str, dataset: Dataset) -> Path | None:
    safe_name = re.sub(r"[^\w-]+", " ", name).strip()[:80]
    suggested = _start_folder(dataset) / f"{safe_name}.{suffix}"
    # The dialog's own question would miss 'report.pdf' when the user types 'report'.
    chosen = QFileDialog.getSaveFileName(
        parent,
        f"Save as {suffix.upper()}",
        str(suggested),
        f"{suffix.upper()} files (*.{suffix})",
        options=QFileDialog.Option.DontConfirmOverwrite,
    )[0]
    if not chosen:
        return None
    remember_export_folder(Path(chosen).parent)
    path = with_suffix(Path(chosen), f".{suffix}")
    return path if not path.exists() or _may_replace(parent, [path.name]) else None


def choose_export_folder(parent: QWidget, dataset: Dataset, names: Sequence[str]) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(
        parent, "Choose a folder for the report and CSV files", str(_start_folder(dataset))
    )
    if not chosen:
        return None
    remember_export_folder(Path(chosen))
    existing = existing_outputs(Path(chosen), names)
    return Path(chosen) if not existing or _may_replace(parent, existing) else None


def show_about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About SKT",
        f"<h3>SKT {__version__}</h3><p>Validated outcome models that a person can read.</p>"
        f"<p>{DISCLAIMER} It makes no use of the network.</p>"
        "<p>MIT licence. It uses Qt (LGPL) and the Inter typeface (SIL Open Font License).</p>",
    )


def _start_folder(dataset: Dataset) -> Path:
    return export_folder() or (dataset.path.absolute().parent if dataset.path else Path.home())


def may_lose_work(parent: QWidget, project: Project) -> bool:
    dataset = project.request.dataset
    keep = "choose File > Export the prepared table" if dataset.recipe else "export the report"
    question = (
        f"Close '{dataset.name}' and discard {listed(project.unsaved, quote='')}?\n\nTo keep the changes, "
        f"first {keep}."
    )
    return _agrees(parent, question, "Discard")


def _may_replace(parent: QWidget, names: list[str]) -> bool:
    return _agrees(parent, f"Replace the existing {listed(names)}?", "Replace")


def _agrees(parent: QWidget, question: str, verb: str) -> bool:
    box = QMessageBox(QMessageBox.Icon.Question, verb, question, _Button.Yes | _Button.Cancel, parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.button(_Button.Yes).setText(verb)
    for button in box.buttons():
        button.setIcon(QIcon())
    box.setDefaultButton(_Button.Cancel)
    return box.exec() == _Button.Yes

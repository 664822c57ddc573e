"""The few things that are asked in a dialog."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from skt_desktop.core.text import listed
from skt_desktop.gui.recent import export_folder, recent_files, remember_export_folder
from skt_desktop.storage.archive import MODEL, PROJECT, format_of
from skt_desktop.tables.files.formats import SUFFIXES
from skt_desktop.tables.recordings import formats
from skt_desktop.workflows.export import existing_outputs, with_suffix

_Role = QMessageBox.ButtonRole


def choose_table(
    parent: QWidget, title: str = "Open a patient table", *, or_saved: bool = False, near: Path | None = None
) -> str:
    start = _last_folder() if near is None else near if near.is_dir() else near.parent
    tables = " ".join(f"*{suffix}" for suffixes in SUFFIXES.values() for suffix in suffixes)
    saved, signals = f"*{PROJECT.suffix} *{MODEL.suffix}", " ".join(f"*{each}" for each in formats.SUFFIXES)
    kinds = [f"Tables ({tables})", f"Recordings, or their description ({signals})", "All files (*)"]
    if or_saved:
        kinds[:0] = (
            f"Everything that SKT opens ({tables} {signals} {saved})",
            f"Projects and models ({saved})",
        )
    return QFileDialog.getOpenFileName(parent, title, str(start), ";;".join(kinds))[0]


def choose_recordings(parent: QWidget) -> str:
    return QFileDialog.getExistingDirectory(
        parent, "Choose a folder of heart recordings", str(_last_folder())
    )


def _last_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.home())


def choose_file_to_save(parent: QWidget, name: str, suffix: str, near: Path | None) -> Path | None:
    kind = own.name if (own := format_of(f"file.{suffix}")) else suffix.upper()
    safe_name = re.sub(r"[^\w-]+", " ", name).strip()[:80]
    suggested = _start_folder(near) / f"{safe_name}.{suffix}"
    # The dialog's own question would miss 'report.pdf' when the user types 'report'.
    chosen = QFileDialog.getSaveFileName(
        parent,
        f"Save as {kind}",
        str(suggested),
        f"{kind} files (*.{suffix})",
        options=QFileDialog.Option.DontConfirmOverwrite,
    )[0]
    if not chosen:
        return None
    remember_export_folder(Path(chosen).parent)
    path = with_suffix(Path(chosen), f".{suffix}")
    return path if not path.exists() or _may_replace(parent, [path.name]) else None


def choose_export_folder(parent: QWidget, near: Path | None, names: Sequence[str]) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(
        parent, "Choose a folder for the report and CSV files", str(_start_folder(near))
    )
    if not chosen:
        return None
    remember_export_folder(Path(chosen))
    existing = existing_outputs(Path(chosen), names)
    return Path(chosen) if not existing or _may_replace(parent, existing) else None


def _start_folder(near: Path | None) -> Path:
    return export_folder() or (near.absolute().parent if near else Path.home())


def ask_to_save(parent: QWidget, name: str) -> str:
    question = f"Save your work on '{name}' before it is closed?"
    return _ask(parent, question, {"save": "Save", "discard": "Don’t save", "cancel": "Cancel"}, "save")


def ask_to_recover(parent: QWidget, saved_at: datetime) -> str:
    question = f"SKT did not close normally. Recover the unsaved work from {saved_at:%Y-%m-%d %H:%M}?"
    return _ask(
        parent,
        question,
        {"recover": "Recover", "discard": "Delete the copy", "later": "Decide later"},
        "recover",
    )


def may_delete(parent: QWidget, names: Sequence[str]) -> bool:
    return _agrees(parent, f"Delete {listed(names)}? This cannot be undone.", "Delete")


def may_abandon(parent: QWidget) -> bool:
    return _agrees(parent, "SKT is still working. If you quit, that result is lost.", "Stop and quit")


def may_export_earlier(parent: QWidget, title: str) -> bool:
    question = f"{title} was made before your last change, so its report will not have that change."
    return _agrees(parent, question, "Export the earlier result")


def may_include_rows(parent: QWidget, holdings: str) -> bool:
    question = (
        f"This model’s file would hold {holdings}. Whoever gets the file gets patient data, so it needs the "
        "same care as the table.\n\nSave it with them?"
    )
    return _agrees(parent, question, "Save with patient data")


def _may_replace(parent: QWidget, names: list[str]) -> bool:
    return _agrees(parent, f"Replace the existing {listed(names)}?", "Replace")


def _agrees(parent: QWidget, question: str, verb: str) -> bool:
    return _ask(parent, question, {"yes": verb, "cancel": "Cancel"}, "cancel") == "yes"


def _ask(parent: QWidget, question: str, answers: Mapping[str, str], default: str) -> str:
    """The first answer goes ahead, and Escape gives the last."""
    box = QMessageBox(QMessageBox.Icon.Question, next(iter(answers.values())), question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    roles = [_Role.AcceptRole, *[_Role.DestructiveRole] * (len(answers) - 2), _Role.RejectRole]
    buttons = {
        key: box.addButton(text, role) for (key, text), role in zip(answers.items(), roles, strict=True)
    }
    box.setDefaultButton(buttons[default])
    box.exec()
    box.deleteLater()
    return next((key for key, button in buttons.items() if button is box.clickedButton()), [*answers][-1])

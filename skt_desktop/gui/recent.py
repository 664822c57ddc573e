"""The paths of recently opened files and folders. Nothing of their contents is kept."""

from pathlib import Path

from PySide6.QtCore import QSettings

MOST = 5


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", "\n".join(map(str, list(paths)[:MOST])))


def export_folder() -> Path | None:
    """Where the open table's results were last saved."""
    folder = QSettings().value("export folder")
    return Path(str(folder)) if folder else None


def remember_export_folder(folder: Path | None) -> None:
    QSettings().setValue("export folder", str(folder or ""))


def menu_text(path: Path) -> str:
    """Qt reads a lone ampersand as a keyboard shortcut."""
    return path.name.replace("&", "&&")

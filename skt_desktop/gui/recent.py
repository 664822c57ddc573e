"""The paths of recently opened files. Nothing of their contents is kept."""

from pathlib import Path

from PySide6.QtCore import QSettings

MOST = 5


def recent_files() -> list[Path]:
    return [Path(line) for line in str(QSettings().value("recent", "")).splitlines()]


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    QSettings().setValue("recent", "\n".join(map(str, list(paths)[:MOST])))


def menu_text(path: Path) -> str:
    """Qt reads a lone ampersand as a keyboard shortcut."""
    return path.name.replace("&", "&&")

"""What is remembered of the user’s files: where they were, and the form to write them in. No content is."""

from pathlib import Path

from PySide6.QtCore import QSettings

from skt_desktop.core.report import Paper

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


def usual_paper() -> Paper:
    return Paper.LETTER if QSettings().value("paper") == Paper.LETTER.value else Paper.A4


def remember_paper(paper: Paper) -> None:
    QSettings().setValue("paper", paper.value)


def wants_semicolons() -> bool:
    return QSettings().value("separator") == "semicolon"


def remember_semicolons(is_wanted: bool) -> None:
    QSettings().setValue("separator", "semicolon" if is_wanted else "comma")


def menu_text(path: Path) -> str:
    """Qt reads a lone ampersand as a keyboard shortcut."""
    return path.name.replace("&", "&&")

"""The window's look: light or dark, following the system unless the user chooses."""

from dataclasses import asdict
from string import Template

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from skt_desktop.core.resources import RESOURCES
from skt_desktop.render.theme import DARK, LIGHT, Theme

ICONS = RESOURCES / "icons"
MODES = ("System", "Light", "Dark")
ICON_PIXELS = 72

_Role = QPalette.ColorRole
_PALETTE = {
    "window": [_Role.Window, _Role.AlternateBase],
    "surface": [_Role.Base, _Role.Button, _Role.ToolTipBase],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText],
    "muted": [_Role.PlaceholderText],
    "selection": [_Role.Highlight],
    "model": [_Role.Link, _Role.LinkVisited, _Role.Accent],
}


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.mode = str(QSettings().value("theme", "System"))
        self.theme: Theme = LIGHT
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, mode: str) -> None:
        self.mode = mode
        QSettings().setValue("theme", mode)
        self._apply()

    def icon(self, name: str, colour: str | None = None) -> QIcon:
        icon = QIcon(drawn_icon(name, colour or self.theme.text))
        icon.addPixmap(drawn_icon(name, self.theme.faint), QIcon.Mode.Disabled)
        return icon

    def _apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.theme = DARK if self.mode == "Dark" or (self.mode != "Light" and system_is_dark) else LIGHT
        colours = asdict(self.theme)
        palette = QPalette(QColor(self.theme.surface), QColor(self.theme.window))
        for name, roles in _PALETTE.items():
            for role in roles:
                palette.setColor(role, QColor(colours[name]))
        for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(self.theme.guide))
        QApplication.setPalette(palette)
        template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
        self._window.setStyleSheet(template.substitute(colours, icons=ICONS.as_posix()))
        self.changed.emit()


def drawn_icon(name: str, colour: str = "", pixels: int = ICON_PIXELS) -> QPixmap:
    svg = (ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg).render(painter)
    return pixmap

"""The Qt application that all drawing needs."""

import sys
from functools import cache

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication

from skt_desktop import __version__
from skt_desktop.core.resources import RESOURCES
from skt_desktop.render.theme import font


@cache
def start_qt(*, headless: bool = False) -> QApplication:
    """Make the application unless there is one, and give it SKT's style and font."""
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        # Windows and macOS always have a display, and only their own platforms see the system's fonts.
        offscreen = ["-platform", "offscreen"] if headless and sys.platform == "linux" else []
        application = QApplication(["skt", *offscreen])
    application.setApplicationName("SKT")
    application.setOrganizationName("SKT")
    application.setDesktopFileName("skt-desktop")
    application.setApplicationVersion(__version__)
    for path in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(path))
    # In this order: a new style brings back the system's own fonts for menus and lists.
    application.setStyle("Fusion")
    application.setFont(font(13))
    return application

"""Makes the pictures of the README and the manual again, from the real window. It needs no display."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QMargins, QRect, QSettings, QSize, QTimer
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from skt_desktop.gui import recovery
from skt_desktop.gui.app import Launch
from skt_desktop.gui.background import Background
from skt_desktop.gui.desk import Desk
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.gui.manual import PICTURE_SCALE
from skt_desktop.gui.window import FIRST_SIZE, MainWindow
from skt_desktop.render.application import start_qt
from skt_desktop.render.theme import LIGHT

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"
COLOURS = 64
SIZES = {"effects": QSize(FIRST_SIZE.width(), 816)}
"""Where a tab would be cut through a plot at the usual size."""
LONGEST_WAIT_S = 120
PATIENT: dict[str, float | str] = {
    "Parotid mean dose (Gy)": 34.0,
    "Dry mouth before treatment": "no",
    "Age (years)": 68.0,
    "Oral cavity mean dose (Gy)": 40.0,
}


def walk_through(window: MainWindow, desk: Desk) -> Iterator[tuple[str, QImage]]:
    """The steps of docs/first-analysis.md, with each picture's name."""
    results = desk.workspace.results
    settle(window, desk)
    yield "welcome", picture_of(window, around_welcome(window))
    window.welcome.examples["radiotherapy"].click()
    settle(window, desk)
    yield "window", picture_of(window)
    yield "dataset", picture_of(desk.workspace.docks[0])
    for name in ("summary", "effects", "report", "predict"):
        window.resize(SIZES.get(name, FIRST_SIZE))
        results.tabs.setCurrentWidget(getattr(results, name))
        settle(window, desk)
        if name == "predict":
            patient = results.predict.calculator.patient
            patient.form.fill(PATIENT)
            settle(window, desk)
            if patient.assessment is None:
                sys.exit(f"The example's model now asks for {list(patient.form.fields)}. Change PATIENT.")
        yield name, picture_of(results.tabs)


def around_welcome(window: MainWindow) -> QRect:
    """What the welcome view holds, without the empty window round it."""
    page = window.welcome.examples["radiotherapy"].parentWidget()
    assert page is not None
    content = page.childrenRect()
    return QRect(page.mapTo(window, content.topLeft()), content.size()) + QMargins(16, 16, 16, 16)


def settle(window: MainWindow, desk: Desk) -> None:
    """Waits until the work is done and drawn. One job's end can start another, so it looks several times."""
    deadline, calm_looks = time.monotonic() + LONGEST_WAIT_S, 0
    while calm_looks < 5:
        if time.monotonic() > deadline:
            sys.exit("The window did not come to rest.")
        pause = QEventLoop()
        QTimer.singleShot(100, pause.quit)
        pause.exec()
        is_calm = (
            not desk.controller.is_busy
            and not any(each.is_busy for each in window.findChildren(Background))
            and all(grid.is_settled for grid in window.findChildren(FigureGrid) if grid.isVisible())
            and desk.workspace.results.report.is_settled
        )
        calm_looks = calm_looks + 1 if is_calm else 0
    if desk.controller.failure:
        sys.exit(str(desk.controller.failure))


def picture_of(widget: QWidget, part: QRect | None = None) -> QImage:
    """With an outline, since its edges may have the page's own colour."""
    part = part or widget.rect()
    window = widget.window()
    image = window.grab(QRect(widget.mapTo(window, part.topLeft()), part.size())).toImage()
    image.setDevicePixelRatio(1)
    with QPainter(image) as painter:
        painter.setPen(QColor(LIGHT.guide))
        painter.drawRect(image.rect().adjusted(0, 0, -1, -1))
    return image


def with_palette(image: QImage) -> QImage:
    """Far smaller as a PNG. Qt's own palette is a fixed one, which would tint the greys."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32)
    colours, places, counts = np.unique(pixels, return_inverse=True, return_counts=True)
    channels = colours.view(np.uint8).reshape(-1, 4).astype(float)
    palette: list[int] = []
    nearest, errors = np.zeros(len(colours), np.uint8), np.full(len(colours), 1e9)
    while len(palette) < COLOURS and errors.any():
        # The colour that is worst served comes next, so that flat areas stay exact.
        worst = np.argmax(counts * errors)
        distances = np.square(channels - channels[worst]).sum(axis=1)
        nearest[distances < errors] = len(palette)
        errors = np.minimum(errors, distances)
        palette.append(int(colours[worst]))
    indices = nearest[places].tobytes()
    indexed = QImage(indices, image.width(), image.height(), image.width(), QImage.Format.Format_Indexed8)
    indexed.setColorTable(palette)
    return indexed.copy()


def main() -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=str(PICTURE_SCALE))
    start_qt()
    with tempfile.TemporaryDirectory() as folder:
        # The developer's own theme, layout, recent files and unsaved work are neither shown nor touched.
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        recovery.recovery_folder = lambda: Path(folder, "recovery")
        launch, loading = Launch(), QEventLoop()
        window = launch.window
        launch.ready.connect(loading.quit)
        window.appearance.choose("Light")
        window.resize(FIRST_SIZE)
        window.show()
        loading.exec()
        assert window.desk is not None
        PICTURES.mkdir(exist_ok=True)
        for name, image in walk_through(window, window.desk):
            path = PICTURES / f"{name}.png"
            if not with_palette(image).save(str(path), quality=0):
                sys.exit(f"Could not write '{path}'.")
            print(f"{path.name}: {image.width()} × {image.height()}, {path.stat().st_size // 1000} kB")
        window.desk.keeper.recovery.end()
        launch.end()


if __name__ == "__main__":
    main()

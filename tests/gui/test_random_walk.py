"""An impatient user who works whatever is on offer. SKT_WALKS=100-200 takes other seeds."""

import os
import random
from contextlib import suppress

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from skt_desktop.core.errors import FAULTS
from skt_desktop.gui import dialogs
from skt_desktop.gui.controller import Subject
from skt_desktop.gui.plot_card import PlotCard
from skt_desktop.workflows.project_file import open_project, save_project

FIRST, LAST = map(int, os.environ.get("SKT_WALKS", "0-1").split("-"))
STEPS = 120
PATIENCE_MS = 1000
SLOW = ("Quit", "self-test", "Magnetocardiograms", "stability", "against chance")
TEXTS = ["", "0", "1", "3", "0.5", "-7", "1e9", "age", "<b>&", "auto", "2,5"]
KEYS = [Qt.Key_Space, Qt.Key_Left, Qt.Key_Right, Qt.Key_Down, Qt.Key_Plus, Qt.Key_0, Qt.Key_Return]


class Walker:
    def __init__(self, user, seed, files, folder):
        self.user, self.random, self.files, self.trail = user, random.Random(seed), files, []
        patch, choice = user.monkeypatch.setattr, self.random.choice

        def save_as(_parent, _title, suggested, *_, **__):
            files.append(path := folder / f"{len(files)}.{suggested.rpartition('.')[2]}")
            return str(path), ""

        patch(dialogs, "_ask", lambda _parent, _question, answers, _default: choice([*answers]))
        patch(dialogs, "ask_to_save", lambda *_: choice(["save", "discard", "cancel"]))
        patch(QMessageBox, "about", lambda *_: None)
        patch(QFileDialog, "getOpenFileName", lambda *_: (str(choice(files)), ""))
        patch(QFileDialog, "getSaveFileName", save_as)
        patch(QFileDialog, "getExistingDirectory", lambda *_: str(folder))

    def step(self):
        top = QApplication.activeModalWidget() or self.user.window
        kind = self.random.choices([*MOVES], [weight for weight, _ in MOVES.values()])[0]
        offered = [each for each in top.findChildren(kind) if self._is_offered(each)]
        if offered:
            thing = self.random.choice(offered)
            self.trail.append(f"{type(thing).__name__} {name_of(thing)}")
            MOVES[kind][1](self, thing)
        if self.random.random() < 0.15:
            with suppress(self.user.qtbot.TimeoutError):
                self.user.qtbot.waitUntil(lambda: not self.user.controller.is_busy, timeout=PATIENCE_MS)
        self.user.qtbot.wait(1)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _is_offered(self, thing):
        if not (thing.isEnabled() and thing.isVisible()) or any(word in name_of(thing) for word in SLOW):
            return False
        if isinstance(thing, QAction):
            menus = [each for each in thing.associatedObjects() if isinstance(each, QMenu)]
            return not thing.menu() and any(map(is_reachable, menus))
        return not isinstance(thing, QHeaderView) and not (
            hasattr(thing, "menu") and callable(thing.menu) and thing.menu()
        )

    def trigger(self, action):
        for menu in action.associatedObjects():
            if isinstance(menu, QMenu):
                menu.aboutToShow.emit()
        # Showing the menu may have replaced the action.
        with suppress(RuntimeError):
            action.trigger()

    def choose(self, box):
        rows = [row for row in range(box.count()) if box.model().index(row, 0).flags() & Qt.ItemIsEnabled]
        if rows and not hasattr(box, "popup"):
            box.setCurrentIndex(row := self.random.choice(rows))
            box.activated.emit(row)

    def turn(self, bar):
        tab = self.random.randrange(max(bar.count(), 1))
        if bar.isTabVisible(tab) and bar.isTabEnabled(tab):
            bar.setCurrentIndex(tab)

    def type(self, line):
        line.selectAll()
        self.user.qtbot.keyClicks(line, self.random.choice(TEXTS))
        line.editingFinished.emit()

    def press(self, widget):
        self.user.qtbot.keyClick(widget, self.random.choice(KEYS))

    def point(self, view):
        place = view.viewport().rect().bottomRight()
        place.setX(self.random.randint(0, max(place.x(), 0)))
        place.setY(self.random.randint(0, max(place.y(), 0)))
        self.user.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=place)
        self.press(view)


MOVES = {
    QAction: (3, Walker.trigger),
    QAbstractButton: (6, lambda _, button: button.click()),
    QComboBox: (3, Walker.choose),
    QTabBar: (4, Walker.turn),
    QLineEdit: (2, Walker.type),
    QSpinBox: (1, Walker.press),
    QSlider: (1, Walker.press),
    QAbstractItemView: (2, Walker.point),
    PlotCard: (1, lambda walker, card: walker.point(card.view)),
}


def name_of(thing):
    text = thing.text().replace("&", "") if isinstance(thing, QAction | QAbstractButton) else ""
    return text or (thing.accessibleName() if isinstance(thing, QWidget) else "")


def is_reachable(menu):
    owner = menu.parentWidget()
    return menu.isEnabled() and (
        is_reachable(owner) if isinstance(owner, QMenu) else bool(owner and owner.isVisible())
    )


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_no_walk_meets_a_fault_or_shows_a_stale_result_as_current(
    seed, fitted, clinic, save, tmp_path, caplog
):
    walker = Walker(fitted, seed, [save(clinic, "other.csv")], tmp_path)
    controller = fitted.controller
    for _ in range(STEPS):
        walker.step()
        assert not [each.getMessage() for each in caplog.records if each.name == FAULTS.name], walker.trail[
            -8:
        ]
        least = fitted.window.minimumSizeHint()
        assert max(least.width() / 960, least.height() / 500) <= 1, walker.trail[-8:]
        if (
            fitted.results.state.text().startswith("Current")
            and controller.subject is not Subject.EXPLORATION
        ):
            assert controller.shown_result.answers(controller.request), walker.trail[-8:]

    while dialog := QApplication.activeModalWidget():
        dialog.reject()
    controller.stop()
    fitted.wait()
    save_project(controller.project, tmp_path / "last.sktproj")
    assert len(open_project(tmp_path / "last.sktproj").history) == len(controller.project.history)

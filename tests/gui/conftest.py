import gc
import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from skt_desktop.gui import dialogs, recovery
from skt_desktop.gui.background import Background
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.gui.live_dialog import LiveDialog
from skt_desktop.gui.window import MainWindow
from skt_desktop.learners.estimator import Estimator
from skt_desktop.render.application import start_qt


def workers():
    return [thread for thread in threading.enumerate() if thread.name == "skt-job"]


class User:
    """Works the real window with the mouse, and counts the actions. Only file dialogs are stood in for."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self.monkeypatch, self.actions = qtbot, monkeypatch, 0
        self.will_answer_on_closing("discard")
        for question in ("may_export_earlier", "may_abandon"):
            monkeypatch.setattr(dialogs, question, lambda *_: True)
        self.launch()

    def launch(self):
        self.window = window = MainWindow()
        self.desk = window.furnish()
        window.resize(1366, 768)
        window.show()
        self.qtbot.waitExposed(window)
        self.controller, workspace = self.desk.controller, self.desk.workspace
        self.dataset, self.model, self.results = workspace.dataset, workspace.model, workspace.results

    def quit(self):
        self.will_answer_on_closing("discard")
        self.window.close()
        self.wait_for_workers()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def will_answer_on_closing(self, answer):
        self.asked = []
        self.monkeypatch.setattr(dialogs, "ask_to_save", lambda _, name: self.asked.append(name) or answer)

    def click(self, widget):
        self.actions += 1
        self.qtbot.mouseClick(
            self.window.commands.button(widget) if isinstance(widget, str) else widget, Qt.LeftButton
        )

    def wait(self):
        def is_idle():
            grids = self.window.findChildren(FigureGrid)
            is_busy = self.controller.is_busy or (self.dialog and self.dialog.is_busy)
            return (
                not is_busy
                and not any(each.is_busy for each in self.window.findChildren(Background))
                and self.results.report.is_settled
                and self.results.explore.player.frame is None
                and all(g.is_settled for g in grids if g.isVisible())
            )

        self.qtbot.waitUntil(is_idle, timeout=120_000)

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(LiveDialog) if each.isVisible()), None)

    def confirm(self):
        self.wait()
        assert self.dialog.confirm.isEnabled(), self.dialog.problem.text()
        self.click(self.dialog.confirm)
        self.wait()

    def type(self, line, text):
        line.selectAll()
        self.qtbot.keyClicks(line, text)
        self.wait()

    def look_at(self, page):
        self.results.tabs.setCurrentWidget(page)
        self.qtbot.waitUntil(
            lambda: all(grid.is_settled for grid in page.findChildren(FigureGrid) if not grid.isHidden())
        )

    def text_of(self, page):
        self.look_at(page)
        return "\n".join(part.toPlainText() for part in page.texts if part.isVisible())

    def wait_for_workers(self):
        self.qtbot.waitUntil(lambda: not workers(), timeout=30_000)

    def will_choose(self, path):
        self.monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))

    def open(self, path):
        self.will_choose(path)
        self.click("open")
        self.wait()

    def choose(self, chooser, value):
        self.actions += 1
        chooser.showPopup()
        view = chooser.view()
        index = chooser.model().index(chooser.values.index(value), 0)
        view.scrollTo(index)
        self.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=view.visualRect(index).center())
        assert chooser.value() == value

    def leave_out(self, name):
        view = self.dataset.columns
        (index,) = view.model().match(view.model().index(0, 0), Qt.DisplayRole, name, 1, Qt.MatchExactly)
        view.scrollTo(index)
        if index.data(Qt.CheckStateRole) in (Qt.Checked, Qt.Checked.value):
            box = view.visualRect(index).adjusted(4, 0, 0, 0)
            box.setWidth(18)
            self.qtbot.mouseClick(view.viewport(), Qt.LeftButton, pos=box.center())

    def run(self):
        self.click("run")
        self.wait()

    def will_save_as(self, path):
        self.actions += 1
        self.monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(path), ""))

    def export(self, path):
        self.will_save_as(path)
        self.click("export")
        self.wait()

    def export_all(self, folder):
        self.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
        self.window.commands.actions["export_all"].trigger()
        self.wait()


@pytest.fixture
def user(qtbot, monkeypatch, tmp_path):
    start_qt()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path.with_name(f"{tmp_path.name}-recovery"))
    before = set(QApplication.allWidgets())
    # As in the application, garbage is collected only on the window's thread.
    gc.disable()
    user = User(qtbot, monkeypatch)
    yield user
    user.quit()
    gc.enable()
    gc.collect()
    leaked = [
        widget
        for widget in set(QApplication.allWidgets()) - before
        if "skt_desktop" in type(widget).__module__
    ]
    assert not leaked


@pytest.fixture
def ready(user, clinic, save):
    """A user who has only to press Run."""
    user.open(save(clinic.drop(columns="score")))
    user.choose(user.dataset.outcome, "status")
    user.choose(user.dataset.event_chooser, "Sick")
    return user


@pytest.fixture
def fitted(ready):
    ready.run()
    return ready


@pytest.fixture
def gate(monkeypatch):
    """Once closed, each fit of a run waits for `gate.release()`, deaf to Stop as a long library call is."""
    fit, semaphore = Estimator._fit, threading.Semaphore(0)

    def held(estimator, X, *arguments):
        # The Explore tab's discriminants are fitted to a bare matrix.
        assert isinstance(X, np.ndarray) or semaphore.acquire(timeout=20)
        return fit(estimator, X, *arguments)

    semaphore.close = lambda: monkeypatch.setattr(Estimator, "_fit", held)
    yield semaphore
    semaphore.release(100)

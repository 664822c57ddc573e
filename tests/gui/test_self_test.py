import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication, QWidget

from skt_desktop.core.monitor import Progress
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.self_test import FOUND, RESULT, SelfTestDialog
from skt_desktop.render.application import start_qt
from skt_desktop.selftest import catalogue, pictures, tables
from skt_desktop.selftest.check import Check


@pytest.fixture
def dialog_of(qtbot, monkeypatch, tmp_path):
    """The dialog on a few checks. Once it is closed, it and its thread must be gone."""
    start_qt()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    parent = QWidget()

    def make(*checks):
        monkeypatch.setattr(catalogue, "GROUPS", {"Some": checks})
        dialog = SelfTestDialog(parent, Appearance(parent))
        dialog.open()
        return dialog

    # As in the application, garbage is collected only on the window's thread.
    gc.disable()
    yield make
    gc.enable()
    assert not [thread for thread in threading.enumerate() if thread.name == "skt-job"]
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not parent.findChildren(SelfTestDialog)
    assert not QSettings().allKeys()
    parent.deleteLater()


@pytest.fixture
def press_save(qtbot, monkeypatch):
    def press(dialog, path):
        monkeypatch.setattr(dialogs, "choose_file_to_save", lambda *_: path)
        qtbot.mouseClick(dialog.save, Qt.LeftButton)
        qtbot.waitUntil(lambda: not dialog.is_busy, timeout=30_000)

    return press


def test_a_pass_is_shown_and_saved(dialog_of, press_save, qtbot, tmp_path, pdf_text):
    dialog = dialog_of(tables.CHECKS[0], pictures.CHECKS[1])
    assert not dialog.save.isEnabled()
    qtbot.waitUntil(dialog.save.isEnabled, timeout=30_000)
    assert dialog.heading.text().startswith("Passed. All 2 checks")
    assert [dialog.list.item(row, RESULT).text() for row in (1, 2)] == ["Pass", "Pass"]
    assert not dialog.advice.isVisible()

    press_save(dialog, tmp_path)
    assert "is a folder" in dialog.problem.text()
    press_save(dialog, tmp_path / "record.pdf")
    assert not dialog.problem.isVisible()
    assert dialog.status.text().startswith("Saved")
    assert "Verdict Passed" in pdf_text(tmp_path / "record.pdf")
    dialog.close()


def test_a_failure_is_picked_out_with_what_to_do(dialog_of, qtbot):
    dialog = dialog_of(tables.CHECKS[0], Check("Sums", "Counting", (4,), lambda _: 5))
    qtbot.waitUntil(dialog.save.isEnabled, timeout=30_000)
    assert dialog.heading.text().startswith("Failed. 1 of the 2 checks")
    assert dialog.advice.isVisible()
    assert dialog.list.item(dialog.list.currentRow(), FOUND).text() == "5"
    assert "Counting" in dialog.detail.text()
    dialog.close()


def test_stopping_a_computation_leaves_no_thread_or_file(dialog_of, qtbot):
    folders = []

    def endless(bench):
        (bench.folder / "draft").touch()
        folders.append(bench.folder)
        while True:
            bench.monitor.check()

    dialog = dialog_of(tables.CHECKS[0], Check("Endless", "None", "", endless))
    qtbot.waitUntil(lambda: bool(folders) and dialog.bar.value() == 1, timeout=30_000)
    qtbot.mouseClick(dialog.leave, Qt.LeftButton)
    assert not folders[0].exists()


def test_drawing_is_on_the_windows_thread_and_can_be_stopped(dialog_of, qtbot):
    threads, ends = set(), []

    def endless(_):
        try:
            while True:
                threads.add(threading.current_thread())
                yield Progress(0, "Drawing")
        finally:
            ends.append(True)

    dialog = dialog_of(Check("Endless", "None", "", lambda _: None, draw=endless))
    qtbot.waitUntil(lambda: bool(threads))
    qtbot.keyClick(dialog, Qt.Key_Escape)
    assert threads == {threading.main_thread()}
    assert ends

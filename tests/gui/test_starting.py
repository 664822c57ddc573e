"""Each start is a process of its own, since what matters is which libraries are not yet loaded."""

import subprocess
import sys
from pathlib import Path

import pytest

START = """
import sys
from pathlib import Path
from PySide6.QtCore import QSettings, QStandardPaths
from skt_desktop.gui import app
from skt_desktop.render.application import start_qt
application = start_qt()
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
QStandardPaths.setTestModeEnabled(True)
launch = app.Launch()
window = launch.window
def loaded():
    print(sorted({"pandas", "pyqtgraph", "scipy", "sklearn"} & set(sys.modules)))
%s
window.show()
application.exec()
launch.end()
"""


def start(script, folder):
    done = subprocess.run(
        [sys.executable, "-c", START % script, folder],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_the_window_is_painted_before_the_libraries_load_and_the_last_early_click_is_obeyed(tmp_path):
    script = """
def click():
    loaded()
    window.welcome.examples["diabetes"].click()
    window.welcome.examples["iris"].click()
def watch():
    print({"scipy.stats", "sklearn.svm", "clevercsv"} & set(sys.modules), "feature" in __import__.__name__)
    window.desk.controller.opened.connect(lambda: (print(window.desk.keeper.name), window.close()))
window.first_painted.connect(click)
launch.ready.connect(watch)
"""
    assert start(script, tmp_path) == ["[]", "set() False", "Iris flowers"]


def test_the_window_can_be_closed_while_the_libraries_load(tmp_path):
    script = """
from PySide6.QtCore import Qt
window.first_painted.connect(window.close, Qt.QueuedConnection)
application.aboutToQuit.connect(lambda: print(window.desk))
"""
    assert start(script, tmp_path) == ["None"]


@pytest.mark.parametrize(
    ("damage", "remedy"),
    [
        ('sys.modules["pandas"] = None', "Install it again"),
        ('sys.modules["pyqtgraph"] = None', "Install it again"),
        ("app._load_engine = short_of_memory", "Close other programs"),
    ],
)
def test_a_start_that_fails_says_why_and_closes(tmp_path, damage, remedy):
    script = """
from PySide6.QtCore import QTimer
from skt_desktop.gui.faults import FaultDialog
def short_of_memory(_):
    raise MemoryError
def read():
    if (dialog := window.findChild(FaultDialog)) and dialog.carry_on.text() == "Close":
        print(dialog.words[1].text())
        dialog.carry_on.click()
timer = QTimer(interval=20, timeout=read)
timer.start()
"""
    (advice,) = start(script + damage, tmp_path)
    assert remedy in advice

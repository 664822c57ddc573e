import signal
import stat
import subprocess
import sys

import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QLineEdit

from skt_desktop.gui import dialogs, recovery
from skt_desktop.gui.recent import recent_files
from skt_desktop.learners.estimator import Estimator
from skt_desktop.workflows.project_file import open_project

CRASH = """
import os, signal, sys
from pathlib import Path
from PySide6.QtCore import QSettings
from skt_desktop.gui import recovery
from skt_desktop.gui.window import MainWindow
from skt_desktop.render.application import start_qt
application = start_qt()
QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, sys.argv[2])
recovery.recovery_folder = lambda: Path(sys.argv[1])
window = MainWindow()
desk = window.furnish()
desk.keeper.recovery.copier.done.connect(lambda: os.kill(os.getpid(), signal.SIGKILL))
runs = desk.controller.runs
desk.controller.announced.connect(lambda text: text == "Finished." and runs.rename(1, "Mine"))
desk.controller.open("example:iris")
application.exec()
"""


def save(user, path):
    user.will_save_as(path)
    user.click("save")
    user.wait()


def select_runs(user, *rows):
    user.look_at(page := user.results.runs)
    user.qtbot.waitUntil(lambda: page.table.model().rowCount() == len(user.controller.project.history))
    page.table.clearSelection()
    for row in rows:
        page.table.selectionModel().select(
            page.table.model().index(row, 0), QItemSelectionModel.Select | QItemSelectionModel.Rows
        )
    user.wait()
    return page


def test_a_saved_project_comes_back_in_a_new_window_with_no_fit(fitted, tmp_path, monkeypatch):
    text = fitted.results.summary.text.text()
    assert fitted.window.isWindowModified()
    save(fitted, tmp_path / "work")
    assert (fitted.window.windowTitle(), fitted.window.isWindowModified()) == ("work.sktproj[*] – SKT", False)
    fitted.quit()
    assert fitted.asked == []
    (tmp_path / "table.csv").unlink()
    monkeypatch.setattr(Estimator, "_fit", lambda *_: pytest.fail("It was fitted again."))
    fitted.launch()
    fitted.click(fitted.window.welcome.recent[0])
    fitted.wait()
    assert fitted.results.tabs.currentWidget() is fitted.results.summary
    assert (fitted.results.summary.text.text(), fitted.dataset.outcome.value()) == (text, "status")
    assert fitted.results.state.text().startswith("Current result")
    assert not fitted.window.isWindowModified()
    fitted.leave_out("age")
    assert fitted.window.isWindowModified()
    fitted.controller.undo()
    assert not fitted.window.isWindowModified()


def test_a_table_or_an_example_that_was_only_looked_at_closes_unasked(user, clinic, save):
    user.open(save(clinic))
    user.open("example:iris")
    user.open(save(clinic))
    assert user.asked == []


def test_closing_asks_and_waits_for_the_save(fitted, tmp_path):
    fitted.will_answer_on_closing("cancel")
    assert not fitted.window.close()
    fitted.will_answer_on_closing("save")
    for target in ("", tmp_path / "table.csv" / "work"):
        fitted.will_save_as(target)
        fitted.window.close()
        fitted.wait()
        assert fitted.window.isVisible()
    assert "Cannot write" in fitted.desk.notice.text.text()
    fitted.will_save_as(tmp_path / "work")
    fitted.window.close()
    fitted.qtbot.waitUntil(lambda: not fitted.window.isVisible())
    assert open_project(tmp_path / "work.sktproj").run.title == "SUPANOVA model of status = Sick"
    assert recent_files()[0].name == "work.sktproj"


def test_saving_on_the_way_to_reopening_the_same_file_loses_nothing(fitted, tmp_path):
    save(fitted, tmp_path / "work")
    fitted.leave_out("age")
    fitted.will_answer_on_closing("save")
    fitted.open(tmp_path / "work.sktproj")
    assert (fitted.controller.request.roles.left_out, fitted.window.isWindowModified()) == ({"age"}, False)


def test_a_save_does_not_stop_a_run(ready, gate, tmp_path):
    gate.close()
    ready.click("run")
    ready.will_save_as(tmp_path / "work")
    ready.click("save")
    ready.qtbot.waitUntil(lambda: ready.controller.project_path is not None)
    gate.release(100)
    ready.wait()
    assert ready.controller.last_run
    assert ready.window.isWindowModified()


@pytest.mark.parametrize("suffix", ["sktproj", "sktmodel"])
def test_a_refused_file_leaves_the_work_as_it_was(fitted, save, suffix):
    project = fitted.controller.project
    fitted.open(save("PK\x03\x04 and no more", f"broken.{suffix}"))
    assert f"'broken.{suffix}' is damaged" in fitted.desk.notice.text.text()
    assert (fitted.controller.project is project, fitted.asked, fitted.results.isVisible()) == (
        True,
        [],
        True,
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_recovery_copy_is_private_and_goes_on_saving_and_on_leaving(fitted, tmp_path):
    file = fitted.desk.keeper.recovery.folder / recovery.FILE_NAME
    fitted.qtbot.waitUntil(file.exists, timeout=20_000)
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file, *file.parents[:2])] == [0o600, 0o700, 0o700]
    assert list(recovery.abandoned()) == []
    save(fitted, tmp_path / "work")
    assert list(recovery.recovery_folder().iterdir()) == []
    fitted.leave_out("age")
    fitted.qtbot.waitUntil(file.exists, timeout=20_000)
    fitted.window.close()
    assert list(recovery.recovery_folder().iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="It needs SIGKILL")
def test_work_is_recovered_after_a_crash(user, monkeypatch, tmp_path):
    command = [sys.executable, "-c", CRASH, recovery.recovery_folder(), tmp_path]
    assert subprocess.run(command, timeout=60).returncode == -signal.SIGKILL
    answers = iter(["later", "recover"])
    monkeypatch.setattr(dialogs, "ask_to_recover", lambda *_: next(answers))
    assert [user.desk.keeper.offer_recovery() for _ in range(2)] == [False, True]
    user.wait()
    assert (user.controller.last_run.label, user.window.isWindowModified()) == ("Mine", True)
    assert (user.controller.project_path, recent_files()) == (None, [])
    assert [path.parent for path in recovery.recovery_folder().rglob("*.sktproj")] == [
        user.desk.keeper.recovery.folder
    ]


def test_runs_are_named_compared_restored_and_deleted(fitted, monkeypatch):
    fitted.leave_out("age")
    fitted.run()
    page = select_runs(fitted, 1)
    fitted.click(page.buttons["Rename"])
    editor = page.table.findChild(QLineEdit)
    fitted.type(editor, "With <b>age")
    fitted.qtbot.keyClick(editor, Qt.Key_Return)
    fitted.qtbot.waitUntil(lambda: fitted.controller.project.history[0].name == "With <b>age")
    text = fitted.text_of(select_runs(fitted, 0, 1))
    assert all(
        part in text
        for part in (
            "1. With <b>age − 2. SUPANOVA",
            "same patients and folds",
            "Further predictors\n'age'\nnone",
        )
    )

    fitted.choose(fitted.results.run_chooser, 1)
    assert fitted.results.state.text().startswith("Out of date")
    fitted.click(select_runs(fitted, 1).buttons["Restore its settings"])
    assert fitted.results.state.text().startswith("Current result")
    fitted.controller.undo()
    assert fitted.controller.last_run.label == "Run 2"

    monkeypatch.setattr(dialogs, "may_delete", lambda *_: True)
    fitted.click(select_runs(fitted, 0).buttons["Delete…"])
    assert fitted.controller.last_run.label == "With <b>age"
    fitted.click(select_runs(fitted, 0).buttons["Delete…"])
    assert (fitted.controller.last_run, fitted.results.tabs.currentWidget()) == (None, fitted.results.explore)


def test_runs_of_different_outcomes_are_not_tested_against_each_other(fitted):
    fitted.choose(fitted.dataset.outcome, "dose")
    fitted.run()
    text = fitted.text_of(select_runs(fitted, 0, 1))
    assert all(part in text for part in ("different outcomes", "AUC", "RMSE"))
    assert "Adjusted p" not in text


def test_running_again_keeps_a_runs_name_and_threshold_and_a_deleted_run_stays_deleted(fitted):
    controller = fitted.controller
    controller.runs.rename(1, "Final")
    controller.follow_ups.pick_threshold(0.2)
    fitted.wait()
    fitted.run()
    assert [(run.label, run.findings.held_out.threshold) for run in controller.project.history] == [
        ("Final", 0.2)
    ]
    controller.follow_ups.group_by(["sex"])
    controller.runs.delete({1})
    fitted.wait()
    assert controller.project.history == ()

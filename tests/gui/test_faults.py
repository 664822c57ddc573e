import pytest
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication

from skt_desktop.core.errors import FileError
from skt_desktop.gui import app, controller, dialogs
from skt_desktop.gui.faults import FaultDialog
from skt_desktop.workflows.project_file import open_project


def shown(user):
    QApplication.processEvents()
    return [each for each in user.window.findChildren(FaultDialog) if each.isVisible()]


def fail_on(name):
    return {}[name]


def raise_in_window(user, error):
    try:
        raise error
    except Exception as raised:  # noqa: BLE001 - as Qt hands any error to the hook
        app._show_fault(user.window, type(raised), raised, raised.__traceback__)


def test_a_fault_in_a_run_shows_a_dialog_without_values_and_the_work_can_be_saved(
    fitted, monkeypatch, tmp_path
):
    earlier, name = fitted.controller.last_run, "Jane" + " Doe"
    monkeypatch.setattr(controller, "run_again", lambda *_: fail_on(name))
    fitted.run()
    (dialog,) = shown(fitted)
    fitted.click(dialog.copy)
    details = QApplication.clipboard().text()
    assert "KeyError" in details
    assert "in fail_on" in details
    assert name not in details + str(fitted.controller.failure)
    assert fitted.controller.last_run is earlier

    fitted.will_save_as(tmp_path / "rescued")
    fitted.click(dialog.save)
    fitted.wait()
    assert len(open_project(tmp_path / "rescued.sktproj").history) == 1
    assert not shown(fitted)


def test_a_fault_that_recurs_does_not_bring_its_dialog_back(user):
    raise_in_window(user, ZeroDivisionError())
    raise_in_window(user, IndexError())
    (dialog,) = shown(user)
    assert all(kind in dialog.details.toPlainText() for kind in ("ZeroDivisionError", "IndexError"))
    assert not dialog.save.isVisible()
    user.click(dialog.carry_on)
    raise_in_window(user, ZeroDivisionError())
    assert not shown(user)
    assert "same fault again" in user.window.status.message.text()


def test_a_fault_while_closing_leaves_the_window_open(fitted, monkeypatch):
    fitted.will_answer_on_closing("save")
    monkeypatch.setattr(dialogs, "choose_file_to_save", lambda *_: fail_on("chooser"))
    event = QCloseEvent()
    with pytest.raises(KeyError):
        fitted.window.closeEvent(event)
    assert not event.isAccepted()


def test_saving_from_the_dialog_does_not_answer_the_question_beneath_it(fitted, monkeypatch, tmp_path):
    def save_and_then_cancel(*_):
        fitted.will_save_as(tmp_path / "rescued")
        fitted.desk.keeper.save()
        fitted.wait()
        return "cancel"

    monkeypatch.setattr(dialogs, "ask_to_save", save_and_then_cancel)
    fitted.window.close()
    assert fitted.window.isVisible()


def test_a_problem_that_the_user_can_fix_is_no_fault(user):
    raise_in_window(user, FileError("Choose another folder."))
    assert not shown(user)
    assert user.desk.notice.text.text() == "Choose another folder."

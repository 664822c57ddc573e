"""The preview, the Prepare menu, the recipe and the Check tab, worked as a user would."""

import threading

import pandas as pd
import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QApplication

from skt_desktop.cli import main
from skt_desktop.gui import background
from skt_desktop.tables import prepared
from skt_desktop.tables.columns import ColumnKind


@pytest.fixture(params=["small", "large"])
def any_size(request, monkeypatch):
    """A large table's edits are worked out on threads."""
    if request.param == "large":
        monkeypatch.setattr(background, "QUICK_CELLS", 0)


def select(user, *names):
    view = user.dataset.columns
    view.clearSelection()
    for row, column in enumerate(view.source.columns):
        if column.name in names:
            view.selectionModel().select(
                view.model().index(row, 0), QItemSelectionModel.Select | QItemSelectionModel.Rows
            )


def command(user, name):
    user.dataset.menu.aboutToShow.emit()
    user.dataset.menu.commands[name].trigger()
    user.wait()
    return user.dialog


def tick(user, values, *rows):
    for row in rows:
        user.qtbot.mouseClick(
            values.viewport(), Qt.LeftButton, pos=values.visualItemRect(values.item(row)).center()
        )


def remedy(user, column, text):
    user.wait()
    user.look_at(user.results.check)
    (view,) = [v for v in user.results.check.views if f"'{column}'" in v.card.text and text in v.buttons]
    user.click(view.buttons[text])
    user.wait()


def columns(user):
    return user.controller.request.dataset.columns


def test_a_clean_file_opens_with_no_question_and_off_the_windows_thread(user, clinic, save, monkeypatch):
    read, threads = prepared.read_dataset, []
    monkeypatch.setattr(
        prepared, "read_dataset", lambda *a: threads.append(threading.current_thread()) or read(*a)
    )
    user.open(save(clinic))
    assert (user.dialog, user.dataset.counts.text()) == (None, "160 patients, 5 predictors, 8 gaps")
    assert [thread.name for thread in threads] == ["skt-job"]


def test_the_preview_shows_the_separator_and_the_mark_and_both_can_be_changed(user, save):
    user.open(save("dose;tox\n28,7;1\n29,08;0\n"))
    form, cells = user.dialog.form, user.dialog.table.model()
    assert (form.choosers["separator"].value(), form.choosers["decimal"].value()) == (";", ",")
    user.choose(form.choosers["decimal"], ".")
    user.wait()
    assert cells.index(0, 0).data() == "28,7"
    user.choose(form.choosers["separator"], "|")
    user.wait()
    assert not user.dialog.confirm.isEnabled()
    user.choose(form.choosers["separator"], ";")
    user.choose(form.choosers["decimal"], ",")
    user.confirm()
    assert columns(user)["dose"].array.tolist() == [28.7, 29.08]


def test_an_ambiguity_is_asked_and_cancelling_keeps_the_open_work(fitted, save):
    run = fitted.controller.last_run
    fitted.open(save("a;b\n1,234;1\n2,500;0\n", "other.csv"))
    assert "could be 1.234 or 1234" in fitted.dialog.problem.text()
    assert fitted.dialog.form.choosers["decimal"].property("wanted")
    fitted.dialog.reject()
    assert fitted.controller.last_run is run
    fitted.open(save("a;b\n1,234;1\n2,500;0\n", "other.csv"))
    fitted.choose(fitted.dialog.form.choosers["decimal"], ".")
    fitted.confirm()
    assert columns(fitted)["a"].array.tolist() == [1234, 2500]


def test_the_sheet_the_rows_and_the_missing_codes_can_be_changed(user, save_workbook):
    second = [["x", "y"], ["age", "sbp"], [60, 120], [70, 999], [65, 130]]
    user.open(save_workbook(First=[["a", "b"], [1, 2], [3, 4]], Second=second))
    form = user.dialog.form
    user.choose(form.choosers["sheet"], "Second")
    user.type(form.lines["header"], "two")
    assert "does not name the header rows" in user.dialog.problem.text()
    for name, text in [("header", "2"), ("last_row", "4"), ("missing", "999")]:
        user.type(form.lines[name], text)
    user.confirm()
    assert {name: column.values.dropna().tolist() for name, column in columns(user).items()} == {
        "age": [60, 70],
        "sbp": [120],
    }


def test_reading_a_file_differently_keeps_the_recipe_and_can_be_undone(ready):
    select(ready, "dose")
    ready.type(command(ready, "describe").unit, "Gy")
    ready.confirm()
    ready.window.commands.actions["reread"].trigger()
    ready.type(ready.dialog.form.lines["last_row"], "101")
    ready.confirm()
    request = ready.controller.request
    assert (request.dataset.row_count, columns(ready)["dose"].unit, request.roles.event) == (
        100,
        "Gy",
        "Sick",
    )
    ready.click("undo")
    ready.look_at(ready.results.data)
    assert ready.results.data.table.model().rowCount() == 160


def test_a_pasted_table_is_shown_before_it_replaces_anything(user, clinic):
    QApplication.clipboard().setText(" ")
    user.click(user.window.welcome.paste_button)
    assert "clipboard holds no table" in user.desk.notice.text.text()
    QApplication.clipboard().setText(clinic.to_csv(sep="\t", index=False))
    user.window.commands.actions["paste"].trigger()
    user.wait()
    assert user.controller.project is None
    user.confirm()
    assert user.dataset.name.text() == "Pasted table"


@pytest.mark.usefixtures("any_size")
def test_types_change_together_put_the_result_out_of_date_and_are_undone(fitted):
    select(fitted, "dose", "age")
    fitted.dataset.menu.aboutToShow.emit()
    next(a for a in fitted.dataset.menu.types.actions() if a.text() == "Category").trigger()
    fitted.wait()
    assert {columns(fitted)[name].kind for name in ("dose", "age")} == {ColumnKind.CATEGORY}
    assert not fitted.controller.last_run.answers(fitted.controller.request)
    fitted.click("undo")
    assert columns(fitted)["dose"].is_numeric
    assert fitted.controller.last_run.answers(fitted.controller.request)


@pytest.mark.usefixtures("any_size")
def test_the_check_holds_back_a_giveaway_and_one_click_brings_it_back(user, followed, save):
    user.open(save(followed.assign(copy=1 - followed["died"])))
    user.choose(user.dataset.outcome, "died")
    user.wait()
    assert user.results.tabs.currentWidget() is user.results.check
    assert user.controller.review.predictors == ("age", "stage")
    remedy(user, "followup_months", "Bring back")
    assert "followup_months" in user.controller.review.predictors
    user.choose(user.dataset.outcome, "copy")
    user.wait()
    assert user.controller.review.predictors == ("age", "stage")


def test_the_check_gives_its_reasons_and_mends_codes_and_a_year(user, followed, save):
    followed.loc[11, "age"] = 150
    user.open(save(followed.assign(histology=followed["id"] % 4 + 1, year=followed["id"] % 9 + 2002)))
    user.choose(user.dataset.outcome, "died")
    remedy(user, "histology", "Make it a category")
    remedy(user, "year", "Leave out")
    assert columns(user)["histology"].kind is ColumnKind.CATEGORY
    assert user.controller.review.predictors == ("age", "stage", "histology")
    assert user.dataset.check.accessibleName() == "Known only afterwards, so left out: 'followup_months'"
    cards = {view.card.heading: view.card.text for view in user.results.check.views}
    assert "'followup_months'" in cards["Known only afterwards"]
    assert cards["Unlikely value"].endswith("Found: 150 (row 12).")


@pytest.mark.usefixtures("any_size")
def test_a_whole_recipe_gives_what_the_command_line_gives(user, followed, save, tmp_path):
    followed.loc[::9, "age"] = 9999
    first, second = save(followed[:120], "north.csv"), save(followed[120:], "south.csv")
    labs = save(followed[["id"]].assign(crp=followed["id"] % 17 / 2)[::-1], "labs.csv")
    user.open(first)
    user.choose(user.dataset.outcome, "died")
    remedy(user, "age", "Treat 9999 as missing")
    select(user, "stage")
    tick(user, command(user, "merge").values, 2, 3)
    user.type(user.dialog.into, "III")
    user.confirm()
    for name, path in [("append", second), ("join", labs)]:
        user.will_choose(path)
        command(user, name)
        user.confirm()
    rows = command(user, "filter").rows
    user.choose(rows.column, "crp")
    user.type(rows.value, "1")
    assert "kept 176 of 200 rows" in user.dialog.effect.text()
    user.confirm()
    remedy(user, "followup_months", "Choose the time…")
    user.type(user.dialog.horizon, "24")
    user.confirm()
    assert user.dataset.outcome.value() == "died by 24 months"
    user.run()
    user.export_all(tmp_path / "window")

    options = [
        *("--append", second, "--join", labs, "--missing-in", "age=9999", "--merge", "stage=IIIa,IIIb:III"),
        *("--where", "crp>=1", "--outcome", "died", "--event-by", "24", "--out", tmp_path / "command"),
    ]
    assert main(["fit", str(first), *map(str, options)]) == 0
    for name in ("predictions.csv", "metrics.csv", "run.csv"):
        assert (tmp_path / "window" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()


@pytest.mark.usefixtures("any_size")
def test_a_step_is_removed_from_the_middle_and_the_prepared_table_is_exported(ready, tmp_path):
    select(ready, "age")
    ready.type(command(ready, "filter").rows.value, "60")
    ready.confirm()
    select(ready, "sex")
    tick(ready, command(ready, "binary").rows.values, 1)
    ready.confirm()
    assert ready.dataset.outcome.value() == "sex is male"
    ready.dataset.tabs.setCurrentWidget(ready.dataset.recipe)
    ready.click(ready.dataset.recipe.views[0].buttons["Remove"])
    ready.wait()
    ready.will_save_as(tmp_path / "clean.csv")
    ready.window.commands.actions["export_table"].trigger()
    ready.wait()
    table = pd.read_csv(tmp_path / "clean.csv")
    assert len(table) == 160
    assert ((table["sex is male"] == "yes") == (table["sex"] == "male")).all()


def test_a_selected_patient_stays_the_same_one_after_a_filter(fitted, clinic):
    row = int(clinic.index[clinic["age"] >= 60][5])
    fitted.controller.select([row])
    select(fitted, "age")
    fitted.type(command(fitted, "filter").rows.value, "60")
    fitted.confirm()
    fitted.look_at(fitted.results.data)
    (index,) = fitted.results.data.table.selectionModel().selectedRows()
    assert (index.row(), index.data(), fitted.controller.selected_row) == (5, clinic["patient_id"][row], row)


def test_the_time_of_a_timed_outcome_is_changed_and_enter_applies_it(user, followed, save, qtbot):
    user.open(save(followed))
    user.choose(user.dataset.outcome, "died")
    for time in ("2", "2 years"):
        user.type(command(user, "event_by").horizon, time)
        qtbot.keyClick(user.dialog.focusWidget(), Qt.Key_Return)
    assert (user.dataset.outcome.value(), len(user.controller.request.dataset.recipe)) == (
        "died by 24 months",
        1,
    )
    assert command(user, "filter").focusWidget() is user.dialog.rows.column


def test_a_recipe_is_not_discarded_unasked(ready, clinic, save):
    select(ready, "dose")
    ready.type(command(ready, "describe").unit, "Gy")
    ready.confirm()
    ready.will_answer_on_closing("cancel")
    ready.open(save(clinic, "other.csv"))
    assert (ready.window.close(), ready.dataset.name.text()) == (False, "table.csv")
    ready.will_answer_on_closing("discard")
    ready.open(save(clinic, "other.csv"))
    assert ready.dataset.name.text() == "other.csv"

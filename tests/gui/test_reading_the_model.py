"""Switching methods, forcing predictors in, and the pages that explain a model."""

import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt

from skt_desktop.cli import main
from skt_desktop.core.settings import declared_settings
from skt_desktop.learners.registry import LEARNERS


def controls_of(user):
    return user.model.basic.controls | user.model.advanced.controls


def tick(user, typed):
    user.model.fold.button.setChecked(True)
    picker = controls_of(user)["always_include"]
    user.qtbot.keyClick(picker, Qt.Key_Space)
    user.qtbot.keyClicks(picker.popup.filter, typed)
    user.qtbot.keyClick(picker.popup.filter, Qt.Key_Return)
    user.qtbot.keyClick(picker.popup.filter, Qt.Key_Escape)
    assert not picker.popup.isVisible()
    return picker


def test_forced_predictors_are_ticked_by_keyboard_or_mouse_and_reach_the_model_and_report(ready, qtbot):
    picker = tick(ready, "SEX")
    picker.showPopup()
    names = picker.popup.names
    assert [names.item(i).text() for i in range(names.count())] == ["sex", "dose", "age"]
    qtbot.mouseClick(names.viewport(), Qt.LeftButton, pos=names.visualItemRect(names.item(2)).center())
    picker.popup.close()
    assert picker.currentText() == "(2) sex, age"
    ready.run()
    assert ready.controller.last_run.findings.model.always_include == ("sex", "age")
    assert "Always include: sex, age" in ready.text_of(ready.results.model)
    ready.click("undo")
    assert picker.currentText() == "sex"


def test_a_forced_column_that_stops_being_a_predictor_blocks_the_run_until_it_is_unticked(ready):
    tick(ready, "sex")
    ready.click(ready.model.fold.button)
    ready.leave_out("sex")
    assert controls_of(ready)["always_include"].isVisible()
    assert ready.model.problem.text().startswith("'sex' is left out, but is named under 'Always include'")
    ready.click("run")
    assert ready.controller.activity is None
    assert tick(ready, "not a predictor").currentText() == "None"
    assert ready.controller.problem is None


def test_another_table_keeps_the_method_and_its_settings_but_forces_nothing(ready, clinic, save):
    tick(ready, "sex")
    ready.choose(controls_of(ready)["interactions"], "none")
    ready.open(save(clinic, "other.csv"))
    assert controls_of(ready)["always_include"].currentText() == "None"
    assert ready.controller.request.settings["interactions"] == "none"
    ready.choose(ready.model.method, "supanova-2006")
    ready.open(save(clinic, "third.csv"))
    assert ready.model.method.value() == ready.controller.request.learner == "supanova-2006"


@pytest.mark.parametrize(
    ("names", "status", "expected"),
    [
        ('AGE, "dose, mean"', 0, 'age, "dose, mean"'),
        ("dose, mean", 2, "no column 'dose'.* Quote a name"),
        ("status", 2, "'status' is the outcome column"),
        ("patient_id", 2, "is the patient column"),
    ],
)
def test_forcing_on_the_command_line(names, status, expected, qapp, clinic, save, tmp_path, capsys):
    table = save(clinic.rename(columns={"dose": "dose, mean"}))
    options = [
        "--outcome",
        "status",
        "--event",
        "Sick",
        "--set",
        f"always_include={names}",
        "--out",
        str(tmp_path / "out"),
    ]
    assert main(["fit", str(table), *options]) == status
    told = (
        capsys.readouterr().err
        if status
        else dict(pd.read_csv(tmp_path / "out/run.csv").to_numpy())["Always include"]
    )
    assert re.search(expected, told)


def test_the_form_follows_the_method(ready):
    for name in [*reversed(LEARNERS), "supanova-2006"]:
        ready.controller.choose_learner(name)
        assert ready.model.method.value() == name
        assert set(controls_of(ready)) == {
            each.name for each in declared_settings(LEARNERS[name].declaration)
        }
    box = controls_of(ready)["max_terms"]
    assert box.placeholderText().startswith("By validation")
    ready.type(box, "1")
    assert ready.controller.request.settings["max_terms"] == 1
    ready.type(box, "\b")
    assert ready.controller.request.settings["max_terms"] is None


def test_a_table_too_large_for_the_method_is_refused_with_its_own_size(user, save, tmp_path, capsys):
    table = save(pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 2)), columns=["x", "y"]))
    user.open(table)
    user.choose(user.dataset.outcome, "y")
    user.choose(user.model.method, "supanova-2006")
    user.run()
    assert "20,000 rows" in user.desk.notice.text.text()
    assert (
        main(["fit", str(table), "--outcome", "y", "--learner", "supanova-2006", "--out", str(tmp_path)]) == 2
    )
    assert capsys.readouterr().err == f"skt: {user.desk.notice.text.text()}\n"


def test_a_refusal_fits_a_small_screen_and_does_not_ask_for_the_same_run(user, save):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 2)), columns=["x", "y"])
    for recent in range(5):
        user.open(save(table.head(20), f"{recent}.csv"))
    user.quit()
    user.launch()
    user.window.resize(1358, 680)
    user.open(save(table))
    user.choose(user.dataset.outcome, "y")
    user.run()
    user.model.fold.button.setChecked(True)
    user.choose(user.model.method, "supanova-2006")
    user.run()
    user.qtbot.waitUntil(user.desk.notice.isVisible)
    assert max(user.window.minimumSizeHint().height(), user.window.height()) == 680
    assert "Run" not in user.results.state.text()
    user.choose(user.model.method, "supanova")
    assert not user.desk.notice.isVisible()


def test_a_sections_figures_show_in_the_window_and_leave_with_their_result(ready):
    def titles():
        ready.look_at(ready.results.model)
        return [
            card.figure.title for grid in ready.results.model.grids for card in grid.cards if card.isVisible()
        ]

    ready.choose(ready.model.method, "supanova-2006")
    ready.run()
    assert "Error as terms are added" in titles()
    assert "Weight c" in ready.text_of(ready.results.model)
    ready.choose(ready.model.method, "supanova")
    ready.run()
    assert "Error as terms are added" not in titles()
    assert "Weight c" not in ready.text_of(ready.results.model)


def test_selecting_a_row_explains_that_patient(fitted, clinic):
    page = fitted.results.data
    fitted.look_at(page)
    assert (page.hint.isVisible(), page.chart.isVisible()) == (True, False)
    page.table.selectRow(7)
    fitted.wait()
    (card,) = page.chart.cards
    assert card.figure.title.startswith("Row 8: risk of the event")
    assert f"dose = {clinic['dose'][7]:g}" in card.figure.y.categories
    fitted.open(fitted.controller.request.dataset.path)
    assert (page.hint.isVisible(), page.chart.isVisible()) == (False, False)


def test_a_model_with_no_terms_says_so_on_its_tabs(user, save):
    user.open(save(pd.DataFrame({"x": [1, 1, 2, 2] * 20, "y": [0, 1] * 40})))
    user.choose(user.dataset.outcome, "y")
    user.run()
    results = user.results
    assert results.tabs.isTabEnabled(results.tabs.indexOf(results.effects))
    for text in (results.summary.text.text(), user.text_of(results.model), results.effects.guide.text()):
        assert "No predictor helped" in text

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QScrollArea

from skt_desktop.gui import dialogs
from skt_desktop.gui.manual import PAGES
from skt_desktop.tables.assignment import Role, assign
from skt_desktop.tables.examples import load_example


def test_a_run_goes_on_behind_a_file_that_is_refused_or_not_opened(ready, gate, save, clinic):
    gate.close()
    ready.click("run")
    ready.will_answer_on_closing("cancel")
    for path in (save("PK\x03\x04 damaged", "junk.xlsx"), save(clinic, "other.csv")):
        ready.will_choose(path)
        ready.click("open")
        ready.qtbot.waitUntil(lambda: not ready.controller.is_doing("Opening"))
        assert ready.controller.is_doing("Running")
    assert ready.asked
    gate.release(100)
    ready.wait()
    assert ready.controller.last_run.answers(ready.controller.request)


def test_opening_a_file_ends_the_run_behind_it(ready, gate, save, clinic):
    gate.close()
    ready.click("run")
    ready.open(save(clinic, "other.csv"))
    gate.release(100)
    ready.wait_for_workers()
    assert (ready.controller.activity, ready.controller.last_run) == (None, None)


def test_an_out_of_date_result_is_exported_only_on_the_users_word(fitted, monkeypatch, tmp_path):
    asked = []
    monkeypatch.setattr(dialogs, "may_export_earlier", lambda _, title: asked.append(title))
    fitted.leave_out("age")
    fitted.export(tmp_path / "report.pdf")
    fitted.export_all(tmp_path / "all")
    assert asked == [fitted.controller.last_run.title] * 2
    assert not [*tmp_path.glob("report.pdf"), *tmp_path.glob("all")]


def test_the_keyboard_reaches_every_tab_on_offer_and_f1_follows(fitted):
    actions, tabs, seen = fitted.window.commands.actions, fitted.results.tabs, []
    for _ in range(5):
        actions["previous_tab"].trigger()
        seen.append(tabs.tabText(tabs.currentIndex()).split()[0])
    assert seen == ["Report", "Check", "Data", "Explore", "Cohort"]
    fitted.look_at(fitted.results.effects)
    actions["next_tab"].trigger()
    actions["manual"].trigger()
    assert fitted.window.manual.page.toPlainText().startswith(PAGES["predicting.md"])
    fitted.model.method.setFocus()
    actions["manual"].trigger()
    assert fitted.window.manual.page.toPlainText().startswith("SUPANOVA")


def test_the_panels_scroll_only_on_a_screen_that_is_too_small(fitted):
    panels = fitted.window.pages.currentWidget()
    assert isinstance(panels, QScrollArea)
    assert (panels.horizontalScrollBar().maximum(), panels.verticalScrollBar().maximum()) == (0, 0)
    fitted.window.resize(960, 500)
    fitted.qtbot.waitUntil(lambda: panels.verticalScrollBar().maximum() > 0)
    assert fitted.window.size().toTuple() == (960, 500)


def test_results_takes_what_a_larger_window_gains_and_a_dragged_width_is_kept(ready):
    workspace, side = ready.desk.workspace, ready.desk.workspace.docks[0]

    def side_at(width):
        ready.window.resize(width, 768)
        ready.qtbot.waitUntil(lambda: workspace.width() == width)
        ready.qtbot.wait(1)
        return side.width()

    usual = side.width()
    assert side_at(980) < usual
    assert side_at(1900) == pytest.approx(usual, abs=2)
    line, mouse = QPoint(side.width(), 100), ready.qtbot
    mouse.mousePress(workspace, Qt.LeftButton, pos=line)
    mouse.mouseMove(workspace, line + QPoint(100, 0))
    mouse.waitUntil(lambda: side.width() > usual + 90)
    mouse.mouseRelease(workspace, Qt.LeftButton, pos=line + QPoint(100, 0))
    assert side_at(1500) == pytest.approx(usual + 100, abs=4)


def test_quitting_during_a_run_asks_first(ready, gate, monkeypatch):
    gate.close()
    ready.click("run")
    with monkeypatch.context() as patch:
        patch.setattr(dialogs, "may_abandon", lambda _: False)
        ready.window.close()
    assert (ready.window.isVisible(), ready.controller.is_doing("Running"), ready.asked) == (True, True, [])
    gate.release(100)
    ready.wait()


def test_a_setting_that_follows_to_another_table_is_named(ready, save, clinic):
    ready.controller.edit_setting("max_terms", 3, is_typed=False)
    ready.open(save(clinic, "other.csv"))
    assert "Kept from the last table: 'Most terms'" in ready.window.status.message.text()


def test_a_new_run_takes_the_highlight_in_the_list(fitted):
    for seed in (1, 2):
        fitted.look_at(fitted.results.runs)
        assert fitted.results.runs.selected == [fitted.controller.last_run]
        fitted.controller.edit_validation("seed", seed, is_typed=False)
        fitted.run()


def test_a_modelled_outcome_does_not_become_a_predictor_but_a_mistaken_choice_does(fitted):
    fitted.choose(fitted.dataset.outcome, "age")
    assert "'status' was the outcome" in fitted.window.status.message.text()
    fitted.choose(fitted.dataset.outcome, "dose")
    assert [*fitted.controller.review.predictors] == ["age", "sex"]


def test_no_outcome_of_the_example_predicts_another():
    dataset, roles = load_example("radiotherapy")
    assignment = assign(dataset, roles.with_outcome("Oesophagitis"))
    assert assignment.of(dataset.columns["Xerostomia"]) is Role.LEFT_OUT

"""The other methods and their comparison, in the real window."""

from skt_desktop.cli import main


def tick_only(user, *names):
    user.look_at(user.results.compare)
    for name, tick in user.results.compare.ticks.items():
        if tick.isEnabled() and tick.isChecked() != (name in names):
            tick.click()


def test_one_click_compares_and_each_method_can_then_be_read(ready):
    ready.click("compare")
    ready.wait()
    assert ready.results.tabs.currentWidget() is ready.results.compare
    assert "flattered by being picked as the best of 7" in ready.text_of(ready.results.compare.sections)
    assert not ready.results.compare.ticks["linear"].isEnabled()
    ready.choose(ready.model.method, "logistic")
    assert ready.results.state.text().startswith("Current result: Comparison")
    assert "Odds ratio" in ready.text_of(ready.results.model)
    assert ready.results.state.text().startswith("Current result: Logistic")
    ready.leave_out("age")
    ready.look_at(ready.results.compare)
    assert ready.results.state.text().startswith("Out of date")
    assert "Comparison of models" in ready.results.state.text()


def test_it_uses_each_methods_settings_and_exports_as_the_command_line_does(ready, tmp_path, pdf_text):
    ready.choose(ready.model.method, "logistic")
    ready.choose(ready.model.basic.controls["stepwise"], "forward")
    ready.choose(ready.model.method, "grnn")
    tick_only(ready, "logistic", "grnn")
    ready.click(ready.results.compare.button)
    ready.wait()
    bar = ready.results.compare.sections.verticalScrollBar()
    ready.qtbot.waitUntil(lambda: bar.maximum() > 0)
    bar.setValue(bar.maximum())
    ready.click(ready.results.compare.button)
    ready.wait()
    assert bar.value() == 0
    ready.export_all(tmp_path / "window")
    options = "--outcome status --event Sick --learner logistic --learner grnn --set stepwise=forward --out"
    assert main(["fit", str(tmp_path / "table.csv"), *options.split(), str(tmp_path / "command")]) == 0
    for path in (tmp_path / "command").glob("*.csv"):
        assert (tmp_path / "window" / path.name).read_bytes() == path.read_bytes()
    assert pdf_text(tmp_path / "window/report.pdf") == pdf_text(tmp_path / "command/report.pdf")


def test_the_table_fills_in_live_and_stop_leaves_nothing_of_it(ready, gate, qtbot):
    tick_only(ready, "lda", "grnn")
    page = ready.results.compare.sections
    gate.close()
    ready.click("compare")
    gate.release(6)
    qtbot.waitUntil(lambda: "1 of 2 methods have run" in page.texts[0].toPlainText())
    assert "running…" in page.texts[0].toPlainText()
    ready.click("stop")
    gate.release(10)
    ready.wait_for_workers()
    assert "Tick two or more" in ready.text_of(page)
    assert ready.controller.last_run is None


def test_one_tick_is_refused_with_the_remedy(ready):
    tick_only(ready, "lda")
    ready.click("compare")
    assert ready.controller.activity is None
    assert "two or more" in ready.desk.notice.text.text()


def test_a_setting_shows_while_it_matters_and_a_bad_number_stops_the_run(ready):
    ready.choose(ready.model.method, "svm")
    ready.model.fold.button.click()
    controls = ready.model.advanced.controls
    assert [name for name, each in controls.items() if each.isVisible()] == ["cost", "width", "inputs"]
    ready.type(controls["width"], "wide")
    assert "'width' must be a number" in ready.model.problem.text()
    ready.click("run")
    assert ready.controller.activity is None
    ready.choose(ready.model.basic.controls["kernel"], "linear")
    ready.type(controls["cost"], "0.25")
    assert [name for name, each in controls.items() if each.isVisible()] == ["cost", "inputs"]
    ready.run()
    assert ready.controller.last_run.findings.model.cost_ == 0.25


def test_a_typed_number_is_one_step_to_undo_and_the_defaults_can_be_restored(ready):
    ready.choose(ready.model.method, "grnn")
    ready.model.fold.button.click()
    box = ready.model.advanced.controls["sigma"]
    ready.type(box, "0,25")
    assert ready.controller.request.settings["sigma"] == 0.25
    assert ready.model.fold.button.text() == "Advanced (1 changed)"
    ready.controller.undo()
    assert (ready.controller.request.settings["sigma"], box.text()) == (None, "")
    ready.controller.redo()
    ready.click(ready.model.reset)
    assert (box.text(), ready.model.reset.isVisible()) == ("", False)


def test_another_table_does_not_inherit_settings_that_are_out_of_sight(ready, clinic, save):
    ready.choose(ready.model.method, "grnn")
    ready.controller.edit_setting("sigma", 1000.0, is_typed=False)
    ready.choose(ready.model.method, "lda")
    ready.open(save(clinic.head(50), "other.csv"))
    assert ready.controller.request.using("grnn").settings["sigma"] is None


def test_any_one_predictor_can_be_drawn(ready, qtbot):
    ready.choose(ready.model.method, "logistic")
    ready.run()
    page = ready.results.effects
    ready.look_at(page)
    ready.choose(page.chooser, "age")
    qtbot.waitUntil(lambda: [card.figure.title for card in page.grid.cards if card.isVisible()] == ["age"])


def test_the_networks_loss_is_drawn_while_it_trains(ready, gate, qtbot):
    ready.choose(ready.model.method, "ffnn")
    gate.close()
    ready.click("run")
    gate.release()
    grid = ready.results.summary.grid
    qtbot.waitUntil(lambda: bool(grid.cards) and grid.cards[0].figure.title == "Loss in training")
    assert [mark.label for mark in grid.cards[0].figure.marks] == ["Training", "Validation"]
    gate.release(10)
    ready.wait()


def test_an_example_that_the_last_method_cannot_model_still_runs(ready):
    ready.choose(ready.model.method, "lda")
    ready.controller.open("example:diabetes")
    ready.wait()
    assert ready.controller.last_run.request.learner == "supanova"

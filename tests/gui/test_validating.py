"""Choosing a validation, moving the threshold, the further checks and the Report tab, in the real window."""

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPointF, Qt

from skt_desktop.cli import main
from skt_desktop.core.report import Paper
from skt_desktop.gui.controller import Subject


def drag(user, card, start, end):
    view = card.view
    first, last = (view.mapFromScene(view.plot.box.mapViewToScene(QPointF(*place))) for place in (start, end))
    user.qtbot.mousePress(view.viewport(), Qt.LeftButton, pos=first)
    user.qtbot.mouseMove(view.viewport(), last)
    user.wait()
    return lambda: user.qtbot.mouseRelease(view.viewport(), Qt.LeftButton, pos=last)


@pytest.mark.parametrize("plot", [0, 1])
def test_dragging_the_threshold_updates_the_matrix_at_once_and_is_called_optimistic(plot, fitted):
    summary, before = fitted.results.summary, fitted.controller.last_run.findings
    card = summary.grid.cards[plot]
    handle = card.figure.handle
    goal = np.searchsorted(handle.stops, 0.15)
    start, end = (
        (handle.place[0], handle.place[1] or 5),
        (handle.x[goal], 5 if handle.y is None else handle.y[goal]),
    )
    release = drag(fitted, card, start, end)
    held_out = fitted.controller.last_run.findings.held_out
    assert held_out.threshold == pytest.approx(0.15, abs=0.03)
    expected = pd.crosstab(held_out.predicted < held_out.threshold, held_out.observed == 0)
    assert summary.grid.cards[3].figure.marks[0].values.tolist() == expected.to_numpy().tolist()
    assert "optimistic" in summary.tiles[2].detail.text()
    release()
    assert not card.view.plot.is_zoomed
    assert fitted.results.state.text().startswith("Current")
    fitted.click(fitted.results.reset_threshold)
    fitted.wait()
    assert fitted.controller.last_run.findings.estimates == before.estimates
    assert not fitted.results.reset_threshold.isVisible()


def test_the_arrow_keys_move_the_threshold(fitted, qtbot):
    before = fitted.controller.last_run.findings.held_out.threshold
    fitted.click(fitted.results.summary.grid.cards[0].view.viewport())
    qtbot.keyClick(fitted.window.focusWidget(), Qt.Key_Right)
    fitted.wait()
    assert 0 < fitted.controller.last_run.findings.held_out.threshold - before <= 0.005


def test_the_sample_size_is_shown_before_a_run_and_follows_the_predictors(ready):
    assert ready.model.sample_size.text().startswith(
        "Too few patients: 160 (65 events). For 3 parameters, Riley’s criteria ask for 371"
    )
    ready.leave_out("age")
    assert "For 2 parameters" in ready.model.sample_size.text()


def test_the_form_asks_for_what_the_scheme_needs(ready):
    controls = ready.model.validation.controls
    ready.choose(controls["scheme"], "repeated")
    assert [name for name, each in controls.items() if each.isVisible()] == ["scheme", "folds", "repeats"]
    ready.choose(controls["scheme"], "share")
    ready.type(controls["share"], "25")
    assert "from 0.05 to 0.9" in ready.model.problem.text()
    ready.choose(controls["scheme"], "sites")
    assert ready.model.problem.text() == "Choose the column to split the patients by."
    ready.choose(controls["column"], "sex")
    assert ready.controller.review.predictors == ("dose", "age")
    ready.run()
    assert "Site by site" in ready.text_of(ready.results.performance)
    ready.choose(controls["scheme"], "k-fold")
    assert ready.controller.review.predictors == ("dose", "age", "sex")
    assert ready.results.state.text().startswith("Out of date")


def test_a_test_file_gives_what_the_command_line_gives(user, clinic, save, tmp_path, pdf_text):
    here, there = save(clinic[:100]), save(clinic[100:], "there.csv")
    user.open(here)
    user.choose(user.dataset.outcome, "score")
    user.will_choose(there)
    user.choose(user.model.validation.controls["scheme"], "file")
    user.wait()
    assert user.model.validation.file.currentText() == "there.csv"
    user.run()
    assert "How the test patients differ" in user.text_of(user.results.cohort)
    user.window.commands.actions["semicolons"].trigger()
    user.export_all(tmp_path / "window")
    arguments = [
        here,
        "--outcome",
        "score",
        "--test-file",
        there,
        "--semicolons",
        "--out",
        tmp_path / "command",
    ]
    assert main(["fit", *map(str, arguments)]) == 0
    window, command = (
        {path.name: path.read_bytes() for path in (tmp_path / out).glob("*.csv")}
        for out in ("window", "command")
    )
    assert window == command
    assert pdf_text(tmp_path / "window/report.pdf") == pdf_text(tmp_path / "command/report.pdf")
    user.open(there)
    assert (user.controller.request.validation.scheme, user.controller.problem.args[0][:18]) == (
        "k-fold",
        "Choose the outcome",
    )


def test_stability_is_drawn_live_and_stop_leaves_the_result(fitted, gate, qtbot):
    run, page = fitted.controller.last_run, fitted.results.robustness
    gate.close()
    fitted.window.commands.actions["stability"].trigger()
    gate.release()
    qtbot.waitUntil(lambda: "1 of 200 bootstraps so far" in page.sections.texts[0].toPlainText())
    assert fitted.results.tabs.currentWidget() is page
    assert not page.chance.isEnabled()
    fitted.click("stop")
    gate.release(5)
    assert fitted.controller.last_run is run
    assert "How far can the result be trusted?" in page.sections.texts[0].toPlainText()


def test_checks_reach_the_report_and_the_comparison(ready, tmp_path, pdf_text):
    ready.choose(ready.model.method, "lda")
    for name in ready.controller.project.ticked - {"lda", "grnn"}:
        ready.controller.tick(name, is_ticked=False)
    ready.click("compare")
    ready.wait()
    page = ready.results.robustness
    ready.look_at(page)
    ready.click(page.stability)
    ready.wait()
    page.subgroups.popup.ticked.emit("sex", True)
    ready.wait()
    assert ready.text_of(page.sections).startswith("Performance by sex")
    ready.export(tmp_path / "one.pdf")
    assert all(text in pdf_text(tmp_path / "one.pdf") for text in ("rebuilt on 200 bootstraps", "AUC by sex"))
    ready.look_at(ready.results.report)
    ready.choose(ready.results.report.subject, Subject.COMPARISON)
    ready.export(tmp_path / "all.pdf")
    assert "LDA · Stability" in pdf_text(tmp_path / "all.pdf")


def test_the_preview_has_the_pages_of_the_export(fitted, qtbot, tmp_path, pdf_text):
    page = fitted.results.report
    fitted.look_at(page)
    fitted.wait()
    count, first = len(page.preview.pages), page.preview.images[0]
    fitted.type(page.title, "Dose and sickness")
    assert page.preview.images[0] != first
    qtbot.keyClicks(page.notes, "Adults only")
    fitted.choose(page.paper, Paper.LETTER)
    page.parts["performance"].click()
    fitted.wait()
    page.preview.verticalScrollBar().setValue(10**6)
    fitted.wait()
    assert len(page.preview.pages) - 1 in page.preview.images
    assert len(page.preview.images) <= 2
    fitted.export(tmp_path / "report.pdf")
    assert len(PdfReader(tmp_path / "report.pdf").pages) == len(page.preview.pages) < count
    assert pdf_text(tmp_path / "report.pdf").startswith("Dose and sickness")
    fitted.will_answer_on_closing("cancel")
    fitted.open(tmp_path / "table.csv")
    assert (fitted.asked, page.notes.toPlainText()) == (["table.csv"], "Adults only")


def test_a_tall_window_has_room_for_more_plots(fitted, qtbot):
    def titles():
        return [card.figure.title for card in fitted.results.summary.grid.cards if card.isVisible()]

    assert titles() == ["ROC curve", "Risk in each outcome", "Terms", "Confusion matrix"]
    fitted.window.resize(1600, 1050)
    qtbot.waitUntil(lambda: titles()[4:] == ["Calibration", "Predicted and observed"])

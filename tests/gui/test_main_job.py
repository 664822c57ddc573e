"""From opening a file to reading the PDF back, in the real window."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QMessageBox

from skt_desktop.cli import main
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.tables.example_list import EXAMPLES


def assert_same_as_command_line(user, folder, arguments, pdf_text):
    user.export_all(folder / "window")
    assert main(["fit", *map(str, arguments), "--out", str(folder / "command")]) == 0
    names = {path.name for path in (folder / "window").glob("*.csv")}
    assert names == {path.name for path in (folder / "command").glob("*.csv")} >= set(CSV_FILES)
    for name in names:
        assert (folder / "window" / name).read_bytes() == (folder / "command" / name).read_bytes()
    assert pdf_text(folder / "window/report.pdf") == pdf_text(folder / "command/report.pdf")


def test_from_open_to_a_pdf_in_five_actions_and_naming_the_event(fitted, tmp_path, pdf_text):
    fitted.export(tmp_path / "report")
    assert fitted.actions == 5 + 1
    assert [path.name for path in tmp_path.glob("report*")] == ["report.pdf"]
    text = pdf_text(tmp_path / "report.pdf")
    for tile in fitted.results.summary.tiles:
        assert tile.value.text() in text
    assert "status = Sick" in text
    arguments = [tmp_path / "table.csv", "--outcome", "status", "--event", "Sick"]
    assert_same_as_command_line(fitted, tmp_path, arguments, pdf_text)


@pytest.mark.parametrize(
    ("name", "metric", "low", "high"),
    [
        ("heart_cleveland", "auc", 0.90, 0.94),
        ("boston_housing", "rmse", 2.8, 3.8),
        ("rt_hypothyroidism_dvh", "auc", 0.57, 0.72),
    ],
)
@pytest.mark.sweep("heart_cleveland")
def test_real_tables(name, metric, low, high, user, reference, tmp_path, pdf_text):
    path, entry = reference(name)
    arguments = [path, "--outcome", entry["target"]]
    user.open(path)
    user.choose(user.dataset.outcome, entry["target"])
    if user.controller.problem:
        user.choose(user.dataset.event_chooser, entry["positive_class"])
        arguments += ["--event", entry["positive_class"]]
    for column in entry["drop"]:
        user.leave_out(column)
        arguments += ["--ignore", column]
    user.run()
    user.export(tmp_path / "report.pdf")
    assert user.results.summary.tiles[0].value.text() in pdf_text(tmp_path / "report.pdf")
    assert_same_as_command_line(user, tmp_path, arguments, pdf_text)
    assert low <= pd.read_csv(tmp_path / "window/metrics.csv", index_col="metric")["value"][metric] <= high


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs_with_one_click(name, user, monkeypatch):
    # The command line's test simulates all of these patients.
    monkeypatch.setattr("skt_desktop.cardiac.simulator.TRAINING", 24)
    monkeypatch.setattr("skt_desktop.cardiac.simulator.TEST", 12)
    user.click(user.window.welcome.examples[name])
    user.wait()
    assert EXAMPLES[name].outcome in user.results.summary.text.text()
    assert user.results.tabs.currentWidget() is user.results.summary


def test_run_asks_for_what_is_missing(user, clinic, save):
    user.open(save(clinic))
    user.click("run")
    assert user.dataset.outcome.view().isVisible()
    user.choose(user.dataset.outcome, "status")
    assert user.dataset.problem.text() == "Which value of 'status' is the event: 'Sick' or 'Well'?"
    user.click("run")
    assert user.dataset.event_chooser.view().isVisible()
    assert user.controller.activity is None


def test_an_edit_marks_the_result_out_of_date_and_it_keeps_its_labels(fitted, tmp_path, pdf_text):
    fitted.choose(fitted.dataset.event_chooser, "Well")
    assert fitted.results.state.text().startswith("Out of date")
    fitted.export(tmp_path / "old.pdf")
    assert "status = Sick" in pdf_text(tmp_path / "old.pdf")
    assert "status = Well" not in pdf_text(tmp_path / "old.pdf")
    fitted.click("undo")
    assert fitted.dataset.event_chooser.value() == "Sick"
    assert fitted.results.state.text().startswith("Current")
    fitted.click("redo")
    fitted.run()
    assert "status = Well" in fitted.results.summary.text.text()


def test_the_forms_settings_reach_the_model(ready):
    ready.click(ready.model.fold.button)
    ready.model.advanced.controls["max_terms"].setValue(1)
    ready.model.validation.controls["folds"].setValue(3)
    ready.choose(ready.model.basic.controls["interactions"], "none")
    ready.run()
    findings = ready.controller.last_run.findings
    assert (findings.model.terms_, findings.model.interactions) == ([("dose",)], "none")
    assert len(findings.held_out.models) == 3


def test_too_few_events_is_said_beside_the_validation(user, clinic, save):
    user.open(save(clinic.assign(status=[1] * 3 + [0] * 157)))
    user.choose(user.dataset.outcome, "status")
    assert user.model.problem.isVisible()
    assert "at most 3 folds" in user.model.problem.text()
    user.model.validation.controls["folds"].setValue(3)
    user.run()
    assert not user.model.problem.isVisible()
    assert user.controller.last_run


def test_a_bad_file_or_folder_is_reported_and_the_result_stays(fitted, save, tmp_path):
    run, notice = fitted.controller.last_run, fitted.desk.notice
    fitted.open(save("", "empty.csv"))
    assert notice.isVisible()
    assert "'empty.csv' is empty" in notice.text.text()
    fitted.export(tmp_path / "empty.csv" / "report.pdf")
    assert "Cannot write" in notice.text.text()
    assert fitted.controller.last_run is run
    fitted.export(tmp_path / "report.pdf")
    assert not notice.isVisible()


@pytest.mark.parametrize(("answer", "start"), [("Cancel", b"mine"), ("Replace", b"%PDF")])
def test_the_window_asks_before_replacing(answer, start, fitted, tmp_path, monkeypatch):
    (tmp_path / "report.pdf").write_bytes(b"mine")
    monkeypatch.setattr(
        QMessageBox, "exec", lambda box: next(b for b in box.buttons() if b.text() == answer).click()
    )
    fitted.export(tmp_path / "report")
    assert (tmp_path / "report.pdf").read_bytes()[:4] == start


KINDS = {"status": OutcomeKind.BINARY, "score": OutcomeKind.CONTINUOUS, "grade": OutcomeKind.CLASSES}


@pytest.mark.parametrize(
    ("learner", "outcome"),
    [
        (name, outcome)
        for name, each in LEARNERS.items()
        for outcome, kind in KINDS.items()
        if kind in each.estimators
    ],
)
@pytest.mark.sweep("supanova-status", "logistic-", "grnn-score")
def test_every_method_gives_the_same_files_as_the_command_line(
    outcome, learner, user, clinic, graded, save, tmp_path, pdf_text
):
    columns = clinic.assign(status=clinic["status"] == "Sick", grade=graded["grade"])
    table = save(columns[["patient_id", "dose", "age", "sex", outcome]])
    user.open(table)
    user.choose(user.dataset.outcome, outcome)
    user.choose(user.model.method, learner)
    user.run()
    assert user.dataset.classes.isVisible() == (outcome == "grade")
    assert_same_as_command_line(user, tmp_path, [table, "--outcome", outcome, "--learner", learner], pdf_text)

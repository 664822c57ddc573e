import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QFileDialog

from skt_desktop import load_model
from skt_desktop.gui import dialogs
from skt_desktop.gui.predicting import patient_page

PATIENT = {"dose": 52.5, "age": 70, "sex": "male"}


def enter(user, page, **values):
    for name, value in values.items():
        field = page.form.fields[name]
        user.choose(field.chooser, value) if field.is_choice else user.type(field.line, str(value))
    user.wait()


def shown_risk(page):
    return page.tiles[0].value.text() if page.tiles[0].isVisible() else None


def risk_of(user, **values):
    return (
        f"{user.controller.last_run.findings.model.predict_proba(pd.DataFrame([PATIENT | values]))[0, 1]:.1%}"
    )


def save_model(user, path):
    user.will_save_as(path)
    user.window.commands.actions["save_model"].trigger()
    user.wait()


@pytest.fixture
def page(fitted):
    fitted.results.tabs.setCurrentWidget(fitted.results.predict)
    fitted.wait()
    return fitted.results.predict.calculator.patient


def test_the_risk_follows_the_form_and_goes_when_a_value_is_wrong(fitted, page):
    assert (list(page.form.fields), shown_risk(page), page.pdf.isEnabled()) == (list(PATIENT), None, False)
    enter(fitted, page, dose="52,5", age=70, sex="male")
    assert shown_risk(page) == risk_of(fitted)
    assert page.tiles[0].detail.text().startswith("95% CI")
    age = page.form.fields["age"]
    for text, problem in [("630", "'age' lies far outside"), ("old", "is not a number")]:
        enter(fitted, page, age=text)
        assert (shown_risk(page), page.charts[0].isVisible(), page.pdf.isEnabled()) == (None, False, False)
        assert problem in age.problem.text()
        assert "no prediction, because of 'age'" in page.flags.text()
    enter(fitted, page, age=90)
    assert shown_risk(page) == risk_of(fitted, age=90)
    assert "'age' lies outside its range" in page.flags.text()
    age.unknown.click()
    assert shown_risk(page) == risk_of(fitted, age=float("nan"))
    assert not page.form.fields["dose"].unknown.isVisible()


def test_the_form_keeps_its_values_for_a_new_model_and_not_for_a_new_table(fitted, page):
    enter(fitted, page, **PATIENT)
    fitted.controller.choose_learner("logistic")
    fitted.run()
    fitted.controller.follow_ups.pick_threshold(0.15)
    fitted.wait()
    fitted.results.tabs.setCurrentWidget(fitted.results.predict)
    assert (shown_risk(page), page.tiles[1].detail.text()) == (
        risk_of(fitted),
        "risk ≥ threshold 15.0%",
    )
    fitted.open("example:iris")
    assert all(field.value is None for field in page.form.fields.values())


def test_one_click_gives_the_patients_page(fitted, page, tmp_path, pdf_text):
    enter(fitted, page, **PATIENT)
    fitted.will_save_as(tmp_path / "patient")
    fitted.click(page.pdf)
    fitted.wait()
    assert len(PdfReader(tmp_path / "patient.pdf").pages) == 1
    assert all(
        part in pdf_text(tmp_path / "patient.pdf")
        for part in (risk_of(fitted), "52.5", "status = Sick", "AUC")
    )


def test_a_model_opened_alone_is_only_a_calculator(fitted, tmp_path):
    expected = risk_of(fitted)
    save_model(fitted, tmp_path / "model")
    fitted.quit()
    fitted.launch()
    fitted.open(tmp_path / "model.sktmodel")
    page, actions = fitted.desk.alone.calculator.patient, fitted.window.commands.actions
    enter(fitted, page, **PATIENT)
    assert (shown_risk(page), fitted.controller.project, fitted.results.isVisible()) == (
        expected,
        None,
        False,
    )
    assert page.nomogram.cards[0].figure.marks[-1].label.startswith("This patient")
    assert {name for name, each in actions.items() if each.isEnabled()} == {
        "open",
        "open_recordings",
        "semicolons",
        "quit",
        "manual",
        "self_test",
        "about",
    }
    fitted.will_save_as(tmp_path / "plot")
    page.charts[0].cards[0].menu.actions()[1].trigger()
    assert list(tmp_path.glob("plot.*"))
    fitted.click(fitted.desk.alone.leave)
    assert fitted.window.welcome.isVisible()


def test_the_project_waits_behind_an_opened_model(fitted, tmp_path):
    save_model(fitted, tmp_path / "model")
    project = fitted.controller.project
    fitted.open(tmp_path / "model.sktmodel")
    fitted.click(fitted.desk.alone.leave)
    assert (
        fitted.controller.project is project,
        fitted.results.isVisible(),
        fitted.window.isWindowModified(),
    ) == (True,) * 3


@pytest.mark.parametrize("agrees", [False, True])
def test_a_model_that_holds_rows_is_saved_only_on_the_users_word(ready, tmp_path, monkeypatch, agrees):
    ready.controller.choose_learner("grnn")
    ready.run()
    monkeypatch.setattr(dialogs, "may_include_rows", lambda _, holdings: "rows" in holdings and agrees)
    save_model(ready, tmp_path / "model")
    assert (tmp_path / "model.sktmodel").exists() == agrees


def test_a_table_is_scored_and_validated_as_from_python(
    fitted, page, clinic, save, tmp_path, pdf_text, monkeypatch
):
    save_model(fitted, tmp_path / "model")
    new = save(
        clinic.assign(dose=clinic["dose"] + 0.5, age=clinic["age"].mask(clinic.index == 1, 630))[:100],
        "new.csv",
    )
    calculator = fitted.results.predict.calculator
    calculator.setCurrentWidget(table := calculator.table)
    fitted.will_choose(new)
    fitted.click(table.choose)
    fitted.wait()
    assert table.text.text().startswith("Scored 99 of 100 rows")
    for button in (table.save_csv, table.save_pdf):
        fitted.will_save_as(tmp_path / "out")
        fitted.click(button)
        fitted.wait()
    expected = load_model(tmp_path / "model.sktmodel").predict(new)
    pd.testing.assert_series_equal(pd.read_csv(tmp_path / "out.csv")["predicted"], expected["predicted"])
    text = pdf_text(tmp_path / "out.pdf")
    assert "Refused 1 row: 'age' lies far outside" in text
    assert "P001" not in text

    monkeypatch.setattr(dialogs, "_may_replace", lambda *_: True)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(new), ""))
    fitted.click(table.save_csv)
    fitted.wait()
    assert "would replace" in fitted.desk.notice.text.text()

    for most in (100, 1):
        monkeypatch.setattr(patient_page, "MOST_FIELDS", most)
        page.show_model(calculator.model)
        table.table.activated.emit(table.table.source.index(2, 0))
        assert shown_risk(page) == f"{expected['predicted'][2]:.1%}"


def test_a_scored_table_stays_with_its_run_until_the_project_goes(fitted, page, clinic, save):
    calculator, controller = fitted.results.predict.calculator, fitted.controller
    calculator.setCurrentWidget(table := calculator.table)
    table.score(str(save(clinic.assign(dose=clinic["dose"] + 0.5)[:60], "new.csv")))
    fitted.wait()
    first = table.scored.validation
    assert (table.tiles[0].name.text(), table.tiles[0].isVisible()) == ("AUC", True)
    controller.choose_learner("logistic")
    fitted.run()
    fitted.results.tabs.setCurrentWidget(fitted.results.predict)
    assert table.scored is None
    controller.choose_learner("supanova")
    assert table.scored.validation is first
    controller.follow_ups.pick_threshold(0.15)
    fitted.qtbot.waitUntil(lambda: bool(table.scored and table.scored.validation.held_out.threshold == 0.15))
    fitted.open("example:iris")
    assert table.scored is None


def test_a_model_can_be_closed_while_it_scores_and_opened_while_a_run_goes_on(fitted, tmp_path, gate):
    save_model(fitted, tmp_path / "model")
    gate.close()
    fitted.leave_out("age")
    fitted.click("run")
    fitted.controller.open(str(tmp_path / "model.sktmodel"))
    fitted.qtbot.waitUntil(lambda: fitted.desk.alone is not None)
    gate.release(100)
    fitted.wait()
    assert len(fitted.controller.project.history) == 2
    fitted.desk.alone.calculator.table.score(str(tmp_path / "table.csv"))
    fitted.click(fitted.desk.alone.leave)
    assert (fitted.controller.activity, fitted.results.isVisible()) == (None, True)

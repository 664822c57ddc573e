"""Validation on a separate test file."""

import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from skt_desktop.cli import main
from skt_desktop.core.errors import DataError, FileError, SettingError
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.csv_files import CSV_FILES, METHOD_FILES, STUDY_FILES
from skt_desktop.tables.recipe.column_changes import DeclareMissing
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.editing import with_step
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.export import MODEL_OUTPUTS, check_folder
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source


@pytest.fixture
def there(clinic):
    return clinic.drop(columns="score")[110:].reset_index(drop=True)


@pytest.fixture
def against(clinic, request_for, validated, save):
    def make(test, *steps, name="there.csv", **settings):
        here = clinic.drop(columns="score")[:110].assign(noise=np.random.default_rng(0).random(110).round(3))
        request = validated(request_for(here, outcome="status", event="Sick"), scheme="file", **settings)
        for step in steps:
            request = request.with_dataset(with_step(request.dataset, step))
        return replace(request, test=open_source(str(save(test, name))).dataset)

    return make


def test_the_final_model_scores_the_file_however_it_is_spelled(against, there):
    findings = run_fit(against(there)).findings
    expected = findings.model.predict_proba(there[["dose", "age", "sex"]].assign(noise=np.nan))[:, 1]
    np.testing.assert_allclose(findings.held_out.predicted, expected)
    messy = there.rename(columns=str.upper).iloc[:, ::-1]
    messy = messy.assign(SEX=" " + messy["SEX"].str.upper(), STATUS=messy["STATUS"].str.lower(), extra=1)
    text = "Second hospital\n\n" + messy.to_csv(index=False, sep=";", decimal=",")
    again = run_fit(against(text)).findings
    assert CSV_FILES["predictions.csv"](again).equals(CSV_FILES["predictions.csv"](findings))
    assert again.held_out.rows is None


def test_the_training_patients_cross_validation_stands_beside_it(against, there, validated):
    request = against(there)
    metrics = CSV_FILES["metrics.csv"](run_fit(request).findings).set_index("metric")
    expected = run_fit(validated(request, scheme="k-fold")).findings.estimates[0]
    assert metrics.loc["auc in training", ["value", "low", "high"]].tolist() == [
        expected.value,
        *expected.interval,
    ]


def test_rows_unlike_any_in_training_are_refused_and_counted(against, there):
    there.loc[0, "sex"], there.loc[1, "age"], there.loc[2, "dose"] = "unknown sex", 630, np.nan
    there.loc[3, "age"], there.loc[4, "age"], there.loc[5, "status"] = 120, np.nan, None
    run = run_fit(against(there))
    assert METHOD_FILES["refused.csv"](run.findings)[["row", "reason"]].to_numpy().tolist() == [
        [1, "'sex' has a category that training lacked"],
        [2, "'age' lies far outside its range in training"],
        [3, "'dose' is missing, which it never was in training"],
    ]
    assert CSV_FILES["predictions.csv"](run.findings)["row"].tolist() == [4, 5, *range(7, 51)]
    assert METHOD_FILES["flow.csv"](run.findings)["rows"].tolist() == [110, 110, 50, -1, -3, 46]
    assert any("3 test rows (6%) could not be scored" in each for each in run.results.overview.cautions)


def test_the_recipe_applies_to_the_file(against, there):
    there.loc[:3, "age"] = 999
    steps = DeclareMissing(("age",), ("999",)), Filter(Condition("dose", Comparison.AT_LEAST, ("20",)))
    held_out = run_fit(against(there, *steps)).findings.held_out
    assert (held_out.row_count, held_out.refused) == ((there["dose"] >= 20).sum(), {})


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda t: t.drop(columns="dose"), DataError, "'dose' is not in it"),
        (lambda t: t.assign(dose="high"), DataError, "'dose' does not hold numbers there"),
        (
            lambda t: t.assign(sex=t["sex"].str[0]),
            DataError,
            "no row.*'sex' has a category that training lacked",
        ),
        (lambda t: t.drop(columns="status"), SettingError, "outcome 'status' is not in the test file"),
        (lambda t: t.assign(status=1 * (t["status"] == "Sick")), SettingError, "Code the outcome alike"),
        (lambda t: t[["patient_id", "status"]], SettingError, "none of the predictors"),
        (lambda t: t.replace({"P110": "p001"}), SettingError, "shares 1 value of 'patient_id'"),
    ],
)
def test_a_file_that_cannot_test_the_model_names_the_cause(change, error, message, against, there):
    with pytest.raises(error, match=message):
        run_fit(against(change(there)))


def test_an_outcome_in_another_unit_is_refused(clinic, request_for, validated, save):
    def against(unit, factor):
        table = clinic.drop(columns="status").assign(score=clinic["score"].abs().round(2))
        here, there = table[:110], table[110:]
        request = request_for(here.assign(score=here["score"].map("{} Gy".format)), outcome="score")
        there = there.assign(score=[f"{each * factor:g} {unit}" for each in there["score"]])
        test = open_source(str(save(there, "there.csv"))).dataset
        return run_fit(replace(validated(request, scheme="file"), test=test))

    assert against("gy", 1).findings.held_out.row_count == 50
    with pytest.raises(SettingError, match="'score' is in cGy, not Gy"):
        against("cGy", 100)


def test_each_file_may_number_its_own_patients_but_a_copied_row_is_left_out(against, there):
    here = pd.read_csv(against(there).dataset.path)
    both = pd.concat([here[:4], there.assign(noise=np.arange(50) / 50)]).assign(
        patient_id=here["patient_id"][:54].to_numpy()
    )
    findings = run_fit(against(both, numbering="separate")).findings
    assert (findings.plan.external.copies, findings.held_out.row_count) == (4, 50)
    with pytest.raises(SettingError, match="those that the model learns from"):
        run_fit(against(here, numbering="separate"))


def test_patients_with_several_rows_need_their_column_in_the_file(
    clinic, there, request_for, validated, save
):
    request = request_for(clinic[:100].assign(patient_id=clinic.index[:100] // 2), outcome="score")
    test = open_source(str(save(clinic[100:].drop(columns="patient_id"), "there.csv"))).dataset
    with pytest.raises(SettingError, match="has no column 'patient_id'"):
        run_fit(replace(validated(request, scheme="file"), test=test))


def test_a_file_with_no_event_has_undefined_measures_and_says_so(against, there, pdf_text, qapp):
    start_qt()
    run = run_fit(against(there[there["status"] == "Well"]))
    assert [tile.value == "undefined" for tile in run.results.overview.tiles] == [
        True,
        True,
        True,
        False,
        True,
    ]
    assert "It is undefined where no patient has the event" in pdf_text(io.BytesIO(report_pdf(run.report())))


def test_methods_are_compared_on_the_rows_that_none_refuses(against, there):
    comparison = run_comparison(against(there.assign(noise=[90] * 5 + [0.5] * 45)), ["supanova", "lda"])
    assert [run.findings.held_out.row_count for run in comparison.runs.values()] == [50, 45]
    assert [each.held_out.row_count for each in comparison.standings.scored.values()] == [45, 45]


def test_a_comparison_gives_both_validations_and_says_who_uses_a_miscoded_column(against, there, using):
    request = using(against(there.assign(noise=2 + np.arange(50) % 2 / 2)), "logistic", penalty="ridge")
    comparison = run_comparison(request, ["supanova", "logistic"])
    setting, _, table, _, wary, own, *_ = comparison.report().cover
    assert setting.text.startswith("External validation on 'there.csv': 50 patients")
    assert [each.split("\n")[0] for each in table.header[1:3]] == ["AUC in training", "AUC on test"]
    assert {tuple(cell[:5] for cell in row[1:3]) for row in table.rows} == {
        (f"{each.internal[0].value:.3f}", f"{each.estimates[0].value:.3f}")
        for each in comparison.standings.findings.values()
    }
    assert "'noise' coded differently, which is used by Logistic regression (ridge)." in wary.text
    assert [each.split(":")[0] for each in own.items if "to test on" in each] == ["Each method"]
    terms = CSV_FILES["terms.csv"](comparison.runs["supanova"].findings).set_index("term")
    assert terms["chosen_in_folds"]["dose"] == 5


def test_the_test_file_is_never_replaced(against, there, tmp_path):
    with pytest.raises(FileError, match="in use"):
        check_folder(tmp_path, MODEL_OUTPUTS, against(there, name="cohort.csv").paths)


def test_the_hypothyroidism_cohorts_differ_in_how_chemotherapy_is_coded(reference, tmp_path, pdf_text):
    path, entry = reference("rt_hypothyroidism_dvh")
    external = path.with_name(entry["external_validation_file"])
    arguments = [path, "--outcome", "g1_event", "--test-file", external, "--out", tmp_path]
    assert main(["fit", *map(str, arguments)]) == 0
    assert (
        pd.read_csv(tmp_path / "predictions.csv")["observed"].tolist()
        == pd.read_csv(external)["g1_event"].tolist()
    )
    text = pdf_text(tmp_path / "report.pdf")
    assert text.index("'Induction' and 'Concurrent' coded differently") < text.index("Page 1 of")
    assert re.search(
        r"'Concurrent' seems coded differently: it has \d+ different amounts.{30,50} but '1' in", text
    )
    table = (
        pd.read_csv(tmp_path / "cohort_differences.csv").query("column == 'Concurrent'").set_index("group")
    )
    assert table["median"]["Test"] == 1 < 100 < table["median"]["Training"]
    assert table["q"].max() < 0.001
    assert set(STUDY_FILES) - {path.name for path in tmp_path.iterdir()} == {"missing.csv"}

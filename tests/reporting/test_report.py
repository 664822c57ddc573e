"""The report as a whole, and the files beside it."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from skt_desktop.core.report import Table
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.reporting.plot_data import figure_table, plots_table
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.follow_ups import with_subgroups
from skt_desktop.workflows.opening import open_source


def section(run, title):
    return next(each for each in run.report().sections if each.title == title)


def test_it_follows_the_order_of_tripod_and_claims_nothing(binary_run):
    report = with_subgroups(binary_run, ["sex"]).report()
    wanted = ["Flow of patients", "Cohort table", "Missing data", "Methods", "Performance in plots"]
    wanted += [
        "Performance by sex",
        "Terms",
        "Effects",
        "Warnings and limitations",
        "How to repeat this analysis",
    ]
    assert [each.title for each in report.sections if each.title in wanted] == wanted
    assert not re.search("TRIPOD|complian|complies", repr(report))
    assert all("status = Sick" in figure.subtitle for figure in report.figures())


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({"folds": 4}, "into 4 folds.*pooled.*DeLong’s", "repeats"),
        (
            {"scheme": "repeated", "repeats": 2},
            "afresh 2 times.*mean over the repeats.*counts once",
            "DeLong",
        ),
        (
            {"scheme": "bootstrap", "bootstraps": 20},
            "20 bootstraps drew 160 patients with replacement",
            "folds",
        ),
        (
            {"scheme": "share", "share": 0.4},
            "40% of the patients were set aside.*That very model",
            "approximate",
        ),
        (
            {"scheme": "sites", "column": "sex"},
            "'sex' named 2 sites.*too few to show how sites vary",
            "dealt",
        ),
    ],
)
def test_the_methods_are_written_from_what_ran(settings, said, unsaid, binary_run, validated, using):
    run = run_fit(using(validated(binary_run.request, **settings), "supanova", max_terms=2))
    text = " ".join(block.text for block in section(run, "Methods").blocks)
    assert re.search(f"Most terms: 2.*{said}", text)
    assert unsaid not in text


def test_the_published_confusion_matrix_names_its_event(request_for, validated, using):
    status, flag = np.repeat(
        [["Sick", "Sick", "Well", "Well"], ["yes", "no", "yes", "no"]], [38, 9, 5, 32], axis=1
    )
    table = pd.DataFrame({"flag": flag, "status": status})
    run = run_fit(using(request_for(table, outcome="status", event="Sick"), "logistic"))
    assert [tile.value for tile in run.results.overview.tiles[2:]] == ["0.809", "0.865", "0.837"]
    assert run.results.plots["confusion"].marks[0].values.T.tolist() == [[38, 9], [5, 32]]
    assert all(set(make(run.findings).get("outcome", [])) <= {"status = Sick"} for make in CSV_FILES.values())


def test_an_svms_classes_follow_from_its_risks_on_few_imbalanced_rows(clinic, request_for, using):
    table = clinic[:30].drop(columns=["status", "score"]).assign(y=clinic["score"][:30].rank() > 24)
    run = run_fit(using(request_for(table, outcome="y"), "svm"))
    predictions = CSV_FILES["predictions.csv"](run.findings)
    assert "threshold 0.200" in run.results.plots["confusion"].x.label
    assert (
        (predictions["predicted"] >= 0.2)
        == (predictions["predicted_class"] == run.findings.cohort.target.event)
    ).all()


def test_a_prediction_can_be_worked_out_from_the_model_in_numbers(continuous_run):
    words, table = section(continuous_run, "The model in numbers").blocks
    total, patient = float(re.search(r"baseline, \+([\d.]+)", words.text)[1]), {}
    for name, *cells in table.rows:
        adds, value = cells[1].replace("−", "-").split("\n")
        total, patient[name.split(". ")[1]] = total + float(adds), value if value.isalpha() else float(value)
    expected = continuous_run.findings.model.predict(pd.DataFrame([patient])[["dose", "age", "sex"]])
    assert total == pytest.approx(expected.item(), abs=0.03)


def test_a_long_equation_is_a_table_that_gives_the_models_predictions(request_for, using):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 70)).round(2)).add_prefix("x")
    run = run_fit(
        using(request_for(frame.assign(y=frame.sum(axis=1) + frame["x0"] ** 2), outcome="y"), "linear")
    )
    (table,) = (block for block in section(run, "Equation").blocks if isinstance(block, Table))
    intercept, *slopes = (float(row[1].replace("−", "-")) for row in table.rows)
    np.testing.assert_allclose(intercept + frame @ slopes, run.findings.model.predict(frame), atol=0.02)


def test_miscalibration_is_a_caution(clinic, request_for, validated):
    clinic.loc[80:, "score"] += 5
    request = request_for(
        clinic.assign(is_test=clinic.index >= 80), outcome="score", left_out=frozenset(["status"])
    )
    cautions = run_fit(validated(request, scheme="column", column="is_test")).results.overview.cautions
    assert "Its predictions are too low on average." in cautions


def test_a_slight_miscalibration_is_no_caution():
    cautions = run_fit(open_source("example:iris")).results.overview.cautions
    assert not any("on average" in each for each in cautions)


def test_every_plot_of_the_report_is_in_one_file(binary_run):
    figures = binary_run.report().figures()
    table = plots_table(figures)
    assert table["plot"].nunique() == len({each.full_title for each in figures})
    curve = table.query("series == 'Treat by the model'")
    np.testing.assert_array_equal(curve["y"].astype(float), binary_run.results.plots["decision"].marks[2].y)


def test_semicolons_come_with_decimal_commas_in_every_kind_of_column(continuous_run):
    table = pd.DataFrame(
        {"mixed": [1.5, "a;b", "2.5"], "x": [0.25, np.nan, -1e-7], "name": ["v1.2", "1-2", "SEPT2"]}
    )
    assert csv_bytes(table, has_semicolons=True).decode().splitlines() == [
        "mixed;x;name",
        "1,5;0,25;v1.2",
        '"a;b";;\'1-2',
        "2,5;-1e-07;'SEPT2",
    ]
    for table in [
        *map(figure_table, continuous_run.report().figures()),
        CSV_FILES["effects.csv"](continuous_run.findings),
    ]:
        usual, other = (csv_bytes(table, has_semicolons=each) for each in (False, True))
        numbers = pd.read_csv(io.BytesIO(usual)).select_dtypes("number")
        assert pd.read_csv(io.BytesIO(other), sep=";", decimal=",")[numbers.columns].equals(numbers)

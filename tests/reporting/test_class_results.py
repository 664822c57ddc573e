"""The figures, files and report of an outcome with several classes, and of a model with no terms."""

import io
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from skt_desktop.core.marks import ClassColour
from skt_desktop.core.monitor import Monitor
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.contributions import patient_figure
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.reporting.plot_data import figure_table
from skt_desktop.workflows.fit import run_fit

GRADES = ["mild", "moderate", "severe"]


@pytest.fixture
def report_text(qapp, pdf_text):
    start_qt()
    return lambda run: pdf_text(io.BytesIO(report_pdf(run.report())))


def test_the_files_and_the_confusion_matrix_agree(classes_run, graded):
    table = CSV_FILES["predictions.csv"](classes_run.findings)
    risks, shares = (table.filter(like=kind).to_numpy() for kind in ("risk: ", "share: "))
    assert list(table)[:5] == ["row", "learner", "fold", "observed", "predicted"]
    assert table["observed"].tolist() == graded["grade"].tolist()
    assert shares[0] == pytest.approx([0.55, 0.3, 0.15])
    assert table["predicted"].tolist() == np.take(GRADES, (risks / shares).argmax(axis=1)).tolist()

    drawn = figure_table(classes_run.results.overview.figures[3])
    counts = {(row.iloc[1], row.iloc[2]): row["value"] for _, row in drawn.iterrows() if row["value"]}
    assert counts == table.value_counts(["predicted", "observed"]).to_dict()

    values = CSV_FILES["metrics.csv"](classes_run.findings).set_index("metric")["value"]
    is_severe, is_called = table["observed"] == "severe", table["predicted"] == "severe"
    assert values["auc: severe"] == pytest.approx(metrics.roc_auc_score(is_severe, risks[:, 2]))
    assert values["sensitivity: severe"] == pytest.approx(is_called[is_severe].mean())
    assert values["specificity: severe"] == pytest.approx(1 - is_called[~is_severe].mean())


def test_each_class_has_its_roc_curve_and_its_patients_in_its_colour(classes_run, graded):
    roc, patients, *_ = classes_run.results.overview.figures
    for k, name in enumerate(GRADES):
        curve, points = roc.marks[k + 1], patients.marks[k]
        assert curve.label == f"{name}, AUC {np.trapezoid(curve.y, curve.x):.3f}"
        assert curve.colour == points.colour == ClassColour(k)
        assert set(graded["grade"][points.rows]) == {name}


def test_the_live_plots_grow_fold_by_fold(classes_run):
    partials = []
    run_fit(classes_run.request, Monitor(on_partial=partials.append))
    drawn = [sum(len(mark.x) for mark in each.figures[1].marks) for each in partials if each.tiles]
    assert [count for count, _ in groupby(drawn)] == [32, 64, 96, 128, 160]


def test_the_report_gives_the_rule_and_each_class(classes_run, report_text):
    text = report_text(classes_run)
    for expected in [
        "160 patients of 3 classes",
        "greatest multiple of its share",
        "Class by class",
        "severe, AUC",
    ]:
        assert expected in text


@pytest.mark.parametrize(
    "outcomes", [[0, 1], [1, 2, 3], [0.5, 1.5, 4.5]], ids=["binary", "classes", "continuous"]
)
@pytest.mark.parametrize("learner", ["supanova", "supanova-2006"])
def test_a_model_with_no_terms_says_so_everywhere_and_stays_sound(
    outcomes, request_for, using, learner, report_text
):
    table = pd.DataFrame({"x": np.repeat([1, 2] * 20, len(outcomes)), "y": outcomes * 40})
    run = run_fit(using(request_for(table, outcome="y"), learner))
    findings, results = run.findings, run.results
    assert findings.model.terms_ == []
    for text in (results.overview.text, results.model[0].blocks[0].text, results.effects_guide):
        assert text.startswith("No predictor helped")
    assert report_text(run).count("gives every patient the same") == 3
    for k, model in enumerate(findings.held_out.models):
        assert (
            model.terms_ or not np.ptp(findings.held_out.predicted[findings.held_out.fold == k], axis=0).any()
        )
    files = {name: make(findings) for name, make in CSV_FILES.items()}
    assert files["terms.csv"].empty
    assert files["effects.csv"].empty
    assert files["contributions.csv"]["score"].equals(files["contributions.csv"]["baseline"])
    assert not patient_figure(findings, 0).marks

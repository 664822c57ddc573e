import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from skt_desktop.core.text import percent
from skt_desktop.reporting import csv_text
from skt_desktop.reporting.contributions import patient_figure
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.workflows.fit import run_fit

readable = pytest.mark.parametrize("learner", ["supanova", "supanova-2006", "logistic", "lda"])


def contributions_of(run):
    table = pd.read_csv(io.BytesIO(csv_bytes(CSV_FILES["contributions.csv"](run.findings))))
    np.testing.assert_allclose(
        table["baseline"] + table.filter(like="term: ").sum(axis=1), table["score"], atol=1e-12
    )
    return table


@readable
def test_contributions_add_up_to_the_risk_and_name_no_patient(binary_run, using, learner, clinic):
    run = run_fit(using(binary_run.request, learner))
    table = contributions_of(run)
    risks = run.findings.model.predict_proba(clinic[["dose", "age", "sex"]])[:, 1]
    np.testing.assert_allclose([expit(table["score"]), table["prediction"]], [risks, risks])
    assert set(table["source"]) == {"Final model, not held out"}
    assert "P00" not in table.to_csv()


def test_contributions_add_up_to_a_value_and_skip_rows_without_an_outcome(clinic, request_for):
    table = clinic.drop(columns="status").rename(columns={"score": "y", "dose": "score"})
    table.loc[1, "y"] = np.nan
    run = run_fit(request_for(table, outcome="y"))
    found = contributions_of(run)
    assert found["row"].tolist()[:2] == [1, 3]
    assert "term: score" in found
    np.testing.assert_allclose(found["score"], found["prediction"])
    assert "no outcome" in patient_figure(run.findings, 1).empty_text
    assert patient_figure(run.findings, 2).title == f"Row 3: predicted {found['prediction'][1]:.1f}"


@readable
def test_class_scores_give_the_risks_and_the_chart_explains_the_likeliest_class(classes_run):
    table = contributions_of(classes_run)
    scores, risks = (table.pivot_table(name, "row", "class") for name in ("score", "prediction"))
    np.testing.assert_allclose(softmax(scores, axis=1), risks)
    row = risks["severe"].idxmax()
    figure = patient_figure(classes_run.findings, row - 1)
    assert "severe is likeliest" in figure.title
    baseline = classes_run.findings.model.intercept_[2]
    assert figure.marks[0].values.sum() + baseline == pytest.approx(scores["severe"][row])


@readable
def test_the_chart_gives_every_risk_and_says_when_another_class_is_the_predicted_one(classes_run):
    findings = classes_run.findings
    risks, names = findings.model.predict_proba(findings.frame), findings.cohort.target.classes
    predicted = (risks / findings.cohort.class_shares).argmax(axis=1)
    differs = predicted != risks.argmax(axis=1)
    row = int(differs.argmax())
    figure, (first, *others) = patient_figure(findings, row), np.argsort(-risks[row])
    assert figure.title.endswith(f"{names[first]} is likeliest, with a risk of {percent(risks[row, first])}")
    assert all(f"{percent(risks[row, k])} for {names[k]}" in figure.note for k in others)
    assert f"count this as {names[predicted[row]]}" in figure.note
    assert "count this as" not in patient_figure(findings, int(differs.argmin())).note
    assert f"(risk {percent(softmax(findings.model.intercept_)[first])}), terms" in figure.x.label


def test_the_chart_explains_an_interactions_bar_and_gives_its_ends_as_risks(request_for):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(400, 2)).round(2), columns=["a", "b"])
    y = 3 * X["a"] * X["b"] + X["a"] + random.logistic(size=400) > 1
    findings = run_fit(request_for(X.assign(y=y.astype(int)), outcome="y")).findings
    figure, model = patient_figure(findings, 0), findings.model
    assert f"a = {X['a'][0]:g} × b = {X['b'][0]:g}" in figure.y.categories
    assert "extra on top of" in figure.note
    assert f"(risk {percent(expit(model.intercept_))}), terms" in figure.x.label
    assert figure.x.label.endswith(f"(risk {percent(model.predict_proba(X)[0, 1])})")


def test_the_chart_gathers_small_terms_so_that_it_still_adds_up(request_for):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 14)).round(2)).add_prefix("x")
    run = run_fit(request_for(X.assign(y=X.sum(axis=1)), outcome="y"))
    figure, model = patient_figure(run.findings, 5), run.findings.model
    assert figure.y.categories[-1] == f"{len(model.terms_) - 8} other terms"
    largest = X.loc[5].abs().idxmax()
    assert f"{largest} = {X.loc[5, largest]:g}" in figure.y.categories
    assert figure.marks[0].values.sum() + model.intercept_ == pytest.approx(model.predict(X)[5])


def test_a_file_written_in_pieces_is_the_same_file(monkeypatch):
    table = pd.DataFrame({"n": np.arange(50) / 7, "name": ["plain"] * 49 + ["é"]})
    whole = csv_bytes(table)
    monkeypatch.setattr(csv_text, "CELLS_AT_ONCE", 6)
    assert csv_bytes(table) == whole

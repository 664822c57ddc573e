import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from skt_desktop.core.marks import Bars, Cells, Line, Rule
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.reporting.plot_data import figure_table
from skt_desktop.reporting.roc_plots import roc_figure
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source


def mark(figure, key):
    return next(each for each in figure.marks if each.key == key)


def csv_of(run, name):
    return pd.read_csv(io.BytesIO(csv_bytes(CSV_FILES[name](run.findings))))


def effect_of(run, name):
    return next(figure for figure in run.results.effects if figure.title.split(". ", 1)[1] == name)


def test_the_drawn_roc_area_is_the_printed_auc(held_out_of):
    curve = mark(roc_figure(held_out_of([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])), "roc")
    assert min(np.diff(curve.x).min(), np.diff(curve.y).min()) >= 0
    assert (np.trapezoid(curve.y, curve.x), curve.label) == (0.75, "AUC 0.750")


def test_every_figure_names_the_event(binary_run):
    figures = *binary_run.results.overview.figures, *binary_run.results.effects
    assert all("status = Sick" in figure.subtitle for figure in figures)


def test_the_confusion_matrix_agrees_with_the_predictions_file(binary_run, clinic):
    table = csv_of(binary_run, "predictions.csv")
    assert table["observed_class"].tolist() == clinic["status"][table["row"] - 1].tolist()
    assert (table["threshold"] == table["observed"].mean()).all()
    assert ((table["predicted"] >= table["threshold"]) == (table["predicted_class"] == "Sick")).all()
    drawn = figure_table(binary_run.results.overview.figures[3])
    counts = {(row.iloc[1], row.iloc[2]): row["value"] for _, row in drawn.iterrows()}
    assert counts == table.value_counts(["predicted_class", "observed_class"]).to_dict()


def test_csv_files_are_unrounded(continuous_run):
    findings = continuous_run.findings
    assert (
        csv_of(continuous_run, "predictions.csv")["predicted"].tolist()
        == findings.held_out.predicted.tolist()
    )
    metrics = csv_of(continuous_run, "metrics.csv")
    assert list(metrics) == ["learner", "metric", "value", "low", "high"]
    assert dict(zip(metrics["metric"], metrics["value"], strict=True)) == {
        each.measure.key: each.value for each in findings.estimates
    }


def test_each_point_belongs_to_its_patient(continuous_run, clinic):
    scatter, _, ordered, _ = continuous_run.results.overview.figures
    points = mark(scatter, "patients")
    assert points.x.tolist() == clinic["score"][points.rows].tolist()
    assert mark(ordered, "observed").y.tolist() == clinic["score"][mark(ordered, "predicted").rows].tolist()
    assert mark(ordered, "observed").y.tolist() == sorted(clinic["score"])


def test_effects_are_in_the_users_units_and_show_missing(continuous_run, clinic):
    curve = mark(effect_of(continuous_run, "dose"), "effect")
    assert (curve.x[0], curve.x[-1]) == (clinic["dose"].min(), clinic["dose"].max())
    assert np.polyfit(curve.x, curve.y, 1)[0] == pytest.approx(0.3, abs=0.03)
    assert mark(effect_of(continuous_run, "age"), "missing").label == "Missing (n = 8)"
    sex = effect_of(continuous_run, "sex")
    assert sex.y.categories == tuple(
        f"{name} (n = {sum(clinic['sex'] == name)})" for name in ("female", "male")
    )
    assert np.diff(mark(sex, "effect").values).item() == pytest.approx(3.6, abs=0.5)


def test_each_kind_of_pair_gets_its_kind_of_plot(request_for):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 600))
    arm, flag = random.choice(["x", "y"], 600), random.integers(2, size=600)
    y = a * b + 2 * a * (arm == "x") + 3 * (arm == "x") * flag + 0.2 * random.normal(size=600)
    run = run_fit(request_for(pd.DataFrame({"arm": arm, "a": a, "b": b, "flag": flag, "y": y}), outcome="y"))
    surface = mark(effect_of(run, "a × b"), "effect")
    assert np.isnan(surface.values[0, 0])
    assert surface.values[20, 20] > 0 > surface.values[20, 10]
    assert [type(each) for each in effect_of(run, "arm × a").marks][:3] == [Rule, Line, Line]
    assert isinstance(mark(effect_of(run, "arm × flag"), "effect"), Cells)
    assert isinstance(mark(effect_of(run, "flag"), "effect"), Bars)


@pytest.mark.parametrize("seed", [49, 64, 72])
def test_noise_whose_interval_just_clears_guessing_is_called_doubtful(request_for, seed):
    random = np.random.default_rng(seed)
    noise = pd.DataFrame(random.normal(size=(300, 4))).add_prefix("x").assign(y=random.integers(2, size=300))
    run = run_fit(request_for(noise, outcome="y").using("logistic"))
    assert run.findings.estimates[0].interval[0] > 0.5
    assert "may be chance" in run.results.overview.cautions[0]


def test_a_clear_signal_is_not_called_doubtful(binary_run):
    assert "guessing" not in " ".join(binary_run.results.overview.cautions)


def test_a_model_with_no_terms_says_so(request_for):
    run = run_fit(request_for(pd.DataFrame({"x": [1, 1, 2, 2] * 20, "y": [0, 1] * 40}), outcome="y"))
    assert run.findings.model.terms_ == []
    assert "not shown to be better than guessing" in run.results.overview.cautions[0]
    assert csv_of(run, "terms.csv").empty
    assert figure_table(run.results.overview.figures[2]).empty


def test_simulated_data_says_so_in_every_figure_and_table():
    run = run_fit(open_source("example:radiotherapy"))
    assert all(
        "(simulated)" in each.subtitle for each in (*run.results.overview.figures, *run.results.effects)
    )
    for name in set(CSV_FILES) - {"metrics.csv", "selection.csv"}:
        assert b"(simulated)" in csv_bytes(CSV_FILES[name](run.findings))


def test_a_spreadsheet_runs_no_cell_and_reads_accents():
    data = csv_bytes(
        pd.DataFrame({"=head": ["=cmd|' /C calc'!A0", "@SUM(1)", "-1", "+é"], "n": [-1.5, 0, 1, 2]})
    )
    assert data.startswith(b"\xef\xbb\xbf")
    table = pd.read_csv(io.BytesIO(data))
    assert table["'=head"].tolist() == ["'=cmd|' /C calc'!A0", "'@SUM(1)", "-1", "'+é"]
    assert table["n"][0] == -1.5


def test_a_pair_is_drawn_as_each_groups_whole_dose_response():
    request = open_source("example:radiotherapy")
    run = run_fit(replace(request, roles=request.roles.with_outcome("Oesophagitis")))
    lines = effect_of(run, "Chemotherapy × Oesophagus mean dose (Gy)").marks
    rises = {line.label: line.y[22] - line.y[8] for line in lines if isinstance(line, Line)}
    assert 0 < rises["none"] < rises["concurrent"] / 2


def test_a_giveaway_and_a_tiny_class_are_cautioned(clinic, request_for):
    leak = request_for(
        clinic.assign(copy=clinic["status"]), outcome="status", event="Sick", brought_back={"copy"}
    )
    assert "gives the outcome away" in run_fit(leak).results.overview.cautions[0]
    rare = clinic.drop(columns="status").assign(y=clinic["dose"].rank() > 152)
    assert "only 8 patients" in " ".join(run_fit(request_for(rare, outcome="y")).results.overview.cautions)

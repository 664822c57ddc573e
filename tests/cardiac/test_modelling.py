import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from skt_desktop import load_model, measure_recordings
from skt_desktop.cardiac import simulator
from skt_desktop.cardiac.layout import GRID
from skt_desktop.cardiac.records import Window
from skt_desktop.cli import main
from skt_desktop.core.errors import FileError
from skt_desktop.reporting.flow import flow_table
from skt_desktop.reporting.recordings.signature import signature_sections
from skt_desktop.tables.recipe.conditions import Comparison, Condition
from skt_desktop.tables.recipe.editing import with_step
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recordings.survey import Sought, survey
from skt_desktop.tables.recordings.table import with_window
from skt_desktop.validation.stability import Stability
from skt_desktop.workflows.explore import explore
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.opening import open_source
from skt_desktop.workflows.project import Project
from skt_desktop.workflows.project_file import open_project, save_project
from skt_desktop.workflows.recordings import open_recordings, read_traces


@pytest.fixture(scope="module")
def opened(study):
    return open_recordings(survey(Sought((study,))))


@pytest.fixture(scope="module")
def run(opened):
    return run_fit(opened)


def test_only_features_predict_and_rows_with_no_numbers_are_counted_out(run):
    cohort = run.findings.cohort
    assert {column.name.partition("_")[0] for column in cohort.predictors} == {
        "r",
        "t3",
        "delay",
        "amplitude",
    }
    assert (cohort.rows + 1).tolist() == [*range(1, 30), 31]
    assert "Left out 2 recordings that gave no numbers." in cohort.notes
    assert flow_table(run.findings)["rows"].tolist() == [32, -2, 30]
    assert run.findings.estimates[0].value > 0.95


def test_the_signature_shows_the_site_that_differs(run):
    sites = run.results.model[0].blocks[1].figures[0].marks[0]
    assert sites.names[np.nanargmax(sites.values)] == "B2"
    assert {"Delay at B2 (ms)", "T3 to T4 (ms)"} <= {each.x.label for each in run.results.effects}
    assert (sites.x[7], sites.y[7]) == GRID["B2"]


def test_the_signature_follows_a_check_of_stability(run):
    none = np.zeros(0)
    checked = run.having(stability=Stability(20, 0, {}, none, none, np.zeros((20, 0))))
    assert "B2" in checked.results.model[0].blocks[1].text
    assert "most of the 20 bootstraps did without" in checked.results.model[0].blocks[1].text


def test_a_term_of_two_sites_is_an_arc_and_its_share_is_divided(run):
    model = type(run.findings.model)()
    model.terms_ = [("delay_A1_ms", "amplitude_C3"), ("delay_A1_ms", "amplitude_A1"), ("t3_t4_ms",)]
    model.term_shares_, model.intercept_ = np.array([0.5, 0.3, 0.2]), np.zeros(1)
    text, doubts, figures, table = signature_sections(replace(run.findings, model=model))[0].blocks
    assert doubts.text.startswith("Be wary of A1 and C3: most of the 5 folds did without")
    sites = figures.figures[0].marks[0]
    assert pd.Series(sites.values, sites.names).dropna().to_dict() == pytest.approx({"A1": 55, "C3": 25})
    assert (sites.pairs, table.rows) == (((0, 14, 1),), (("A1 and C3", "50%"),))
    assert "no site have 20%" in text.text


def test_the_command_line_gives_the_same_model_and_names_no_recording(
    run, study, qapp, tmp_path, pdf_text, capsys
):
    features, out = tmp_path / "features.csv", tmp_path / "out"
    assert main(["cardiac", str(study), "--out", str(features)]) == 0
    assert "Lee-32: failed: 'Lee-32.edf' is damaged" in capsys.readouterr().out
    table = pd.read_csv(features)
    assert [*table][:6] == ["recording", "beats", "r_to_t_peak_ms", "t3_t4_ms", "status", "ill"]
    pd.testing.assert_frame_equal(
        table.select_dtypes("number"), measure_recordings(study).select_dtypes("number")
    )
    assert main(["fit", str(features), "--outcome", "ill", "--out", str(out)]) == 0
    np.testing.assert_allclose(
        pd.read_csv(out / "predictions.csv")["predicted"], run.findings.held_out.predicted
    )
    text = pdf_text(out / "report.pdf")
    assert ("Signature on the sensor grid" in text, "Lee" in text) == (True, False)
    with zipfile.ZipFile(out / "supanova.sktmodel") as model:
        assert not any(b"Lee" in model.read(name) for name in model.namelist())
    lines = load_model(out / "supanova.sktmodel").predict(study)
    assert lines["predicted"].isna().tolist() == table["t3_t4_ms"].isna().tolist()
    assert lines["status"][29] == "refused: 'recording' gave no numbers"
    assert lines["status"][30].startswith(("flagged: 'recording' was flagged", "refused"))
    assert "Of the recordings that the model learned from, 1 had a flag" in text
    assert run.command().options[0] == f"skt fit {study.name}"


def test_cardiac_writes_a_page_for_each_and_replaces_no_input(study, qapp, tmp_path, pdf_text, capsys):
    files = [str(study / f"Lee-{number}.edf") for number in (30, 31, 32)]
    assert (
        main(["cardiac", *files, "--out", str(tmp_path / "f.csv"), "--pages", str(tmp_path), "--semicolons"])
        == 0
    )
    assert pd.read_csv(tmp_path / "f.csv", sep=";", decimal=",")["r_to_t_peak_ms"][1] == pytest.approx(
        270, abs=3
    )
    assert [len(PdfReader(path).pages) for path in tmp_path.glob("*.pdf")] == [1, 1]
    text = pdf_text(tmp_path / "Lee-31.pdf")
    assert all(
        part in text
        for part in ("recording in row 2", "Dead channel A1", "Field map", "T peak", "medical device")
    )
    assert "Lee" not in text
    for arguments in ([study, "--out", study / "diagnoses.csv"], [files[2], "--out", tmp_path / "none.csv"]):
        assert main(["cardiac", *map(str, arguments)]) == 2
        assert len(capsys.readouterr().err.splitlines()) == 1
    assert not (tmp_path / "none.csv").exists()


def test_a_window_set_by_hand_changes_one_row_and_outlives_the_files(study, tmp_path):
    (folder := tmp_path / "few").mkdir()
    for number in "123":
        shutil.copy(study / f"Lee-0{number}.edf", folder)
    request = open_source(str(folder))
    before = with_step(request.dataset, Filter(Condition("recording", Comparison.IS_NOT, ("Lee-01",))))
    after = with_window(before, 2, Window(210, 260, 335))
    assert after.frame()[["r_to_t_peak_ms", "t3_t4_ms"]].iloc[1].tolist() == [260, 125]
    pd.testing.assert_frame_equal(after.frame()[:1], before.frame()[:1], check_categorical=False)
    assert len(read_traces(after.recordings, 2)) == 1
    save_project(Project(request.with_dataset(after)), tmp_path / "p.sktproj")
    shutil.copy(folder / "Lee-01.edf", folder / "Lee-03.edf")
    again = open_project(tmp_path / "p.sktproj").request.dataset
    pd.testing.assert_frame_equal(again.frame(), after.frame())
    pd.testing.assert_frame_equal(with_window(again, 2, None).frame(), before.frame())
    with pytest.raises(FileError, match="moved or changed"):
        read_traces(again.recordings, 2)


def test_exploring_leaves_out_the_rows_with_no_numbers(opened):
    scene = explore(opened).explored.scene
    assert (len(scene.X), "Left out 2 recordings that gave no numbers." in scene.notes) == (30, True)


def test_the_example_tests_on_its_own_patients_and_says_that_it_is_simulated(monkeypatch):
    assert (simulator.TRAINING, simulator.TEST) == (241, 84)
    monkeypatch.setattr(simulator, "TRAINING", 24)
    monkeypatch.setattr(simulator, "TEST", 12)
    run = run_fit(open_source("example:mcg"))
    plan = run.findings.plan
    assert (len(plan.cohort.y), len(plan.tested.y), len(plan.cohort.predictors)) == (24, 12, 74)
    assert "no evidence about patients" in run.results.overview.text
    assert all("(simulated)" in figure.subtitle for figure in run.results.overview.figures)

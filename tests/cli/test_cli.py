import os
import re
import subprocess
import sys

import pandas as pd
import pytest

from skt_desktop.cli import main
from skt_desktop.core.system import install_advice
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.tables.example_list import EXAMPLES

DISPLAY_VARIABLES = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


@pytest.fixture
def fit(qapp, clinic, save, tmp_path):
    table = save(clinic)
    return lambda *options: main(["fit", str(table), "--out", str(tmp_path / "out"), *options])


def run_without_display(*arguments, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in DISPLAY_VARIABLES}
    command = [sys.executable, "-m", "skt_desktop", *arguments]
    return subprocess.run(command, env=environment | variables, cwd=folder, capture_output=True, text=True)


def test_options_reach_the_run_and_replacing_is_announced(fit, tmp_path, capsys):
    options = (
        "--outcome STATUS --event sick --ignore score --patient age --folds 3 --seed 4 --set max_terms=1"
    )
    assert fit(*options.split()) == 0
    assert "Replaced" not in capsys.readouterr().out
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "report.pdf",
        "cohort.csv",
        "flow.csv",
        "folds.csv",
        "plots.csv",
        "supanova.sktmodel",
        *CSV_FILES,
    }
    run = dict(pd.read_csv(tmp_path / "out/run.csv").to_numpy())
    assert [run[item] for item in ("Event", "Patient column", "Random seed")] == ["Sick", "age", "4"]
    assert pd.read_csv(tmp_path / "out/terms.csv")["term"].tolist() == ["dose"]
    assert set(pd.read_csv(tmp_path / "out/predictions.csv")["fold"]) == {1, 2, 3}
    assert fit("--outcome", "score") == 0
    assert "Replaced the earlier report.pdf" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "--outcome"),
        ("--outcome status", "'Sick' or 'Well'? Name it with --event"),
        ("--outcome stats", "no column 'stats'"),
        ("--outcome score --ignore height", "no column 'height'"),
        ("--outcome score --event 1", "has no event"),
        ("--outcome score --outcome-type classes", "at most 10 classes"),
        ("--outcome score --folds 1", "from 2 to 20"),
        ("--outcome score --seed x", "whole number"),
        ("--outcome score --set depth", "NAME=VALUE"),
        ("--outcome score --set max_terms=2 --set max_terms=3", "each setting once"),
        ("--outcome score --learner forest", "Choose from: supanova"),
        ("--outcome score --use patient_id", "is the patient column"),
        ("--outcome score --colour red", "--colour"),
    ],
)
def test_a_problem_is_one_line_with_status_2_and_writes_nothing(options, message, fit, tmp_path, capsys):
    assert fit(*options.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_an_unwritable_folder_is_refused(fit, tmp_path, capsys):
    (tmp_path / "out").write_text("a file")
    assert fit("--outcome", "score") == 2
    assert "not a writable folder" in capsys.readouterr().err


def test_an_input_in_the_output_folder_is_not_replaced(clinic, save, tmp_path, capsys):
    table = save(clinic, "predictions.csv")
    assert main(["fit", str(table), "--outcome", "score", "--out", str(tmp_path)]) == 2
    assert "would replace" in capsys.readouterr().err
    assert list(pd.read_csv(table)) == list(clinic)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.sweep("radiotherapy", "breast-cancer", "diabetes", "iris")
def test_each_example_runs_and_gives_its_credit(name, qapp, tmp_path, pdf_text):
    assert main(["fit", f"example:{name}", "--out", str(tmp_path)]) == 0
    metrics = pd.read_csv(tmp_path / "metrics.csv").set_index("metric")["value"]
    assert metrics["auc"] > 0.8 if "auc" in metrics else metrics["Q2"] < 0.55
    assert EXAMPLES[name].credit[:30] in pdf_text(tmp_path / "report.pdf")


@on_linux
@pytest.mark.parametrize("variables", [{}, {"QT_QPA_PLATFORM": "absent"}], ids=["unset", "unusable"])
def test_with_no_display_the_suggested_command_writes_a_report(variables, tmp_path):
    refusal = run_without_display(folder=tmp_path, **variables)
    assert (refusal.returncode, len(refusal.stderr.splitlines())) == (2, 2)
    result = run_without_display(*refusal.stderr.splitlines()[1].split()[1:], folder=tmp_path, **variables)
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "skt-report/report.pdf").read_bytes().startswith(b"%PDF")


def test_missing_system_libraries_give_the_line_that_installs_them(fit, monkeypatch, capsys):
    monkeypatch.setattr("skt_desktop.core.system.missing_packages", lambda for_window: ["libegl1"])
    assert fit("--outcome", "score") == 2
    assert install_advice(["libegl1"]) in capsys.readouterr().err


def test_the_help_names_every_learner(capsys):
    with pytest.raises(SystemExit):
        main(["fit", "--help"])
    named = re.search(r"--learner NAME(.*?)repeat", capsys.readouterr().out.rpartition("options:")[2], re.S)[
        1
    ]
    assert set(re.findall(r"[\w-]+", re.sub(r"-\s+", "-", named))) >= set(LEARNERS)

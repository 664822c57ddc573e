"""The self-test passes, leaves out nothing that SKT offers, and notices a fault."""

import math
import tempfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from skt_desktop.cli import main
from skt_desktop.core.monitor import UNWATCHED
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.learners.grnn import model as grnn
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.render import images, pages
from skt_desktop.reporting import csv_files
from skt_desktop.selftest import catalogue, learning
from skt_desktop.selftest.bench import LINEAR, LOGISTIC, Bench, rms
from skt_desktop.selftest.check import Check
from skt_desktop.tables.example_list import EXAMPLES, PREFIX
from skt_desktop.tables.files import reader
from skt_desktop.tables.files.formats import SUFFIXES, Format, identify
from skt_desktop.tables.recordings import binary, formats

CHECKS = [check for checks in catalogue.GROUPS.values() for check in checks]
COVERED = {check.covers for check in CHECKS}
READ_ALIKE = {".xlsm": ".xlsx", ".zsav": ".sav"} | dict.fromkeys(SUFFIXES[Format.TEXT], ".csv")
BYSTANDER = "Pasted cells"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def failing(monkeypatch, capsys):
    """Runs the checks whose names start so, and then a sound one. All but that must fail."""

    def run(*starts, options=()):
        chosen = [next(c for c in CHECKS if c.name.startswith(start)) for start in (*starts, BYSTANDER)]
        monkeypatch.setattr(catalogue, "GROUPS", {"Some": chosen})
        assert main(["self-test", *options]) == 1
        said = capsys.readouterr().out
        results = {line[22:]: line[:4] for line in said.splitlines() if line.startswith(("Pass ", "FAIL "))}
        assert results == {check.name: "Pass" if check.name == BYSTANDER else "FAIL" for check in chosen}
        return said

    return run


def test_every_check_passes_and_is_recorded(tmp_path, scratch, capsys, pdf_text):
    status = main(["self-test", "--out", str(tmp_path / "record")])
    said, record = capsys.readouterr().out, pdf_text(tmp_path / "record.pdf")
    assert status == 0, said
    assert said.count("Pass  ") == len(CHECKS) == len({check.name for check in CHECKS})
    assert f"Passed. All {len(CHECKS)} checks" in said
    assert all(text in said and text in record for text in ("NumPy", "PySide6", "System"))
    assert all(check.tolerance_text in record for check in CHECKS)
    assert "FAIL" not in record
    assert not list(scratch.iterdir())


def test_every_learner_method_picture_and_example_has_a_check():
    estimators = {each for learner in LEARNERS.values() for each in learner.estimators.values()}
    offered = {*estimators, *METHODS, *images.PICTURE_FORMATS, *(PREFIX + name for name in EXAMPLES)}
    # It would double the time. One of its recordings is checked.
    assert offered - COVERED == {"example:mcg"}
    assert set(learning.FIRST_TRIALS) == set(LEARNERS)


def test_every_format_has_a_check():
    tables, recordings = (
        [check.covers for check in catalogue.GROUPS[group] if isinstance(check.covers, Path)]
        for group in ("Tables", "Recordings")
    )
    assert set(map(identify, tables)) == set(Format)
    suffixes = {READ_ALIKE.get(suffix, suffix) for own in SUFFIXES.values() for suffix in own}
    assert suffixes <= {path.suffix for path in tables}
    assert {*formats.SUFFIXES, ".csv"} <= {path.suffix for path in recordings}


def test_a_straight_line_is_too_far_from_the_simulated_truth():
    with Bench(UNWATCHED) as bench:
        for trial, noun in [(LOGISTIC, "risks"), (LINEAR, "amounts")]:
            distance = rms(bench.held_out(trial) - bench.column(learning.TRUTHS[trial.outcome]))
            assert distance > 1.25 * max(c.tolerance for c in CHECKS if c.name.endswith(f"true {noun}"))


@pytest.mark.parametrize("found", [(1, math.nan), (1, None), (1, 2.2), (1,), (1, 2, 3), "1, 2", ()])
def test_only_the_expected_numbers_pass(found):
    check = Check("Two numbers", "Counting", (1, 2), print, 0.1)
    assert check.judge([1.05, 2]).has_passed
    outcome = check.judge(found)
    assert not outcome.has_passed
    assert isinstance(outcome.found_text, str)


def test_a_slightly_wrong_prediction_fails(failing, monkeypatch):
    scores = grnn.Model.scores
    monkeypatch.setattr(grnn.Model, "scores", lambda *arguments: scores(*arguments) + 1e-4)
    failing("GRNN: risks", "GRNN: amounts")


def test_a_shifted_cell_fails(failing, monkeypatch):
    typed = reader._typed

    def shifted(*arguments):
        dataset = typed(*arguments)
        if dataset.name != "table.xls":
            return dataset
        age = dataset.columns["age"]
        return replace(dataset, columns={**dataset.columns, "age": replace(age, array=np.roll(age.array, 1))})

    monkeypatch.setattr(reader, "_typed", shifted)
    assert "'age' in row 1 is 39.0, not 61" in failing("Excel (xls)")


def test_a_recording_with_the_wrong_gain_fails(failing, monkeypatch):
    resampled = binary.at_usual_rate
    monkeypatch.setattr(binary, "at_usual_rate", lambda *arguments: 1.1 * resampled(*arguments))
    failing("WFDB", "BDF")


def test_rounded_predictions_in_a_csv_file_fail(failing, monkeypatch):
    table = csv_files.CSV_FILES["predictions.csv"]
    monkeypatch.setitem(csv_files.CSV_FILES, "predictions.csv", lambda findings: table(findings).round(2))
    failing("CSV with semicolons")


def test_a_blank_plot_fails(failing, monkeypatch):
    paint = images._paint
    monkeypatch.setattr(images, "_paint", lambda figure, device: paint(replace(figure, marks=()), device))
    assert failing("Plot as PNG", "Plot as SVG", "Plot as PDF").count("No line was drawn.") == 3


def test_a_report_without_its_figures_fails(failing, monkeypatch):
    monkeypatch.setattr(pages, "_paint_tiles", lambda *_: None)
    assert "It does not say" in failing("A recording’s page")


def test_a_lost_library_fails_by_name_and_is_still_recorded(failing, monkeypatch, tmp_path, pdf_text):
    monkeypatch.setattr(reader, "Workbook", lambda *_: import_module("lost_library"))
    failing("Excel (xlsx)", options=["--out", str(tmp_path / "record.pdf"), "--paper", "letter"])
    record = pdf_text(tmp_path / "record.pdf")
    assert "Failed. 1 of the 2 checks" in record
    assert "Install it again" in record
    assert "lost_library" in record


def test_with_nowhere_to_write_the_other_checks_still_run(failing, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert "absent" in failing("CSV of the prepared table")


def test_an_unwritable_record_is_refused_before_any_check(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["self-test", "--out", str(tmp_path / "file" / "record.pdf")]) == 2
    said = capsys.readouterr()
    assert not said.out
    assert "not a writable folder" in said.err

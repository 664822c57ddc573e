import errno
import os
import threading
from pathlib import Path

import pytest

from skt_desktop.core.errors import DataError, FileError
from skt_desktop.core.monitor import Cancelled, Monitor
from skt_desktop.reporting.csv_files import CSV_FILES
from skt_desktop.workflows import jobs
from skt_desktop.workflows.export import export_folder, with_suffix
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.jobs import Done, ThreadJob
from skt_desktop.workflows.writing import write_files


def finished(work):
    job = ThreadJob(work)
    job.start()
    job.thread.join()
    return job


def test_a_job_ends_with_its_result_or_its_error():
    def refuse(monitor):
        raise DataError("No.")

    assert finished(lambda monitor: 7).ending == Done(7)
    assert str(finished(refuse).ending.error) == "No."


def test_an_unexpected_error_shows_and_logs_no_cell_value(caplog):
    cell = "Jane " + "Roe"
    message = str(finished(lambda monitor: float(cell)).ending.error)
    assert "ValueError" in message
    assert "ValueError" in caplog.text
    assert cell not in message + caplog.text


def test_a_stopped_job_never_delivers():
    release = threading.Event()
    job = ThreadJob(lambda monitor: release.wait())
    job.start()
    job.stop()
    release.set()
    job.thread.join()
    assert job.ending is None


def test_time_left_follows_the_pace_so_far(monkeypatch):
    clock = [100.0]
    monkeypatch.setattr(jobs.time, "monotonic", lambda: clock[0])

    def work(monitor):
        clock[0] += 10
        monitor.report(0.25, "a quarter")

    assert finished(work).seconds_left == 30


def test_a_run_reports_rising_progress_and_an_overview_that_grows_each_fold(continuous_run):
    progress, partials = [], []
    run_fit(continuous_run.request, Monitor(progress.append, partials.append))
    fractions = [each.fraction for each in progress]
    assert fractions == sorted(fractions)
    assert "Fold 3 of 5: selecting terms" in [each.stage for each in progress]
    assert [len(each.figures[0].marks[0].x) for each in partials] == [32, 64, 96, 128, 160]


def test_a_full_disk_leaves_the_earlier_files_whole(binary_run, continuous_run, tmp_path, monkeypatch):
    folder = tmp_path / "out"
    export_folder(binary_run, b"earlier", folder)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert set(before) == {
        "report.pdf",
        "cohort.csv",
        "flow.csv",
        "folds.csv",
        "missing.csv",
        "plots.csv",
        *CSV_FILES,
    }
    room = iter([True, True, False])

    def sync(descriptor):
        if not next(room):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(FileError, match="No space left"):
        export_folder(continuous_run, b"later", folder)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


def test_the_open_table_is_never_replaced(binary_run):
    dataset = binary_run.request.dataset
    with pytest.raises(FileError, match="would replace a table that is in use"):
        write_files({dataset.path: b""}, dataset.paths)
    assert dataset.path.stat().st_size > 0


@pytest.mark.parametrize(
    ("typed", "name"), [("report", "report.pdf"), ("a.PDF", "a.PDF"), ("v1.2", "v1.2.pdf")]
)
def test_a_file_gets_its_suffix_once(typed, name):
    assert with_suffix(Path(typed), ".pdf") == Path(name)


def test_stop_during_the_write_replaces_nothing(binary_run, tmp_path, monkeypatch):
    target, monitor = tmp_path / "report.pdf", Monitor()
    target.write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", lambda descriptor: monitor.stop.set())
    with pytest.raises(Cancelled):
        write_files({target: b"later"}, binary_run.request.paths, monitor)
    assert target.read_bytes() == b"earlier"


def test_a_private_file_stays_private_when_replaced(binary_run, tmp_path):
    target = tmp_path / "report.pdf"
    target.touch(0o600)
    before = target.stat().st_mode
    write_files({target: b"later"}, binary_run.request.paths)
    assert target.stat().st_mode == before

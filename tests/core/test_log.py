import subprocess
import sys
from pathlib import Path

from skt_desktop import __version__
from skt_desktop.core.log import MOST_BYTES

COMMAND = """
import os, sys
from pathlib import Path
from skt_desktop import cli
from skt_desktop.core import log
path, cell = Path(sys.argv[1]), sys.argv[2]
log.log_path = lambda: path
def command(options):
%s
cli._run_command = command
sys.argv[1:] = ["read", "table.csv"]
sys.exit(cli.run())
"""
FAULT = """
    try:
        float(cell)
    except ValueError as error:
        error.add_note(cell)
        raise KeyError(cell) from error
"""


def run(body, path):
    command = [sys.executable, "-c", COMMAND % body, path, "Jane Doe"]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_a_fault_is_logged_by_its_places_and_never_by_its_values(tmp_path):
    done = run(FAULT, path := tmp_path / "made" / "skt.log")
    logged = path.read_text("utf-8")
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert str(path) in done.stderr
    assert all(
        part in logged for part in (f"SKT {__version__}", "KeyError at", "after ValueError", "in command")
    )
    assert "Jane" not in logged + done.stderr


def test_a_crash_leaves_its_place_in_the_log(tmp_path):
    done = run("    os.abort()", path := tmp_path / "skt.log")
    assert done.returncode != 0
    assert "in command" in path.read_text("utf-8")


def test_a_full_log_is_set_aside(tmp_path):
    (path := tmp_path / "skt.log").write_bytes(bytes(MOST_BYTES + 1))
    assert run("    return 0", path).returncode == 0
    assert {each.name: each.stat().st_size for each in tmp_path.iterdir()} == {
        "skt.log": 0,
        "skt-earlier.log": MOST_BYTES + 1,
    }


def test_without_a_place_for_the_log_the_fault_is_printed(tmp_path):
    (tmp_path / "file").touch()
    done = run(FAULT, tmp_path / "file" / "skt.log")
    assert done.returncode == 1
    assert "KeyError at" in done.stderr
    assert "The log is" not in done.stderr

"""Saves over a file in a child process that is killed at one point after another, and says what is left."""

import json
import os
import signal
import sys
import warnings
from dataclasses import replace
from pathlib import Path

from skt_desktop.core.monitor import Monitor
from skt_desktop.reporting.document import ReportOptions
from skt_desktop.workflows.models import model_writer, open_model
from skt_desktop.workflows.project_file import open_project, save_project
from skt_desktop.workflows.writing import write_files


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def dying_at(call):
    calls = iter(range(call))
    return lambda *_: next(calls, None) is None and die()


def main(path):
    is_model, earlier = path.suffix == ".sktmodel", path.read_bytes()
    value = (
        replace(open_model(path), title="later")
        if is_model
        else replace(open_project(path), report=ReportOptions("later"))
    )

    def save(monitor):
        write_files({path: model_writer(value, monitor)}, []) if is_model else save_project(
            value, path, monitor
        )

    def at_rename(rename):
        Path.replace = rename
        save(Monitor())

    def at_flush():
        os.fsync = die
        save(Monitor())

    points = [
        lambda: save(Monitor(on_check=dying_at(3))),
        *(lambda member=member: save(Monitor(on_progress=dying_at(member))) for member in range(4)),
        at_flush,
        lambda: at_rename(die),
        lambda: at_rename(lambda *paths: die(os.replace(*paths))),  # noqa: PTH105 - Path.replace is what is patched
    ]
    outcomes = []
    for point in points:
        with warnings.catch_warnings(action="ignore"):
            child = os.fork()
        if not child:
            point()
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        title = open_model(path).title if is_model else open_project(path).report.title
        outcomes.append([status, "earlier" if path.read_bytes() == earlier else title])
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Every feature on a table of the usual size, and on ones with ten times the rows or the columns.

Each is timed from Python, in the window and on the command line, as the best of two if it is quick. Run it on
a real display, or with `xvfb-run`.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from checks import request_for, run_in, seconds, stall_of
from responsiveness import benchmark_window
from simulated import write_table

from skt_desktop import load_model, read_table
from skt_desktop.gui.exporter import export_with_csv
from skt_desktop.gui.window import MainWindow
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.render.pdf import report_pdf
from skt_desktop.workflows.explore import explore
from skt_desktop.workflows.export import export_folder
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.project import Exploring

SIZES = [(320, 22), (3_200, 22), (320, 220)]
QUICK_SECONDS = 3
Work = Callable[[], object]


def features(window: MainWindow, path: Path) -> Iterator[tuple[str, Work, Work, Work | None]]:
    """Each one's name, and how to do it in Python, in the window and on the command line."""
    controller, request, out = window.desk.controller, request_for(path, "outcome"), path.parent / "out"

    def typed(*arguments: str | Path) -> Work:
        command = [sys.executable, "-m", "skt_desktop", *arguments]
        return partial(subprocess.run, command, check=True, capture_output=True)

    def shown(action: Work) -> Work:
        def work() -> None:
            stall_of(window, action)
            assert controller.failure is None, controller.failure

        return work

    def run(wanted: object) -> None:
        # Nothing is kept of the last time, so all of it is done again.
        controller.project = replace(controller.project, request=wanted, history=(), explorations={})
        controller.run()

    opening = shown(partial(controller.open, str(path)))
    yield "Reading", partial(read_table, path), opening, typed("read", path)
    run_in(window, request)
    request = controller.request
    for name, method in METHODS.items():
        wanted = replace(request, exploring=Exploring(name, is_chosen=True))
        command = typed("explore", path, "--method", name, "--outcome", "outcome", "--out", out)
        yield method.label, partial(explore, wanted), shown(partial(run, wanted)), command
    # The default comes last, since the features below use its result.
    for name in reversed([name for name in LEARNERS if not request.objection_to(name)]):
        wanted = request.using(name)
        command = typed("fit", path, "--learner", name, "--outcome", "outcome", "--out", out)
        yield f"`{name}`", partial(run_fit, wanted), shown(partial(run, wanted)), command

    fitted, model = controller.last_run, out / "supanova.sktmodel"
    yield (
        "The report and CSV files",
        lambda: export_folder(fitted, report_pdf(fitted.report()), out),
        shown(lambda: export_with_csv(controller, fitted, fitted.report(), out)),
        None,
    )
    results = window.desk.workspace.results
    stall_of(window, lambda: results.tabs.setCurrentWidget(results.predict), 0.5)
    yield (
        "Scoring the table",
        lambda: load_model(model).predict(path),
        shown(partial(results.predict.calculator.table.score, str(path))),
        typed("predict", model, path, "--out", out / "risks.csv"),
    )


def least_time(work: Work) -> float:
    first = seconds(work)
    return min(first, seconds(work)) if first < QUICK_SECONDS else first


def main() -> None:
    times: dict[str, list[list[float | None]]] = {}
    with tempfile.TemporaryDirectory() as folder, benchmark_window(folder) as window:
        for rows, columns in SIZES:
            for name, *fronts in features(window, write_table(Path(folder), rows, columns, binary=True)):
                best = [work and least_time(work) for work in fronts]
                times.setdefault(name, []).append(best)
    fronts = ("Python", "Window", "Command line")
    print(f"| Feature | {' | '.join(f'{each} / 1 s | Rows × 10 | Columns × 10' for each in fronts)} |")
    print("|---" * 10 + "|")
    for name, (usual, *larger) in times.items():
        cells = [
            cell
            for front, own in enumerate(usual)
            for cell in (
                [f"{own:.2f}", *(f"{each[front] / own:.1f}" for each in larger)] if own else [""] * 3
            )
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

"""How soon the window shows and an example runs, and the memory and disk that SKT takes. For Linux.

Each program is watched from outside with xdotool, so that a frozen one is measured in the same way. It is
included if `packaging/build.py` has been run. Exits with 1 if a target is missed.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROUNDS = 7
FROZEN = Path(__file__).resolve().parent.parent / "build" / "linux" / "SKT"
BARE_WINDOW = "import pyqtgraph as pg; pg.plot([1, 3, 2], title='Bare window'); pg.exec()"
LIBRARIES = (
    "import os, numpy, pandas, scipy.stats, sklearn.cluster, sklearn.svm, PySide6.QtWidgets, pyqtgraph; "
    "os._exit(0)"
)
QUIET_SECONDS = 0.4
MEBIBYTE = 2**20


@contextmanager
def started(*command: str) -> Iterator[tuple[int, float]]:
    """Its process id and the time, with settings of its own."""
    with tempfile.TemporaryDirectory() as folder:
        homes = {f"XDG_{kind}_HOME": folder for kind in ("CONFIG", "DATA", "STATE")}
        environment = os.environ | homes | {"PYTHONDONTWRITEBYTECODE": ""}
        start = time.perf_counter()
        with subprocess.Popen(command, env=environment) as process:
            try:
                yield process.pid, start
            finally:
                process.kill()


def when_titled(title: str) -> float:
    search = ["xdotool", "search", "--onlyvisible", "--name", title]
    deadline = time.perf_counter() + 60
    while subprocess.run(search, capture_output=True).returncode:
        if time.perf_counter() > deadline:
            sys.exit("No window came. An Xvfb needs -noreset, or it is away whenever xdotool has just left.")
        time.sleep(0.02)
    return time.perf_counter()


def when_quiet(process: int) -> float:
    """When it last used more than a tick of the processor in a twentieth of a second."""
    busy, used = time.perf_counter(), 0
    while time.perf_counter() - busy < QUIET_SECONDS:
        time.sleep(0.05)
        before, used = used, sum(map(int, Path(f"/proc/{process}/stat").read_text().split()[13:15]))
        busy = time.perf_counter() if used > before + 1 else busy
    return busy


def peak_mebibytes(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def measure(*command: str) -> dict[str, float]:
    with started(*command) as (process, start):
        figures = {"window": when_titled("^SKT$") - start}
        figures["ready"] = when_quiet(process) - start
        figures["empty"] = peak_mebibytes(process)
    with started(*command, "example:radiotherapy") as (process, start):
        when_titled("^Radiotherapy")
        figures["finished"] = when_quiet(process) - start
        figures["used"] = peak_mebibytes(process)
    return figures


def yardsticks() -> tuple[float, float]:
    with started(sys.executable, "-c", BARE_WINDOW) as (_, start):
        window = when_titled("^Bare window$") - start
    with started(sys.executable, "-c", LIBRARIES) as (process, start):
        os.waitid(os.P_PID, process, os.WEXITED | os.WNOWAIT)
        return window, time.perf_counter() - start


def main() -> int:
    programs = {"From source": (sys.executable, "-m", "skt_desktop")}
    if FROZEN.is_dir():
        programs["Frozen"] = (str(FROZEN / "skt-desktop"),)
    found: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in programs}
    for _ in range(ROUNDS):
        bare, libraries = yardsticks()
        for name, command in programs.items():
            units = {"window": bare, "ready": libraries, "finished": libraries}
            for key, value in measure(*command).items():
                found[name][key].append(value / units.get(key, 1))

    lines = [
        ("window", "The window shows, over a bare pyqtgraph window", 2, ".2f"),
        ("ready", "It is ready to run an example, over importing the libraries", 1.3, ".2f"),
        ("finished", "Started on an example, its result is drawn, over the same", None, ".2f"),
        ("empty", "Peak memory when ready, MiB", 250, ".0f"),
        ("used", "Peak memory after the example, MiB", None, ".0f"),
    ]
    print(f"| | {' | '.join(programs)} | Target |\n|---|{'---|' * len(programs)}---|")
    missed = False
    for key, words, target, form in lines:
        values = [statistics.median(found[name][key]) for name in programs]
        missed |= target is not None and max(values) > target
        print(f"| {words} | {' | '.join(format(value, form) for value in values)} | {target or ''} |")
    if FROZEN.is_dir():
        size = sum(path.lstat().st_size for path in FROZEN.rglob("*") if not path.is_dir()) / MEBIBYTE
        missed |= size > 350
        print(f"| The installed folder, MiB | | {size:.0f} | 350 |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

"""The log of SKT's own faults. It holds places in the code and never a value, so it is safe to send on."""

import faulthandler
import logging
import platform
from contextlib import suppress
from pathlib import Path

from platformdirs import user_log_path

from skt_desktop import __version__
from skt_desktop.core.errors import FAULTS

MOST_BYTES = 1_000_000


def log_path() -> Path:
    return user_log_path("SKT", appauthor=False) / "skt.log"


def start_log() -> None:
    """For the whole process. Where the log cannot be written, SKT runs without one."""
    path = log_path()
    with suppress(OSError):
        # Not a rotating handler: a crash can be written only to a file that stays open.
        if path.stat().st_size > MOST_BYTES:
            path.replace(path.with_stem("skt-earlier"))
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(path, encoding="utf-8", errors="replace")
        handler.setFormatter(Entry())
        FAULTS.addHandler(handler)
        # Windows reports some harmless exceptions too, and reading another thread as it runs is unsafe.
        faulthandler.enable(handler.stream or 2, all_threads=False)


def kept_log() -> Path | None:
    """The file that this process logs to, if it has one."""
    files = (each.baseFilename for each in FAULTS.handlers if isinstance(each, logging.FileHandler))
    return next(map(Path, files), None)


class Entry(logging.Formatter):
    """A fault with what is needed to trace it: when, which SKT and which system."""

    def format(self, record: logging.LogRecord) -> str:
        versions = f"SKT {__version__}, Python {platform.python_version()}, {platform.platform()}"
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')}  {versions}\n{record.getMessage()}"

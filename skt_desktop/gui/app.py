"""Starting the window: it shows first, and the libraries load behind it."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import TracebackType

from PySide6.QtCore import QMessageLogContext, QObject, Qt, QtMsgType, Signal, qInstallMessageHandler

from skt_desktop.core.errors import OwnFaultError, explain
from skt_desktop.core.monitor import Monitor
from skt_desktop.gui.background import Background
from skt_desktop.gui.window import MainWindow
from skt_desktop.render.application import start_qt

SWITCH_SECONDS = 0.001


def run_window(source: str | None, no_display: str) -> int:
    """`no_display` is what to say if the display cannot be reached."""
    qInstallMessageHandler(partial(_exit_if_fatal, no_display))
    application = start_qt()
    qInstallMessageHandler(None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    launch = Launch(source)
    sys.excepthook = partial(_show_fault, launch.window)
    launch.window.show()
    status = application.exec()
    launch.end()
    return status


class Launch(QObject):
    """Makes the window, and the process fit for it beside a worker thread. Keep it while the window lives."""

    ready = Signal()

    def __init__(self, source: str | None = None) -> None:
        super().__init__()
        # Left to itself, the collector can run on the worker thread and destroy widgets there.
        gc.disable()
        sys.setswitchinterval(SWITCH_SECONDS)
        self.window, self._source = MainWindow(), source or ""
        if source:
            self.window.open(source)
        self._loader = Background(self)
        self._loader.done.connect(self._finish)
        self._loader.failed.connect(self.window.give_up)
        self.window.first_painted.connect(self._load, Qt.ConnectionType.QueuedConnection)

    def end(self) -> None:
        """An import cannot be stopped, and Python must not shut down under it."""
        self._loader.stop(waits=True)

    def _load(self) -> None:
        with self._or_giving_up():
            # pyqtgraph makes Qt objects as it loads, so it stays on this thread.
            import pyqtgraph  # noqa: F401

            self._loader.start(_load_engine)

    def _finish(self) -> None:
        from pyqtgraph.util.garbage_collector import GarbageCollector

        from skt_desktop.storage.archive import MODEL, format_of

        with self._or_giving_up():
            self.window.furnish()
        if (desk := self.window.desk) is None:
            return
        # The libraries' objects are here to stay; leaving them out keeps each collection short.
        gc.freeze()
        self._collector = GarbageCollector()
        self.ready.emit()
        # Someone who opens a model wants the calculator, and may not be the one whose work was left.
        is_recovering = format_of(self._source) is not MODEL and desk.keeper.offer_recovery()
        self.window.grant_wish(is_overtaken=is_recovering)

    @contextmanager
    def _or_giving_up(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001 - part of the entry point
            self.window.give_up(explain(error))


def _load_engine(_: Monitor) -> None:
    """pandas, SciPy and scikit-learn come with it. The limit on threads reaches only what is loaded."""
    from skt_desktop.workflows import export, predict, project_file, recordings, threads  # noqa: F401

    threads.leave_a_core_free()


def _exit_if_fatal(message: str, kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    """Qt aborts the process when it has no display, and offers no way to ask first."""
    if kind == QtMsgType.QtFatalMsg:
        print(message, file=sys.stderr, flush=True)
        os._exit(2)


def _show_fault(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Explaining a fault logs it, which brings up its dialog."""
    problem = explain(error)
    if window.desk and not isinstance(problem, OwnFaultError):
        window.desk.controller.show_failure(problem)

"""Starting the window."""

import gc
import os
import signal
import sys
from functools import partial
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from skt_desktop.core.errors import explain
from skt_desktop.gui.window import MainWindow
from skt_desktop.render.application import start_qt
from skt_desktop.storage.archive import MODEL, format_of
from skt_desktop.workflows.threads import leave_a_core_free

SWITCH_SECONDS = 0.001


def run_window(source: str | None, no_display: str) -> int:
    """`no_display` is what to say if the display cannot be reached."""
    qInstallMessageHandler(partial(_exit_if_fatal, no_display))
    application = start_qt()
    qInstallMessageHandler(None)
    collector = prepare_process()
    window = MainWindow()
    sys.excepthook = partial(_show_fault, window)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    # Someone who opens a model wants the calculator, and may not be the one whose work was left.
    is_recovering = format_of(source or "") is not MODEL and window.keeper.offer_recovery()
    if source and not is_recovering:
        window.controller.open(source)
    status = application.exec()
    collector.timer.stop()
    return status


def prepare_process() -> GarbageCollector:
    """Make the process fit for a window beside a worker thread. Keep the result while the window lives."""
    QApplication.setStyle("Fusion")
    sys.setswitchinterval(SWITCH_SECONDS)
    leave_a_core_free()
    # The libraries' objects are here to stay; leaving them out keeps each collection short.
    gc.freeze()
    # Left to itself, the collector can run on the worker thread and destroy widgets there.
    return GarbageCollector()


def _exit_if_fatal(message: str, kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    """Qt aborts the process when it has no display, and offers no way to ask first."""
    if kind == QtMsgType.QtFatalMsg:
        print(message, file=sys.stderr, flush=True)
        os._exit(2)


def _show_fault(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    window.controller.show_failure(explain(error))

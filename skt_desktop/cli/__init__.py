"""The `skt` command. Each subcommand is imported only when it runs, so that `--help` is instant."""

import ctypes
import io
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from skt_desktop.cli.parser import COMMANDS, command_parser, window_parser
from skt_desktop.core.errors import OwnFaultError, SetupError, SktError, explain
from skt_desktop.core.log import kept_log, start_log
from skt_desktop.core.system import has_display, require_libraries

WARNING_ICON = 0x30


def run() -> int:
    """The process's entry point."""
    start_log()
    return main()


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    program = os.environ.get("SKT_COMMAND", "skt")
    try:
        if arguments and arguments[0] in COMMANDS:
            options = command_parser(program).parse_args(arguments)
            return _run_command(options)
        return _open_window(window_parser(program).parse_args(arguments).file, program)
    except SktError as error:
        _tell(str(error))
        return 2
    except BrokenPipeError:
        # Whatever read the output, such as `head`, has seen enough. Python would complain again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:  # noqa: BLE001 - the entry point
        problem = explain(error)
        log = kept_log() if isinstance(problem, OwnFaultError) else None
        _tell(f"{problem} The log is '{log}'." if log else str(problem))
        return 1
    except KeyboardInterrupt:
        print("skt: Stopped.", file=sys.stderr)
        return 130


def _tell(words: str) -> None:
    """A double-clicked Windows program has nowhere to print, and Qt may be the very thing that failed."""
    if sys.platform == "win32" and sys.stderr is None:
        ctypes.windll.user32.MessageBoxW(None, words, "SKT could not start", WARNING_ICON)
    else:
        print(f"skt: {words}", file=sys.stderr)


def _run_command(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A column's name may hold letters that the console's code page lacks.
        sys.stdout.reconfigure(errors="replace")
    if options.command == "read":
        from skt_desktop.cli.read import read

        return read(options)
    if options.command == "cardiac":
        from skt_desktop.cli.cardiac import cardiac

        return cardiac(options)
    if options.command == "predict":
        from skt_desktop.cli.predict import predict

        return predict(options)
    require_libraries(for_window=False)
    if options.command == "self-test":
        from skt_desktop.cli.self_test import self_test

        return self_test(options)
    if options.command == "explore":
        from skt_desktop.cli.explore import explore

        return explore(options)
    from skt_desktop.cli.fit import fit

    return fit(options)


def _open_window(source: str | None, program: str) -> int:
    no_display = (
        "There is no display to open the window on. This writes an example's report instead:\n"
        f"  {program} fit example:radiotherapy --out skt-report"
    )
    if not has_display():
        raise SetupError(no_display)
    require_libraries(for_window=True)
    from skt_desktop.gui.app import run_window

    return run_window(source, f"skt: {no_display}")

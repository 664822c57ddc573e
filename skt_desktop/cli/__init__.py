"""The `skt` command. Each subcommand is imported only when it runs, so that `--help` is instant."""

import os
import sys
from collections.abc import Sequence

from skt_desktop.cli.parser import COMMANDS, command_parser, window_parser
from skt_desktop.core.errors import SetupError, SktError, explain
from skt_desktop.core.system import has_display, install_advice, missing_packages


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    program = os.environ.get("SKT_COMMAND", "skt")
    try:
        if arguments and arguments[0] in COMMANDS:
            options = command_parser(program).parse_args(arguments)
            _require_libraries(for_window=False)
            from skt_desktop.cli.fit import fit

            return fit(options)
        return _open_window(window_parser(program).parse_args(arguments).file, program)
    except SktError as error:
        print(f"skt: {error}", file=sys.stderr)
        return 2
    except Exception as error:  # noqa: BLE001 - the entry point
        print(f"skt: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("skt: Stopped.", file=sys.stderr)
        return 130


def _open_window(source: str | None, program: str) -> int:
    no_display = (
        "There is no display to open the window on. This writes an example's report instead:\n"
        f"  {program} fit example:radiotherapy --out skt-report"
    )
    if not has_display():
        raise SetupError(no_display)
    _require_libraries(for_window=True)
    from skt_desktop.gui.app import run_window

    return run_window(source, f"skt: {no_display}")


def _require_libraries(*, for_window: bool) -> None:
    if packages := missing_packages(for_window=for_window):
        raise SetupError(install_advice(packages))

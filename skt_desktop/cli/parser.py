"""The command line's options."""

import argparse
from pathlib import Path
from typing import NoReturn

from skt_desktop import __version__
from skt_desktop.core.errors import SettingError

COMMANDS = ("fit",)
_SOURCE_HELP = (
    "a CSV file, or example:radiotherapy (simulated), example:breast-cancer, example:diabetes or example:iris"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


def window_parser(program: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=program,
        usage="%(prog)s [FILE]\n       %(prog)s fit TABLE --outcome COL --out DIR [options]",
        description="Open the SKT window or, with 'fit', validate a model and write its report.",
        epilog="'%(prog)s fit --help' lists the options of fit.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=_SOURCE_HELP)
    parser.add_argument("--version", action="version", version=f"SKT {__version__}")
    return parser


def command_parser(program: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=program)
    fit = parser.add_subparsers(dest="command", required=True).add_parser(
        "fit", description="Validate a model, fit it to all rows, and write a PDF report and CSV files."
    )
    add = fit.add_argument
    add("table", metavar="TABLE", help=_SOURCE_HELP)
    add("--outcome", metavar="COL", help="the column to predict; an example has a default")
    add("--out", metavar="DIR", type=Path, required=True, help="the folder to write to")
    add("--event", metavar="LEVEL", help="the value that is the event, unless it is 1, true or yes")
    add("--outcome-type", choices=["classes", "continuous"], help="default: judged from the values")
    add(
        "--patient", metavar="COL", help="the column that names the patient, or '' for none; default: by name"
    )
    add("--ignore", metavar="COL", action="append", default=[], help="leave a column out; may be repeated")
    add(
        "--use",
        metavar="COL",
        action="append",
        default=[],
        help="use an identifier, text or date as a predictor",
    )
    add(
        "--learner",
        metavar="NAME",
        action="append",
        default=[],
        help="supanova (the default) or supanova-2006",
    )
    add(
        "--set",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a learner's setting, as in max_terms=8 or always_include=age,dose; may be repeated",
    )
    add("--folds", metavar="N", help="default: 5")
    add("--seed", metavar="N", help="decides the folds; default: 0")
    return parser

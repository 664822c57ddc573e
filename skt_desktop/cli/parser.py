"""The command line's options."""

import argparse
from functools import partial
from pathlib import Path
from typing import NoReturn

from skt_desktop import __version__
from skt_desktop.core.errors import SettingError

COMMANDS = ("fit", "read")
_SOURCE_HELP = (
    "a CSV, Excel, OpenDocument, SPSS, Stata or SAS file; "
    "or example:radiotherapy (simulated), example:breast-cancer, example:diabetes or example:iris"
)

_Options = argparse._ActionsContainer


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


def window_parser(program: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=program,
        usage="%(prog)s [FILE]\n       %(prog)s read TABLE [--out CLEAN.csv] [options]\n"
        "       %(prog)s fit TABLE --outcome COL --out DIR [options]",
        description="Open the SKT window. 'read' says how a table is read, and 'fit' validates a model.",
        epilog="'%(prog)s read --help' and '%(prog)s fit --help' list their options.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=_SOURCE_HELP)
    parser.add_argument("--version", action="version", version=f"SKT {__version__}")
    return parser


def command_parser(program: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=program)
    commands = parser.add_subparsers(dest="command", required=True)
    read = commands.add_parser("read", description="Say how a table is read, and write it as plain CSV.")
    read.add_argument("--out", metavar="CLEAN.csv", type=Path, help="write the table as UTF-8 CSV")
    fit = commands.add_parser(
        "fit", description="Validate a model, fit it to all rows, and write a PDF report and CSV files."
    )
    _add_fitting(fit)
    for command in (read, fit):
        command.add_argument("table", metavar="TABLE", help=_SOURCE_HELP)
        command.add_argument(
            "--patient",
            metavar="COL",
            help="the column that names the patient, or '' for none; default: by name",
        )
        _add_reading(
            command.add_argument_group("reading the file", "Each is found from the file unless given.")
        )
        _add_recipe(command.add_argument_group("changing the table", "They apply in this order."))
    return parser


def _add_repeatable(options: _Options, flag: str, metavar: str, meaning: str) -> None:
    options.add_argument(
        flag, metavar=metavar, action="append", default=[], help=f"{meaning}; may be repeated"
    )


def _add_fitting(fit: _Options) -> None:
    add, repeatable = fit.add_argument, partial(_add_repeatable, fit)
    add("--outcome", metavar="COL", help="the column to predict; an example has a default")
    add("--out", metavar="DIR", type=Path, required=True, help="the folder to write to")
    add("--event", metavar="LEVEL", help="the value that is the event, unless it is 1, true or yes")
    add("--outcome-type", choices=["classes", "continuous"], help="default: judged from the values")
    add(
        "--event-if",
        metavar="CONDITION",
        help="make a binary outcome, as in 'grade>=2' or 'status=dead,lost'",
    )
    add("--event-by", metavar="T", help="predict the event by a time, as in 24 or '2 years'")
    add("--follow-up", metavar="COL", help="the time to the event or the last follow-up; default: by name")
    add(
        "--event-time", metavar="COL", help="the time of the event, where follow-up runs on; default: by name"
    )
    repeatable("--ignore", "COL", "leave a column out")
    repeatable("--use", "COL", "use a column that starts out left out, such as a date or a follow-up time")
    add(
        "--learner",
        metavar="NAME",
        action="append",
        default=[],
        help=(
            "supanova (the default), supanova-2006, logistic, linear, lda, ffnn, grnn or svm; repeat it to "
            "compare several"
        ),
    )
    repeatable(
        "--set", "NAME=VALUE", "a learner's setting, as in max_terms=8, stepwise=forward or svm.kernel=linear"
    )
    add("--folds", metavar="N", help="default: 5")
    add("--seed", metavar="N", help="decides the folds; default: 0")


def _add_reading(group: _Options) -> None:
    add, repeatable = group.add_argument, partial(_add_repeatable, group)
    add("--sheet", metavar="S", help="a sheet's name, or its place from 1")
    add("--header-rows", metavar="ROWS", help="the rows of column names, as in 1, 3-4 or none")
    add("--last-row", metavar="N", type=int, help="the last row of data")
    add("--separator", metavar="MARK", help="comma, semicolon, tab, bar, space or any one character")
    add("--decimal", choices=["point", "comma", ".", ","], metavar="point|comma", help="the decimal mark")
    add("--encoding", metavar="NAME", help="as in utf-8, cp1252 or cp1250")
    add("--dates", choices=["day-first", "month-first"], help="the order in a date such as 01/02/2024")
    repeatable("--missing", "CODE", "a further code for a missing value, in every column")
    repeatable("--not-missing", "CODE", "keep a usual code, such as NA, as a value")


def _add_recipe(group: _Options) -> None:
    add, repeatable = group.add_argument, partial(_add_repeatable, group)
    repeatable("--append", "TABLE", "add another site's rows, with a site column")
    add("--separate-patients", action="store_true", help="an identifier that two sites use is two patients")
    repeatable("--join", "TABLE", "add another table's columns")
    add("--by", metavar="COL", help="the identifier to join by; default: the patient column")
    repeatable("--missing-in", "COL=CODE,CODE", "missing codes in one column")
    repeatable("--type", "COL=TYPE", "number, category, date, text or identifier")
    repeatable("--merge", "COL=A,B:NEW", "merge categories")
    repeatable("--unit", "COL=UNIT", "a column's unit")
    repeatable("--where", "CONDITION", "keep the rows where it holds, as in 'age>=18' or 'site!=B'")

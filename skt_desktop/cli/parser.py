"""The command line's options."""

import argparse
from functools import partial
from pathlib import Path
from typing import NoReturn

from skt_desktop import __version__
from skt_desktop.core.errors import SettingError

COMMANDS = ("cardiac", "explore", "fit", "predict", "read", "self-test")
_SOURCE_HELP = (
    "a CSV, Excel, OpenDocument, SPSS, Stata or SAS file; a folder of recordings; "
    "or example:radiotherapy or example:mcg (both simulated), "
    "example:breast-cancer, example:diabetes or example:iris"
)

_Options = argparse._ActionsContainer


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


def window_parser(program: str) -> argparse.ArgumentParser:
    parser = _Parser(
        prog=program,
        usage="%(prog)s [FILE]\n       %(prog)s read TABLE [--out CLEAN.csv] [options]\n"
        "       %(prog)s fit TABLE --outcome COL --out DIR [options]\n"
        "       %(prog)s predict MODEL TABLE --out FILE.csv [options]\n"
        "       %(prog)s explore TABLE --method pca|kernel-pca|kmeans|som --out DIR [options]\n"
        "       %(prog)s cardiac RECORDING... --out FEATURES.csv [options]\n"
        "       %(prog)s self-test [--out RECORD.pdf]",
        description="Open the SKT window. 'read' says how a table is read, 'fit' validates a model, "
        "'predict' scores new patients with one, 'explore' projects or groups the patients, 'cardiac' "
        "measures heart recordings into a table, and 'self-test' checks this copy of SKT.",
        epilog="'%(prog)s fit --help' lists the options of 'fit', and so on for the others.",
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=f"a project, a model, {_SOURCE_HELP}")
    parser.add_argument("--version", action="version", version=f"SKT {__version__}")
    return parser


def command_parser(program: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=program)
    commands = parser.add_subparsers(dest="command", required=True)
    read = commands.add_parser("read", description="Say how a table is read, and write it as plain CSV.")
    read.add_argument("--out", metavar="CLEAN.csv", type=Path, help="write the table as UTF-8 CSV")
    fit = commands.add_parser(
        "fit", description="Fit and validate a model, and write a PDF report, CSV files and the model."
    )
    _add_roles(fit, "the column to predict; an example has a default")
    _add_learners(fit)
    fit.add_argument(
        "--include-training-rows",
        action="store_true",
        help="write the model's file even if it holds patients' rows, as an SVM's or a GRNN's does",
    )
    _add_validation(fit.add_argument_group("validating", "Choose one way."))
    _add_checks(fit.add_argument_group("further checks"))
    explore = commands.add_parser(
        "explore", description="Project or group the patients, and write a PDF report and CSV files."
    )
    _add_exploring(explore)
    _add_roles(explore, "a column that colours the plots and is not explored; an example has a default")
    _add_report(
        fit.add_argument_group("the report and files"),
        "flow, cohort, missing, methods, performance, robustness, model, warnings or repeat",
    )
    _add_report(explore.add_argument_group("the report and files"), "flow, methods or repeat")
    for command in (read, fit, explore):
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
    about = "Score a table with a saved model. If the table has the outcome, validate the model on it too."
    _add_predicting(commands.add_parser("predict", description=about))
    about = "Measure magnetocardiograms or ECGs into a table, with a line for each recording."
    _add_cardiac(commands.add_parser("cardiac", description=about))
    about = (
        "Check every learner, reader and exporter against known values. The exit status is 1 if any fails."
    )
    check = commands.add_parser("self-test", description=about)
    check.add_argument("--out", metavar="RECORD.pdf", type=Path, help="write a record for an acceptance file")
    _add_paper(check)
    return parser


def _add_cardiac(cardiac: argparse.ArgumentParser) -> None:
    add = cardiac.add_argument
    add(
        "recordings",
        metavar="RECORDING",
        nargs="+",
        help="a WFDB, EDF, BDF or delimited text file, or a folder of them; or example:mcg (simulated)",
    )
    add("--out", metavar="FEATURES.csv", type=Path, required=True, help="the file for the table")
    add(
        "--description", metavar="FILE.toml", type=Path, help="default: recordings.toml beside the recordings"
    )
    add(
        "--diagnoses",
        metavar="TABLE",
        help="a table to join by name, or '' for none; default: one in the folder",
    )
    add("--rate", metavar="HZ", type=float, help="the sample rate of text files that have no time column")
    add(
        "--ecg",
        metavar="CHANNEL",
        help="the name or number of the channel that times the beats; default: by name",
    )
    add("--pages", metavar="DIR", type=Path, help="also write a PDF page for each recording there")
    _add_file_forms(cardiac)


def _add_predicting(predict: argparse.ArgumentParser) -> None:
    add = predict.add_argument
    add("model", metavar="MODEL", type=Path, help="an .sktmodel file")
    add("table", metavar="TABLE", help=_SOURCE_HELP)
    add("--out", metavar="FILE.csv", type=Path, required=True, help="the file for a line for each row")
    _add_file_forms(predict)
    _add_reading(predict.add_argument_group("reading the table", "Each is found from the file unless given."))


def _add_paper(group: _Options) -> None:
    group.add_argument("--paper", choices=["a4", "letter"], type=str.lower, default="a4", help="default: a4")


def _add_file_forms(group: _Options) -> None:
    _add_paper(group)
    group.add_argument(
        "--semicolons", action="store_true", help="write CSV files with semicolons and decimal commas"
    )


def _add_repeatable(options: _Options, flag: str, metavar: str, meaning: str) -> None:
    options.add_argument(
        flag, metavar=metavar, action="append", default=[], help=f"{meaning}; may be repeated"
    )


def _add_exploring(explore: _Options) -> None:
    add = explore.add_argument
    add(
        "--method",
        choices=["pca", "kernel-pca", "kmeans", "som"],
        type=str.lower,
        default="pca",
        help="default: pca",
    )
    _add_repeatable(
        explore, "--set", "NAME=VALUE", "a setting, as in n_clusters=3, kernel=spline or group=columns"
    )
    add("--seed", metavar="N", help="decides the random starts of kmeans and som; default: 0")
    add("--axes", metavar="A,B", default="1,2", help="the two components to draw; default: 1,2")
    add("--colour", "--color", metavar="COL", help="the column that colours the points, or '' for none")
    add("--map", metavar="VIEW", help="the map on page one, as in 'Hit counts' or 'Plane of age'")


def _add_roles(command: _Options, outcome: str) -> None:
    add, repeatable = command.add_argument, partial(_add_repeatable, command)
    add("--outcome", metavar="COL", help=outcome)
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
    repeatable("--only", "COL", "use this column, and leave out all that are not so named")
    repeatable("--use", "COL", "use a column that starts out left out, such as a date or a follow-up time")


def _add_learners(fit: _Options) -> None:
    add, repeatable = fit.add_argument, partial(_add_repeatable, fit)
    add(
        "--learner",
        metavar="NAME",
        action="append",
        default=[],
        help=(
            "supanova (the default), supanova-2006, logistic, linear, lda, ffnn, grnn, svm or som; repeat "
            "it to compare several"
        ),
    )
    repeatable(
        "--set", "NAME=VALUE", "a learner's setting, as in max_terms=8, stepwise=forward or svm.kernel=linear"
    )


def _add_validation(group: _Options) -> None:
    add = group.add_argument
    add("--folds", metavar="N", help="cross-validation, which is the default, in N folds; default: 5")
    add("--repeats", metavar="N", help="repeat the cross-validation N times")
    add("--bootstraps", metavar="N", help="score N bootstraps out of bag, as in 200")
    add("--test-share", metavar="P", help="hold out this share of the patients, as in 0.25")
    add("--fold-column", metavar="COL", help="the column that gives each row's fold, or says train or test")
    add("--site-column", metavar="COL", help="leave out each of this column's sites in turn")
    add("--test-file", metavar="TABLE", help="test on another file's patients")
    add("--test-sheet", metavar="S", help="that file's sheet")
    add("--separate-test-patients", action="store_true", help="an identifier in both files is two patients")
    add("--threshold", metavar="RISK", help="the risk that predicts the event; default: the share of events")
    add("--expected-r2", metavar="R2", help="for Riley's sample size; default: 0.15")
    add("--seed", metavar="N", help="decides the folds and resamples; default: 0")


def _add_checks(group: _Options) -> None:
    add = partial(group.add_argument, metavar="N", nargs="?", type=int)
    add("--stability", const=200, help="rebuild the model on N bootstraps; without N, 200")
    add(
        "--permutations",
        const=199,
        help="test the procedure against N shuffles of the outcome; without N, 199",
    )
    _add_repeatable(group, "--subgroup", "COL", "give the performance by this column's groups")


def _add_report(group: _Options, parts: str) -> None:
    add = group.add_argument
    add("--title", metavar="TEXT", default="", help="the report's title")
    add("--authors", metavar="TEXT", default="", help="its authors")
    add("--notes", metavar="TEXT", default="", help="your notes, which follow page one")
    _add_repeatable(group, "--omit", "PART", f"leave out {parts}")
    _add_file_forms(group)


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

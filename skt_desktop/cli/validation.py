"""The validation and the further checks, from the options of `skt fit`."""

from argparse import Namespace
from dataclasses import replace

from skt_desktop.cli.options import other_table
from skt_desktop.core.errors import SettingError
from skt_desktop.core.settings import parse_settings
from skt_desktop.core.text import listed
from skt_desktop.tables.dataset import Dataset
from skt_desktop.validation.schemes import FILE, FLAGS, K_FOLD, REPEATED, Validation
from skt_desktop.workflows.follow_ups import check_against_chance, check_stability, with_subgroups
from skt_desktop.workflows.opening import usual_validation
from skt_desktop.workflows.project import Run

LEAST_CHECKS, MOST_CHECKS = 19, 10_000


def parse_validation(options: Namespace) -> Validation:
    given = {flag: text for flag in FLAGS if (text := getattr(options, flag.replace("-", "_"))) is not None}
    schemes = {FLAGS[flag][0]: f"--{flag}" for flag in given} | (
        {FILE: "--test-file"} if options.test_file else {}
    )
    if REPEATED in schemes:
        schemes.pop(K_FOLD, None)
    if len(schemes) > 1:
        raise SettingError(
            f"{listed([*schemes.values()], quote='')} are different ways to validate. Choose one."
        )
    if not options.test_file and (options.test_sheet or options.separate_test_patients):
        raise SettingError(
            "--test-sheet and --separate-test-patients are about a test file. Add --test-file."
        )
    for flag in ("stability", "permutations"):
        if (count := getattr(options, flag)) is not None and not LEAST_CHECKS <= count <= MOST_CHECKS:
            raise SettingError(f"--{flag} takes a number from {LEAST_CHECKS} to {MOST_CHECKS:,}.")
    texts = {FLAGS[flag][1]: text for flag, text in given.items()}
    texts |= {
        name: text
        for name in ("threshold", "expected_r2", "seed")
        if (text := getattr(options, name)) is not None
    }
    if not schemes and (usual := usual_validation(options.table)).column:
        schemes, texts["column"] = {usual.scheme: ""}, usual.column
    texts |= {
        "scheme": next(iter(schemes), K_FOLD),
        "numbering": "separate" if options.separate_test_patients else "shared",
    }
    return Validation(**parse_settings(Validation, texts))


def for_table(validation: Validation, dataset: Dataset) -> Validation:
    """With its column spelt as the table spells it."""
    return (
        replace(validation, column=dataset.column(validation.column).name)
        if validation.column
        else validation
    )


def open_test_file(options: Namespace) -> Dataset | None:
    return other_table(options.test_file, options, options.test_sheet) if options.test_file else None


def followed_up(run: Run, options: Namespace) -> Run:
    if options.subgroup:
        run = with_subgroups(run, options.subgroup)
    if options.stability:
        run = check_stability(run, count=options.stability)
    return check_against_chance(run, count=options.permutations) if options.permutations else run

"""The command that repeats a result. It holds nothing that a report may not."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from skt_desktop.core.settings import Predictors, Setting, settings_in_force
from skt_desktop.core.text import category_key, join_values
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.reporting.document import Command
from skt_desktop.reporting.exploring.explored import Explored, Viewing
from skt_desktop.reporting.findings import Findings
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.example_list import EXAMPLES, PREFIX
from skt_desktop.tables.numbers import MISSING_CODES
from skt_desktop.tables.reading import SEPARATOR_NAMES, Options, rows_text
from skt_desktop.tables.roles import Roles, default_roles
from skt_desktop.tables.target import Target
from skt_desktop.validation.held_out import Source
from skt_desktop.validation.schemes import FLAGS, REPEATED, Validation
from skt_desktop.workflows.recipe_options import WITHHELD, Option, recipe_options

if TYPE_CHECKING:
    from skt_desktop.workflows.project import Request


def command_for(request: Request, learners: Sequence[str], every: Sequence[Findings]) -> Command:
    """`every` learner's findings say what was asked of the finished runs."""
    findings, checks = every[0], [dict.fromkeys(_checks(each)) for each in every]
    test = request.test if findings.plan.external else None
    options = [
        *(each for name in learners for each in _learner(request, name, is_alone=len(learners) == 1)),
        *_validation(request.validation, findings, test),
        *{option: None for own in checks for option in own},
    ]
    usual = Options(missing=_missing_codes(request.dataset))
    is_exact = not (test and test.reading) or replace(test.reading.given, sheet=None) == usual
    caveats = []
    if findings.held_out.source is Source.PICKED:
        caveats.append(
            "It takes the threshold as given, though that was picked on the results and is optimistic."
        )
    if any(own.keys() != checks[0].keys() for own in checks):
        caveats.append(
            "It runs the further checks for every method, and not only for those that have them here."
        )
    return _command("fit", request, findings.cohort.target, options, caveats, is_exact=is_exact)


def exploring_command(request: Request, explored: Explored, viewing: Viewing) -> Command:
    method, outcome = explored.method, explored.scene.outcome
    options: list[Option] = [("method", method.name)]
    options += _changed(settings_in_force(method.declaration, explored.settings), explored.settings)
    if (viewing.across, viewing.up) != (0, 1):
        options.append(("axes", f"{viewing.across + 1},{viewing.up + 1}"))
    options += [("colour", viewing.colour)] * (viewing.colour is not None)
    options += [("map", viewing.map)] * (viewing.map is not None)
    # The column that splits the patients is left out for a reason that this command does not have.
    split = [request.roles.split] if request.roles.split else []
    roles = request.roles.leaving_out(split)
    plain = replace(request, roles=roles, validation=Validation())
    return _command("explore", plain, outcome.target if outcome else None, options, [])


def _command(
    verb: str,
    request: Request,
    target: Target | None,
    own: list[Option],
    remarks: list[str],
    *,
    is_exact: bool = True,
) -> Command:
    """The options that make the table and its roles, and then the command's `own`."""
    dataset = request.dataset
    example = next(
        (name for name, each in EXAMPLES.items() if not dataset.reading and each.title == dataset.name), None
    )
    table = PREFIX + example if example else _file_of(dataset)
    steps, are_steps_exact = recipe_options(dataset, request.roles, target)
    patients = (
        request.roles.patient,
        *(default_roles(each).patient for each in (dataset, dataset.origin or dataset)),
    )
    options = [
        *(_reading(dataset.reading.given) if dataset.reading else ()),
        *[("patient", request.roles.patient or "")] * any(patients),
        *steps,
        *_predictors(request, EXAMPLES[example].outcomes if example else ()),
        *own,
    ]
    caveats = []
    if WITHHELD in table or any(WITHHELD in (value or "") for _, value in options):
        caveats.append(
            f"Fill in each {WITHHELD}: a report gives no filter, joined or pasted table, or private value."
        )
    if (
        (recordings := dataset.recordings)
        and not recordings.folder
        and (not example or any(each.manual for each in recordings.items))
    ):
        caveats.append(
            "The recordings were measured with settings or windows of the user’s own, so run it on the "
            "prepared table that the File menu exports."
        )
    if not (is_exact and are_steps_exact):
        caveats.append(
            "Some changes were made in the window in a way that the command cannot spell out. Check it "
            "against the recipe, or run it on the prepared table that the File menu exports."
        )
    words = (f"skt {verb} {shlex.quote(table)}", *map(_spelled, options), "--out results")
    return Command(words, (*caveats, *remarks))


def _file_of(dataset: Dataset) -> str:
    path = dataset.recordings.folder if dataset.recordings else dataset.path
    return path.name if path else WITHHELD


def _spelled(option: Option) -> str:
    flag, value = option
    return (
        f"--{flag}"
        if value is None
        else f"--{flag}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"
    )


def _missing_codes(dataset: Dataset) -> tuple[str, ...]:
    return dataset.reading.given.missing if dataset.reading else MISSING_CODES


def _reading(given: Options) -> Iterator[Option]:
    texts = {
        "sheet": given.sheet,
        "header-rows": None if given.header is None else rows_text(given.header) or "none",
        "last-row": given.last_row and str(given.last_row),
        "separator": SEPARATOR_NAMES.get(given.separator or "", given.separator),
        "decimal": given.decimal,
        "encoding": given.encoding,
        "dates": None if given.day_first is None else "day-first" if given.day_first else "month-first",
    }
    yield from ((flag, text) for flag, text in texts.items() if text)
    for flag, codes, others in [
        ("missing", given.missing, MISSING_CODES),
        ("not-missing", MISSING_CODES, given.missing),
    ]:
        yield from ((flag, code) for code in codes if category_key(code) not in map(category_key, others))


def _predictors(request: Request, left_out: Sequence[str]) -> list[Option]:
    """Whichever is shorter: the changes from what the table starts with, or the whole list."""
    dataset, roles = request.dataset, request.roles
    start = Roles(roles.outcome, patient=roles.patient, left_out=frozenset(left_out), split=roles.split)
    usual, wanted = (
        {c.name: None for c in assign(dataset, each).predictors(dataset)} for each in (start, roles)
    )
    changes: list[Option] = [("use", name) for name in wanted if name not in usual]
    changes += [("ignore", name) for name in usual if name not in wanted]
    return changes if len(changes) <= len(wanted) else [("only", name) for name in wanted]


def _learner(request: Request, name: str, *, is_alone: bool) -> Iterator[Option]:
    yield "learner", name
    values = request.using(name).settings
    in_force = settings_in_force(LEARNERS[name].declaration, values, request.outcome_kind)
    yield from _changed(in_force, values, "" if is_alone else f"{name}.")


def _changed(settings: Sequence[Setting], values: Mapping[str, Any], prefix: str = "") -> Iterator[Option]:
    for setting in settings:
        if (value := values[setting.name]) != setting.default:
            text = (
                join_values(value)
                if isinstance(setting.rule, Predictors)
                else "auto"
                if value is None
                else value
            )
            yield "set", f"{prefix}{setting.name}={text}"


def _validation(validation: Validation, findings: Findings, test: Dataset | None) -> Iterator[Option]:
    for flag, (scheme, name) in FLAGS.items():
        if validation.scheme == scheme or (flag == "folds" and validation.scheme == REPEATED):
            yield flag, str(getattr(validation, name))
    if test:
        yield "test-file", _file_of(test)
        if test.reading and test.reading.given.sheet:
            yield "test-sheet", test.reading.given.sheet
        if validation.numbering == "separate":
            yield "separate-test-patients", None
    if findings.held_out.source is not Source.SHARE:
        yield "threshold", str(findings.held_out.threshold)
    if validation.expected_r2 != Validation.expected_r2:
        yield "expected-r2", str(validation.expected_r2)
    yield "seed", str(validation.seed)


def _checks(findings: Findings) -> Iterator[Option]:
    for flag, check in [("stability", findings.stability), ("permutations", findings.permutation)]:
        if check:
            yield flag, str(check.wanted)
    yield from (("subgroup", each.column) for each in findings.subgroups)

"""`skt fit`."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from skt_desktop.cli.options import open_table, parse_condition
from skt_desktop.core.errors import DataError, EventNotNamedError, SettingError
from skt_desktop.core.settings import parse_settings, predictor_settings
from skt_desktop.learners.registry import DEFAULT_LEARNER, LEARNERS
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.preparation import open_concerns
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.checks.concerns import Topic
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recipe.conditions import typed_number
from skt_desktop.tables.recipe.outcomes import MakeBinary
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.target import resolve_target
from skt_desktop.tables.timed_outcome import event_by_name, propose_event_by
from skt_desktop.validation.folds import Validation
from skt_desktop.workflows.export import OUTPUT_NAMES, check_folder, existing_outputs, export_folder
from skt_desktop.workflows.fit import prepare, run_fit
from skt_desktop.workflows.project import Request

ADVICE = {Topic.FOLLOW_UP: " See --event-by.", Topic.MISSING_CODE: " See --missing-in."}


def fit(options: Namespace) -> int:
    request = _request(options)
    prepare(request)
    check_folder(options.out, request.dataset)

    run = run_fit(request)
    start_qt(headless=True)
    replaced = existing_outputs(options.out)
    export_folder(run, report_pdf(run.results.report()), options.out)

    print(run.results.overview.text)
    for tile in run.results.overview.tiles:
        print(f"  {tile.label:<18} {tile.value}  ({tile.detail})")
    for note in run.findings.cohort.notes:
        print(f"Note: {note}")
    for change in request.dataset.recipe:
        print(f"Recipe: {change.text}")
    for concern in open_concerns(run.findings):
        print(f"Check: {concern.text}{ADVICE.get(concern.topic, '')}")
    if any(concern.topic is Topic.GIVEAWAY for concern in run.findings.concerns):
        print("To bring back a column that was left out, name it with --use.")
    print(f"Wrote {', '.join(OUTPUT_NAMES)} to '{options.out}'.")
    if replaced:
        print(f"Replaced the earlier {', '.join(replaced)}.")
    return 0


def _request(options: Namespace) -> Request:
    for name in options.learner:
        if name not in LEARNERS:
            raise SettingError(f"There is no learner '{name}'. Choose from: {', '.join(LEARNERS)}.")
    learner = options.learner[0] if options.learner else DEFAULT_LEARNER
    if malformed := [text for text in options.set if "=" not in text]:
        raise SettingError(f"Write '--set {malformed[0]}' as NAME=VALUE.")
    texts = dict(text.split("=", 1) for text in options.set)
    if len(texts) < len(options.set):
        raise SettingError("Give each setting once. To name several predictors, put commas between them.")
    settings = parse_settings(LEARNERS[learner].declaration, texts)
    given = {name: text for name in ("folds", "seed") if (text := getattr(options, name)) is not None}
    validation = Validation(**parse_settings(Validation, given))
    opened = _with_outcome(options, open_table(options))
    for setting in predictor_settings(LEARNERS[learner].declaration):
        settings[setting.name] = _column_names(setting.name, settings[setting.name], opened.dataset)
    roles = _roles(options, opened.dataset, opened.roles)
    return Request(opened.dataset, roles, learner, settings, validation)


def _column_names(setting: str, typed: Sequence[str], dataset: Dataset) -> tuple[str, ...]:
    try:
        return tuple(dict.fromkeys(dataset.column(name).name for name in typed))
    except DataError as error:
        has_commas = any("," in name for name in dataset.columns)
        advice = f""" Quote a name with a comma, as in --set '{setting}=age,"dose, mean"'."""
        raise SettingError(f"In '{setting}': {error}{advice if has_commas else ''}") from None


def _with_outcome(options: Namespace, request: Request) -> Request:
    dataset, roles = request.dataset, request.roles
    if options.event_if is not None:
        if options.outcome or options.event:
            raise SettingError("--event-if makes the outcome and its event. Leave out --outcome and --event.")
        condition = parse_condition(options.event_if, dataset)
        request = request.with_step(MakeBinary(condition, condition.name_in(dataset)))
        roles = request.roles
    elif options.outcome is not None:
        roles = roles.with_outcome(dataset.column(options.outcome).name)
    elif roles.outcome is None:
        raise DataError("Name the column to predict with --outcome.")
    if options.event is not None:
        roles = replace(roles, event=options.event)
    if options.outcome_type is not None:
        roles = replace(roles, continuous=options.outcome_type == "continuous")
    if options.patient is not None:
        roles = replace(roles, patient=dataset.column(options.patient).name if options.patient else None)
    request = replace(request, roles=roles)
    try:
        resolve_target(request.dataset, roles)
    except EventNotNamedError as error:
        raise DataError(f"{error} Name it with --event.") from None
    if options.event_by is None and (options.follow_up or options.event_time):
        raise SettingError("--follow-up and --event-time need the time to count events by. Add --event-by.")
    return request if options.event_by is None else _with_event_by(options, request)


def _with_event_by(options: Namespace, request: Request) -> Request:
    dataset = request.dataset
    if not resolve_target(dataset, request.roles).event:
        raise DataError("--event-by needs a binary outcome. Make one with --event-if, as in 'status=2'.")
    if (step := propose_event_by(dataset, request.roles, options.follow_up)) is None:
        raise DataError("No column looks like the follow-up time. Name it with --follow-up.")
    horizon = typed_number(options.event_by)
    name = event_by_name(dataset, step.column, step.event, step.time, horizon)
    event_time = step.event_time if options.event_time is None else options.event_time or None
    return request.with_step(replace(step, horizon=horizon, name=name, event_time=event_time))


def _roles(options: Namespace, dataset: Dataset, roles: Roles) -> Roles:
    ignored, used = ([dataset.column(name) for name in names] for names in (options.ignore, options.use))
    if any(column.name == roles.patient for column in used):
        raise DataError(f"'{roles.patient}' is the patient column, so it is no predictor. Change --patient.")
    return assign(dataset, roles).using(used).leaving_out(column.name for column in ignored)

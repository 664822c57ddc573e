"""`skt fit`."""

from argparse import Namespace
from collections.abc import Sequence

from skt_desktop.cli.options import open_table
from skt_desktop.cli.outcome import with_outcome
from skt_desktop.core.errors import DataError, SettingError
from skt_desktop.core.settings import parse_settings, predictor_settings
from skt_desktop.learners.registry import DEFAULT_LEARNER, LEARNERS
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.preparation import open_concerns
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.checks.concerns import Topic
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.roles import Roles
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
    opened = with_outcome(options, open_table(options))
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


def _roles(options: Namespace, dataset: Dataset, roles: Roles) -> Roles:
    ignored, used = ([dataset.column(name) for name in names] for names in (options.ignore, options.use))
    if any(column.name == roles.patient for column in used):
        raise DataError(f"'{roles.patient}' is the patient column, so it is no predictor. Change --patient.")
    return assign(dataset, roles).using(used).leaving_out(column.name for column in ignored)

"""`skt fit`."""

from argparse import Namespace

from skt_desktop.cli.learners import Settings, check_for_outcome, parse_learners, with_column_names
from skt_desktop.cli.options import open_table
from skt_desktop.cli.outcome import with_outcome
from skt_desktop.core.errors import DataError
from skt_desktop.core.settings import parse_settings
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.comparison import remarks, setting_of
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.fit_account import account_notes
from skt_desktop.reporting.performance import shown_with_interval
from skt_desktop.reporting.preparation import open_concerns
from skt_desktop.reporting.verdict import verdict
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.checks.concerns import Topic
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.roles import Roles
from skt_desktop.validation.differences import ranked
from skt_desktop.validation.folds import Validation
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.export import check_folder, existing_outputs, export_folder
from skt_desktop.workflows.fit import prepare, run_fit, validated_cohort
from skt_desktop.workflows.project import Comparison, Request, Run

ADVICE = {Topic.FOLLOW_UP: " See --event-by.", Topic.MISSING_CODE: " See --missing-in."}


def fit(options: Namespace) -> int:
    settings = parse_learners(options.learner, options.set)
    request = _request(options, settings)
    (prepare if len(settings) == 1 else validated_cohort)(request)
    check_folder(options.out, request.dataset)

    result = run_fit(request) if len(settings) == 1 else run_comparison(request, list(settings))
    start_qt(headless=True)
    replaced = existing_outputs(options.out)
    written = export_folder(result, report_pdf(result.report()), options.out)

    findings = _print_run(result) if isinstance(result, Run) else _print_comparison(result)
    for note in findings.cohort.notes:
        print(f"Note: {note}")
    for change in request.dataset.recipe:
        print(f"Recipe: {change.text}")
    for concern in open_concerns(findings):
        print(f"Check: {concern.text}{ADVICE.get(concern.topic, '')}")
    if any(concern.topic is Topic.GIVEAWAY for concern in findings.concerns):
        print("To bring back a column that was left out, name it with --use.")
    print(f"Wrote {', '.join(written)} to '{options.out}'.")
    if replaced:
        print(f"Replaced the earlier {', '.join(replaced)}.")
    return 0


def _print_run(run: Run) -> Findings:
    print(run.results.overview.text)
    for tile in run.results.overview.tiles:
        print(f"  {tile.label:<18} {tile.value}  ({tile.detail})")
    for note in account_notes(run.findings):
        print(f"Fit: {note}")
    return run.findings


def _print_comparison(comparison: Comparison) -> Findings:
    """Returns one learner's findings, for what they all say of the data."""
    standings, measure = comparison.standings, comparison.standings.measures[0]
    print(setting_of(standings), verdict(standings))
    for name in ranked(standings.scored, measure):
        print(f"  {name:<14} {measure.label} {shown_with_interval(standings.scored[name].estimate(measure))}")
    for remark in remarks(standings):
        print(remark)
    return next(iter(standings.findings.values()))


def _request(options: Namespace, settings: Settings) -> Request:
    given = {name: text for name in ("folds", "seed") if (text := getattr(options, name)) is not None}
    validation = Validation(**parse_settings(Validation, given))
    opened = with_outcome(options, open_table(options))
    shelved, learner = with_column_names(settings, opened.dataset), next(iter(settings))
    roles = _roles(options, opened.dataset, opened.roles)
    request = Request(opened.dataset, roles, learner, shelved.pop(learner), validation, shelved)
    check_for_outcome(settings, request.outcome_kind)
    return request


def _roles(options: Namespace, dataset: Dataset, roles: Roles) -> Roles:
    ignored, used = ([dataset.column(name) for name in names] for names in (options.ignore, options.use))
    if any(column.name == roles.patient for column in used):
        raise DataError(f"'{roles.patient}' is the patient column, so it is no predictor. Change --patient.")
    return assign(dataset, roles).using(used).leaving_out(column.name for column in ignored)

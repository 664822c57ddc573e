"""`skt fit`."""

from argparse import Namespace

from skt_desktop.cli.learners import Settings, check_for_outcome, parse_learners, with_column_names
from skt_desktop.cli.options import chosen_roles, open_table
from skt_desktop.cli.outcome import with_outcome
from skt_desktop.cli.validation import followed_up, for_table, open_test_file, parse_validation
from skt_desktop.cli.writing import report_options, write_result
from skt_desktop.core.errors import SettingError, SharedPatientsError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Paragraph
from skt_desktop.reporting.comparison import remarks, setting_of
from skt_desktop.reporting.comparison_cautions import method_cautions, shared_cautions
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.fit_account import account_notes
from skt_desktop.reporting.preparation import data_notes, open_concerns
from skt_desktop.reporting.shown import shown_with_interval
from skt_desktop.reporting.verdict import verdict
from skt_desktop.tables.checks.concerns import Topic
from skt_desktop.validation.differences import ranked
from skt_desktop.validation.estimates import find_estimate
from skt_desktop.validation.subgroups import grouping_column
from skt_desktop.workflows.compare import run_comparison
from skt_desktop.workflows.export import MODEL_OUTPUTS, check_folder, model_name
from skt_desktop.workflows.fit import run_fit
from skt_desktop.workflows.project import Comparison, Request, Run

ADVICE = {Topic.FOLLOW_UP: " See --event-by.", Topic.MISSING_CODE: " See --missing-in."}


def fit(options: Namespace) -> int:
    settings, report = parse_learners(options.learner, options.set), report_options(options)
    request = _request(options, settings)
    check_folder(options.out, [*MODEL_OUTPUTS, *map(model_name, settings)], request.paths)

    result = _result(request, list(settings), options)
    written = write_result(result, report, options)

    study = (_print_run(result) if isinstance(result, Run) else _print_comparison(result)).study
    for note in data_notes(study):
        print(f"Note: {note}")
    for change in request.dataset.recipe:
        print(f"Recipe: {change.text}")
    for concern in open_concerns(study):
        print(f"Check: {concern.text}{ADVICE.get(concern.topic, '')}")
    if any(concern.topic is Topic.GIVEAWAY for concern in study.concerns):
        print("To bring back a column that was left out, name it with --use.")
    print(written)
    return 0


def _result(request: Request, learners: list[str], options: Namespace) -> Run | Comparison:
    try:
        if len(learners) == 1:
            return followed_up(run_fit(request), options)
        comparison = run_comparison(request, learners)
    except SharedPatientsError as error:
        raise SettingError(f"{error} The option is --separate-test-patients.") from None
    return comparison.having({name: followed_up(run, options) for name, run in comparison.runs.items()})


def _print_run(run: Run) -> Findings:
    print(run.results.overview.text)
    for tile in run.results.overview.tiles:
        print(f"  {tile.label:<18} {tile.value}  ({tile.detail})")
    for note in account_notes(run.findings):
        print(f"Fit: {note}")
    for section in run.results.robustness:
        print(f"{section.title}: {' '.join(b.text for b in section.blocks if isinstance(b, Paragraph))}")
    for caution in run.results.overview.cautions:
        print(f"Be wary: {caution}")
    return run.findings


def _print_comparison(comparison: Comparison) -> Findings:
    """Returns one learner's findings, for what they all say of the data."""
    standings, measure = comparison.standings, comparison.standings.measures[0]
    print(setting_of(standings), verdict(standings))
    for name in ranked(standings.scored, measure):
        figures = shown_with_interval(standings.scored[name].estimate(measure))
        if internal := standings.findings[name].internal:
            figures += (
                f"; cross-validated in training {shown_with_interval(find_estimate(internal, measure.key))}"
            )
        print(f"  {name:<14} {measure.label} {figures}")
    for remark in remarks(standings):
        print(remark)
    every = standings.findings.values()
    for caution in (*shared_cautions(every), *method_cautions(every)):
        print(f"Be wary: {caution}")
    return next(iter(standings.findings.values()))


def _request(options: Namespace, settings: Settings) -> Request:
    validation = parse_validation(options)
    opened = with_outcome(options, open_table(options))
    shelved, learner = with_column_names(settings, opened.dataset), next(iter(settings))
    roles = chosen_roles(options, opened)
    validation, test = for_table(validation, opened.dataset), open_test_file(options)
    request = Request(opened.dataset, roles, learner, shelved.pop(learner), validation, shelved, test)
    if validation.threshold is not None and request.outcome_kind is not OutcomeKind.BINARY:
        raise SettingError("--threshold is for a binary outcome. Leave it out.")
    for name in options.subgroup:
        grouping_column(test or opened.dataset, request.roles, name)
    check_for_outcome(settings, request.outcome_kind)
    return request

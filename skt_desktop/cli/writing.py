"""A result's report and files, as the options ask for them."""

from argparse import Namespace

from skt_desktop.core.errors import SettingError
from skt_desktop.core.report import Paper
from skt_desktop.learners.registry import LEARNERS
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.document import LONGEST, PARTS, ReportOptions
from skt_desktop.workflows.export import existing_outputs, export_folder, model_name, outputs_of, runs_of
from skt_desktop.workflows.models import model_of
from skt_desktop.workflows.project import Result


def write_result(result: Result, report: ReportOptions, options: Namespace) -> str:
    """What to tell the user of it."""
    start_qt(headless=True)
    models = list(map(model_of, runs_of(result)))
    withheld = [each for each in models if each.holdings and not options.include_training_rows]
    models = [each for each in models if each not in withheld]
    names = [*outputs_of(result), *(model_name(each.learner.name) for each in models)]
    replaced, pdf = existing_outputs(options.out, names), report_pdf(result.report(report))
    written = export_folder(result, pdf, options.out, has_semicolons=options.semicolons, models=models)
    lines = [
        f"Skipped {model_name(each.learner.name)}, since it would hold {each.holdings}. To write it, add "
        "--include-training-rows."
        for each in withheld
    ]
    lines.append(f"Wrote {', '.join(written)} to '{options.out}'.")
    lines += [f"Replaced the earlier {', '.join(replaced)}."] * bool(replaced)
    others = [name for name in map(model_name, LEARNERS) if name not in written and runs_of(result)]
    if stale := existing_outputs(options.out, others):
        lines.append(f"Left {', '.join(stale)} from an earlier fit, which this report does not describe.")
    return "\n".join(lines)


def report_options(options: Namespace) -> ReportOptions:
    if unknown := [part for part in options.omit if part.lower() not in PARTS]:
        raise SettingError(f"The report has no part '{unknown[0]}'. Choose from: {', '.join(PARTS)}.")
    for name, most in LONGEST.items():
        if len(getattr(options, name)) > most:
            raise SettingError(f"--{name} takes at most {most:,} characters. Shorten it.")
    omitted = frozenset(map(str.lower, options.omit))
    return ReportOptions(options.title, options.authors, options.notes, Paper[options.paper.upper()], omitted)

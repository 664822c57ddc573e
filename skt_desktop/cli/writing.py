"""A result's report and files, as the options ask for them."""

from argparse import Namespace

from skt_desktop.core.errors import SettingError
from skt_desktop.core.report import Paper
from skt_desktop.render.application import start_qt
from skt_desktop.render.pdf import report_pdf
from skt_desktop.reporting.document import LONGEST, PARTS, ReportOptions
from skt_desktop.workflows.export import existing_outputs, export_folder, outputs_of
from skt_desktop.workflows.project import Result


def write_result(result: Result, report: ReportOptions, options: Namespace) -> str:
    """What to tell the user of it."""
    start_qt(headless=True)
    replaced, pdf = existing_outputs(options.out, outputs_of(result)), report_pdf(result.report(report))
    written = export_folder(result, pdf, options.out, has_semicolons=options.semicolons)
    earlier = f"\nReplaced the earlier {', '.join(replaced)}." * bool(replaced)
    return f"Wrote {', '.join(written)} to '{options.out}'.{earlier}"


def report_options(options: Namespace) -> ReportOptions:
    if unknown := [part for part in options.omit if part.lower() not in PARTS]:
        raise SettingError(f"The report has no part '{unknown[0]}'. Choose from: {', '.join(PARTS)}.")
    for name, most in LONGEST.items():
        if len(getattr(options, name)) > most:
            raise SettingError(f"--{name} takes at most {most:,} characters. Shorten it.")
    omitted = frozenset(map(str.lower, options.omit))
    return ReportOptions(options.title, options.authors, options.notes, Paper[options.paper.upper()], omitted)

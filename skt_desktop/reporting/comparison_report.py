"""A comparison's report: the comparison, what all the learners shared, and then each one's model."""

from collections.abc import Sequence
from dataclasses import replace

from skt_desktop.core.report import Paragraph, Report, Section, Table
from skt_desktop.reporting.comparison import ComparisonView
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.preparation import preparation_sections
from skt_desktop.reporting.results import Results, make_report, validation_text


def comparison_report(title: str, view: ComparisonView, runs: Sequence[tuple[Findings, Results]]) -> Report:
    """Effects are drawn where they are the model itself. Other learners' are left to their own reports."""
    first = runs[0][0]
    shared = Table(("Setting", "Value"), tuple(first.settings(with_method=False)))
    sections = [
        *view.details,
        *preparation_sections(first),
        Section("Validation", (Paragraph(validation_text(first)), shared)),
    ]
    for findings, results in runs:
        learner = findings.learner
        settings = "; ".join(f"{label}: {value}" for label, value in findings.settings_of(findings.model))
        sections.append(Section(learner.label, (Paragraph(learner.method), Paragraph(f"{settings}."))))
        own = *results.model, *[results.effects_section] * findings.has_effects
        sections += [replace(each, title=f"{learner.label} · {each.title}") for each in own]
    return make_report(title, first.dataset.name, view.headline.blocks, sections)

"""A comparison's report: what all the learners shared, the comparison, and then each one's model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skt_desktop.core.report import Paragraph, Report, Section
from skt_desktop.reporting.cautions import limitations, study_cautions
from skt_desktop.reporting.comparison import ComparisonView
from skt_desktop.reporting.document import (
    Command,
    ReportOptions,
    make_report,
    repeat_section,
    warnings_sections,
    wary_of,
)
from skt_desktop.reporting.methods import data_text, learner_text, size_text, validation_text
from skt_desktop.reporting.preparation import check_sections
from skt_desktop.reporting.provenance import settings_lines
from skt_desktop.reporting.results import Results, patient_parts
from skt_desktop.validation.held_out import HeldOut


def comparison_report(
    title: str,
    view: ComparisonView,
    shared: HeldOut,
    runs: Sequence[Results],
    command: Command,
    options: ReportOptions,
) -> Report:
    """`shared` has the rows that were compared. Effects are drawn only where they are the model itself."""
    first = replace(runs[0].findings, held_out=shared)
    study, models = first.study, []
    for results in runs:
        findings = results.findings
        models.append(Section(findings.learner.label, (Paragraph(learner_text(findings)),)))
        models += _named(
            results, (*results.groundwork.model, *[results.effects_section] * findings.has_effects)
        )
    cautions = study_cautions(study)
    methods = data_text(study), validation_text(shared), size_text(study)
    parts = {
        **patient_parts(first, ()),
        "methods": [Section("Methods", tuple(map(Paragraph, methods)))],
        "performance": view.details,
        "robustness": [section for results in runs for section in _named(results, results.robustness)],
        "model": models,
        "warnings": [*warnings_sections(cautions, limitations(study)), *check_sections(study)],
        "repeat": [repeat_section(settings_lines(first, with_method=False), command)],
    }
    verdict, *rest = view.headline.blocks
    cover = [verdict, *[Paragraph(wary_of(cautions), is_warning=True)] * bool(cautions), *rest]
    return make_report(title, study.dataset.name, cover, parts, options)


def _named(results: Results, sections: Iterable[Section]) -> list[Section]:
    return [replace(each, title=f"{results.findings.learner.label} · {each.title}") for each in sections]

"""A comparison's report: what all the learners shared, the comparison, and then each one's model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skt_desktop.core.report import Paragraph, Report, Section
from skt_desktop.reporting.cautions import limitations
from skt_desktop.reporting.comparison import ComparisonView
from skt_desktop.reporting.comparison_cautions import method_cautions, shared_cautions
from skt_desktop.reporting.document import (
    RESULTS,
    Command,
    ReportOptions,
    make_report,
    repeat_section,
    warnings_sections,
)
from skt_desktop.reporting.methods import data_text, learner_text, size_text, validation_text
from skt_desktop.reporting.preparation import check_sections
from skt_desktop.reporting.provenance import settings_lines
from skt_desktop.reporting.responses import predictors_by_method
from skt_desktop.reporting.results import Results, patient_parts
from skt_desktop.validation.held_out import HeldOut

MOST_BESIDE_PLOTS = 8
"""Of methods and lines of their cautions together. More leave page one too little room for the plots."""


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
        models.append(Section(findings.label, (Paragraph(learner_text(findings)),)))
        models += _named(results, (*results.final_model, *[results.effects_section] * findings.has_effects))
    every = [results.findings for results in runs]
    by_method = method_cautions(every)
    cautions = (*shared_cautions(every), *by_method)
    methods = data_text(study), validation_text(shared), size_text(study)
    parts = {
        **patient_parts(first, predictors_by_method(every)),
        "methods": [Section("Methods", tuple(map(Paragraph, methods)))],
        "performance": view.details,
        "robustness": [section for results in runs for section in _named(results, results.robustness)],
        "model": models,
        "warnings": [*warnings_sections(cautions, limitations(study)), *check_sections(study)],
        "repeat": [repeat_section(settings_lines(first, with_method=False), command)],
    }
    cover = view.headline.blocks
    if len(runs) + len(by_method) > MOST_BESIDE_PLOTS:
        cover, parts[RESULTS] = cover[:-1], [Section("The comparison in plots", (view.figures,))]
    return make_report(title, study.dataset.name, cover, parts, options)


def _named(results: Results, sections: Iterable[Section]) -> list[Section]:
    return [replace(each, title=f"{results.findings.label} · {each.title}") for each in sections]

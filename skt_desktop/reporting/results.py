"""A finished fit in words, tables and figures: the same for the window's tabs and for the report."""

from dataclasses import dataclass
from functools import cached_property

from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.report import Block, Figures, Paragraph, Report, Section, Tiles
from skt_desktop.reporting.cautions import limitations
from skt_desktop.reporting.cohort_tables import cohort_sections
from skt_desktop.reporting.document import (
    Command,
    Parts,
    ReportOptions,
    make_report,
    repeat_section,
    warnings_sections,
    wary_of,
)
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.fit_account import account_sections
from skt_desktop.reporting.flow import flow_section
from skt_desktop.reporting.methods import methods_section
from skt_desktop.reporting.missing_data import missing_section
from skt_desktop.reporting.model_sections import effects_of, model_sections, own_figures
from skt_desktop.reporting.overview import Overview, final_overview
from skt_desktop.reporting.performance import fold_sections, performance_sections
from skt_desktop.reporting.permutation import permutation_section
from skt_desktop.reporting.plots import LAYOUTS, Plots, arranged, at_threshold, draw
from skt_desktop.reporting.preparation import check_sections, preparation_sections
from skt_desktop.reporting.provenance import settings_lines
from skt_desktop.reporting.recordings.signature import signature_sections
from skt_desktop.reporting.responses import Used, predictors_by_method
from skt_desktop.reporting.stability import stability_section
from skt_desktop.reporting.subgroups import subgroups_section


@dataclass(frozen=True, eq=False)
class Groundwork:
    """What takes time to work out, and stays the same when the threshold moves or a check is added."""

    plots: Plots
    by_fold: tuple[Section, ...]
    patients: Parts
    model: tuple[Section, ...]
    effects_guide: str
    effects: tuple[Figure, ...]


@dataclass(frozen=True, eq=False)
class Results:
    """Each view is put together when it is first asked for, which is quick."""

    findings: Findings
    groundwork: Groundwork

    @property
    def title(self) -> str:
        return f"{self.findings.label} model of {self.findings.cohort.target.label}"

    @cached_property
    def plots(self) -> Plots:
        return at_threshold(self.groundwork.plots, self.findings.held_out)

    @cached_property
    def overview(self) -> Overview:
        return final_overview(self.findings, self.plots)

    @cached_property
    def performance(self) -> tuple[Section, ...]:
        return performance_sections(self.findings, self.plots, self.groundwork.by_fold)

    @cached_property
    def robustness(self) -> tuple[Section, ...]:
        return robustness_sections(self.findings)

    @cached_property
    def cohort(self) -> tuple[Section, ...]:
        return tuple(section for sections in self.groundwork.patients.values() for section in sections)

    @cached_property
    def final_model(self) -> tuple[Section, ...]:
        """The signature is no part of the groundwork, since a check of stability adds to it."""
        return (*account_sections(self.findings), *signature_sections(self.findings), *self.groundwork.model)

    @cached_property
    def model(self) -> tuple[Section, ...]:
        return (*self.final_model, methods_section(self.findings))

    @property
    def effects_guide(self) -> str:
        return self.groundwork.effects_guide

    @property
    def effects(self) -> tuple[Figure, ...]:
        return self.groundwork.effects

    @property
    def effects_section(self) -> Section:
        return Section(
            "Effects", (Paragraph(self.effects_guide), *[Figures(self.effects)] * bool(self.effects))
        )

    def report(self, command: Command, options: ReportOptions) -> Report:
        findings, overview = self.findings, self.overview
        cover: list[Block] = [Paragraph(overview.text), Tiles(overview.tiles)]
        cover += [Paragraph(wary_of(overview.cautions), is_warning=True)] * bool(overview.cautions)
        cover.append(Figures(arranged(self.plots, LAYOUTS[findings.cohort.target.kind].cover)))
        unchecked = ("The model’s stability was not checked.",) * (findings.stability is None)
        parts = {
            **self.groundwork.patients,
            "methods": [methods_section(findings)],
            "performance": self.performance,
            "robustness": self.robustness,
            "model": [*self.final_model, self.effects_section],
            "warnings": [
                *warnings_sections(overview.cautions, (*unchecked, *limitations(findings.study))),
                *check_sections(findings.study),
            ],
            "repeat": [repeat_section(settings_lines(findings), command)],
        }
        return make_report(self.title, findings.dataset.name, cover, parts, options)


def present(findings: Findings, monitor: Monitor = UNWATCHED) -> Results:
    held_out, gallery = findings.held_out, effects_of(findings, monitor)
    plots = draw(held_out, LAYOUTS[held_out.target.kind].performance, monitor) | own_figures(findings)
    groundwork = Groundwork(
        plots,
        tuple(fold_sections(held_out)),
        patient_parts(findings, predictors_by_method([findings])),
        model_sections(findings, monitor),
        gallery.guide,
        gallery.figures,
    )
    return Results(findings, groundwork)


def patient_parts(findings: Findings, used: Used) -> Parts:
    study, names = findings.study, [name for own in used.values() for name in own]
    return {
        "flow": [flow_section(study.dataset, findings.held_out), *preparation_sections(study, names)],
        "cohort": cohort_sections(study, used),
        "missing": [missing_section(study.plan)],
    }


def robustness_sections(findings: Findings) -> tuple[Section, ...]:
    return (
        *([stability_section(findings)] if findings.stability else []),
        *([permutation_section(findings)] if findings.permutation else []),
        *map(subgroups_section, findings.subgroups),
    )

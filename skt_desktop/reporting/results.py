"""A finished fit in words, tables and figures: the same for the window's tabs and for the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from skt_desktop import __version__
from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Block, Figures, Paragraph, Report, Section, Table, Tiles
from skt_desktop.core.text import DISCLAIMER
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting.class_performance import classes_table
from skt_desktop.reporting.coefficients import coefficient_sections
from skt_desktop.reporting.effects import Gallery, effect_gallery, empty_gallery
from skt_desktop.reporting.equation import equation_section
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.fit_account import account_sections
from skt_desktop.reporting.importance import importance_section
from skt_desktop.reporting.interactions import interactions_section
from skt_desktop.reporting.overview import Overview, final_overview
from skt_desktop.reporting.performance import folds_table, measures_table, threshold_rule
from skt_desktop.reporting.preparation import preparation_sections
from skt_desktop.reporting.projection import projection_sections
from skt_desktop.reporting.rates import s_curve_sections
from skt_desktop.reporting.response_plots import response_figure, responses_guide
from skt_desktop.reporting.selection import selection_section
from skt_desktop.reporting.term_tests import steps_section, tests_section
from skt_desktop.reporting.terms import forced_terms, is_at_limit, no_terms_text, terms_table
from skt_desktop.reporting.tuning import tuning_sections


@dataclass(frozen=True)
class Results:
    title: str
    source: str
    overview: Overview
    performance: tuple[Section, ...]
    model: tuple[Section, ...]
    effects_guide: str
    effects: tuple[Figure, ...]
    notes: tuple[Section, ...]

    @property
    def effects_section(self) -> Section:
        return Section(
            "Effects", (Paragraph(self.effects_guide), *[Figures(self.effects)] * bool(self.effects))
        )

    def report(self) -> Report:
        overview = self.overview
        cover = Paragraph(overview.text), Tiles(overview.tiles), Figures(overview.figures)
        return make_report(
            self.title,
            self.source,
            cover,
            (*self.performance, *self.model, self.effects_section, *self.notes),
        )


def make_report(title: str, source: str, cover: Sequence[Block], sections: Sequence[Section]) -> Report:
    subtitle = f"{source} · {date.today():%Y-%m-%d} · SKT {__version__}"
    return Report(title, subtitle, f"{title} · {source}", (*cover, Paragraph(DISCLAIMER)), tuple(sections))


def present(findings: Findings, monitor: Monitor = UNWATCHED) -> Results:
    gallery = effect_gallery(findings, monitor) if findings.has_effects else _responses(findings)
    return Results(
        title=f"{findings.learner.label} model of {findings.cohort.target.label}",
        source=findings.dataset.name,
        overview=final_overview(findings),
        performance=_performance(findings),
        model=_model(findings, monitor),
        effects_guide=gallery.guide,
        effects=gallery.figures,
        notes=(*preparation_sections(findings), *_method(findings)),
    )


def _responses(findings: Findings) -> Gallery:
    if not findings.responses:
        return empty_gallery(findings.cohort.target)
    return Gallery(
        responses_guide(findings), tuple(response_figure(findings, each) for each in findings.responses)
    )


def _model(findings: Findings, monitor: Monitor) -> tuple[Section, ...]:
    model = findings.model
    if isinstance(model, LinearPredictor):
        own = [
            *projection_sections(findings),
            *coefficient_sections(findings),
            equation_section(findings),
            *s_curve_sections(findings.held_out),
            *tests_section(findings, monitor),
            *steps_section(model),
        ]
    elif findings.is_readable:
        own = [*_terms(findings), *selection_section(model, findings.cohort.target)]
    else:
        own = [importance_section(findings)]
    return (*account_sections(findings), *own, *tuning_sections(findings))


def _performance(findings: Findings) -> tuple[Section, ...]:
    held_out, cohort = findings.held_out, findings.cohort
    text = f"All held-out predictions of {cohort.target.label}, pooled."
    method = "from resampling whole patients" if cohort.has_repeats else "DeLong’s"
    interval = f"The AUC’s interval is {method}, and is approximate under cross-validation."
    by_class = []
    if cohort.target.kind is OutcomeKind.BINARY:
        text += f" {threshold_rule(cohort)} {interval}"
    elif cohort.target.classes:
        text += f" {threshold_rule(cohort)} {interval}"
        guide = (
            "Each class against the rest. Sensitivity is the share of its patients that were put in it, and "
            "specificity the share of the others that were not."
        )
        by_class = [
            Section("Class by class", (Paragraph(guide), classes_table(cohort, findings.class_estimates)))
        ]
    else:
        text += " Some fields use Q2 for 1 minus the figure given here."
    return (
        Section("Performance", (Paragraph(text), measures_table(findings.estimates))),
        *by_class,
        Section("Fold by fold", (folds_table(held_out),)),
    )


def _terms(findings: Findings) -> tuple[Section, ...]:
    model, target = findings.model, findings.cohort.target
    if not model.terms_:
        text = f"{no_terms_text(target)} An effect too weak to show in this many patients may still exist."
        return (Section("Terms", (Paragraph(text),)),)
    text = (
        f"The final model of {target.label}, fitted to all rows. A term’s share is its "
        "variance over the patients, as a part of all the terms’ variances. Be wary of a term that few "
        "folds chose: it may be chance, or may stand in for a similar predictor."
    )
    if forced_terms(model):
        text += " A term that is always included was your choice: being here is no sign that it helps."
    if is_at_limit(model):
        text += " The model reached the limit that you set on its terms, so others that help may be missing."
    return (
        Section("Terms", (Paragraph(text), terms_table(model, findings.held_out.models))),
        interactions_section(model, target),
    )


def _method(findings: Findings) -> tuple[Section, ...]:
    return (
        Section("Method", (Paragraph(findings.learner.method), Paragraph(validation_text(findings)))),
        Section("Settings", (Table(("Setting", "Value"), tuple(findings.settings())),)),
    )


def validation_text(findings: Findings) -> str:
    return (
        f"Patients were dealt at random into {findings.held_out.validation.folds} folds, balanced on the "
        "outcome. For each fold the whole model, with its scaling, its selection and its tuning, was rebuilt "
        "from the other folds alone. The final model was fitted to all rows."
    )

"""A finished fit in words, tables and figures: the same for the window's tabs and for the report."""

from dataclasses import dataclass
from datetime import date

from skt_desktop import __version__
from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Figures, Paragraph, Report, Section, Table, Tiles
from skt_desktop.core.text import DISCLAIMER
from skt_desktop.reporting.class_performance import CLASS_RULE, classes_table
from skt_desktop.reporting.effects import Gallery, effect_gallery
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.interactions import interactions_section
from skt_desktop.reporting.overview import Overview, final_overview
from skt_desktop.reporting.performance import folds_table, measures_table, shown_threshold
from skt_desktop.reporting.preparation import preparation_sections
from skt_desktop.reporting.selection import selection_section
from skt_desktop.reporting.terms import forced_terms, is_at_limit, no_terms_text, terms_table


@dataclass(frozen=True)
class Results:
    title: str
    source: str
    overview: Overview
    performance: tuple[Section, ...]
    terms: tuple[Section, ...]
    effects_guide: str
    effects: tuple[Figure, ...]
    notes: tuple[Section, ...]

    def report(self) -> Report:
        overview = self.overview
        plots = [Figures(self.effects)] if self.effects else []
        effects = [Section("Effects", (Paragraph(self.effects_guide), *plots))] if self.effects_guide else []
        return Report(
            title=self.title,
            subtitle=f"{self.source} · {date.today():%Y-%m-%d} · SKT {__version__}",
            footer=f"{self.title} · {self.source}",
            cover=(
                Paragraph(overview.text),
                Tiles(overview.tiles),
                Figures(overview.figures),
                Paragraph(DISCLAIMER),
            ),
            sections=(*self.performance, *self.terms, *effects, *self.notes),
        )


def present(findings: Findings, monitor: Monitor = UNWATCHED) -> Results:
    target = findings.cohort.target
    gallery = effect_gallery(findings, monitor) if findings.is_readable else Gallery("")
    return Results(
        title=f"{findings.learner.label} model of {target.label}",
        source=findings.dataset.name,
        overview=final_overview(findings.held_out, findings.estimates, findings.model),
        performance=_performance(findings),
        terms=(
            *(_terms(findings) if findings.is_readable else ()),
            *selection_section(findings.model, target),
        ),
        effects_guide=gallery.guide,
        effects=gallery.figures,
        notes=_notes(findings),
    )


def _performance(findings: Findings) -> tuple[Section, ...]:
    held_out, cohort = findings.held_out, findings.cohort
    text = f"All held-out predictions of {cohort.target.label}, pooled."
    method = "from resampling whole patients" if cohort.has_repeats else "DeLong’s"
    interval = f"The AUC’s interval is {method}, and is approximate under cross-validation."
    by_class = []
    if cohort.target.kind is OutcomeKind.BINARY:
        threshold = shown_threshold(held_out.predictions())
        text += (
            f" A risk at or above the threshold, {threshold}, predicts the event. That is the share of "
            f"events in the data ({cohort.y.sum():,.0f} of {len(cohort.y):,}), and is not tuned. {interval}"
        )
    elif cohort.target.classes:
        text += f" {CLASS_RULE} {interval}"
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


def _notes(findings: Findings) -> tuple[Section, ...]:
    validation = (
        f"Patients were dealt at random into {findings.held_out.validation.folds} folds, balanced on the "
        "outcome. For each fold the whole model, with its scaling and its choice of terms, was rebuilt from "
        "the other folds alone. The final model was fitted to all rows."
    )
    return (
        *preparation_sections(findings),
        Section("Method", (Paragraph(findings.learner.method), Paragraph(validation))),
        Section("Settings", (Table(("Setting", "Value"), tuple(findings.settings())),)),
    )

"""A finished fit in words, tables and figures: the same for the window's tabs and for the report."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from skt_desktop import __version__
from skt_desktop.core.figures import Figure
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Bullets, Figures, Paragraph, Report, Section, Table, Tiles
from skt_desktop.core.text import DISCLAIMER, counted
from skt_desktop.reporting.effects import effect_figures
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.overview import Overview, final_overview
from skt_desktop.reporting.performance import folds_table, measures_table, shown_threshold
from skt_desktop.reporting.terms import terms_table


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
        effects = [Section("Effects", (Paragraph(self.effects_guide), Figures(self.effects)))]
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
            sections=(*self.performance, *self.terms, *(effects if self.effects else []), *self.notes),
        )


def present(findings: Findings, frame: pd.DataFrame) -> Results:
    target = findings.cohort.target
    has_terms = bool(findings.effects)
    scale = "log-odds of the event" if target.kind is OutcomeKind.BINARY else f"predicted {target.column}"
    return Results(
        title=f"{findings.learner.label} model of {target.label}",
        source=findings.dataset.name,
        overview=final_overview(findings.held_out, findings.estimates, findings.model),
        performance=_performance(findings),
        terms=(_terms(findings),) if has_terms else (),
        effects_guide=(
            f"Each plot shows what one term adds to the {scale}; 0 is the cohort’s average. A pair is drawn "
            "jointly with its two predictors’ own terms, and is blank where there were no patients. The "
            "±2 SD margins are approximate. Effects are associations, not causes."
        ),
        effects=effect_figures(findings.effects, findings.model.term_shares_, frame, target)
        if has_terms
        else (),
        notes=_notes(findings),
    )


def _performance(findings: Findings) -> tuple[Section, ...]:
    held_out, cohort = findings.held_out, findings.cohort
    text = f"All held-out predictions of {cohort.target.label}, pooled."
    if cohort.target.kind is OutcomeKind.BINARY:
        threshold = shown_threshold(held_out.predictions())
        method = "from resampling whole patients" if cohort.has_repeats else "DeLong’s"
        text += (
            f" A risk at or above the threshold, {threshold}, predicts the event. That is the share of "
            f"events in the data ({cohort.y.sum():,.0f} of {len(cohort.y):,}), and is not tuned. "
            f"The AUC’s interval is {method}, and is approximate under cross-validation."
        )
    else:
        text += " Some fields use Q2 for 1 minus the figure given here."
    return (
        Section("Performance", (Paragraph(text), measures_table(findings.estimates))),
        Section("Fold by fold", (folds_table(held_out),)),
    )


def _terms(findings: Findings) -> Section:
    text = (
        f"The final model of {findings.cohort.target.label}, fitted to all rows. A term’s share is its "
        "variance over the patients, as a part of all the terms’ variances. Be wary of a term that few "
        "folds chose: it may be chance, or may stand in for a similar predictor."
    )
    return Section("Terms", (Paragraph(text), terms_table(findings.model, findings.held_out.models)))


def _notes(findings: Findings) -> tuple[Section, ...]:
    dataset, cohort = findings.dataset, findings.cohort
    size = (
        f"The table has {counted(dataset.row_count, 'row')} and {counted(len(dataset.columns), 'column')}. "
        f"The model was offered {counted(len(cohort.y), 'row')} and "
        f"{counted(len(cohort.predictors), 'predictor')}."
    )
    changes = Bullets(cohort.notes) if cohort.notes else Paragraph("Nothing was left out or changed.")
    validation = (
        f"Patients were dealt at random into {findings.held_out.validation.folds} folds, balanced on the "
        "outcome. For each fold the whole model, with its scaling and its choice of terms, was rebuilt from "
        "the other folds alone. The final model was then fitted to all rows."
    )
    return (
        Section("Notes on the data", (Paragraph(size), changes)),
        Section("Method", (Paragraph(findings.learner.method), Paragraph(validation))),
        Section("Settings", (Table(("Setting", "Value"), tuple(findings.settings())),)),
    )

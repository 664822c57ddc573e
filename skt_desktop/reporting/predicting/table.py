"""A scored table: a line for each row, a few sentences, and the report of an external validation."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from skt_desktop.core.figures import Figure
from skt_desktop.core.report import Block, Bullets, Figures, Paper, Paragraph, Report, Section, Table, Tiles
from skt_desktop.core.text import counted, listed, percent
from skt_desktop.prediction.external import ExternalValidation, patient_column
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.prediction.scoring import Scores
from skt_desktop.reporting.cautions import ENOUGH_TO_TEST, about_calibration
from skt_desktop.reporting.csv_files import metrics_table
from skt_desktop.reporting.document import RESULTS, ReportOptions, make_report, wary_of
from skt_desktop.reporting.performance import classes_sections, measures_section, plots_section
from skt_desktop.reporting.plots import LAYOUTS, Plots, arranged
from skt_desktop.reporting.predicting.about import about_section, own_figure
from skt_desktop.reporting.scheme_words import scored_on, summary_rule, threshold_rule
from skt_desktop.reporting.shown import shown_with_interval, tiles
from skt_desktop.tables.dataset import Dataset
from skt_desktop.validation.estimates import find_estimate, is_guessing

MOST_REASONS = 8
ON_COVER = 2
MOST_CODINGS = 2


@dataclass(frozen=True, eq=False)
class ScoredTable:
    """`why_not` is for a table that has the outcome and yet allows no `validation`."""

    model: OutcomeModel
    table: Dataset
    scores: Scores
    validation: ExternalValidation | None
    plots: Plots
    why_not: str = ""

    def predictions(self) -> pd.DataFrame:
        model, scores, target = self.model, self.scores, self.model.target
        columns: dict[str, object] = {"row": self.table.rows + 1}
        if patient := patient_column(model, self.table):
            columns["patient"] = patient.array
        if target.levels:
            places = np.where(scores.is_refused, -1, model.classes_of(np.nan_to_num(scores.predicted)))
            classes = pd.Categorical.from_codes(places, pd.Index(target.levels, dtype=str))
        if target.classes:
            columns["predicted"] = classes
            for name, values in [("risk", scores.predicted), ("low", scores.low), ("high", scores.high)]:
                columns |= {f"{name}: {label}": values[:, k] for k, label in enumerate(target.classes)}
        else:
            columns |= {"predicted": scores.predicted, "low": scores.low, "high": scores.high}
        if model.threshold:
            columns |= {"threshold": model.threshold, "predicted_class": classes}
        outcome = pd.Categorical.from_codes(
            np.zeros(len(scores.frame), dtype=np.int8), pd.Index([target.label])
        )
        return pd.DataFrame(columns | {"status": scores.status, "outcome": outcome})

    def metrics(self) -> pd.DataFrame:
        assert self.validation is not None
        named = [(each.measure.key, each) for each in self.validation.estimates]
        return metrics_table(self.model.learner.name, named, self.validation.class_estimates)

    @property
    def text(self) -> str:
        refused, flagged = int(self.scores.is_refused.sum()), int(self.scores.is_flagged.sum())
        count, label = self.table.row_count, self.model.target.label
        text = f"Scored {count - refused:,} of {counted(count, 'row')} of '{self.table.name}' for {label}."
        return (
            text
            + f" Flagged {flagged:,} of those." * bool(flagged)
            + f" Refused {refused:,}." * bool(refused)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [*_reasons("Refused", self.scores.refusals), *_reasons("Flagged", self.scores.flags)]
        notes += [*self.table.notes, *(change.public or change.text for change in self.table.recipe)]
        if self.validation and (count := self.validation.without_outcome):
            notes.append(
                f"The validation leaves out {counted(count, 'row')} with no outcome that the model knows."
            )
        return tuple(notes)

    @property
    def cautions(self) -> tuple[str, ...]:
        """About the table, and then about any validation."""
        return (*self._about_codings(), *(self._about_validation(self.validation) if self.validation else ()))

    @property
    def warning(self) -> str:
        """All the cautions, since no other page lists them."""
        return wary_of(cautions, len(cautions)) if (cautions := self.cautions) else ""

    def _about_codings(self) -> list[str]:
        if not (found := self.scores.miscoded):
            return []
        notes = [f"{each.text}: {each.hint}." for each in found[:MOST_CODINGS]]
        if others := [each.column for each in found[MOST_CODINGS:]]:
            notes.append(f"The same goes for {listed(others)}.")
        it = "it" if len(found) == 1 else "them"
        return [f"{' '.join(notes)} If so, the model misreads these patients: code {it} as in training."]

    def _about_validation(self, found: ExternalValidation) -> tuple[str, ...]:
        target = self.model.target
        y, notes = found.held_out.observed, []
        if is_guessing(found.estimates):
            notes.append("On these patients it is not clearly better than guessing.")
        if refused := int(self.scores.is_refused.sum()):
            notes.append(
                f"{counted(refused, 'row')} ({percent(refused / self.table.row_count)}) could not be scored."
            )
        fewest = (
            int(np.bincount(y.astype(np.intp), minlength=len(target.levels)).min())
            if target.levels
            else len(y)
        )
        if fewest < ENOUGH_TO_TEST:
            what = "rows of each class, and the rarest here" if target.levels else "rows, and this"
            notes.append(f"A precise validation needs about {ENOUGH_TO_TEST} {what} has {fewest:,}.")
        return (*notes, *about_calibration(target, found.estimates, found.class_estimates))

    def sections(self, cover: Collection[Figure] | None = None) -> tuple[Section, ...]:
        """What follows the sentences. A `cover` has these figures, and has said who was scored."""
        if (found := self.validation) is None:
            return ()
        rows = tuple(
            (
                e.measure.label,
                shown_with_interval(find_estimate(found.estimates, e.measure.key)),
                own_figure(self.model, e),
            )
            for e in self.model.estimates
        )
        both = Table(
            ("Measure", "These patients (95% CI)", "When it was made (95% CI)"), rows, numeric=(1, 2)
        )
        lead = [Paragraph(scored_on(found.held_out))] * (cover is None)
        measures = measures_section(found.held_out, found.estimates)
        rules = Paragraph(f"{summary_rule(found.held_out.plan)} {threshold_rule(found.held_out)}".strip())
        return (
            Section("External validation", (*lead, both)),
            plots_section(
                found.held_out, {k: each for k, each in self.plots.items() if each not in (cover or ())}
            ),
            replace(measures, blocks=(rules, *measures.blocks[1:])),
            *classes_sections(found.held_out, found.class_estimates),
        )

    def report(self, paper: Paper = Paper.A4) -> Report:
        assert self.validation is not None
        model, held_out = self.model, self.validation.held_out
        cover: list[Block] = [Paragraph(f"{self.text} {scored_on(held_out)}")]
        cover.append(Tiles(tiles(self.validation.estimates, held_out)))
        cover += [Paragraph(self.warning, is_warning=True)] * bool(self.cautions)
        layout = LAYOUTS[model.target.kind]
        figures = arranged(self.plots, dict.fromkeys([*layout.cover, *layout.performance]))[:ON_COVER]
        cover.append(Figures(figures))
        digest = [f"The table’s SHA-256 is {self.table.reading.digest}."] if self.table.reading else []
        rows = Section("The rows", (Bullets((self.text, *self.notes, *digest)),))
        parts = {RESULTS: [rows, *self.sections(figures), about_section(model, with_figures=False)]}
        title = f"External validation: {model.title}"
        return make_report(title, self.table.name, cover, parts, ReportOptions(paper=paper))


def _reasons(verb: str, counts: Mapping[str, int]) -> tuple[str, ...]:
    commonest = sorted(counts, key=lambda why: -counts[why])
    return Bullets.first(
        tuple(f"{verb} {counted(counts[why], 'row')}: {why}." for why in commonest), MOST_REASONS
    ).items

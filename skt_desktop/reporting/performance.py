"""How well the held-out patients were predicted: the tables, and the words beside the plots."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.plots import LAYOUTS, Plots, arranged
from skt_desktop.reporting.scheme_words import intervals_text, scored_on, summary_rule, threshold_rule
from skt_desktop.reporting.shown import (
    is_optimistic,
    meaning_of,
    metric_name,
    shown_stacked,
    shown_value,
    shown_with_interval,
    undefined_texts,
    units_of,
)
from skt_desktop.reporting.subgroups import subgroups_section
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.internal import INTERNAL_FOLDS
from skt_desktop.validation.measures import MEASURES, threshold_free
from skt_desktop.validation.schemes import BOOTSTRAP, REPEATED, SITES

_CALIBRATION = (
    "Predictions can be taken at face value where the calibration curve follows the diagonal. It is a "
    "restricted cubic spline, drawn over the middle 98% of them."
)
TRAINING_GUIDE = (
    f"For comparison, the same procedure was cross-validated in {INTERNAL_FOLDS} folds within the "
    "training patients. A model that does well there and not on the test patients does not travel; one "
    "that does well on neither never worked."
)
TRAINING_HEADER = ("Measure", "Training patients (95% CI)", "Test patients (95% CI)")
GUIDES = {
    OutcomeKind.BINARY: f"{_CALIBRATION} In the decision curve, the model helps "
    "at the risks where it lies above both treating all and treating none. Net benefit counts the true "
    "positives for each patient, less the false ones weighted by the odds of that risk. Bands hold at each "
    "point, not for the whole curve at once.",
    OutcomeKind.CLASSES: _CALIBRATION,
    OutcomeKind.CONTINUOUS: f"{_CALIBRATION} The residuals should scatter evenly around 0: "
    "a curve in them is a pattern that the model missed, and a funnel means that its error grows with the "
    "prediction.",
}


def performance_sections(findings: Findings, plots: Plots, by_fold: Sequence[Section]) -> tuple[Section, ...]:
    held_out = findings.held_out
    return (
        measures_section(held_out, findings.estimates),
        *_optimism(findings),
        *_internal(findings),
        plots_section(held_out, plots),
        *classes_sections(held_out, findings.class_estimates),
        *([subgroups_section(findings.sites, "Site by site")] if findings.sites else []),
        *by_fold,
    )


def measures_section(held_out: HeldOut, estimates: Sequence[Estimate]) -> Section:
    sentences = scored_on(held_out), summary_rule(held_out.plan), threshold_rule(held_out)
    rows = tuple(
        (
            each.measure.label,
            shown_with_interval(each)
            + ", optimistic" * (is_optimistic(each.measure, held_out) and not np.isnan(each.value)),
            meaning_of(each, held_out),
        )
        for each in estimates
    )
    blocks = (
        Paragraph(" ".join(filter(None, sentences))),
        Table(("Measure", "Value (95% CI)", "Meaning"), rows, unbroken=(0, 1)),
        Paragraph(intervals_text(held_out.plan)),
    )
    return Section(f"Performance for {held_out.target.label}", blocks)


def plots_section(held_out: HeldOut, plots: Plots) -> Section:
    kind = held_out.target.kind
    figures = Figures(arranged(plots, LAYOUTS[kind].performance))
    return Section("Performance in plots", (Paragraph(GUIDES[kind]), figures))


def classes_sections(held_out: HeldOut, estimates: Mapping[str, Sequence[Estimate]]) -> list[Section]:
    if not estimates:
        return []
    scored = held_out.scored_cohort()
    counts = (units_of(scored), *(f"{np.sum(scored.y == k):,}" for k in range(len(estimates))))
    rows = [(own[0].measure.label, *map(shown_stacked, own)) for own in zip(*estimates.values(), strict=True)]
    guide = (
        "Each class against the rest, with 95% intervals. Sensitivity is the share of its patients that were "
        "put in it, and specificity the share of the others that were not. A calibration slope of 1, an "
        "intercept of 0 and a ratio of 1 are ideal."
    )
    table = Table(("Class", *estimates), (counts, *rows), numeric=tuple(range(1, len(counts))))
    reasons = undefined_texts(each for own in estimates.values() for each in own)
    return [Section("Class by class", (Paragraph(" ".join([guide, *reasons])), table))]


def _internal(findings: Findings) -> list[Section]:
    if not findings.internal:
        return []
    table = Table(TRAINING_HEADER, training_rows(findings.internal, findings.estimates), numeric=(1, 2))
    return [Section("Training and test patients", (Paragraph(TRAINING_GUIDE), table))]


def training_rows(internal: Sequence[Estimate], tested: Sequence[Estimate]) -> tuple[tuple[str, ...], ...]:
    """A line for each measure that both have."""
    on_test = {each.measure.key: each for each in tested}
    return tuple(
        (each.measure.label, shown_with_interval(each), shown_with_interval(on_test[each.measure.key]))
        for each in internal
        if each.measure.key in on_test
    )


def _optimism(findings: Findings) -> list[Section]:
    if not findings.optimism:
        return []
    text = (
        "The apparent figure is the final model’s on its own patients. The optimism is how much better each "
        "bootstrap’s model did on its own patients than on all, on average, and is taken off (Harrell’s "
        "method). The figures above tend to be more cautious, as each bootstrap has only about 63% of "
        "the patients."
    )
    rows = tuple(
        (
            e.measure.label,
            *(shown_value(Estimate(e.measure, v)) for v in (e.apparent, e.optimism, e.corrected)),
        )
        for e in findings.optimism
    )
    table = Table(("Measure", "Apparent", "Optimism", "Corrected"), rows, numeric=(1, 2, 3))
    return [Section("Corrected for optimism", (Paragraph(text), table))]


def optimism_table(findings: Findings) -> pd.DataFrame:
    rows = [(e.measure.key, e.apparent, e.optimism, e.corrected) for e in findings.optimism]
    return pd.DataFrame(rows, columns=["metric", "apparent", "optimism", "corrected"])


def _parts(held_out: HeldOut) -> Iterator[tuple[str, HeldOut]]:
    """Each fold or, where there are repeats, each of those."""
    plan = held_out.plan
    if plan.validation.scheme == REPEATED:
        yield from ((str(r + 1), held_out.among(part)) for r, part in enumerate(held_out.rounds))
    elif not plan.is_separate:
        yield from ((name, held_out.among(held_out.fold == k)) for k, name in enumerate(plan.names))


def fold_sections(held_out: HeldOut) -> list[Section]:
    """Sites have a section of their own, and bootstraps are too many to list."""
    if held_out.plan.is_separate or held_out.plan.validation.scheme in (BOOTSTRAP, SITES):
        return []
    noun, measures = (
        held_out.plan.round_noun,
        threshold_free(held_out.target.kind),
    )
    rows = tuple(
        (name, f"{own.row_count:,}", *(shown_value(Estimate(each, own.value(each))) for each in measures))
        for name, own in _parts(held_out)
    )
    header = (noun.capitalize(), units_of(held_out.cohort), *(each.short or each.label for each in measures))
    return [Section(f"{noun.capitalize()} by {noun}", (Table(header, rows, tuple(range(1, len(header)))),))]


def folds_table(findings: Findings) -> pd.DataFrame:
    measures, noun = MEASURES[findings.cohort.target.kind], findings.plan.round_noun
    rows = [(name, own.row_count, *map(own.value, measures)) for name, own in _parts(findings.held_out)]
    return pd.DataFrame(
        rows, columns=[noun, "rows", *(metric_name(each, findings.held_out) for each in measures)]
    )

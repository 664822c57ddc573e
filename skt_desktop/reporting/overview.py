"""The first thing shown of a run: headline figures, a few sentences and the main plots."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skt_desktop.core.figures import Figure
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Tile
from skt_desktop.core.text import counted, percent
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.reporting import performance
from skt_desktop.reporting.terms import terms_figure
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.measures import Estimate


@dataclass(frozen=True)
class Overview:
    tiles: tuple[Tile, ...]
    text: str
    figures: tuple[Figure, ...]


def live_overview(held_out: HeldOut) -> Overview:
    so_far = f"{len(held_out.models)} of {held_out.validation.folds} folds"
    text = f"Predicting {held_out.cohort.target.label}. These figures are from the first {so_far}."
    return _overview(held_out, held_out.estimates(), text, held_out.models, so_far)


def final_overview(held_out: HeldOut, estimates: tuple[Estimate, ...], model: Any) -> Overview:
    terms = f" from {counted(len(model.terms_), 'term')}" if isinstance(model, HasTerms) else ""
    text = (
        f"Predicts {held_out.cohort.target.label}{terms}, in {_population(held_out.cohort)}. "
        f"Performance is by {held_out.validation.folds}-fold cross-validation, on patients that the model "
        "had not seen."
    )
    if _is_no_better_than_guessing(estimates):
        text += " It is not shown to be better than guessing."
    return _overview(held_out, estimates, text, [model], "Final model")


def _population(cohort: Cohort) -> str:
    text = counted(cohort.patient_count, "patient")
    if cohort.has_repeats:
        text = f"{len(cohort.y):,} rows from {text}"
    if cohort.target.kind is OutcomeKind.BINARY:
        events = counted(int(cohort.y.sum()), "row") if cohort.has_repeats else f"{cohort.y.sum():,.0f}"
        text += f", {events} ({percent(cohort.y.mean())}) with the event"
    return text


def _is_no_better_than_guessing(estimates: tuple[Estimate, ...]) -> bool:
    by_key = {each.measure.key: each for each in estimates}
    if "Q2" in by_key:
        return by_key["Q2"].value >= 1
    interval = by_key["auc"].interval
    return interval is not None and interval[0] <= 0.5


def _overview(
    held_out: HeldOut, estimates: tuple[Estimate, ...], text: str, models: Sequence[Any], source: str
) -> Overview:
    target, predictions = held_out.cohort.target, held_out.predictions()
    terms = [terms_figure(models, source, target)] if isinstance(models[0], HasTerms) else []
    if target.kind is OutcomeKind.BINARY:
        figures = (
            performance.roc_figure(predictions, target),
            performance.sorted_risk_figure(held_out),
            *terms,
            performance.confusion_figure(predictions, target),
        )
    else:
        figures = (performance.scatter_figure(held_out), *terms, performance.sorted_values_figure(held_out))
    return Overview(performance.tiles(estimates, predictions), text, figures)

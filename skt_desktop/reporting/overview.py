"""The first thing shown of a run: headline figures, a few sentences and the main plots."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from skt_desktop.core.figures import Figure
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.report import Tile
from skt_desktop.core.text import counted, percent
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.reporting import class_performance, performance
from skt_desktop.reporting.terms import no_terms_text, terms_figure
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.measures import Estimate

FEW_PATIENTS = 20
SUSPICIOUS_ERROR = 0.01


@dataclass(frozen=True)
class Overview:
    tiles: tuple[Tile, ...]
    text: str
    figures: tuple[Figure, ...]


def live_overview(held_out: HeldOut) -> Overview:
    so_far = f"{len(held_out.models)} of {held_out.validation.folds} folds"
    text = f"Predicting {held_out.cohort.target.label}. These figures are from the first {so_far}."
    overview = _overview(held_out, held_out.estimates(), text, held_out.models)
    subtitle = f"{so_far} · {held_out.cohort.target.label}"
    return replace(overview, figures=tuple(replace(each, subtitle=subtitle) for each in overview.figures))


def final_overview(held_out: HeldOut, estimates: tuple[Estimate, ...], model: Any) -> Overview:
    cohort = held_out.cohort
    is_empty = isinstance(model, HasTerms) and not model.terms_
    if is_empty:
        text = f"{no_terms_text(cohort.target)} The table has {_population(cohort)}."
    else:
        terms = f" from {counted(len(model.terms_), 'term')}" if isinstance(model, HasTerms) else ""
        text = f"Predicts {cohort.target.label}{terms}, in {_population(cohort)}."
    text += (
        f" Performance is by {held_out.validation.folds}-fold cross-validation, on patients that the model "
        "had not seen."
    )
    if is_empty:
        kept = ", and some kept a term" if any(each.terms_ for each in held_out.models) else ""
        text += f" Their predictions vary only because each fold’s model has its own average{kept}."
    text += _caution(cohort, {each.measure.key: each for each in estimates})
    return _overview(held_out, estimates, text, [model])


def _population(cohort: Cohort) -> str:
    text = counted(cohort.patient_count, "patient")
    if cohort.has_repeats:
        text = f"{len(cohort.y):,} rows from {text}"
    if cohort.target.kind is OutcomeKind.BINARY:
        events = counted(int(cohort.y.sum()), "row") if cohort.has_repeats else f"{cohort.y.sum():,.0f}"
        text += f", {events} ({percent(cohort.y.mean())}) with the event"
    elif cohort.target.classes:
        text += f" of {len(cohort.target.classes)} classes"
    return text


def _caution(cohort: Cohort, estimates: dict[str, Estimate]) -> str:
    if levels := cohort.target.levels:
        auc = estimates["auc"]
        error, is_guessing = 1 - auc.value, auc.interval is not None and auc.interval[0] <= 0.5
        patients = min(len(np.unique(cohort.patients[cohort.y == value])) for value in range(len(levels)))
        few = f"{counted(patients, 'patient')} in the {'smallest' if len(levels) > 2 else 'smaller'} class"
    else:
        error, is_guessing = estimates["Q2"].value, estimates["Q2"].value >= 1
        patients = cohort.patient_count
        few = counted(patients, "patient")
    if is_guessing:
        return " It is not shown to be better than guessing."
    if patients < FEW_PATIENTS:
        return f" With only {few}, these figures are rough."
    return (
        " It is nearly perfect: check that no predictor gives the outcome away."
        if error < SUSPICIOUS_ERROR
        else ""
    )


def _overview(
    held_out: HeldOut, estimates: tuple[Estimate, ...], text: str, models: Sequence[Any]
) -> Overview:
    target = held_out.cohort.target
    terms = [terms_figure(models, target)] if isinstance(models[0], HasTerms) else []
    if target.kind is OutcomeKind.BINARY:
        predictions = held_out.predictions()
        figures = (
            performance.roc_figure(predictions, target),
            performance.sorted_risk_figure(held_out),
            *terms,
            performance.confusion_figure(predictions, target),
        )
    elif target.classes:
        figures = (
            class_performance.roc_figure(held_out),
            class_performance.own_risk_figure(held_out),
            *terms,
            class_performance.confusion_figure(held_out),
        )
    else:
        figures = (performance.scatter_figure(held_out), *terms, performance.sorted_values_figure(held_out))
    return Overview(performance.tiles(estimates, held_out), text, figures)

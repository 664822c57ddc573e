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
from skt_desktop.learners.records import History
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.reporting import class_performance, performance
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.fit_account import convergence_notes
from skt_desktop.reporting.importance import importance_figure
from skt_desktop.reporting.rates import s_curve_figure
from skt_desktop.reporting.terms import no_terms_text, terms_figure
from skt_desktop.reporting.tuning import history_figure, tuning_figure
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.target import Target
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.measures import Estimate, find_estimate, is_guessing

FEW_PATIENTS = 20
NO_SKILL = 0.999
SUSPICIOUS_ERROR = 0.01


@dataclass(frozen=True)
class Overview:
    tiles: tuple[Tile, ...]
    text: str
    figures: tuple[Figure, ...]


def live_overview(held_out: HeldOut) -> Overview:
    target, models = held_out.cohort.target, held_out.models
    so_far = f"{len(models)} of {held_out.validation.folds} folds"
    text = f"Predicting {target.label}. These figures are from the first {so_far}."
    own = []
    if isinstance(models[0], HasTerms):
        own = [terms_figure(models, target)]
    elif history := models[-1].account_.history:
        own = [history_figure(history, target, "")]
    elif tuning := models[-1].account_.tuning:
        own = [tuning_figure(tuning, target, "")]
    overview = _overview(held_out, held_out.estimates(), text, models[0], own)
    subtitle = f"{so_far} · {target.label}"
    return replace(overview, figures=tuple(replace(each, subtitle=subtitle) for each in overview.figures))


def with_history(earlier: Overview | None, history: History, target: Target, source: str) -> Overview:
    """The live overview so far, with the loss of the network that is now in training."""
    figure = history_figure(history, target, source)
    if earlier is None:
        return Overview(
            (), f"Predicting {target.label}. The best candidate so far is drawn as it trains.", (figure,)
        )
    return replace(
        earlier, figures=tuple(figure if each.title == figure.title else each for each in earlier.figures)
    )


def final_overview(findings: Findings) -> Overview:
    held_out, model, cohort = findings.held_out, findings.model, findings.cohort
    is_empty = findings.is_readable and not model.terms_
    if is_empty:
        text = f"{no_terms_text(cohort.target)} The table has {population(cohort)}."
    else:
        inputs = (
            (len(model.terms_), "term") if findings.is_readable else (len(cohort.predictors), "predictor")
        )
        text = f"Predicts {cohort.target.label} from {counted(*inputs)}, in {population(cohort)}."
    text += (
        f" Performance is by {held_out.validation.folds}-fold cross-validation, on patients that the model "
        "had not seen."
    )
    if is_empty:
        kept = ", and some kept a term" if any(each.terms_ for each in held_out.models) else ""
        text += f" Their predictions vary only because each fold’s model has its own average{kept}."
    text = " ".join([text + _caution(cohort, findings.estimates), *convergence_notes(findings)])
    own = [terms_figure([model], cohort.target)] if findings.is_readable else []
    if findings.importance:
        own = [importance_figure(findings.importance, cohort.target)]
    return _overview(held_out, findings.estimates, text, model, own)


def population(cohort: Cohort) -> str:
    text = counted(cohort.patient_count, "patient")
    if cohort.has_repeats:
        text = f"{len(cohort.y):,} rows from {text}"
    if cohort.target.kind is OutcomeKind.BINARY:
        events = counted(int(cohort.y.sum()), "row") if cohort.has_repeats else f"{cohort.y.sum():,.0f}"
        text += f", {events} ({percent(cohort.y.mean())}) with the event"
    elif cohort.target.classes:
        text += f" of {len(cohort.target.classes)} classes"
    return text


def _caution(cohort: Cohort, estimates: Sequence[Estimate]) -> str:
    if levels := cohort.target.levels:
        error = 1 - find_estimate(estimates, "auc").value
        patients = min(len(np.unique(cohort.patients[cohort.y == value])) for value in range(len(levels)))
        few = f"{counted(patients, 'patient')} in the {'smallest' if len(levels) > 2 else 'smaller'} class"
    else:
        error = find_estimate(estimates, "Q2").value
        patients = cohort.patient_count
        few = counted(patients, "patient")
    if is_guessing(estimates):
        return " It is not shown to be better than guessing."
    if cohort.target.event and find_estimate(estimates, "brier").value > NO_SKILL * cohort.y.var():
        return " It ranks the patients, but its risks are no more accurate than giving everyone the average."
    if patients < FEW_PATIENTS:
        return f" With only {few}, these figures are rough."
    return (
        " It is nearly perfect: check that no predictor gives the outcome away."
        if error < SUSPICIOUS_ERROR
        else ""
    )


def _overview(
    held_out: HeldOut, estimates: tuple[Estimate, ...], text: str, model: Any, own: Sequence[Figure]
) -> Overview:
    target = held_out.cohort.target
    if target.kind is OutcomeKind.BINARY:
        predictions = held_out.predictions()
        figures = (
            performance.roc_figure(predictions, target),
            (s_curve_figure if isinstance(model, LinearPredictor) else performance.sorted_risk_figure)(
                held_out
            ),
            *own,
            performance.confusion_figure(predictions, target),
        )
    elif target.classes:
        figures = (
            class_performance.roc_figure(held_out),
            class_performance.own_risk_figure(held_out),
            *own,
            class_performance.confusion_figure(held_out),
        )
    else:
        figures = (performance.scatter_figure(held_out), *own, performance.sorted_values_figure(held_out))
    return Overview(performance.tiles(estimates, held_out), text, figures)

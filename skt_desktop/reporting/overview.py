"""The first thing shown of a run: headline figures, a few sentences and the main plots."""

from dataclasses import dataclass, replace

import numpy as np

from skt_desktop.core.figures import Figure
from skt_desktop.core.report import Tile
from skt_desktop.core.text import counted, percent
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.learners.records import History
from skt_desktop.learners.reduction import OnComponents
from skt_desktop.reporting.cautions import cautions
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.plots import LAYOUTS, OWN, Plots, arranged, at_threshold, draw
from skt_desktop.reporting.roc_plots import roc_figure
from skt_desktop.reporting.scheme_words import scored_on
from skt_desktop.reporting.shown import population, shown_value, tiles, unit_of
from skt_desktop.reporting.terms import no_terms_text, terms_figure
from skt_desktop.reporting.tuning import history_figure, tuning_figure
from skt_desktop.tables.target import Target
from skt_desktop.validation.estimates import Estimate, find_estimate
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.measures import HEADLINE, measures_of


@dataclass(frozen=True)
class Overview:
    tiles: tuple[Tile, ...]
    text: str
    figures: tuple[Figure, ...]
    cautions: tuple[str, ...] = ()


def live_overview(held_out: HeldOut) -> Overview:
    target, models, plan = held_out.target, held_out.models, held_out.plan
    held_out, layout = held_out.among(held_out.fold < len(models)), LAYOUTS[target.kind].summary
    so_far = f"{len(models)} of {len(plan.names)} {plan.noun}s"
    source = f"all {len(models)} {plan.noun}s" if len(models) == len(plan.names) else f"the first {so_far}"
    plots = draw(held_out, (name for name in layout if name != "roc"))
    if target.levels:
        plots["roc"] = roc_figure(held_out, with_band=False)
    if isinstance(models[0], HasTerms):
        plots[OWN] = terms_figure(models, target)
    elif history := models[-1].account_.history:
        plots[OWN] = history_figure(history, target, "")
    elif tuning := models[-1].account_.tuning:
        plots[OWN] = tuning_figure(tuning, target, "")
    estimates = tuple(Estimate(each, held_out.value(each)) for each in measures_of(target.kind, HEADLINE))
    figures = arranged(at_threshold(plots, held_out), layout)
    return Overview(
        tiles(estimates, held_out),
        f"Predicting {target.label}. These figures are from {source}.",
        tuple(replace(each, subtitle=f"{so_far} · {target.label}", handle=None) for each in figures),
    )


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


def final_overview(findings: Findings, plots: Plots) -> Overview:
    held_out, model, cohort = findings.held_out, findings.model, findings.cohort
    if findings.is_readable and not model.terms_:
        sentences = [
            no_terms_text(cohort.target),
            f"It learned from {population(cohort)}.",
            scored_on(held_out),
        ]
        if folds := findings.fold_models:
            kept = ", and some kept a term" if any(each.terms_ for each in folds) else ""
            noun = held_out.plan.noun
            sentences.append(
                f"Their predictions vary only because each {noun}’s model has its own average{kept}."
            )
    else:
        inputs = (
            (len(model.terms_), "term") if findings.is_readable else (len(cohort.predictors), "predictor")
        )
        step = f"{model.phrase} of " if isinstance(model, OnComponents) else ""
        start = f"Predicts {cohort.target.label} from {step}{counted(*inputs)}, in {population(cohort)}."
        sentences = [start, scored_on(held_out), *_how_well(findings)]
    sentences += ["Simulated data are no evidence about patients."] * cohort.target.is_simulated
    figures = arranged(plots, LAYOUTS[cohort.target.kind].summary)
    return Overview(tiles(findings.estimates, held_out), " ".join(sentences), figures, cautions(findings))


def _how_well(findings: Findings) -> list[str]:
    target, estimates, unit = findings.cohort.target, findings.estimates, unit_of(findings.held_out.cohort)
    if target.classes:
        return [
            f"It puts {percent(find_estimate(estimates, 'accuracy').value)} of {unit}s in their own class."
        ]
    if not target.event:
        r2 = find_estimate(estimates, "r2").value
        explained = f", and explain {percent(r2)} of the variance" if r2 > 0 else ""
        return [
            f"Its predictions are off by {shown_value(find_estimate(estimates, 'mae'))} on "
            f"average{explained}."
        ]
    if np.isnan(area := estimates[0].value):
        return []
    return [f"A {unit} with the event gets a higher risk than one without in {percent(area)} of pairs."]

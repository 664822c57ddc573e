"""Each term's plots, along its predictors' own units, and the words that say how to read them."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, percent
from skt_desktop.learners.explanation import Effect
from skt_desktop.reporting.curves import draw_single
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.grids import where_patients_are
from skt_desktop.reporting.scores import by_score, margins_of, scale_name, scores_of
from skt_desktop.reporting.surfaces import draw_surfaces, with_own_terms
from skt_desktop.reporting.terms import no_terms_text, term_name
from skt_desktop.tables.target import Target

MOST_PREDICTORS = 3
ENOUGH_SURFACES = 48


@dataclass(frozen=True)
class Gallery:
    guide: str
    figures: tuple[Figure, ...] = ()


def drawable_effects(findings: Findings) -> dict[int, Effect]:
    """By their position among the terms."""
    return {j: by_score(e) for j, e in enumerate(findings.effects) if len(e.predictors) <= MOST_PREDICTORS}


def effect_gallery(findings: Findings, monitor: Monitor = UNWATCHED) -> Gallery:
    """Every axis covers the strongest single effect, so that a weak one looks weak."""
    target, model, frame = findings.cohort.target, findings.model, findings.frame
    if not model.terms_:
        return Gallery(f"{no_terms_text(target)} There are no effects to draw.")
    effects = {}
    for j, effect in drawable_effects(findings).items():
        monitor.check()
        effects[j] = where_patients_are(effect, j, model, frame)
    singles = np.concatenate([[0.0], *(e.values.ravel() for e in effects.values() if len(e.grids) == 1)])
    scale = Axis(f"Change in {scale_name(target)}", covers=(singles.min(), singles.max()))

    figures, drawn, surfaces = [], [], 0
    for j, effect in effects.items():
        monitor.check()
        if len(effect.grids) == 1:
            drawings = [("", draw_single(effect, frame[effect.predictors[0]], scale, scores_of(target)))]
        elif surfaces < ENOUGH_SURFACES:
            joint = with_own_terms(effect, list(effects.values()))
            drawings = draw_surfaces(joint, frame, scale, scores_of(target))
            surfaces += len(drawings)
        else:
            continue
        drawn.append(effect)
        share = f"{percent(model.term_shares_[j])} of variation"
        figures += [
            Figure(
                f"{j + 1}. {term_name(effect.predictors)}",
                f"{share} · {target.label}",
                *drawing,
                caption=caption,
            )
            for caption, drawing in drawings
        ]
    omissions = _omissions(len(model.terms_) - len(effects), len(effects) - len(drawn))
    return Gallery(" ".join([*_guide(drawn, target), *omissions]), tuple(figures))


def _guide(effects: list[Effect], target: Target) -> list[str]:
    sizes = {len(effect.predictors) for effect in effects}
    if target.classes:
        scale = "each class’s score, which raises its risk as it rises above the others’."
    else:
        scale = "the log-odds of the event." if target.event else f"the predicted {target.column}."
    sentences = [f"Each plot shows what one term adds to {scale} 0 is the cohort’s average."]
    if any(len(effect.grids) == 1 and margins_of(effect.sd) is not None for effect in effects):
        sentences.append("Bands and whiskers are 95% intervals.")
    elif 1 in sizes:
        sentences.append("This method gives no intervals.")
    if sizes - {1}:
        sentences.append(
            "An interaction is drawn jointly with its predictors’ smaller terms, and is blank where there "
            "were no patients."
        )
    if 3 in sizes:
        sentences.append("A triple is drawn at a few values of one predictor, on one scale.")
    return [*sentences, "Effects are associations, not causes."]


def _omissions(too_large: int, too_many: int) -> list[str]:
    sentences = []
    if too_large:
        sentences.append(
            f"{counted(too_large, 'term')} of more than {MOST_PREDICTORS} predictors cannot be drawn."
        )
    if too_many:
        sentences.append(f"Not drawn, but in effects.csv: the weakest {counted(too_many, 'interaction')}.")
    return sentences

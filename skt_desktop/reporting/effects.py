"""Each term's plots, along its predictors' own units, and the words that say how to read them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Cells
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, listed, percent
from skt_desktop.learners.explanation import Effect, HasTerms
from skt_desktop.reporting.curves import draw_single
from skt_desktop.reporting.findings import Findings
from skt_desktop.reporting.grids import where_patients_are
from skt_desktop.reporting.scores import by_score, margins_of, scale_name, scores_of
from skt_desktop.reporting.surfaces import draw_surfaces, joint_effect
from skt_desktop.reporting.terms import no_terms_text, term_name
from skt_desktop.tables.columns import Column
from skt_desktop.tables.target import Target

MOST_PREDICTORS = 3
ENOUGH_SURFACES = 48
SLIGHT_RATIO = 0.05
NOT_WHOLE = "Not the whole effect"


@dataclass(frozen=True)
class Gallery:
    guide: str
    figures: tuple[Figure, ...] = ()


def empty_gallery(target: Target) -> Gallery:
    return Gallery(f"{no_terms_text(target)} There are no effects to draw.")


def drawable_effects(findings: Findings) -> dict[int, Effect]:
    """By their position among the terms."""
    return {j: by_score(e) for j, e in enumerate(findings.effects) if len(e.predictors) <= MOST_PREDICTORS}


def effect_gallery(findings: Findings, monitor: Monitor = UNWATCHED) -> Gallery:
    """Every axis covers the strongest single effect, so that a weak one looks weak."""
    target, model, frame = findings.cohort.target, findings.model, findings.frame
    if not model.terms_:
        return empty_gallery(target)
    effects = {}
    for j, effect in drawable_effects(findings).items():
        monitor.check()
        effects[j] = where_patients_are(effect, j, model, frame)
    singles = np.concatenate([[0.0], *(e.values.ravel() for e in effects.values() if len(e.grids) == 1)])
    scale = Axis(f"Change in {scale_name(target)}", covers=(singles.min(), singles.max()))

    figures, drawn, surfaces = [], [], 0
    for j, effect in effects.items():
        monitor.check()
        own = [i for i, each in effects.items() if set(each.predictors) < set(effect.predictors)]
        # Jointly, a slight interaction would look as strong as its predictors' own effects.
        is_slight = bool(model.term_shares_[j] < SLIGHT_RATIO * model.term_shares_[own].sum())
        included = [] if is_slight else own
        if len(effect.grids) == 1:
            drawings = [("", draw_single(effect, frame[effect.predictors[0]], scale, scores_of(target)))]
        elif surfaces < ENOUGH_SURFACES:
            joint = joint_effect(effect, [effects[i] for i in included])
            up = replace(scale, label=f"Joint change in {scale_name(target)}") if included else scale
            drawings = draw_surfaces(joint, frame, up, scores_of(target))
            surfaces += len(drawings)
        else:
            continue
        drawn.append(effect)
        title = f"{j + 1}. {term_name(effect.predictors)}"
        subtitle = f"{percent(model.term_shares_[j])} of variation · {target.label}"
        note = _note(model, j, included, is_slight=is_slight)
        columns = [column for name in effect.predictors if (column := findings.dataset.find(name))]
        figures += [
            Figure(
                title,
                subtitle,
                _captioned(x, columns),
                _captioned(y, columns),
                marks,
                caption=caption,
                note=note,
            )
            for caption, (x, y, marks) in drawings
        ]
    omissions = _omissions(len(model.terms_) - len(effects), len(effects) - len(drawn))
    guide = " ".join([*_guide(drawn, figures, target), *omissions])
    return Gallery(guide, _on_one_scale(figures, float(np.abs(singles).max())))


def _captioned(axis: Axis, columns: list[Column]) -> Axis:
    """An axis that a predictor names shows that predictor's label and unit."""
    for column in sorted(columns, key=lambda each: -len(each.name)):
        if axis.label == column.name or axis.label.startswith(f"{column.name} ("):
            return replace(axis, label=column.caption + axis.label.removeprefix(column.name))
    return axis


def _note(model: HasTerms, term: int, included: Sequence[int], *, is_slight: bool) -> str:
    """What a plot holds besides its term, and where the rest of its predictors' effect is."""
    predictors = set(model.terms_[term])
    rest = [
        i for i, other in enumerate(model.terms_) if predictors & set(other) and i not in (term, *included)
    ]
    sentences = ["A slight interaction, drawn alone."] if is_slight else []
    if included:
        share = percent(model.term_shares_[term])
        sentences.append(f"Joint effect with {_numbered(included)}. The {share} is the interaction alone.")
    if rest:
        sentences.append(f"{NOT_WHOLE}: see also {_numbered(rest)}.")
    return " ".join(sentences)


def _numbered(terms: Sequence[int]) -> str:
    return f"{'term' if len(terms) == 1 else 'terms'} {listed([str(j + 1) for j in terms], quote='')}"


def _on_one_scale(figures: Sequence[Figure], least: float) -> tuple[Figure, ...]:
    """A colour means the same in every heat map, and is full no sooner than at `least`."""
    maps = [mark for figure in figures for mark in figure.marks if isinstance(mark, Cells)]
    limit = max([least, *(float(np.nanmax(np.abs(mark.values), initial=0)) for mark in maps)])
    return tuple(
        replace(each, marks=tuple(replace(m, limit=limit) if isinstance(m, Cells) else m for m in each.marks))
        for each in figures
    )


def _guide(effects: list[Effect], figures: list[Figure], target: Target) -> list[str]:
    sizes = {len(effect.predictors) for effect in effects}
    if target.classes:
        scale = "each class’s score, which raises its risk as it rises above the others’."
    else:
        scale = "the log-odds of the event." if target.event else f"the predicted {target.column}."
    sentences = [f"Each plot shows what one term adds to {scale} 0 is the cohort’s average."]
    if any("low" in mark.columns() for figure in figures for mark in figure.marks):
        sentences.append("Bands and whiskers are 95% intervals.")
    elif any(margins_of(effect.sd) is None for effect in effects):
        sentences.append("This method gives no intervals.")
    if any(NOT_WHOLE in figure.note for figure in figures):
        sentences.append(
            "Where a predictor is in several terms, read their plots together: it may fall in one and still "
            "rise overall."
        )
    if any(isinstance(mark, Cells) for figure in figures for mark in figure.marks):
        sentences.append("Heat maps share one scale, and are blank where there were no patients.")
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
        sentences.append(
            f"Not drawn: the weakest {counted(too_many, 'interaction')}. SKT can export every effect as "
            "effects.csv."
        )
    return sentences

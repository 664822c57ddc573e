"""How far the outcome's classes separate on the components, with LDA's projection for comparison."""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.text import counted, percent
from skt_desktop.learners.exploring.minkowski import centres_of
from skt_desktop.reporting.exploring.explored import Explored
from skt_desktop.reporting.exploring.plane import cloud_of
from skt_desktop.reporting.exploring.tints import column_tint
from skt_desktop.reporting.projection import in_strips
from skt_desktop.validation.separation import FOLDS, one_row_each, predicted_share, separation

MOST_DISCRIMINATED = 1000
"""With more columns, LDA is given the leading principal components instead."""
VERDICTS = {0.9: "separate well", 0.75: "separate in part", 0.0: "overlap widely"}
CLEARLY_MORE = 0.1
CHANCE_RATIO = 6
FEWEST_PATIENTS = 10


def parting_text(explored: Explored, shown: list[int], monitor: Monitor) -> str:
    scene, scores, lda = explored.scene, explored.components.scores, explored.discriminants
    if scene.outcome is None:
        return "" if scene.roles.outcome else "Choose an outcome to see how far its classes separate."
    target, y = scene.outcome.target, scene.outcome.y
    if not target.levels:
        if len(rows := one_row_each(y, scene.patients)) < FEWEST_PATIENTS:
            return f"Too few patients have a value of {target.column} to judge how the components follow it."
        share = percent(predicted_share(scores[:, shown][rows], y[rows]))
        return (
            f"A plane through these components predicts {share} of the variance of {target.label} "
            "(cross-validated)."
        )
    if lda is None or not (here := separation(scores[:, shown], y, len(target.levels), lda.rows, monitor)):
        return f"A class of {target.column} has too few patients to judge how far the classes separate."
    verdict = next(words for least, words in VERDICTS.items() if here.auc >= least)
    verdict = verdict if here.is_beyond_chance else "separate no more than chance could"
    text = (
        f"Here the classes of {target.column} {verdict}: "
        f"AUC {here.auc:.2f}, against {lda.auc:.2f} for LDA on {_lda_inputs(explored)} (both "
        "cross-validated)."
    )
    telling = _shares_between(scores[lda.rows], y[lda.rows].astype(np.intp))
    # Of many components, one will always seem to tell a few patients apart.
    chance = CHANCE_RATIO * len(target.levels) / len(lda.rows)
    if telling.max() > telling[shown].max() + max(CLEARLY_MORE, chance):
        text += f" They differ more along {explored.components.names[telling.argmax()]}."
    return text


def _shares_between(scores: Floats, classes: Integers) -> Floats:
    """For each component, the share of its variance that lies between the classes."""
    means = centres_of(scores, classes, int(classes.max()) + 1, 2)[classes]
    return means.var(axis=0) / scores.var(axis=0).clip(1e-300)


def _lda_inputs(explored: Explored) -> str:
    return (
        "the leading principal components"
        if explored.scene.X.shape[1] > MOST_DISCRIMINATED
        else "all predictors"
    )


def discriminant_sections(explored: Explored) -> list[Section]:
    scene, lda = explored.scene, explored.discriminants
    if lda is None or scene.outcome is None:
        return []
    target, tint = scene.outcome.target, column_tint(scene, None)
    low, high = np.quantile(lda.places, [0.05, 0.95], axis=0)
    places = lda.places.clip(2 * low - high, 2 * high - low)
    strays = int((places != lda.places)[:, :2].any(axis=1).sum())
    note = f"Drawn at the edge: {counted(strays, 'point')} from far outside." * bool(strays)
    if places.shape[1] > 1:
        across, up = Axis("Discriminant 1"), Axis("Discriminant 2")
    else:
        places = np.column_stack([places, in_strips(scene.outcome.y[lda.rows])])
        across, up = Axis("Discriminant"), Axis(target.column, categories=target.levels)
    marks = (cloud_of(scene, places, lda.rows, tint),)
    figure = Figure("LDA projection", f"Held out · {target.label}", across, up, marks, note=note)
    text = (
        f"The components know nothing of the outcome. LDA, given {_lda_inputs(explored)}, looks for the "
        "directions that best part its classes. Each patient is placed by a model that had not seen them, "
        f"in {FOLDS} folds. An AUC of 0.5 is guessing and 1 is "
        f"perfect{'; it is the mean of each class against the rest' * (len(target.levels) > 2)}."
    )
    if len(lda.rows) < np.count_nonzero(~np.isnan(scene.outcome.y)):
        text += (
            f" It is judged on {len(lda.rows):,} of the rows, drawn at random and each from a different "
            "patient."
        )
    return [Section("LDA, for comparison", (Paragraph(text), Figures((figure,))))]

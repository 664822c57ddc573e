"""The map of which predictors interact."""

from collections import defaultdict
from itertools import permutations

import numpy as np

from skt_desktop.core.figures import Figure, matrix_axes
from skt_desktop.core.marks import Cells
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.core.text import listed, percent
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.reporting.terms import is_at_limit
from skt_desktop.tables.target import Target

MOST_MAPPED = 10


def interactions_section(model: HasTerms, target: Target) -> Section:
    together: dict[tuple[str, str], float] = defaultdict(float)
    for term, share in zip(model.terms_, model.term_shares_, strict=True):
        for pair in permutations(term, 2):
            together[pair] += share
    if not together:
        return Section("Interactions", (Paragraph(_why_none(model)),))
    text = "Two predictors interact where the effect of one depends on the other."
    if len(together) == 2:
        pair, share = together.popitem()
        text += f" The model has one such pair, {listed(pair[::-1])}, with {percent(share)} of its variation."
        return Section("Interactions", (Paragraph(text),))
    text += (
        " Each cell is the share of the model’s variation in the terms that hold both; a term of three "
        "counts in each of its pairs."
    )
    return Section("Interactions", (Paragraph(text), Figures((_map(together, target),))))


def _why_none(model: HasTerms) -> str:
    if getattr(model, "interactions", None) == "none":
        return "None were looked for, because interactions were switched off."
    if is_at_limit(model):
        return "The model has none, but it reached its limit on terms. Allow more terms to look for them."
    return (
        "The model kept none, so it treats each predictor’s effect as the same whatever the others’ values. "
        "An interaction too weak to show in this many patients may still exist."
    )


def _map(together: dict[tuple[str, str], float], target: Target) -> Figure:
    """The predictors come in the order of their strongest pairs."""
    ranked = list(
        dict.fromkeys(name for pair in sorted(together, key=lambda p: -together[p]) for name in pair)
    )
    names = tuple(ranked[:MOST_MAPPED])
    shares = np.array([[np.nan if a == b else together.get((a, b), 0.0) for b in names] for a in names])
    places = np.arange(len(names), dtype=float)
    cells = Cells(
        key="share (%)",
        x=places,
        y=places,
        values=100 * shares,
        texts=tuple(percent(share) if share > 0 else "" for share in shares.ravel()),
        blank="same predictor",
    )
    cut = f", strongest {len(names)} of {len(ranked)}" if len(names) < len(ranked) else ""
    axes = matrix_axes(names, "Second predictor", "First predictor")
    return Figure(f"Which predictors interact{cut}", f"Final model · {target.label}", *axes, (cells,))

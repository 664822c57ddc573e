"""The terms of a readable model, ranked."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from skt_desktop.core.figures import Axis, Bars, Figure
from skt_desktop.core.report import Table
from skt_desktop.core.text import percent
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.tables.target import Target

MOST_BARS = 10


def term_name(predictors: Sequence[str]) -> str:
    return " × ".join(predictors)


def no_terms_text(target: Target) -> str:
    same = "risks" if target.classes else "risk" if target.event else "value"
    return (
        f"No predictor helped to predict {target.label}, so the model has no terms and gives every patient "
        f"the same {same}."
    )


def terms_figure(models: Sequence[HasTerms], target: Target) -> Figure:
    """The strongest terms, by their mean share over `models`."""
    shares: dict[tuple[str, ...], float] = defaultdict(float)
    for model in models:
        for term, share in zip(model.terms_, model.term_shares_, strict=True):
            shares[term] += share / len(models)
    strongest = sorted(shares, key=lambda term: -shares[term])[:MOST_BARS]
    values = np.array([shares[term] for term in strongest])
    return Figure(
        "Terms" if len(strongest) == len(shares) else f"Strongest {MOST_BARS} of {len(shares)} terms",
        f"Final model · {target.label}",
        Axis("Share of the model’s variation (%)", covers=(0, 112 * values.max(initial=0))),
        Axis("", categories=tuple(map(term_name, strongest))),
        (Bars(key="share", values=100 * values, texts=tuple(map(percent, values))),) if shares else (),
        empty_text="No predictor helped, so the model has no terms.",
    )


def times_chosen(models: Sequence[HasTerms]) -> Counter[tuple[str, ...]]:
    return Counter(term for model in models for term in model.terms_)


def terms_table(model: HasTerms, fold_models: Sequence[HasTerms]) -> Table:
    chosen = times_chosen(fold_models)
    rows = tuple(
        (f"{rank}. {term_name(term)}", percent(share), f"{chosen[term]} of {len(fold_models)}")
        for rank, (term, share) in enumerate(zip(model.terms_, model.term_shares_, strict=True), start=1)
    )
    return Table(("Term", "Share of variation", "Chosen in folds"), rows, numeric=(1, 2))

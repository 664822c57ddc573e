"""The terms of a readable model, ranked."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Bars
from skt_desktop.core.report import Table
from skt_desktop.core.settings import named_predictors
from skt_desktop.core.text import TIMES, listed, percent
from skt_desktop.learners.explanation import HasTerms
from skt_desktop.learners.supanova2006.record import HasSelection
from skt_desktop.tables.target import Target
from skt_desktop.validation.plan import Plan

MOST_BARS = 10
CHOSEN = "Chosen in validation"
FORCED = "always included"


def term_name(predictors: Sequence[str]) -> str:
    return TIMES.join(predictors)


def forced_terms(model: HasTerms) -> set[tuple[str, ...]]:
    """The terms that a setting names, so that the data had no say in their being kept."""
    return {(name,) for _, name in named_predictors(type(model), vars(model))}


def is_at_limit(model: HasTerms) -> bool:
    """Whether the model has as many terms as the user allowed."""
    limit = getattr(model, "max_terms", None)
    kept = model.selection_.terms if isinstance(model, HasSelection) else model.terms_
    return limit is not None and len(kept) >= limit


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
    forced = sorted(map(term_name, forced_terms(models[0])))
    return Figure(
        "Terms" if len(strongest) == len(shares) else f"Strongest {MOST_BARS} of {len(shares)} terms",
        f"Final model · {target.label}",
        Axis("Share of the model’s variation (%)", covers=(0, 124 * values.max(initial=0))),
        Axis("", categories=tuple(map(term_name, strongest))),
        (Bars(key="share", values=100 * values, texts=tuple(map(percent, values))),) if shares else (),
        empty_text="No predictor helped, so the model has no terms.",
        note=f"{FORCED.capitalize()}: {listed(forced, most=3)}." if forced else "",
    )


def times_chosen(models: Sequence[HasTerms]) -> Counter[tuple[str, ...]]:
    return Counter(term for model in models for term in model.terms_)


def chosen_guide(plan: Plan) -> str:
    """For beside the column of how often each term was chosen."""
    where = "The validation here is that within the training patients. " * plan.is_separate
    return (
        f"{where}Be wary of a term that few of the validation’s models chose: it may be chance, or may stand "
        "in for a similar predictor."
    )


def terms_table(model: HasTerms, fold_models: Sequence[HasTerms]) -> Table:
    chosen, forced = times_chosen(fold_models), forced_terms(model)
    rows = tuple(
        (
            f"{rank}. {term_name(term)}",
            percent(share),
            *[FORCED if term in forced else f"{chosen[term]} of {len(fold_models)}"] * bool(fold_models),
        )
        for rank, (term, share) in enumerate(zip(model.terms_, model.term_shares_, strict=True), start=1)
    )
    return Table(("Term", "Share of variation", *[CHOSEN] * bool(fold_models)), rows, numeric=(1, 2))

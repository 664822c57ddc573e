"""Whether the whole procedure beats what it scores once the outcomes are shuffled among the patients."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import DataError, SktError
from skt_desktop.core.groups import first_rows
from skt_desktop.core.monitor import Monitor
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.cross_validation import cross_validated
from skt_desktop.validation.folds import most_folds
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.intervals import ROUNDING
from skt_desktop.validation.measures import MEASURES, Measure
from skt_desktop.validation.plan import Plan, dealt
from skt_desktop.validation.schemes import K_FOLD

USUAL_SHUFFLES = 199
ATTEMPTS = 20


@dataclass(frozen=True, eq=False)
class PermutationTest:
    """`plan` is the validation that both `observed` and the `shuffled` scores come from."""

    plan: Plan
    wanted: int
    measure: Measure
    observed: float
    shuffled: Floats

    @property
    def as_good(self) -> int:
        sign = 1 if self.measure.is_higher_better else -1
        return int(np.sum(sign * (self.shuffled - self.observed) > -ROUNDING))

    @property
    def p(self) -> float:
        """The real outcomes count as one of the shuffles, so it is never 0 (Phipson and Smyth, 2010)."""
        return (1 + self.as_good) / (1 + len(self.shuffled))


def permutation_test(
    model: Any, held_out: HeldOut, count: int, monitor: Monitor
) -> Iterator[PermutationTest]:
    """Yields the state after each shuffle. Repeats and bootstraps give way to one cross-validation."""
    plan, measure = held_out.plan, MEASURES[held_out.target.kind][0]

    def score(plan: Plan, monitor: Monitor) -> float:
        return float(cross_validated(model, plan, monitor).value(measure))

    if plan.scores_rows_once:
        plan, observed = replace(plan, index=held_out.index, fold=held_out.fold), held_out.value(measure)
    else:
        folds = min(plan.validation.folds, most_folds(plan.cohort)[0])
        plan = dealt(replace(plan.validation, scheme=K_FOLD, folds=folds), plan.cohort)
        observed = score(plan, monitor.part(0, 0))
    if np.isnan(observed):
        raise DataError(f"The {measure.label} is undefined on these patients, so there is nothing to test.")
    random, scores = np.random.default_rng(plan.validation.seed), []
    for k in range(count):
        part = monitor.part(k / count, (k + 1) / count, f"Shuffle {k + 1} of {count}")
        for attempt in range(1, ATTEMPTS + 1):
            try:
                scores.append(score(_shuffled(plan, random), part))
                break
            except SktError as error:
                if attempt == ATTEMPTS:
                    raise DataError(f"The shuffled outcomes could not be fitted. {error}") from None
        yield PermutationTest(plan, count, measure, float(observed), np.array(scores))


def _shuffled(plan: Plan, random: np.random.Generator) -> Plan:
    """Folds that were dealt are dealt afresh. Given ones stay, and outcomes move only within them."""
    everyone = np.zeros(len(plan.cohort.y), dtype=np.intp)
    if plan.is_separate:
        is_scored = np.isin(np.arange(len(plan.tested.y)), plan.index)
        tested = shuffle_outcomes(plan.tested, is_scored.astype(np.intp), random)
        return replace(plan, cohort=shuffle_outcomes(plan.cohort, everyone, random), tested=tested)
    if plan.validation.scheme == K_FOLD:
        return dealt(plan.validation, shuffle_outcomes(plan.cohort, everyone, random))
    cohort = shuffle_outcomes(plan.cohort, plan.fold[np.argsort(plan.index)], random)
    return replace(plan, cohort=cohort, tested=cohort)


def shuffle_outcomes(cohort: Cohort, strata: Integers, random: np.random.Generator) -> Cohort:
    """Each patient takes another's outcomes, in their order, stretched over their own number of rows."""
    units = cohort.together
    order, sizes = np.argsort(units, kind="stable"), np.bincount(units)
    starts, strata = np.cumsum(sizes) - sizes, strata[first_rows(units)]
    donors = np.empty(len(sizes), dtype=np.intp)
    donors[np.argsort(strata, kind="stable")] = np.lexsort([random.random(len(sizes)), strata])
    own = units[order]
    along = (np.arange(len(own)) - starts[own] + 0.5) / sizes[own]
    y = np.empty_like(cohort.y)
    y[order] = cohort.y[order][starts[donors[own]] + (along * sizes[donors[own]]).astype(np.intp)]
    if any(not (y == value).any() for value in np.unique(cohort.y) if cohort.target.levels):
        raise DataError(
            "A rare class is lost among patients with unlike numbers of rows. Merge it with another."
        )
    return replace(cohort, y=y)

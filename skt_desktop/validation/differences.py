"""Paired differences between learners that were scored on the same held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import stdtr, stdtrit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.groups import count_groups
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.validation.estimates import Estimate, find_estimate, is_guessing
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.intervals import ROUNDING, is_by_delong, with_interval
from skt_desktop.validation.measures import COMPARED, Measure, measures_of
from skt_desktop.validation.roc import delong_difference

LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Scored:
    """A learner's estimates of the measures that are compared, with each one's resamples."""

    held_out: HeldOut
    estimates: tuple[Estimate, ...]
    samples: Mapping[str, Floats]

    @staticmethod
    def of(held_out: HeldOut, monitor: Monitor = UNWATCHED) -> Scored:
        samples, estimates = {}, []
        for measure in measures_of(held_out.target.kind, COMPARED):
            monitor.check()
            samples[measure.key] = held_out.value(measure, resampled=True)
            estimates.append(with_interval(held_out, measure, samples[measure.key]))
        return Scored(held_out, tuple(estimates), samples)

    @cached_property
    def by_fold(self) -> dict[str, Floats]:
        folds = [self.held_out.among(self.held_out.fold == k) for k in np.unique(self.held_out.fold)]
        return {e.measure.key: np.array([fold.value(e.measure) for fold in folds]) for e in self.estimates}

    def estimate(self, measure: Measure) -> Estimate:
        return find_estimate(self.estimates, measure.key)


@dataclass(frozen=True)
class Difference:
    """The first learner's measure minus the second's.

    `p` and the interval allow for which patients were scored. `adjusted_p` also allows for which were trained
    on, and is Holm's over all the pairs. It `is_clear` only if the first learner is better than guessing.
    """

    first: str
    second: str
    estimate: Estimate
    p: float
    adjusted_p: float
    is_clear: bool = False

    def from_side_of(self, name: str) -> Difference:
        if name == self.first:
            return self
        low, high = self.estimate.interval or (np.nan, np.nan)
        estimate = Estimate(self.estimate.measure, -self.estimate.value, (-high, -low))
        return replace(self, first=self.second, second=self.first, estimate=estimate)


def ranked(scored: Mapping[str, Scored], measure: Measure) -> list[str]:
    """The best first."""
    sign = -1 if measure.is_higher_better else 1
    return sorted(
        scored, key=lambda name: np.nan_to_num(sign * scored[name].estimate(measure).value, nan=np.inf)
    )


def differences(scored: Mapping[str, Scored], measure: Measure) -> list[Difference]:
    """For every pair, with the one first that is better by the outcome's leading measure."""
    leading = next(iter(scored.values())).estimates[0].measure
    found = [_difference(scored, *pair, measure) for pair in combinations(ranked(scored, leading), 2)]
    adjusted = holm(np.array([each.adjusted_p for each in found]))
    return [
        replace(each, adjusted_p=p, is_clear=p < LEVEL and not is_guessing(scored[each.first].estimates))
        for each, p in zip(found, adjusted.tolist(), strict=True)
    ]


def holm(p: Floats) -> Floats:
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def _difference(scored: Mapping[str, Scored], first: str, second: str, measure: Measure) -> Difference:
    one, other = scored[first], scored[second]
    held_out, value = one.held_out, one.estimate(measure).value - other.estimate(measure).value
    if np.isnan(value):
        return Difference(first, second, Estimate(measure, value, (value, value)), np.nan, 1.0)
    if is_by_delong(held_out, measure):
        variance = delong_difference(held_out.observed, held_out.predicted, other.held_out.predicted)[1]
        error, freedom = variance**0.5, np.inf
    else:
        changes = one.samples[measure.key] - other.samples[measure.key]
        changes = changes[np.isfinite(changes)]
        error = changes.std(ddof=1) if len(changes) > 1 else np.nan
        freedom = count_groups(held_out.patients) - 1.0
    margin = float(stdtrit(freedom, 0.975) * error)
    between = _error_between_folds(one.by_fold[measure.key] - other.by_fold[measure.key], held_out)
    widened = np.fmax(error, between)
    p, widened_p = (
        1.0 if abs(value) < ROUNDING else float(2 * stdtr(freedom, -abs(value) / max(each, ROUNDING)))
        for each in (error, widened)
    )
    return Difference(first, second, Estimate(measure, value, (value - margin, value + margin)), p, widened_p)


def _error_between_folds(changes: Floats, held_out: HeldOut) -> float:
    """Nadeau and Bengio's (2003), which allows for the rows that the folds' training sets share."""
    tested, changes = len(held_out.index) / len(changes), changes[np.isfinite(changes)]
    if len(changes) < 2:
        return np.nan
    return float(changes.std(ddof=1) * np.sqrt(1 / len(changes) + tested / (len(held_out.cohort.y) - tested)))

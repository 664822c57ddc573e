"""Paired differences between learners that were scored on the same held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import stdtr, stdtrit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.measures import Estimate, Measure, find_estimate, is_guessing
from skt_desktop.validation.resampling import percentile_interval, resample_weights
from skt_desktop.validation.roc import delong_difference

LEVEL = 0.05
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Scored:
    """`estimates` have their intervals. `samples` has each measure's resamples, unless it is by DeLong."""

    held_out: HeldOut
    estimates: tuple[Estimate, ...]
    samples: Mapping[str, Floats]

    @cached_property
    def by_fold(self) -> dict[str, Floats]:
        held_out = self.held_out
        folds = [held_out.estimates(held_out.fold == k) for k in range(held_out.validation.folds)]
        return {
            own[0].measure.key: np.array([each.value for each in own]) for own in zip(*folds, strict=True)
        }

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

    def from_side_of(self, name: str) -> "Difference":
        if name == self.first:
            return self
        low, high = self.estimate.interval or (np.nan, np.nan)
        estimate = Estimate(self.estimate.measure, -self.estimate.value, (-high, -low))
        return replace(self, first=self.second, second=self.first, estimate=estimate)


def with_intervals(held_out: HeldOut, estimates: tuple[Estimate, ...], monitor: Monitor) -> Scored:
    """Every learner meets the same resamples. A measure that never varies in them gets no interval."""
    cohort = held_out.cohort
    predictions = held_out.class_predictions() if cohort.target.classes else held_out.predictions()
    measures = [each.measure for each in estimates if each.interval is None or cohort.has_repeats]
    parts = [
        [measure.compute(replace(predictions, weights=weights)) for measure in measures]
        for weights in resample_weights(cohort.patients, held_out.validation.seed, monitor)
    ]
    samples = dict(zip((measure.key for measure in measures), np.hstack(parts), strict=True))

    def completed(estimate: Estimate) -> Estimate:
        low, high = estimate.interval or percentile_interval(samples[estimate.measure.key])
        return replace(estimate, interval=(low, high) if high - low > ROUNDING else None)

    return Scored(held_out, tuple(map(completed, estimates)), samples)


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
    cohort, value = one.held_out.cohort, one.estimate(measure).value - other.estimate(measure).value
    if measure.key in one.samples:
        changes = one.samples[measure.key] - other.samples[measure.key]
        changes = changes[np.isfinite(changes)]
        error, freedom = changes.std(ddof=1) if len(changes) > 1 else np.nan, cohort.patient_count - 1.0
    else:
        error, freedom = (
            delong_difference(cohort.y, one.held_out.predicted, other.held_out.predicted)[1] ** 0.5,
            np.inf,
        )
    margin = float(stdtrit(freedom, 0.975) * error)
    widened = np.fmax(error, _error_between_folds(one.by_fold[measure.key] - other.by_fold[measure.key]))
    p, widened_p = (
        1.0 if abs(value) < ROUNDING else float(2 * stdtr(freedom, -abs(value) / max(each, ROUNDING)))
        for each in (error, widened)
    )
    return Difference(first, second, Estimate(measure, value, (value - margin, value + margin)), p, widened_p)


def _error_between_folds(changes: Floats) -> float:
    """Nadeau and Bengio's (2003), which allows for the rows that the folds' training sets share."""
    folds, changes = len(changes), changes[np.isfinite(changes)]
    return (
        float(changes.std(ddof=1) * np.sqrt(1 / len(changes) + 1 / (folds - 1)))
        if len(changes) > 1
        else np.nan
    )

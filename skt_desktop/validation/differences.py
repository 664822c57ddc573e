"""Paired differences between learners that were scored on the same held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.special import stdtr, stdtrit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.validation.cross_validation import HeldOut
from skt_desktop.validation.measures import Estimate, Measure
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

    def estimate(self, measure: Measure) -> Estimate:
        return next(each for each in self.estimates if each.measure is measure)


@dataclass(frozen=True)
class Difference:
    """The first learner's measure minus the second's. `adjusted_p` is Holm's, over all the pairs."""

    first: str
    second: str
    estimate: Estimate
    p: float
    adjusted_p: float = np.nan

    @property
    def is_clear(self) -> bool:
        return self.adjusted_p < LEVEL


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
    adjusted = holm(np.array([each.p for each in found]))
    return [replace(each, adjusted_p=p) for each, p in zip(found, adjusted, strict=True)]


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
    p = 1.0 if abs(value) < ROUNDING else float(2 * stdtr(freedom, -abs(value) / max(error, ROUNDING)))
    return Difference(first, second, Estimate(measure, value, (value - margin, value + margin)), p)

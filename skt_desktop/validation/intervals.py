"""A measure's 95% interval, in the manner that suits it and the scheme."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from skt_desktop.core.arrays import Floats
from skt_desktop.core.groups import count_groups
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.held_out import HeldOut, weighted_mean
from skt_desktop.validation.measures import Measure
from skt_desktop.validation.roc import delong_interval
from skt_desktop.validation.schemes import SITES

Z = float(ndtri(0.975))
ROUNDING = 1e-12
FEWEST_FOR_AUC = 10
"""With fewer patients in a class, or with no overlap, the AUC's variance cannot be trusted. It is then
at most that of a share of as many pairs as the smaller class has (Birnbaum and Klose, 1957)."""
FEWEST_SITES = 3
"""With fewer, how sites vary cannot be estimated."""


def estimates_of(
    held_out: HeldOut, measures: Iterable[Measure], monitor: Monitor = UNWATCHED
) -> tuple[Estimate, ...]:
    estimates = []
    for measure in measures:
        monitor.check()
        estimates.append(with_interval(held_out, measure, held_out.value(measure, resampled=True)))
    return tuple(estimates)


def is_by_delong(held_out: HeldOut, measure: Measure) -> bool:
    return measure.key == "auc" and _are_independent(held_out)


def _are_independent(held_out: HeldOut) -> bool:
    return len(held_out.rounds) == 1 and not held_out.cohort.has_repeats


def with_interval(held_out: HeldOut, measure: Measure, samples: Floats) -> Estimate:
    """`samples` are its values in the resamples. A measure that never varies in them gets no interval.

    Only the summary of whole sites allows for how sites vary: a subgroup's interval is for these sites.
    """
    is_by_site = held_out.plan.validation.scheme == SITES and held_out.row_count == len(held_out.cohort.y)
    is_averaged = len(held_out.rounds) > 1 and not measure.is_pooled
    values, weights = held_out.by_round(measure) if is_by_site or is_averaged else np.empty((2, 0))
    value = float(weighted_mean(values, weights) if is_averaged else held_out.value(measure))
    if np.isnan(value):
        return Estimate(measure, value)
    low, high = _within(held_out, measure, value, samples[np.isfinite(samples)])
    if is_by_site and (margin := _margin_between_sites(values, weights, value)):
        low, high = np.clip([min(low, value - margin), max(high, value + margin)], *measure.limits)
    interval = (float(low), float(high)) if high - low > ROUNDING else None
    return Estimate(measure, value, interval, int(np.isnan(values).sum()) * is_averaged)


def _within(held_out: HeldOut, measure: Measure, value: float, samples: Floats) -> tuple[float, float]:
    """For other patients like these."""
    p = held_out.predictions()
    if measure.among:
        return wilson(value, _rows_in_effect(held_out, measure, value, samples))
    if measure.error and _are_independent(held_out):
        margin = Z * measure.error(p)
        return value - margin, value + margin
    if measure.mean_of:
        # Each share's own limits are combined, as in Newcombe's (1998) interval for a difference.
        shares = [
            (each, held_out.value(each), held_out.value(each, resampled=True)) for each in measure.mean_of(p)
        ]
        gaps = [
            np.subtract(_within(held_out, m, own, drawn[np.isfinite(drawn)]), own) for m, own, drawn in shares
        ]
        below, above = np.linalg.norm(gaps, axis=0) / len(shares)
        return value - below, value + above
    low, high = percentiles(samples, count_groups(held_out.patients)) if len(samples) else (value, value)
    if measure.key != "auc":
        return low, high
    p = p if measure.of_class is None else p.risks_of(measure.of_class)
    if is_by_delong(held_out, measure):
        low, high = delong_interval(p.observed, p.predicted)
    sizes = np.array([count_groups(held_out.patients[p.observed == side]) for side in np.unique(p.observed)])
    if sizes.min() >= FEWEST_FOR_AUC and high - low > ROUNDING:
        return low, high
    least, most = wilson(value, sizes.min() if len(sizes) == 2 else len(sizes) ** 2 / np.sum(1 / sizes))
    return np.fmin(low, least), np.fmax(high, most)


def percentiles(samples: Floats, patients: int) -> Floats:
    """Along the last axis. The tails are thinned as Student's t widens an interval (Hesterberg, 2015)."""
    freedom = max(patients - 1, 1)
    tail = ndtr(-stdtrit(freedom, 0.975) * np.sqrt(patients / freedom))
    return np.quantile(samples, [tail, 1 - tail], axis=-1)


def wilson(share: Any, count: Any) -> tuple[Any, Any]:
    pull = Z**2 / count
    middle, half = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.clip((middle - half) / (1 + pull), 0, share), np.clip((middle + half) / (1 + pull), share, 1)


def _rows_in_effect(held_out: HeldOut, measure: Measure, share: float, samples: Floats) -> float:
    """How many independent rows would give the share's variance (Korn and Graubard, 1998)."""
    assert measure.among is not None
    among = measure.among(held_out.predictions())
    rows = among.sum() * held_out.row_count / len(among)
    if not held_out.cohort.has_repeats:
        return rows
    if (variance := samples.var()) < ROUNDING:
        return min(count_groups(held_out.patients[among]), rows)
    return min(share * (1 - share) / variance, rows)


def _margin_between_sites(values: Floats, weights: Floats, value: float) -> float:
    """Student's, for a weighted mean of sites that are themselves a sample (Hartung and Knapp, 2001)."""
    weights, values = weights[~np.isnan(values)], values[~np.isnan(values)]
    if len(values) < FEWEST_SITES:
        return 0.0
    variance = np.average((values - value) ** 2, weights=weights) / (len(values) - 1)
    return float(stdtrit(len(values) - 1, 0.975) * np.sqrt(variance))

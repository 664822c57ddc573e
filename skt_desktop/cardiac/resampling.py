"""Any sample rate, or uneven time stamps, onto the pipeline's rate."""

from fractions import Fraction

import numpy as np
from scipy import interpolate

from skt_desktop.cardiac.filtering import running_median, without_gaps
from skt_desktop.cardiac.takes import RATE_HZ
from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.libraries import signal

EVEN_WITHIN_S = 0.0006
"""Stamps that were rounded to a millisecond."""
ON_TIME_S = 0.003
ARRIVAL_SPAN = 101
STEP_SPAN, STEP_DOUBT = 100, 0.0005
STRAIGHT_SHARE = 0.98
GAP_S = 0.03
STUCK_S = 1.5


def at_usual_rate(values: Floats, rate_hz: float) -> Floats:
    """(channels, samples), each less its first value. A gap stays one, and a stuck sensor makes one."""
    values = _without_stuck(values, round(STUCK_S * rate_hz))
    gaps, filled = np.isnan(values), without_gaps(values)
    # An offset would come out of the resampling with a ripple on it.
    result, ratio = filled - filled[:, :1], Fraction(RATE_HZ / rate_hz).limit_denominator(2000)
    if ratio != 1:
        result = signal.resample_poly(result, ratio.numerator, ratio.denominator, axis=1, padtype="edge")
    if gaps.any():
        nearest = np.round(np.arange(result.shape[1]) / float(ratio)).astype(int)
        result[gaps.take(nearest, axis=1, mode="clip")] = np.nan
    return result


def _without_stuck(values: Floats, length: int) -> Floats:
    """With a gap wherever one value lasts that long, if it fills one of the stretches that are looked at."""
    count = values.shape[1] // length
    is_stuck = np.ptp(values[:, : count * length].reshape(len(values), count, length), axis=2) == 0
    if not is_stuck.any():
        return values
    result = values.copy()
    for row in np.flatnonzero(is_stuck.any(axis=1)):
        runs = np.append(0, np.diff(values[row]) != 0).cumsum()
        result[row, np.bincount(runs)[runs] >= length] = np.nan
    return result


def _lasts(stamps: Floats) -> Integers:
    """The last of the samples that share each stamp."""
    return np.flatnonzero(np.diff(stamps, append=np.inf))


def usual_step(stamps: Floats) -> float:
    """Over many samples, so that stamps that are rounded or bunched give it too."""
    if len(counts := _lasts(stamps)) < 2:
        return 0.0
    span = max(min(round(STEP_SPAN * len(counts) / len(stamps)), len(counts) // 10), 1)
    steps = (stamps[counts[span:]] - stamps[counts[:-span]]) / (counts[span:] - counts[:-span])
    middle = np.quantile(steps, 0.5, method="lower")
    return float(steps[np.abs(steps - middle) <= 0.01 * abs(middle)].mean())


def _from_arrivals(stamps_s: Floats, step: float) -> Floats:
    """The sampling clock. A sample can arrive late but never early, so lateness that is later made up was a
    backlog, and lateness that stays is a loss of samples.
    """
    # The last stamp may be that of a packet which the file holds only in part.
    counts, lasts = np.arange(len(stamps_s)), _lasts(stamps_s)[:-1]
    # With the step a little short, no error in it can look like lateness that is made up.
    line, late = (1 - STEP_DOUBT) * step * counts, np.empty(len(counts))
    span = round(ARRIVAL_SPAN * len(lasts) / len(counts)) | 1
    late[lasts] = own = running_median((stamps_s - line)[lasts], span)
    prompt = lasts[own <= np.minimum.accumulate(own[::-1])[::-1] + ON_TIME_S]
    if len(prompt) < 3:
        return stamps_s[0] + step * counts
    times, fitted = line[prompt] + late[prompt], np.ones(len(prompt), dtype=bool)
    for _ in range(2):
        straight = np.polyval(np.polyfit(prompt[fitted], times[fitted] - times[0], 1), counts) + times[0]
        errors = np.abs(times - straight[prompt])
        fitted = errors <= np.quantile(errors, STRAIGHT_SHARE)
    return (
        straight if errors[fitted].max() <= 2 * ON_TIME_S else line + np.interp(counts, prompt, late[prompt])
    )


def evenly_spaced(values: Floats, stamps_s: Floats) -> tuple[Floats, float, float]:
    """The values at even steps, with their rate and the time of the first.

    Stamps that repeat cannot be a sampling clock's: they are rounded, or say when the samples arrived.
    """
    counts, step = np.arange(len(stamps_s)), usual_step(stamps_s)
    if (np.diff(stamps_s) <= 0).any():
        stamps_s = _from_arrivals(stamps_s, step)
    slope, start = np.polyfit(counts, stamps_s - stamps_s[0], 1) + np.array([0, stamps_s[0]])
    if np.abs(stamps_s - start - slope * counts).max() <= EVEN_WITHIN_S:
        return values, float(1 / slope), float(start)
    times, firsts = np.unique(stamps_s, return_index=True)
    even, known = np.arange(times[0], times[-1] + step / 1000, step), values[:, firsts]
    result = interpolate.CubicSpline(times, without_gaps(known), axis=1)(even)
    later = np.searchsorted(times, even).clip(1, len(times) - 1)
    result[np.isnan(known)[:, later] | (np.diff(times)[later - 1] > max(GAP_S, 2.5 * step))] = np.nan
    return result, 1 / step, float(times[0])

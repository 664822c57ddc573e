"""Any sample rate, or uneven time stamps, onto the pipeline's rate."""

from fractions import Fraction

import numpy as np
from scipy import interpolate, ndimage, signal

from skt_desktop.cardiac.filtering import without_gaps
from skt_desktop.cardiac.takes import RATE_HZ
from skt_desktop.core.arrays import Floats

EVEN_WITHIN_S = 0.0006
"""Stamps that were rounded to a millisecond."""
ON_TIME_S = 0.003
ARRIVAL_SPAN = 101
STEP_SPAN, STEP_DOUBT = 100, 0.0005
STRAIGHT_SHARE = 0.98
GAP_S = 0.03


def at_usual_rate(values: Floats, rate_hz: float) -> Floats:
    """(channels, samples), each less its first value. A gap stays a gap."""
    gaps, filled = np.isnan(values), without_gaps(values)
    # An offset would come out of the resampling with a ripple on it.
    result, ratio = filled - filled[:, :1], Fraction(RATE_HZ / rate_hz).limit_denominator(2000)
    if ratio != 1:
        result = signal.resample_poly(result, ratio.numerator, ratio.denominator, axis=1, padtype="edge")
    if gaps.any():
        result[gaps.take(np.round(np.arange(result.shape[1]) / float(ratio)).astype(int), 1, mode="clip")] = (
            np.nan
        )
    return result


def usual_step(stamps: Floats) -> float:
    """Over many samples, so that stamps that are rounded or bunched give it too."""
    span = max(min(STEP_SPAN, len(stamps) // 10), 1)
    spans = stamps[span:] - stamps[:-span]
    middle = np.quantile(spans, 0.5, method="lower")
    return float(spans[np.abs(spans - middle) <= 0.01 * abs(middle)].mean()) / span


def _from_arrivals(stamps_s: Floats, step: float) -> Floats:
    """The sampling clock. A sample can arrive late but never early, so lateness that is later made up was a
    backlog, and lateness that stays is a loss of samples.
    """
    counts = np.arange(len(stamps_s))
    # With the step a little short, no error in it can look like lateness that is made up.
    line = (1 - STEP_DOUBT) * step * counts
    late = ndimage.median_filter(stamps_s - line, ARRIVAL_SPAN, mode="nearest")
    prompt = counts[late <= np.minimum.accumulate(late[::-1])[::-1] + ON_TIME_S]
    times, fitted = (line + late)[prompt], np.ones(len(prompt), dtype=bool)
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

"""Filters. Each runs forwards and backwards, so that it moves no peak."""

from functools import cache

import numpy as np
from scipy import fft, ndimage

from skt_desktop.cardiac.takes import RATE_HZ, STEP_MS, samples
from skt_desktop.core.arrays import Floats
from skt_desktop.core.libraries import signal

HIGH_PASS_HZ, LOW_PASS_HZ = 0.3, 70
MAINS_HZ = (50, 60)
HARMONICS = 3
NOTCH_WIDTH_HZ = 2
MAINS_PROMINENCE = 3
MAINS_SAMPLE_MS = 20_000
PADDING_MS = 1500


def without_gaps(values: Floats) -> Floats:
    """With a straight line across each gap, and zeros for a channel that has no value."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    filled = np.where(gaps, 0.0, values)
    for row, gap in zip(filled, gaps, strict=True):
        if gap.any() and not gap.all():
            row[gap] = np.interp(np.flatnonzero(gap), np.flatnonzero(~gap), row[~gap])
    return filled


def find_mains(values: Floats) -> float | None:
    """The frequency near 50 or 60 Hz whose power stands furthest above its neighbours', if one does."""
    start = values[:, : samples(MAINS_SAMPLE_MS)]
    length = fft.next_fast_len(start.shape[1], real=True)
    spectra = fft.rfft(
        np.diff(start / (np.ptp(start, axis=1, keepdims=True) + 1e-300)).astype(np.float32), length
    )
    power, hertz = spectra.real**2 + spectra.imag**2, fft.rfftfreq(length, 1 / RATE_HZ)
    found = []
    for mains in MAINS_HZ:
        away = np.abs(hertz - mains)
        is_near, is_beside = away < 1, (away > 1.5) & (away < 5)
        if is_near.any() and is_beside.any():
            # Each channel in its own scale, or an ECG in counts would drown a field in teslas.
            beside = power[:, is_beside].mean(axis=1, keepdims=True)
            heights = (power[:, is_near] / np.where(beside > 0, beside, np.inf)).mean(axis=0)
            centre_hz = np.average(hertz[is_near], weights=(heights / (heights.max() or 1)) ** 2 + 1e-9)
            found.append((float(heights.mean()), round(float(centre_hz), 2)))
    prominence, best = max(found, default=(0, None))
    return best if prominence > MAINS_PROMINENCE else None


def cleaned(values: Floats, mains_hz: float | None) -> Floats:
    return _both_ways(_cleaning_filter(mains_hz), values, PADDING_MS)


def band_passed(values: Floats, low_hz: float, high_hz: float) -> Floats:
    return _both_ways(_band_filter(low_hz, high_hz), values, 1000 / low_hz)


def smoothed(values: Floats, sd_ms: float, *, slope: bool = False) -> Floats:
    """By a Gaussian, which cannot ring after the QRS."""
    return ndimage.gaussian_filter1d(values, sd_ms / STEP_MS, order=int(slope), mode="nearest")


def running_median(values: Floats, size: int) -> Floats:
    """Mirrored at the ends.

    SciPy's own mirror reads past an array of half the size; see
    https://github.com/scipy/scipy/issues/22586.
    """
    reach = size // 2
    padded = np.pad(values, reach, "reflect")
    return ndimage.median_filter(padded, size, mode="nearest")[reach : reach + len(values)]


def _both_ways(sections: Floats, values: Floats, padding_ms: float) -> Floats:
    # A mirror keeps the level, where the usual padding would make a step of a QRS at the very end.
    padding = min(samples(padding_ms), values.shape[1] - 2)
    both = np.hstack([values[:, padding:0:-1], values, values[:, -2 : -padding - 2 : -1]])
    # No filter here passes a constant, so each can start at rest. `sosfiltfilt` is slow to work that out.
    for _ in range(2):
        both = signal.sosfilt(sections, both - both[:, :1])[:, ::-1]
    return both[:, padding : padding + values.shape[1]]


@cache
def _cleaning_filter(mains_hz: float | None) -> Floats:
    notched = [mains_hz * k for k in range(1, HARMONICS + 1)] if mains_hz else []
    return np.vstack(
        [
            signal.butter(2, HIGH_PASS_HZ, "highpass", fs=RATE_HZ, output="sos"),
            signal.butter(4, LOW_PASS_HZ, fs=RATE_HZ, output="sos"),
            *(np.concatenate(signal.iirnotch(each, each / NOTCH_WIDTH_HZ, fs=RATE_HZ)) for each in notched),
        ]
    )


@cache
def _band_filter(low_hz: float, high_hz: float) -> Floats:
    return signal.butter(2, (low_hz, high_hz), "bandpass", fs=RATE_HZ, output="sos")

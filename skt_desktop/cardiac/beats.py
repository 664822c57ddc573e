"""Finding the beats from the energy of all channels, which no channel's sign can change."""

import numpy as np
from scipy import ndimage, signal

from skt_desktop.cardiac.filtering import band_passed, smoothed
from skt_desktop.cardiac.takes import samples
from skt_desktop.core.arrays import Booleans, Floats, Integers

QRS_BAND_HZ = (6, 25)
QRS_SD_MS = 25
REFRACTORY_MS = 220
STRETCH_MS = 2000
"""Holds a beat at any rate above 30 a minute."""
STRETCHES = 7
LEAST_SHARE = 0.3
ECHO_MS, ECHO_SHARE = 400, 0.7


def qrs_energy(values: Floats) -> Floats:
    """A channel counts by how far its beats stand above its background, whatever its size.

    None counts for much more than in its usual beat, so that a jump in one lead is no beat.
    """
    power = band_passed(values, *QRS_BAND_HZ) ** 2
    coarse = power[:, ::4]
    background = np.median(coarse, axis=1)
    tops = np.median(_stretch_tops(coarse, samples(STRETCH_MS) // 4), axis=1)
    scales = tops + 100 * background
    weights = np.divide(1, scales, out=np.zeros_like(scales), where=scales > 0)
    return np.sqrt(smoothed(weights @ np.minimum(power, 1.5 * tops[:, None]), QRS_SD_MS))


def find_beats(energy: Floats) -> Integers:
    """The peaks that reach a share of the usual one nearby, less those that are a beat's P or T wave."""
    peaks = signal.find_peaks(energy, distance=samples(REFRACTORY_MS))[0]
    tops = _stretch_tops(energy, samples(STRETCH_MS))
    usual = np.maximum(ndimage.median_filter(tops, STRETCHES, mode="mirror"), LEAST_SHARE * np.median(tops))
    floor = np.quantile(energy, 0.25)
    heights, levels = (
        energy[peaks] - floor,
        usual[np.minimum(peaks // samples(STRETCH_MS), len(tops) - 1)] - floor,
    )
    is_tall = heights > LEAST_SHARE * levels
    peaks, heights, levels = peaks[is_tall], heights[is_tall], levels[is_tall]
    return peaks[~_are_echoes(peaks, heights, levels)]


def _are_echoes(peaks: Integers, heights: Floats, levels: Floats) -> Booleans:
    """Small both for a beat and beside a close neighbour."""
    is_close = np.diff(peaks) < samples(ECHO_MS)
    neighbours = np.zeros(len(peaks))
    neighbours[1:] = heights[:-1] * is_close
    neighbours[:-1] = np.maximum(neighbours[:-1], heights[1:] * is_close)
    return heights < ECHO_SHARE * np.minimum(neighbours, levels)


def _stretch_tops(values: Floats, length: int) -> Floats:
    """The last stretch takes the remainder."""
    return np.maximum.reduceat(values, np.arange(max(values.shape[-1] // length, 1)) * length, axis=-1)

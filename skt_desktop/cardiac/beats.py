"""Finding the beats from the energy of all channels, which no channel's sign can change."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from skt_desktop.cardiac.filtering import band_passed, running_median, smoothed
from skt_desktop.cardiac.takes import RATE_HZ, samples
from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.libraries import signal

QRS_BAND_HZ = (6, 25)
QRS_SD_MS, SLOPE_SD_MS = 25, 5
REFRACTORY_MS = 220
STRETCH_MS = 2000
"""Holds a beat at any rate above 30 a minute."""
STRETCHES = 7
LEAST_SHARE = 0.3
ECHO_MS, ECHO_SHARE = 400, 0.7
T_PITCH_SHARE, T_PITCH_HZ = 0.5, 9
"""A paced QRS is far duller than its spike too, but not that dull."""
LIKE_QRS = 0.75


@dataclass(frozen=True, eq=False)
class Energy:
    """`pitch` is the slope's energy over the signal's, which is lower in a T wave than in a QRS.

    Each channel's weight is by how far its beats stand above its background, whatever its size.
    """

    values: Floats
    pitch: Floats
    weights: Floats


def qrs_energy(channels: Floats) -> Energy:
    """No channel counts for much more than in its usual beat, so that a jump in one lead is no beat."""
    band = band_passed(channels, *QRS_BAND_HZ)
    power = band**2
    coarse = power[:, ::4]
    tops = np.median(_stretch_tops(coarse, samples(STRETCH_MS) // 4), axis=1)
    scales = tops + 100 * np.median(coarse, axis=1)
    weights = np.divide(1, scales, out=np.zeros_like(scales), where=scales > 0)
    whole, slope = (
        ndimage.uniform_filter1d(weights @ each, samples(4 * QRS_SD_MS))
        for each in (power, np.diff(band, append=band[:, -1:]) ** 2)
    )
    values = np.sqrt(smoothed(weights @ np.minimum(power, 1.5 * tops[:, None]), QRS_SD_MS))
    return Energy(values, np.divide(slope, whole, out=np.zeros_like(whole), where=whole > 0), weights)


def find_beats(found: Energy) -> Integers:
    """The peaks that reach a share of the usual one nearby, less those that are a beat's P or T wave."""
    energy, pitch = found.values, found.pitch
    peaks = signal.find_peaks(energy, distance=samples(REFRACTORY_MS))[0]
    tops = _stretch_tops(energy, samples(STRETCH_MS))
    usual = np.maximum(running_median(tops, STRETCHES), LEAST_SHARE * np.median(tops))
    floor = np.quantile(energy, 0.25)
    heights, levels = energy[peaks] - floor, usual.take(peaks // samples(STRETCH_MS), mode="clip") - floor
    is_tall = heights > LEAST_SHARE * levels
    peaks, heights, levels = peaks[is_tall], heights[is_tall], levels[is_tall]
    is_t_wave = np.zeros(len(peaks), dtype=bool)
    is_t_wave[1:] = (np.diff(peaks) < samples(ECHO_MS)) & (
        pitch[peaks[1:]]
        < np.minimum(T_PITCH_SHARE * pitch[peaks[:-1]], (2 * np.pi * T_PITCH_HZ / RATE_HZ) ** 2)
    )
    peaks, heights, levels = peaks[~is_t_wave], heights[~is_t_wave], levels[~is_t_wave]
    return peaks[~_are_echoes(peaks, heights, levels)]


def steepness(average: Floats) -> Floats:
    """Over the sites of an averaged beat, and over about a QRS."""
    return np.sqrt(smoothed((smoothed(average, SLOPE_SD_MS, slope=True) ** 2).sum(axis=0), QRS_SD_MS))


def steep_places(average: Floats) -> Integers:
    """The QRS of an averaged beat, and any others like it."""
    steep = np.pad(steepness(average), 1, constant_values=-1)
    return signal.find_peaks(steep, height=LIKE_QRS * steep.max(), distance=samples(REFRACTORY_MS))[0] - 1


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

"""How well an average's odd and even halves agree, over all its sites and at each."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.cardiac.averaging import Stack
from skt_desktop.cardiac.beats import SLOPE_SD_MS
from skt_desktop.cardiac.filtering import smoothed
from skt_desktop.cardiac.takes import samples
from skt_desktop.core.arrays import Booleans, Floats

DEAD_QUALITY, NOISE_QUALITY, GOOD_QUALITY = 0.3, 0.5, 0.8
SD_MS = 3
LOUD_TIMES = 5
QRS_REACH_MS = 150
LAGGING_TIMES = 2


@dataclass(frozen=True, eq=False)
class Faults:
    """A dead site is flat, or shows no heartbeat where most do. A noisy one is far noisier than the others.

    A lagging one has its QRS much later, as the output of a recorder's own filter does.
    """

    is_dead: Booleans
    is_noisy: Booleans
    is_lagging: Booleans
    is_left_out: Booleans


def agreement(stack: Stack, sites: Booleans, *, after_qrs: bool = False) -> float:
    start = stack.centre + samples(QRS_REACH_MS) if after_qrs else 0
    odd, even = (_centred(each[sites, start:]).reshape(1, -1) for each in (stack.odd, stack.even))
    return float(_correlations(odd, even)[0])


def find_faults(stack: Stack, is_flat: Booleans, *, has_ecg: bool) -> Faults:
    odd, even, live = _centred(stack.odd), _centred(stack.even), ~is_flat
    own, noise = _correlations(odd, even), (odd - even).std(axis=1)
    is_blank, usual = (own < DEAD_QUALITY) & (np.median(own[live]) > GOOD_QUALITY), np.median(noise[live])
    is_noisy = live & (noise > np.where(is_blank, 2, LOUD_TIMES) * usual) & (own < GOOD_QUALITY)
    is_dead = is_flat | (is_blank & ~is_noisy)
    is_left_out = is_dead | (is_noisy & (own < NOISE_QUALITY))
    speed, reach = np.abs(smoothed(stack.values, SLOPE_SD_MS, slope=True)), samples(QRS_REACH_MS)
    near = speed[:, max(stack.centre - reach, 0) : stack.centre + reach].max(axis=1)
    is_lagging = has_ecg & ~is_left_out & (own > NOISE_QUALITY)
    is_lagging &= speed[:, stack.centre + reach :].max(axis=1) > LAGGING_TIMES * near
    # If most lag, it is the ECG that is out of step.
    is_lagging &= 2 * is_lagging.sum() <= (~is_left_out).sum()
    return Faults(is_dead, is_noisy, is_lagging, is_left_out | is_lagging)


def _centred(values: Floats) -> Floats:
    """And without the noise that is faster than a QRS."""
    return smoothed(values - values.mean(axis=1, keepdims=True), SD_MS)


def _correlations(odd: Floats, even: Floats) -> Floats:
    sizes = np.sqrt(np.vecdot(odd, odd) * np.vecdot(even, even))
    return np.divide(np.vecdot(odd, even), sizes, out=np.zeros_like(sizes), where=sizes > 0)

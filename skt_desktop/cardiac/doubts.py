"""The reasons to doubt a recording, in words."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from skt_desktop.cardiac import waves
from skt_desktop.cardiac.averaging import Examined, Stack, ecg_fit
from skt_desktop.cardiac.quality import GOOD_QUALITY, NOISE_QUALITY, Faults, agreement
from skt_desktop.cardiac.records import Average, Window
from skt_desktop.cardiac.rhythm import FEWEST_BEATS, Beats
from skt_desktop.cardiac.takes import STEP_MS
from skt_desktop.core.arrays import Booleans
from skt_desktop.core.text import counted, listed

LEAST_CONTRAST, CLEAR_CONTRAST = 2.5, 4
LEAST_AVERAGED_CONTRAST = 8
"""A file that is already averaged has no halves to compare, so its QRS alone must tell it from noise."""
IRREGULAR_SHARE = 0.12
WEAK_T_SDS, WEAK_T_SHARE = 3, 0.02
EDGE_MS, SHORTEST_T_MS, LONGEST_T_MS = 30, 72, 360
USUAL_BPM = (35, 190)
LIKE_ECG, LIKE_RATE, IN_STEP_MS = 0.9, 1.12, 24


def why_noise(first: Examined, stack: Stack, sites: Booleans, qrs: waves.Qrs, quality: float) -> str:
    has_t_wave = agreement(stack, sites, after_qrs=True) >= NOISE_QUALITY
    if quality < NOISE_QUALITY or (quality < GOOD_QUALITY and not has_t_wave):
        return "the average is noise: the odd and even beats do not agree"
    if qrs.contrast < (LEAST_AVERAGED_CONTRAST if first.take.is_averaged else LEAST_CONTRAST):
        return "the average is noise: no QRS stands out"
    # Noise that is averaged on its own peaks repeats there, and nowhere else.
    if not first.has_ecg and first.contrast < (LEAST_CONTRAST if has_t_wave else CLEAR_CONTRAST):
        return "the average is noise: no beats stand out, and there is no ECG to find them on"
    return ""


def about_channels(examined: Sequence[Examined], sites: Sequence[str], faults: Faults) -> list[str]:
    has_lost_ecg = any(each.take.ecg is not None and not each.has_ecg for each in examined)
    dead = [*compress(sites, faults.is_dead), *["ECG"] * has_lost_ecg]
    return [*faulty("dead", dead), *faulty("noisy", [*compress(sites, faults.is_noisy)])]


def faulty(fault: str, names: Sequence[str]) -> list[str]:
    return [f"{fault} channel{'s' * (len(names) > 1)} {listed(names, quote='')}"] if names else []


def about_rhythm(examined: Sequence[Examined], rhythms: Sequence[Beats]) -> list[str]:
    if not rhythms:
        return []
    flags, intervals = [], [each.intervals_ms for each in rhythms]
    if (fewest := min(int(each.kept.sum()) for each in rhythms)) < FEWEST_BEATS:
        flags.append(f"too few beats: only {counted(fewest, 'beat')}" + " in a position" * (len(rhythms) > 1))
    changes = np.concatenate([np.abs(np.diff(each)) / each.mean() for each in intervals])
    usual = [np.median(each) for each in intervals]
    if len(changes) and np.median(changes) > IRREGULAR_SHARE:
        flags.append("very irregular rhythm")
    elif max(usual) > LIKE_RATE * min(usual):
        flags.append("the heart rate differs between positions, which moves the T wave")
    if not USUAL_BPM[0] <= (rate := 60_000 / np.median(usual)) <= USUAL_BPM[1]:
        flags.append(f"a heart rate of {rate:.0f}, so check the sample rate")
    if min(each.contrast for each in examined) < LEAST_CONTRAST:
        flags.append("noisy: the beats hardly stand out")
    return flags


def about_positions(stacks: Sequence[Stack], whole: Stack, sites: Booleans, *, on_ecg: bool) -> list[str]:
    """Each sees the QRS from its own side, but it cannot both begin and end later there."""
    if len(stacks) < 2:
        return []
    if on_ecg and min(ecg_fit(stacks[0], each)[1] for each in stacks[1:]) < LIKE_ECG:
        return ["the ECG differs between positions, so they may be out of step"]
    owners = np.repeat(np.arange(len(stacks)), [len(each.values) - on_ecg for each in stacks])
    owns = [whole.values[sites & (owners == each)] for each in np.unique(owners[sites])]
    found = [waves.find_qrs(own, whole.centre + waves.qrs_elsewhere(own, whole.centre)) for own in owns]
    shift = max(min(a.onset - b.onset, a.end - b.end) for a in found for b in found) * STEP_MS
    return [f"the positions are about {shift:.0f} ms out of step"] * (shift > IN_STEP_MS)


def about_t_wave(average: Average, window: Window, *, has_peak: bool) -> list[str]:
    strength, last_ms = waves.rms(waves.t_waves(average)), average.times_ms[-1]
    top = strength[average.place(window.t3_ms) : average.place(window.t4_ms) + 1].max()
    ends_high = window.t4_ms > last_ms - EDGE_MS and strength[-1] > top / 2
    if ends_high or (last_ms < LONGEST_T_MS and strength[-1] > 2 * top):
        return ["the T wave may be cut off"]
    noise = waves.usual_noise(average)
    if not has_peak or top < max(
        WEAK_T_SDS * noise, WEAK_T_SHARE * waves.rms(average.values.astype(float)).max()
    ):
        return ["the T wave is too flat to place"]
    is_lopsided = min(window.peak_ms - window.t3_ms, window.t4_ms - window.peak_ms) < 1.5 * STEP_MS
    is_usual = SHORTEST_T_MS <= window.t4_ms - window.t3_ms <= LONGEST_T_MS and not is_lopsided
    return ["the T wave has an odd shape, so check its window"] * (not is_usual)

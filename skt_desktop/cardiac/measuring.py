"""A recording's takes into its averaged beat and window, with every reason to doubt them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from skt_desktop.cardiac import waves
from skt_desktop.cardiac.averaging import Examined, Stack, examine, joined, stacked
from skt_desktop.cardiac.filtering import smoothed
from skt_desktop.cardiac.records import WIDE_QRS_MS, Average, Grade, Measurement, Window
from skt_desktop.cardiac.rhythm import FEWEST_BEATS, Beats
from skt_desktop.cardiac.takes import STEP_MS, Take
from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, listed

NOISE_QUALITY, GOOD_QUALITY = 0.5, 0.8
DEAD_QUALITY = 0.3
LOUD_TIMES = 5
LEAST_CONTRAST, CLEAR_CONTRAST = 2.5, 4
IRREGULAR_SHARE = 0.12
WEAK_T_SDS = 3
SHORTEST_AFTER_MS = 200


def measure(takes: Sequence[Take], monitor: Monitor = UNWATCHED) -> Measurement:
    """Of one patient's positions. Raises DataError where they cannot be aligned."""
    examined = []
    for take in takes:
        monitor.check()
        examined.append(examine(take))
    on_ecg = _can_align(examined)
    sites = tuple(name for take in takes for name in take.sites)
    is_flat = np.concatenate([each.is_dead[: len(each.take.sites)] for each in examined])
    if is_flat.all():
        return Measurement(Grade.NOISE, ("every channel is dead",), beats=0)
    rhythms = [each.beats for each in examined if each.beats]
    counts = _counted(rhythms, is_averaged=takes[0].is_averaged)
    stacks = [stack for each in examined if (stack := stacked(each))]
    if len(stacks) < len(takes):
        where = "" if len(takes) == 1 else " in one of the positions"
        return replace(counts, flags=(f"too few beats to average{where}",))
    if not on_ecg:
        stacks = [_sites_of(stack, len(take.sites)) for stack, take in zip(stacks, takes, strict=True)]
    stack = joined(stacks, on_ecg=on_ecg)
    if (stack.values.shape[1] - stack.centre) * STEP_MS < SHORTEST_AFTER_MS:
        return replace(counts, flags=("it ends before the T wave",))

    is_dead, is_noisy = _bad_sites(stack, is_flat)
    quality = _agreement(stack.odd[~is_dead], stack.even[~is_dead])
    qrs = waves.find_qrs(stack.values[~is_dead], stack.centre)
    interval_ms = 60_000 / counts.heart_rate_bpm if counts.heart_rate_bpm else None
    average = _average(stack, sites, takes[0].unit, is_dead, qrs, interval_ms)
    counts = replace(counts, average=average, quality=quality if rhythms else None)
    if doubt := _why_noise(examined, stack, is_dead, qrs, quality):
        return replace(counts, flags=(doubt,))

    window, has_peak = waves.find_window(average, interval_ms)
    flags = [
        *[f"noisy: the odd and even beats agree by only {quality:.2f}"] * (quality < GOOD_QUALITY),
        *_channel_flags(examined, sites, is_dead & ~is_noisy, is_noisy),
        *_rhythm_flags(examined, rhythms),
        *["the T wave is too flat to place"] * (not has_peak or _is_weak(average, window)),
    ]
    remarks = [f"wide QRS ({average.qrs_width_ms:.0f} ms)"] * (average.qrs_width_ms >= WIDE_QRS_MS)
    grade = Grade.FLAGGED if flags else Grade.GOOD
    return replace(counts, grade=grade, flags=tuple(flags), remarks=tuple(remarks), window=window)


def _can_align(examined: Sequence[Examined]) -> bool:
    """Whether on the ECG."""
    if all(each.take.ecg is not None and not each.is_dead[-1] for each in examined):
        return True
    if len(examined) > 1 and not all(each.take.is_averaged for each in examined):
        raise DataError(
            "Its positions can be aligned only on an ECG, and one has none or a dead one. Name the ECG channel."
        )
    return False


def _sites_of(stack: Stack, count: int) -> Stack:
    return Stack(stack.values[:count], stack.odd[:count], stack.even[:count], stack.centre)


def _counted(rhythms: Sequence[Beats], *, is_averaged: bool) -> Measurement:
    """Noise, until it is shown to be more."""
    if not rhythms:
        return Measurement(Grade.NOISE, beats=None if is_averaged else 0)
    interval_ms = float(np.median(np.concatenate([each.intervals_ms for each in rhythms])))
    return Measurement(
        Grade.NOISE,
        beats=sum(int(each.kept.sum()) for each in rhythms),
        found=sum(len(each.times) for each in rhythms),
        heart_rate_bpm=60_000 / interval_ms,
    )


def _agreement(odd: Floats, even: Floats) -> float:
    """Their correlation over all the sites, each about its own mean."""
    odd, even = (each - each.mean(axis=-1, keepdims=True) for each in (odd, even))
    return float(np.vdot(odd, even) / (np.sqrt(np.vdot(odd, odd) * np.vdot(even, even)) or np.inf))


def _bad_sites(stack: Stack, is_flat: Booleans) -> tuple[Booleans, Booleans]:
    """Those to leave out, being flat, or blank among clear ones, or a loud noise; and the noisy ones."""
    own = np.array([_agreement(odd, even) for odd, even in zip(stack.odd, stack.even, strict=True)])
    noise, live = (stack.odd - stack.even).std(axis=1), ~is_flat
    is_loud = (noise > LOUD_TIMES * np.median(noise[live])) & (own < GOOD_QUALITY)
    is_blank = (own < DEAD_QUALITY) & (np.median(own[live]) > GOOD_QUALITY)
    return is_flat | is_blank | (is_loud & (own < NOISE_QUALITY)), is_loud & live


def _average(
    stack: Stack, sites: tuple[str, ...], unit: str, is_dead: Booleans, qrs: waves.Qrs, interval_ms: float | None
) -> Average:
    values = np.where(is_dead[:, None], np.nan, waves.levelled(stack.values, qrs)).astype(np.float32)
    noise = smoothed((stack.odd - stack.even)[:, qrs.end :] / 2, waves.T_SD_MS).std(axis=1)
    start_ms, onset_ms, end_ms = (STEP_MS * (place - qrs.r) for place in (0, qrs.onset, qrs.end))
    st_ms = waves.st_place_ms(end_ms, interval_ms or np.inf)
    return Average(sites, values, unit, noise, start_ms, (onset_ms, end_ms), st_ms)


def _why_noise(examined: Sequence[Examined], stack: Stack, is_dead: Booleans, qrs: waves.Qrs, quality: float) -> str:
    if quality < NOISE_QUALITY:
        return f"the average is noise: its halves agree by only {max(quality, 0):.2f}"
    if qrs.contrast < LEAST_CONTRAST:
        return "the average is noise: no QRS stands out"
    if _finds_own_beats(examined[0]) and examined[0].contrast < CLEAR_CONTRAST:
        # Noise that is averaged on its own peaks repeats there, and nowhere else.
        later = slice(stack.centre + round(150 / STEP_MS), None)
        if examined[0].contrast < LEAST_CONTRAST or _agreement(stack.odd[~is_dead, later], stack.even[~is_dead, later]) < NOISE_QUALITY:
            return "the average is noise: no beats stand out, and there is no ECG to find them on"
    return ""


def _finds_own_beats(examined: Examined) -> bool:
    return examined.beats is not None and (examined.take.ecg is None or bool(examined.is_dead[-1]))


def _channel_flags(examined: Sequence[Examined], sites: Sequence[str], is_dead: Booleans, is_noisy: Booleans) -> list[str]:
    has_lost_ecg = any(each.take.ecg is not None and each.is_dead[-1] for each in examined)
    faults = {"dead": [*compress(sites, is_dead), *["ECG"] * has_lost_ecg], "noisy": [*compress(sites, is_noisy)]}
    return [
        f"{fault} channel{'s' * (len(names) > 1)} {listed(names, quote='')}" for fault, names in faults.items() if names
    ]


def _rhythm_flags(examined: Sequence[Examined], rhythms: Sequence[Beats]) -> list[str]:
    if not rhythms:
        return []
    flags = []
    if (fewest := min(int(each.kept.sum()) for each in rhythms)) < FEWEST_BEATS:
        flags.append(f"too few beats: only {counted(fewest, 'beat')}" + " in a position" * (len(rhythms) > 1))
    changes = np.concatenate([np.abs(np.diff(each.intervals_ms)) / each.intervals_ms.mean() for each in rhythms])
    if len(changes) and np.median(changes) > IRREGULAR_SHARE:
        flags.append("very irregular rhythm")
    if min(each.contrast for each in examined) < LEAST_CONTRAST:
        flags.append("noisy: the beats hardly stand out")
    return flags


def _is_weak(average: Average, window: Window) -> bool:
    strength = waves.rms(waves.t_waves(average))[average.place(window.peak_ms)]
    noise = average.noise[~np.isnan(average.values[:, 0])]
    return bool(strength < WEAK_T_SDS * np.sqrt(np.mean(noise**2)))

"""A recording's takes into its averaged beat and window, with every reason to doubt them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from skt_desktop.cardiac import waves
from skt_desktop.cardiac.averaging import Examined, Stack, examine, joined, stacked
from skt_desktop.cardiac.filtering import smoothed
from skt_desktop.cardiac.quality import GOOD_QUALITY, NOISE_QUALITY, Faults, agreement, find_faults
from skt_desktop.cardiac.records import WIDE_QRS_MS, Average, Grade, Measurement, Window
from skt_desktop.cardiac.rhythm import FEWEST_BEATS, Beats
from skt_desktop.cardiac.takes import STEP_MS, Take
from skt_desktop.core.arrays import Booleans
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import counted, listed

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

    faults = find_faults(stack, is_flat, has_ecg=on_ecg)
    is_dead = faults.is_left_out
    quality = agreement(stack, ~is_dead)
    qrs = waves.find_qrs(stack.values[~is_dead], stack.centre)
    interval_ms = 60_000 / counts.heart_rate_bpm if counts.heart_rate_bpm else None
    average = _average(stack, sites, takes[0].unit, is_dead, qrs, interval_ms)
    counts = replace(counts, average=average, quality=quality if rhythms else None)
    if doubt := _why_noise(examined[0], stack, is_dead, qrs, quality):
        return replace(counts, flags=(doubt,))

    window, has_peak = waves.find_window(average, interval_ms)
    flags = [
        *[f"noisy: the odd and even beats agree by only {quality:.2f}"] * (quality < GOOD_QUALITY),
        *_channel_flags(examined, sites, faults),
        *_rhythm_flags(examined, rhythms),
        *["the T wave is too flat to place"] * (not has_peak or _is_weak(average, window)),
    ]
    remarks = [f"wide QRS ({average.qrs_width_ms:.0f} ms)"] * (average.qrs_width_ms >= WIDE_QRS_MS)
    if lagging := [*compress(sites, faults.is_lagging)]:
        remarks.append(f"left out {listed(lagging, quote='')}, whose QRS comes long after the ECG’s")
    grade = Grade.FLAGGED if flags else Grade.GOOD
    return replace(counts, grade=grade, flags=tuple(flags), remarks=tuple(remarks), window=window)


def _can_align(examined: Sequence[Examined]) -> bool:
    """Whether on the ECG."""
    if all(each.take.ecg is not None and not each.is_dead[-1] for each in examined):
        return True
    if len(examined) > 1 and not all(each.take.is_averaged for each in examined):
        raise DataError(
            "Its positions can be aligned only on an ECG, and one has none or a dead one. Name the ECG "
            "channel."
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


def _average(
    stack: Stack,
    sites: tuple[str, ...],
    unit: str,
    is_dead: Booleans,
    qrs: waves.Qrs,
    interval_ms: float | None,
) -> Average:
    values = np.where(is_dead[:, None], np.nan, waves.levelled(stack.values, qrs)).astype(np.float32)
    noise = smoothed((stack.odd - stack.even)[:, qrs.end :] / 2, waves.T_SD_MS).std(axis=1)
    start_ms, onset_ms, end_ms = (STEP_MS * (place - qrs.r) for place in (0, qrs.onset, qrs.end))
    st_ms = waves.st_place_ms(end_ms, interval_ms or np.inf)
    return Average(sites, values, unit, noise, start_ms, (onset_ms, end_ms), st_ms)


def _why_noise(first: Examined, stack: Stack, is_dead: Booleans, qrs: waves.Qrs, quality: float) -> str:
    has_t_wave = agreement(stack, ~is_dead, after_qrs=True) >= NOISE_QUALITY
    if quality < NOISE_QUALITY or (quality < GOOD_QUALITY and not has_t_wave):
        return "the average is noise: the odd and even beats do not agree"
    if qrs.contrast < LEAST_CONTRAST:
        return "the average is noise: no QRS stands out"
    # Noise that is averaged on its own peaks repeats there, and nowhere else.
    has_ecg = first.take.ecg is not None and not first.is_dead[-1]
    if not has_ecg and first.contrast < (LEAST_CONTRAST if has_t_wave else CLEAR_CONTRAST):
        return "the average is noise: no beats stand out, and there is no ECG to find them on"
    return ""


def _channel_flags(examined: Sequence[Examined], sites: Sequence[str], faults: Faults) -> list[str]:
    has_lost_ecg = any(each.take.ecg is not None and each.is_dead[-1] for each in examined)
    named = {
        "dead": [*compress(sites, faults.is_dead), *["ECG"] * has_lost_ecg],
        "noisy": [*compress(sites, faults.is_noisy)],
    }
    return [
        f"{fault} channel{'s' * (len(own) > 1)} {listed(own, quote='')}"
        for fault, own in named.items()
        if own
    ]


def _rhythm_flags(examined: Sequence[Examined], rhythms: Sequence[Beats]) -> list[str]:
    if not rhythms:
        return []
    flags = []
    if (fewest := min(int(each.kept.sum()) for each in rhythms)) < FEWEST_BEATS:
        flags.append(f"too few beats: only {counted(fewest, 'beat')}" + " in a position" * (len(rhythms) > 1))
    changes = np.concatenate(
        [np.abs(np.diff(each.intervals_ms)) / each.intervals_ms.mean() for each in rhythms]
    )
    if len(changes) and np.median(changes) > IRREGULAR_SHARE:
        flags.append("very irregular rhythm")
    if min(each.contrast for each in examined) < LEAST_CONTRAST:
        flags.append("noisy: the beats hardly stand out")
    return flags


def _is_weak(average: Average, window: Window) -> bool:
    strength = waves.rms(waves.t_waves(average))[average.place(window.peak_ms)]
    noise = average.noise[~np.isnan(average.values[:, 0])]
    return bool(strength < WEAK_T_SDS * np.sqrt(np.mean(noise**2)))

"""A recording's takes into its averaged beat and window, with every reason to doubt them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from skt_desktop.cardiac import doubts, waves
from skt_desktop.cardiac.averaging import Examined, Stack, examine, joined, stacked
from skt_desktop.cardiac.filtering import smoothed
from skt_desktop.cardiac.quality import GOOD_QUALITY, agreement, find_faults
from skt_desktop.cardiac.records import WIDE_QRS_MS, Average, Grade, Measurement
from skt_desktop.cardiac.rhythm import Beats
from skt_desktop.cardiac.takes import STEP_MS, Take
from skt_desktop.core.arrays import Booleans
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import listed

SHORTEST_AFTER_MS = 200
CUT_SHORT = "it ends before the T wave"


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
    if _is_cut_short(stack):
        return replace(counts, flags=(CUT_SHORT,))

    faults = find_faults(stack, is_flat, has_ecg=on_ecg)
    live = ~faults.is_left_out
    flags = doubts.about_channels(examined, sites, faults) + doubts.about_rhythm(examined, rhythms)
    flags += doubts.about_positions(stacks, stack, live, on_ecg=on_ecg)
    if on_ecg and (late := waves.qrs_elsewhere(stack.values[live], stack.centre)):
        flags.append(f"the field and the ECG are about {abs(late) * STEP_MS:.0f} ms out of step")
        stack = replace(stack, centre=stack.centre + late)
        if _is_cut_short(stack):
            return replace(counts, flags=(flags[-1], CUT_SHORT))

    interval_ms = 60_000 / counts.heart_rate_bpm if counts.heart_rate_bpm else None
    if not rhythms and (interval_ms := waves.next_qrs_ms(stack.values[live], stack.centre)):
        flags.append("it is too short to average, yet holds more than one beat")
    quality, qrs = agreement(stack, live), waves.find_qrs(stack.values[live], stack.centre)
    average = _average(stack, sites, takes[0].unit, ~live, qrs, interval_ms)
    counts = replace(counts, average=average, quality=quality if rhythms else None)
    if reason := doubts.why_noise(examined[0], stack, live, qrs, quality):
        return replace(counts, flags=(reason,))

    window, has_peak = waves.find_window(average, interval_ms)
    flags[:0] = [f"noisy: the odd and even beats agree by only {quality:.2f}"] * (quality < GOOD_QUALITY)
    flags += doubts.about_t_wave(average, window, has_peak=has_peak)
    remarks = [f"wide QRS ({average.qrs_width_ms:.0f} ms)"] * (average.qrs_width_ms >= WIDE_QRS_MS)
    if lagging := [*compress(sites, faults.is_lagging)]:
        remarks.append(f"left out {listed(lagging, quote='')}, which lags the ECG")
    grade = Grade.FLAGGED if flags else Grade.GOOD
    return replace(counts, grade=grade, flags=tuple(flags), remarks=tuple(remarks), window=window)


def _can_align(examined: Sequence[Examined]) -> bool:
    """Whether on the ECG."""
    if all(each.has_ecg for each in examined):
        return True
    if len(examined) > 1 and not all(each.take.is_averaged for each in examined):
        raise DataError(
            "Its positions can be aligned only on an ECG, and one has none or a dead one. Name the ECG "
            "channel."
        )
    return False


def _is_cut_short(stack: Stack) -> bool:
    return (stack.values.shape[1] - stack.centre) * STEP_MS < SHORTEST_AFTER_MS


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

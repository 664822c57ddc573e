"""One take's beats into an average, and several positions' averages onto one clock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from skt_desktop.cardiac import filtering
from skt_desktop.cardiac.beats import find_beats, qrs_energy, steep_places
from skt_desktop.cardiac.rhythm import SHAPE_MS, Beats, sort_beats
from skt_desktop.cardiac.takes import Take, samples
from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.libraries import signal

MOST_LOST = 0.2
MOST_APART_MS = 100


@dataclass(frozen=True, eq=False)
class Examined:
    """A take on its way to an average. The rows of `filtered` are its sites, and then any ECG.

    `contrast` is the QRS energy at the beats over that between them.
    """

    take: Take
    filtered: Floats
    is_dead: Booleans
    mains_hz: float | None = None
    beats: Beats | None = None
    contrast: float = np.inf

    @property
    def has_ecg(self) -> bool:
        return self.take.ecg is not None and not self.is_dead[-1]


@dataclass(frozen=True, eq=False)
class Stack:
    """An average, and those of its `odd` and `even` halves. `centre` is a sample within the QRS."""

    values: Floats
    odd: Floats
    even: Floats
    centre: int


def channels_of(take: Take, part: slice = np.s_[:]) -> Floats:
    return take.values[:, part] if take.ecg is None else np.vstack([take.values[:, part], take.ecg[part]])


def examine(take: Take) -> Examined:
    raw = channels_of(take)
    gaps, values = np.isnan(raw), filtering.without_gaps(raw)
    # A gap in any live channel costs the beat, so a channel with many gaps of its own is better left out.
    lost = gaps.mean(axis=1)
    is_dead = (lost > lost.min() + MOST_LOST) | (np.ptp(values, axis=1) <= 1e-9 * np.abs(values[:, 0]))
    if take.is_averaged or is_dead[: len(take.sites)].all():
        return Examined(take, values, is_dead)
    mains_hz = filtering.find_mains(values)
    filtered = filtering.cleaned(values, mains_hz)
    has_ecg = take.ecg is not None and not is_dead[-1]
    guide = filtered[-1:] if has_ecg else filtered[~is_dead]
    energy = qrs_energy(guide)
    if len(times := find_beats(energy)) < 2:
        return Examined(take, filtered, is_dead, mains_hz)
    beats = sort_beats(guide * np.sqrt(energy.weights)[:, None], times, gaps[~is_dead].any(axis=0))
    contrast = np.median(energy.values[times]) / (np.quantile(energy.values, 0.25) + np.finfo(float).tiny)
    return Examined(take, filtered, is_dead, mains_hz, beats, float(contrast))


def stacked(examined: Examined) -> Stack | None:
    """The median of the kept beats, if there are two. An averaged take's halves are its alternate samples."""
    values, beats = examined.filtered, examined.beats
    if examined.take.is_averaged:
        places = np.arange(values.shape[1])
        odd, even = (values.take(each, axis=1, mode="clip") for each in (places | 1, places & ~1))
        guide = values[-1:] if examined.has_ecg else values
        return Stack(values, odd, even, int(steep_places(guide)[0]))
    if beats is None or beats.kept.sum() < 2:
        return None
    places = np.arange(-beats.before, beats.after + 1)[:, None] + beats.times[beats.kept]
    following = np.append(beats.times[1:], np.iinfo(np.intp).max)[beats.kept]
    is_own = (places < following - samples(SHAPE_MS)) | (np.arange(len(places)) <= beats.before)[:, None]
    cut = values.astype(np.float32).take(places, axis=1)
    # Beats that drift has moved up or down would otherwise leave the median to the middle one alone.
    cut -= cut[:, : is_own.sum(axis=0).min()].mean(axis=1, keepdims=True)
    whole, odd, even = (_median(cut[..., each], is_own[:, each]) for each in np.s_[:, ::2, 1::2])
    return Stack(whole, odd, even, beats.before)


def _median(cut: Floats, is_own: Booleans) -> Floats:
    """Over the beats, each of which counts until the next QRS. Sorting is much quicker than `nanmedian`."""
    is_own = is_own | ~is_own.any(axis=1, keepdims=True)
    ordered = np.sort(cut if is_own.all() else np.where(is_own, cut, np.inf))
    places, counts = np.arange(len(is_own)), is_own.sum(axis=1)
    low, high = ordered[:, places, (counts - 1) // 2], ordered[:, places, counts // 2]
    return (low + high).astype(float) / 2


def joined(stacks: Sequence[Stack], *, on_ecg: bool) -> Stack:
    """The positions' sites, over the time that they share. With `on_ecg`, each one's last row is its ECG.

    Their own peaks never align them, since that would erase the delays between them. With no ECG they are
    averages that already share a clock.
    """
    first = stacks[0]
    centres = [
        first.centre + (ecg_fit(first, each)[0] if on_ecg and each is not first else 0.0) for each in stacks
    ]
    before = int(min(centres))
    after = int(min(each.values.shape[1] - 1 - centre for each, centre in zip(stacks, centres, strict=True)))
    rows = slice(-1 if on_ecg else None)

    def part(name: str) -> Floats:
        return np.vstack(
            [
                _from(getattr(each, name)[rows], centre - before, before + after + 1)
                for each, centre in zip(stacks, centres, strict=True)
            ]
        )

    return replace(first, values=part("values"), odd=part("odd"), even=part("even"), centre=before)


def ecg_fit(first: Stack, other: Stack) -> tuple[float, float]:
    """By how many samples the other's ECG comes later, to a fraction of one, and their correlation there."""
    slopes = [filtering.smoothed(each.values[-1], 4, slope=True) for each in (other, first)]
    fit, lags = signal.correlate(*slopes), signal.correlation_lags(*map(len, slopes))
    near = np.flatnonzero(np.abs(lags - (other.centre - first.centre)) <= samples(MOST_APART_MS))[1:-1]
    best, size = near[fit[near].argmax()], np.linalg.norm(slopes[0]) * np.linalg.norm(slopes[1])
    return float(lags[0] + summit(fit, best)), float(fit[best] / (size or np.inf))


def _from(values: Floats, start: float, length: int) -> Floats:
    whole = int(start)
    moved = ndimage.shift(values, (0, whole - start), order=1, mode="nearest") if start % 1 else values
    return moved[:, whole : whole + length]


def summit(values: Floats, place: int) -> float:
    """Where the parabola through a turning point and its two neighbours turns."""
    left, middle, right = values[place - 1 : place + 2]
    bend = left - 2 * middle + right
    return place + (min(max((left - right) / (2 * bend), -0.5), 0.5) if bend else 0.0)

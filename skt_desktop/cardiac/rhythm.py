"""Which beats are fit to average, by their timing and their shape."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from skt_desktop.cardiac.filtering import running_median
from skt_desktop.cardiac.takes import STEP_MS, samples
from skt_desktop.core.arrays import Booleans, Floats, Integers

SHAPE_MS, MOST_SHIFT_MS = 90, 50
EARLY_SHARE = 0.8
NEARBY_BEATS = 9
LIKE_SHAPE = 0.9
LIKE_SIZE = 1.7
MOST_COMPARED = 60
FEWEST_BEATS = 5
MOST_BEFORE_MS, MOST_AFTER_MS = 300, 760


@dataclass(frozen=True, eq=False)
class Beats:
    """Each beat's sample, and whether it is `kept`. An average spans `before` and `after` such a sample."""

    times: Integers
    kept: Booleans
    before: int
    after: int

    @property
    def intervals_ms(self) -> Floats:
        return np.diff(self.times) * STEP_MS


def sort_beats(guide: Floats, times: Integers, gaps: Booleans) -> Beats:
    """Of two or more beats, found in the channels of `guide`.

    Where too few would be left, as in fibrillation or bigeminy, the beats after ectopic ones are let back in,
    and then the early ones.
    """
    is_early = _are_early(np.diff(times))
    times, is_alike = _aligned(guide, times, is_early)
    usual_ms = float(np.median(np.diff(times))) * STEP_MS
    before = samples(np.clip(0.45 * usual_ms, 160, MOST_BEFORE_MS))
    # In an irregular rhythm, the next QRS must stay out of most of the beats.
    short_ms = min(max(np.quantile(np.diff(times), 0.25) * STEP_MS, 500), usual_ms)
    after = samples(np.clip(short_ms - 100, 240, MOST_AFTER_MS))
    lost = np.append(0, gaps.cumsum())
    is_whole: Booleans = (times >= before) & (times + after < len(gaps))
    is_whole &= lost[(times + after).clip(0, len(gaps))] == lost[(times - before).clip(0)]
    is_ectopic = is_early | ~is_alike
    follows = np.append(False, is_ectopic[:-1])
    choices: list[Booleans] = [
        np.logical_and(is_whole, each) for each in (~is_ectopic & ~follows, ~is_ectopic, is_alike)
    ]
    kept = next((each for each in choices if each.sum() >= FEWEST_BEATS), None)
    return Beats(times, max(choices, key=np.count_nonzero) if kept is None else kept, before, after)


def _are_early(intervals: Integers) -> Booleans:
    """An early beat and the pause after it span about two usual intervals, so pairs give the usual one."""
    pairs = (intervals + np.append(intervals[1:], intervals[-2:][0])) / 2
    return np.append(False, intervals < EARLY_SHARE * running_median(pairs, NEARBY_BEATS))


def _aligned(guide: Floats, times: Integers, is_early: Booleans) -> tuple[Integers, Booleans]:
    """Each beat moved to where it best fits the typical QRS, and whether it then looks like it."""
    half, most = samples(SHAPE_MS), samples(MOST_SHIFT_MS)
    places = times[:, None] + np.arange(-half - most, half + most + 1)
    around = guide.astype(np.float32).take(places, axis=1, mode="clip").transpose(1, 0, 2)
    windows = sliding_window_view(around, 2 * half + 1, axis=2)
    typical = _typical(_centred(windows[~is_early, :, most]))
    shifts = np.einsum("bcsw,cw->bs", windows, typical).argmax(axis=1)
    shapes = _centred(windows[np.arange(len(times)), :, shifts]).reshape(len(times), -1)
    sizes = np.linalg.norm(shapes, axis=1) + np.finfo(np.float32).tiny
    likeness = shapes @ typical.ravel() / sizes
    is_alike = likeness >= LIKE_SHAPE * np.quantile(likeness, 0.75)
    is_alike &= np.abs(np.log(sizes / np.median(sizes[likeness >= np.median(likeness)]))) < np.log(LIKE_SIZE)
    return (times + shifts - most).clip(0, guide.shape[1] - 1), is_alike


def _typical(shapes: Floats) -> Floats:
    """The mean of the half of the beats that are nearest to the one that is most like the others."""
    some = shapes[:: len(shapes) // MOST_COMPARED + 1]
    flat = some.reshape(len(some), -1)
    units = flat / (np.linalg.norm(flat, axis=1, keepdims=True) + np.finfo(np.float32).tiny)
    likeness = units @ units.T
    # Where two shapes are about as common, the sharper is the one that is conducted as usual.
    sharpness = np.linalg.norm(np.diff(units.reshape(some.shape)), axis=(1, 2))
    central = likeness[((likeness.clip(0) ** 4).sum(axis=1) * np.sqrt(sharpness)).argmax()]
    return units[central >= np.median(central)].mean(axis=0).reshape(shapes.shape[1:])


def _centred(shapes: Floats) -> Floats:
    return shapes - shapes.mean(axis=-1, keepdims=True)

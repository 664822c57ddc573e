"""The QRS and the T wave of an averaged beat, and each site's T peak. No channel's sign has a say."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.cardiac.averaging import summit
from skt_desktop.cardiac.beats import REFRACTORY_MS, SLOPE_SD_MS, steep_places, steepness
from skt_desktop.cardiac.filtering import smoothed
from skt_desktop.cardiac.records import Average, Window
from skt_desktop.cardiac.takes import STEP_MS, samples
from skt_desktop.core.arrays import Floats
from skt_desktop.core.libraries import signal

T_SD_MS = 10
NEAR_MS = 40
ACTIVE_SHARE = 0.1
QUIET_MS = 16
MOST_QRS_MS = (140, 160)
"""Before and after its middle."""
PR_MS = 20
ST_AFTER_MS = 60
T_REACH_MS = 100
LATE_T_TIMES = 2
WINDOW_SHARE, TROUGH_SHARE, PLAIN_SHARE = 1 / 3, 2 / 3, 0.1
PAST_T4_MS = 30
WEAK_SHARE, WEAK_SDS, RIPPLE_SDS = 0.1, 2, 4


@dataclass(frozen=True)
class Qrs:
    """In samples. `contrast` is its steepest slope over the usual one."""

    onset: int
    r: float
    end: int
    contrast: float


def find_qrs(values: Floats, centre: int) -> Qrs:
    """It lasts while the sites change fast. R is where they have made half of their whole movement.

    The highest point would do as R too, but it jumps between the lobes of a notched QRS.
    """
    speed = rms(smoothed(values, SLOPE_SD_MS, slope=True))
    first, last = (
        max(centre - samples(MOST_QRS_MS[0]), 0),
        min(centre + samples(MOST_QRS_MS[1]), len(speed) - 1),
    )
    near = slice(max(centre - samples(80), 0), centre + samples(80))
    top, usual = near.start + int(speed[near].argmax()), float(np.quantile(speed, 0.3))
    # Noise must not keep it going.
    is_quiet = speed < max(usual + ACTIVE_SHARE * (speed[top] - usual), min(2.5 * usual, speed[top] / 2))
    run = samples(QUIET_MS)
    pauses = np.flatnonzero(np.convolve(is_quiet, np.ones(run), "valid") == run)
    onset = int(max([first, *(pauses[pauses + run <= top] + run)]))
    end = int(min([last, *pauses[pauses > top]]))
    steps = speed[onset : end + 1]
    path = steps.cumsum() - steps / 2
    r = onset + float(np.interp(steps.sum() / 2, path, np.arange(len(path))))
    return Qrs(onset, r, end, float(speed[top] / usual) if usual else np.inf if speed[top] else 0.0)


def qrs_elsewhere(values: Floats, centre: int) -> int:
    """By how many samples the sites' QRS comes after `centre`, if it is plainly not there."""
    steep, near = steepness(values), samples(NEAR_MS)
    is_elsewhere = steep.max() > 1.5 * steep[max(centre - near, 0) : centre + near].max()
    return (int(steep.argmax()) - centre) * bool(is_elsewhere)


def next_qrs_ms(values: Floats, centre: int) -> float | None:
    later = steep_places(values) - centre
    return next((float(each) for each in later * STEP_MS if each > REFRACTORY_MS), None)


def levelled(values: Floats, qrs: Qrs) -> Floats:
    """With the PR segment at zero."""
    return values - values[:, max(qrs.onset - samples(PR_MS), 0) : qrs.onset + 1].mean(axis=1, keepdims=True)


def st_place_ms(qrs_end_ms: float, interval_ms: float) -> float:
    return qrs_end_ms + min(ST_AFTER_MS, interval_ms / 12)


def rms(values: Floats) -> Floats:
    """Over the sites that gave a signal."""
    live = values[~np.isnan(values[:, 0])]
    return np.sqrt((live**2).mean(axis=0))


def usual_noise(average: Average) -> float:
    return float(np.sqrt(np.mean(average.noise[~np.isnan(average.values[:, 0])] ** 2)))


def t_waves(average: Average) -> Floats:
    return smoothed(average.values.astype(float), T_SD_MS)


def find_window(average: Average, interval_ms: float | None) -> tuple[Window, bool]:
    """And whether the RMS has a peak there at all.

    T3 and T4 are where it falls to a third of that peak, or else where it levels out. The T peak is the
    median of the sites' own peaks, since the RMS peaks early wherever the ST segment is raised or lowered.
    """
    waves, times = t_waves(average), average.times_ms
    strength, start = rms(waves), average.place(average.qrs_ms[1] + 25)
    usual_ms, latest_ms = _latest_t_ms(interval_ms)
    stop = average.place(max(latest_ms, times[start] + 2 * ST_AFTER_MS))
    peaks = start + signal.find_peaks(strength[start : stop + 1])[0]
    # A ripple on a raised or lowered ST segment may stand higher than the T wave.
    heights = rms(waves - waves[:, [average.place(average.st_ms)]] / 2)[peaks]
    heights[times[peaks] > usual_ms] /= LATE_T_TIMES
    top = int(peaks[heights.argmax()]) if len(peaks) else (start + stop) // 2
    farthest = max(stop, average.place(times[top] + 1.5 * T_REACH_MS))
    ripple = RIPPLE_SDS * usual_noise(average)
    t3_ms = times[top] - _fall_ms(strength[start : top + 1][::-1], ripple)
    t4_ms = times[top] + _fall_ms(strength[top : farthest + 1], ripple)
    first_ms, last_ms = (
        max(times[top] - T_REACH_MS, average.st_ms, t3_ms),
        min(times[top] + T_REACH_MS, t4_ms + PAST_T4_MS),
    )
    own = site_peaks(average, waves, first_ms, last_ms)[0]
    peak_ms = times[top] if np.isnan(own).all() else np.nanmedian(own)
    ends = min(t3_ms, peak_ms - STEP_MS), peak_ms, max(t4_ms, peak_ms + STEP_MS)
    return Window(*map(float, ends)), bool(len(peaks))


def _latest_t_ms(interval_ms: float | None) -> tuple[float, float]:
    """Past the first, a peak may well be the U wave. Past the second, it is the next P wave."""
    if interval_ms is None:
        return 500, 600
    latest_ms = max(min(interval_ms - 160, 440), interval_ms - 280, 0.66 * min(interval_ms, 500))
    return min(500 * (interval_ms / 1000) ** 0.5, latest_ms), latest_ms


def _fall_ms(slope: Floats, ripple: float) -> float:
    """From a peak. A baseline that is off may keep it from falling far enough before the next wave."""
    troughs = np.flatnonzero(
        (np.diff(slope) > 0) & (slope[:-1] < min(TROUGH_SHARE * slope[0], slope[0] - ripple))
    )
    slope = slope[: troughs[0] + 1] if len(troughs) else slope
    level = max(WINDOW_SHARE * slope[0], slope.min() + PLAIN_SHARE * (slope[0] - slope.min()))
    if not len(below := np.flatnonzero(slope < level)):
        return 0.0
    i = below[0]
    return float(i - (level - slope[i]) / (slope[i - 1] - slope[i])) * STEP_MS


def site_peaks(average: Average, waves: Floats, first_ms: float, last_ms: float) -> tuple[Floats, Floats]:
    """The time and the value of each site's turning point that is furthest from its ST level.

    Both are NaN where it has none between those times, or is too weak for one to be told.
    """
    first, last = average.place(first_ms), average.place(last_ms)
    times, values = np.full((2, len(waves)), np.nan)
    if last - first < 2:
        return times, values
    inside = waves[:, first : last + 1]
    rises = np.sign(np.diff(inside))
    turns = np.sign(rises[:, :-1] - rises[:, 1:])
    level = waves[:, [min(average.place(average.st_ms), first)]]
    heights = np.nan_to_num(turns * (inside[:, 1:-1] - level))
    least = np.maximum(WEAK_SHARE * rms(inside).max(), WEAK_SDS * average.noise)
    for site, place in enumerate(heights.argmax(axis=1).tolist()):
        height, value = heights[site, place], inside[site, place + 1]
        if height > 0 and max(height, abs(value)) >= least[site]:
            times[site] = average.times_ms[first] + STEP_MS * summit(inside[site], place + 1)
            values[site] = value
    return times, values


def site_features(average: Average, window: Window) -> tuple[Floats, Floats]:
    """Each site's delay in ms, and its amplitude over the RMS peak.

    A site with no peak has no delay. Its amplitude is read at the T peak, since being small is a finding.
    """
    waves = t_waves(average)
    times, values = site_peaks(average, waves, window.t3_ms, window.t4_ms)
    values = np.where(np.isnan(values), waves[:, average.place(window.peak_ms)], values)
    top = rms(waves)[average.place(window.t3_ms) : average.place(window.t4_ms) + 1].max()
    return times - window.peak_ms, values / (top or np.nan)

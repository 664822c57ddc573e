"""Simulated magnetocardiograms: a few current dipoles, and the Biot-Savart law.

It exercises the pipeline. It is no model of disease, and what is learned from it is no evidence.
"""

from dataclasses import dataclass, replace

import numpy as np

from skt_desktop.cardiac.layout import GRID, QUADRANTS
from skt_desktop.cardiac.takes import RATE_HZ, STEP_MS, Take, samples
from skt_desktop.core.arrays import Floats

PT_PER_UNIT = 1000.0
"""The magnetic constant over 4 pi, for a moment in µA·m, distances in cm and a field in pT."""
SEGMENTS = {
    # Place about the heart's centre (x, y, depth), and the depolarisation's moment, direction and time.
    "septum": (-1.5, 0.5, -0.5, 0.9, 170, -22),
    "anterior": (0.5, 1.5, -2.0, 1.2, -30, -6),
    "apex": (3.0, -2.5, -1.5, 1.5, -50, 0),
    "inferior": (-0.5, -3.0, 0.5, 1.3, -80, 2),
    "lateral": (4.0, 0.5, 1.0, 1.6, -15, 8),
    "base": (0.0, 3.0, 1.5, 1.3, 120, 24),
}
TERRITORIES = ("anterior", "inferior", "lateral")
BEAT_MS = (-300, 600)
LEAD_II = np.array([0.5, -0.87])
MV_PER_MOMENT = 0.3
TRAINING, TEST = 241, 84
EXAMPLE_SEED = 2006


@dataclass(frozen=True)
class Dipole:
    """Its moment, in µA·m and parallel to the chest, peaks at `time_ms` between two half-Gaussians."""

    x_cm: float
    y_cm: float
    depth_cm: float
    moment: float
    angle_deg: float
    time_ms: float
    rise_ms: float
    fall_ms: float


Beat = tuple[Dipole, ...]


@dataclass(frozen=True)
class Heart:
    """Ischaemia delays and rotates the repolarisation of one `territory`. A block holds up the left wall."""

    interval_ms: float = 860
    territory: str = "anterior"
    delay_ms: float = 0
    rotation_deg: float = 0
    has_block: bool = False
    ectopic_share: float = 0


@dataclass(frozen=True)
class Room:
    """What the sensors add, and how long each position lasts."""

    seconds: float = 10
    noise_pt: float = 0.3
    mains_pt: float = 5
    mains_hz: float = 50
    drift_pt: float = 3
    dead: tuple[str, ...] = ()


def usual_beat(heart: Heart, rng: np.random.Generator) -> Beat:
    """The size, place, axis and timing differ from one heart to the next."""
    x, y, depth = rng.normal((0, 0, 9), (1, 1, 0.7))
    size, axis, t_axis = rng.lognormal(0, 0.2), rng.normal(0, 12), rng.normal(-45, 12)
    t_ms = rng.normal(280, 14) * (heart.interval_ms / 1000) ** 0.5
    dipoles = [Dipole(x - 3, y + 4, depth + 1, 0.35 * size, -60, -150, 20, 20)]
    for name, (across, up, down, moment, angle, time_ms) in SEGMENTS.items():
        place = x + across, y + up, depth + down
        first = Dipole(*place, size * moment * rng.lognormal(0, 0.15), angle + axis, time_ms, 9, 9)
        second = Dipole(
            *place,
            0.2 * size * rng.lognormal(0, 0.2),
            rng.normal(t_axis + axis, 12),
            rng.normal(t_ms, 5),
            52,
            36,
        )
        if heart.has_block:
            first = replace(
                first, time_ms=time_ms + 45 * (across > 2) + 15 * (across > 0), rise_ms=15, fall_ms=15
            )
            second = replace(second, angle_deg=second.angle_deg + 160, time_ms=second.time_ms + 55)
        if name == heart.territory:
            second = replace(
                second,
                angle_deg=second.angle_deg + heart.rotation_deg,
                time_ms=second.time_ms + heart.delay_ms,
            )
        dipoles += [first, second]
    return tuple(dipoles)


def ectopic_beat(usual: Beat) -> Beat:
    """Wide, from the apex upwards, with no P wave and an opposite T."""
    apex = usual[1 + 2 * list(SEGMENTS).index("apex")]
    first = replace(apex, moment=3.5 * apex.moment, angle_deg=110, time_ms=0, rise_ms=26, fall_ms=22)
    return first, replace(apex, angle_deg=-70, time_ms=290, rise_ms=60, fall_ms=45)


def field_pt(beat: Beat, places_cm: Floats, times_ms: Floats) -> Floats:
    """The field out of the chest, as (places, times)."""
    return _gains(beat, places_cm) @ _strengths(beat, times_ms)


def _moments(beat: Beat) -> Floats:
    angles = np.radians([each.angle_deg for each in beat])
    return np.array([each.moment for each in beat]) * np.array([np.cos(angles), np.sin(angles)])


def _gains(beat: Beat, places_cm: Floats) -> Floats:
    x, y, depth = np.array([(each.x_cm, each.y_cm, each.depth_cm) for each in beat]).T
    across, up, (along_x, along_y) = places_cm[:, :1] - x, places_cm[:, 1:] - y, _moments(beat)
    return PT_PER_UNIT * (along_x * up - along_y * across) / (across**2 + up**2 + depth**2) ** 1.5


def _strengths(beat: Beat, times_ms: Floats) -> Floats:
    peak, rise, fall = np.array([(each.time_ms, each.rise_ms, each.fall_ms) for each in beat]).T[..., None]
    return np.exp(-0.5 * ((times_ms - peak) / np.where(times_ms < peak, rise, fall)) ** 2)


def beat_times(heart: Heart, seconds: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Of the usual beats and of the ectopic ones, each of which comes early in place of a usual one."""
    count = int(1200 * seconds / heart.interval_ms) + 2
    breathing = 0.025 * np.sin(1.4 * np.arange(count) + rng.uniform(0, 2 * np.pi))
    times = heart.interval_ms * ((1 + breathing + rng.normal(0, 0.01, count)).cumsum() - rng.uniform(0, 1))
    is_ectopic = rng.random(count) < heart.ectopic_share
    return times[~is_ectopic], times[is_ectopic] - 0.35 * heart.interval_ms


def record(heart: Heart, beat: Beat, room: Room, rng: np.random.Generator) -> list[Take]:
    """The built-in layout's four positions, one after another, each with an ECG."""
    seconds = np.arange(samples(1000 * room.seconds)) / RATE_HZ
    mains = [
        wave(2 * np.pi * room.mains_hz * k * seconds) / k**2 for k in (1, 3) for wave in (np.sin, np.cos)
    ]
    drift = [wave(2 * np.pi * hertz * seconds) for hertz in (0.04, 0.17) for wave in (np.sin, np.cos)]
    nuisances = np.vstack([room.mains_pt * np.array(mains), room.drift_pt * np.array(drift)]) / 2
    takes = []
    for sites in QUADRANTS:
        places = np.array([GRID[site] for site in sites])
        values = rng.normal(size=(len(sites) + 1, len(nuisances))) @ nuisances
        values += room.noise_pt * rng.standard_normal(values.shape, dtype=np.float32)
        values[-1] *= 0.02
        for kind, times in zip((beat, ectopic_beat(beat)), beat_times(heart, room.seconds, rng), strict=True):
            gains = np.vstack([_gains(kind, places), MV_PER_MOMENT * LEAD_II @ _moments(kind)])
            _add_beats(
                values,
                gains @ _strengths(kind, STEP_MS / 4 * np.arange(*(4 * samples(end) for end in BEAT_MS))),
                times,
            )
        values[[*(site in room.dead for site in sites), False]] = 0
        takes.append(Take(sites, values[:-1], "pT", values[-1]))
    return takes


def _add_beats(values: Floats, fine: Floats, times_ms: Floats) -> None:
    """`fine` is one beat at four times the rate, so that beats may fall between samples."""
    for quarter in np.round(4 * (times_ms + BEAT_MS[0]) / STEP_MS).astype(int).tolist():
        first = max(-(-quarter // 4), 0)
        own = fine[:, 4 * first - quarter :: 4][:, : max(values.shape[1] - first, 0)]
        values[:, first : first + own.shape[1]] += own


def has_ischaemia(number: int) -> bool:
    return _example_heart(np.random.default_rng([EXAMPLE_SEED, number])).delay_ms > 0


def example_patient(number: int) -> list[Take]:
    rng = np.random.default_rng([EXAMPLE_SEED, number])
    heart = _example_heart(rng)
    dead = (str(rng.choice(list(GRID))),) * (rng.random() < 0.02)
    room = Room(noise_pt=4 if rng.random() < 0.02 else rng.lognormal(np.log(0.3), 0.4), dead=dead)
    return record(heart, usual_beat(heart, rng), room, rng)


def _example_heart(rng: np.random.Generator) -> Heart:
    severity = rng.uniform(0.15, 1) * (rng.random() < 0.5)
    return Heart(
        interval_ms=rng.uniform(720, 1050),
        territory=str(rng.choice(TERRITORIES)),
        delay_ms=50 * severity,
        rotation_deg=90 * severity,
        has_block=rng.random() < 0.05,
        ectopic_share=0.08 * (rng.random() < 0.15),
    )

"""Signals as the pipeline takes them: at one rate, with the channels in rows."""

from dataclasses import dataclass

from skt_desktop.core.arrays import Floats

RATE_HZ = 500
STEP_MS = 1000 / RATE_HZ


def samples(duration_ms: float) -> int:
    return round(duration_ms / STEP_MS)


@dataclass(frozen=True, eq=False)
class Take:
    """What was recorded with the sensors in one position. `values` is (sites, samples), with NaN in a gap.

    `ecg` times the beats, and is no site. One that `is_averaged` holds a single beat.
    """

    sites: tuple[str, ...]
    values: Floats
    unit: str = ""
    ecg: Floats | None = None
    is_averaged: bool = False

"""What is kept of a recording once it is measured. Times count from R."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from skt_desktop.cardiac.takes import STEP_MS
from skt_desktop.core.arrays import Floats

WIDE_QRS_MS = 120


@dataclass(frozen=True)
class Window:
    """The T wave's."""

    t3_ms: float
    peak_ms: float
    t4_ms: float


@dataclass(frozen=True, eq=False)
class Average:
    """`values` is (sites, samples), from `start_ms`, with NaN for a site that gave nothing.

    `noise` is each site's SD once it is smoothed as for finding peaks. `st_ms` is where the ST level is read.
    """

    sites: tuple[str, ...]
    values: Floats
    unit: str
    noise: Floats
    start_ms: float
    qrs_ms: tuple[float, float]
    st_ms: float

    @cached_property
    def times_ms(self) -> Floats:
        return self.start_ms + STEP_MS * np.arange(self.values.shape[1])

    @property
    def qrs_width_ms(self) -> float:
        return self.qrs_ms[1] - self.qrs_ms[0]

    def place(self, time_ms: float) -> int:
        """The nearest sample."""
        return min(max(round((time_ms - self.start_ms) / STEP_MS), 0), self.values.shape[1] - 1)


class Grade(Enum):
    GOOD = "Good"
    FLAGGED = "Flagged"
    NOISE = "No numbers"
    FAILED = "Not read"


@dataclass(frozen=True, eq=False)
class Measurement:
    """`window` is the one that SKT found, and is None where the average is noise.

    `beats` were averaged, out of those `found`. `quality` is the correlation of the odd beats' average with
    the even ones'. `flags` are reasons for doubt, and `remarks` are not.
    """

    grade: Grade
    flags: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    average: Average | None = None
    window: Window | None = None
    beats: int | None = None
    found: int | None = None
    heart_rate_bpm: float | None = None
    quality: float | None = None

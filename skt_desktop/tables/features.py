"""The columns of a table that was measured from recordings, whether it is fresh or read back from a file."""

import re
from typing import TYPE_CHECKING

import numpy as np

from skt_desktop.core.arrays import Booleans
from skt_desktop.core.text import counted

if TYPE_CHECKING:
    from skt_desktop.tables.dataset import Dataset

RECORDING, STATUS = "recording", "status"
FLAGGED = "flagged"
R_TO_T, DURATION = "r_to_t_peak_ms", "t3_t4_ms"
DELAY, AMPLITUDE = "delay_{}_ms", "amplitude_{}"
_OF_A_SITE = re.compile(f"{DELAY.format('(.+)')}|{AMPLITUDE.format('(.+)')}")


def holds_features(dataset: Dataset) -> bool:
    return all(name in dataset.columns for name in (RECORDING, STATUS, R_TO_T, DURATION))


def site_of(name: str) -> str | None:
    return (found[1] or found[2]) if (found := _OF_A_SITE.fullmatch(name)) else None


def label_of(name: str) -> str:
    """What a plot's axis calls a feature."""
    if (site := site_of(name)) is None:
        return {R_TO_T: "R to T peak (ms)", DURATION: "T3 to T4 (ms)"}.get(name, "")
    return f"Delay at {site} (ms)" if name == DELAY.format(site) else f"Relative amplitude at {site}"


def is_feature(name: str) -> bool:
    return name in (R_TO_T, DURATION) or site_of(name) is not None


def unmeasured(dataset: Dataset) -> Booleans:
    """The rows of recordings that gave no numbers. A model neither learns from them nor scores them."""
    if not holds_features(dataset):
        return np.zeros(dataset.row_count, dtype=bool)
    return ~dataset.columns[R_TO_T].cells.filled() & ~dataset.columns[DURATION].cells.filled()


def flagged(dataset: Dataset) -> Booleans:
    """The rows of recordings that gave numbers, with a reason to doubt them."""
    cells = dataset.columns[STATUS].cells
    return cells.holding(text.startswith(FLAGGED) for text in cells.texts) & ~unmeasured(dataset)


def unmeasured_note(count: int) -> str:
    return f"Left out {counted(count, 'recording')} that gave no numbers."

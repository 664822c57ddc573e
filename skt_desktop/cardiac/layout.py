"""Where the sites lie, as seen from in front of the patient: x to the patient's left, and y to the head."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Place = tuple[float, float]

PITCH_CM = 4.0
GRID = {
    f"{letter}{column + 1}": (PITCH_CM * (column - 2.5), PITCH_CM * (2.5 - row))
    for row, letter in enumerate("ABCDEF")
    for column in range(6)
}
"""The built-in layout, row by row from the top."""
QUADRANTS = tuple(
    tuple(letter + number for letter in letters for number in numbers)
    for letters in ("ABC", "DEF")
    for numbers in ("123", "456")
)
"""The sites of the nine channels in each of its four positions."""
LEADS = ("I", "II", "III", "aVR", "aVL", "aVF", "V1", "V2", "V3", "V4", "V5", "V6")


@dataclass(frozen=True)
class Layout:
    """The places are in cm if it `is_measured`. Otherwise they only arrange the sites on a page."""

    places: Mapping[str, Place]
    is_measured: bool

    @property
    def pitch(self) -> float:
        """The usual distance from a site to the nearest other."""
        places = set(self.places.values())
        nearest = sorted(min((math.dist(a, b) for b in places - {a}), default=1.0) for a in places)
        return nearest[len(nearest) // 2]


def usual_layout(sites: Sequence[str]) -> Layout:
    """By their names: the built-in grid, or the leads as on an ECG's printout, or else rows."""
    if len(sites) >= len(QUADRANTS[0]) and GRID.keys() >= set(sites):
        return Layout(GRID, is_measured=True)
    if set(sites) >= set(LEADS):
        ordered = [*LEADS, *(site for site in sites if site not in LEADS)]
        return Layout({site: (i // 3, -(i % 3)) for i, site in enumerate(ordered)}, is_measured=False)
    across = math.ceil(math.sqrt(len(sites)))
    return Layout({site: (i % across, -(i // across)) for i, site in enumerate(sites)}, is_measured=False)

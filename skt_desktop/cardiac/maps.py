"""The field between the sensors at one instant, with its currents and its poles."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import Delaunay, distance

from skt_desktop.cardiac.layout import Layout, Place
from skt_desktop.cardiac.records import Average
from skt_desktop.core.arrays import Floats

FEWEST_SITES = 6
POINTS = 81


@dataclass(frozen=True, eq=False)
class FieldMap:
    """`values[i, j]` lies at `x[i]`, `y[j]`, in cm, and is NaN where no sensors surround it.

    `currents` are (dB/dy, -dB/dx) there, which over a current dipole point along it.
    """

    x: Floats
    y: Floats
    values: Floats
    currents: tuple[Floats, Floats]
    negative: Place
    positive: Place

    @property
    def pole_distance_cm(self) -> float:
        return math.dist(self.negative, self.positive)

    @property
    def has_pole_at_edge(self) -> bool:
        """Which may then lie beyond the sensors."""
        padded = np.pad(self.values, 1, constant_values=np.nan)
        places = (
            (np.searchsorted(self.x, x), np.searchsorted(self.y, y))
            for x, y in (self.negative, self.positive)
        )
        return any(np.isnan(padded[i : i + 3, j : j + 3]).any() for i, j in places)

    @property
    def angle_deg(self) -> float:
        """From the negative pole to the positive one, anticlockwise from the patient's left."""
        return math.degrees(
            math.atan2(self.positive[1] - self.negative[1], self.positive[0] - self.negative[0])
        )


@lru_cache(maxsize=4)
def _spline(sensors: tuple[Place, ...], pitch: float) -> tuple[Floats, Floats, Floats]:
    """The map's x and y, and each sensor's weight at each point: a spline is linear in its values."""
    places = np.array(sensors, dtype=float)
    x, y = (np.linspace(each.min(), each.max(), POINTS) for each in places.T)
    points = np.stack(np.meshgrid(x, y, indexing="ij"), axis=-1).reshape(-1, 2)
    weights = RBFInterpolator(places, np.eye(len(places)), kernel="cubic")(points)
    is_far = distance.cdist(points, places).min(axis=1) > 1.5 * pitch
    weights[is_far | (Delaunay(places).find_simplex(points, tol=1e-9) < 0)] = np.nan
    return x, y, weights


class Mapper:
    """A cubic spline through the live sites."""

    def __init__(self, values: Floats, places: tuple[Place, ...], pitch: float) -> None:
        self._values = values
        self._x, self._y, self._weights = _spline(places, pitch)

    @staticmethod
    def of(average: Average, layout: Layout) -> Mapper | None:
        """None unless enough live sites have known places, and those span an area."""
        sites = zip(average.sites, np.isnan(average.values[:, 0]), strict=True)
        rows = {
            layout.places[site]: row
            for row, (site, is_dead) in enumerate(sites)
            if site in layout.places and not is_dead
        }
        if not layout.is_measured or len(rows) < FEWEST_SITES:
            return None
        places = np.array(list(rows), dtype=float)
        if np.linalg.matrix_rank(places - places[0], rtol=1e-3) < 2:
            return None
        return Mapper(average.values[[*rows.values()]], tuple(rows), layout.pitch)

    def at(self, sample: int) -> FieldMap:
        x, y, values = self._x, self._y, (self._weights @ self._values[:, sample]).reshape(POINTS, POINTS)
        along_x, along_y = np.gradient(values, x, y)
        poles = (divmod(int(find(values)), POINTS) for find in (np.nanargmin, np.nanargmax))
        negative, positive = ((float(x[i]), float(y[j])) for i, j in poles)
        return FieldMap(x, y, values, (along_y, -along_x), negative, positive)

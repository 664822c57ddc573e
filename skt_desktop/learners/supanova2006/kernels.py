"""The kernel of each single predictor, between any rows and the training rows.

For numbers u and v in [0, 1], with s = min(u, v):

    cubic          k = uv + uv s / 2 - s^3 / 6
    first-order    k = uv + (u + v) s / 2 - s^3 / 6

Where v <= u, each is L(u, v) = u g(v) + h(v), and everywhere the cubic one is the greater of L(u, v) and
L(v, u), the first-order one the lesser. So a block of it costs two thin matrix products and a comparison.

The published method has neither gaps nor categories. Here a gap stands at the training median, and two
gaps add 1 to k. For categories k is 1 if they are the same, and otherwise 0.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.inputs import medians_of

BLOCK_BYTES = 800_000
"""Few enough for a block to stay in the processor's cache."""

Predictors = tuple[int, ...]


@dataclass(frozen=True)
class Kernels:
    """`places` is (predictors, training rows), as the scales read them. `medians` stand in for gaps."""

    holds_rows = True

    spline: str
    places: Floats
    medians: Floats
    is_category: Booleans

    @classmethod
    def learn(cls, spline: str, places: Floats, is_category: Booleans) -> Kernels:
        return cls(spline, places, medians_of(places), is_category)

    @property
    def rows(self) -> int:
        return self.places.shape[1]

    def of_rows(self, rows: Booleans | Integers) -> Kernels:
        return Kernels(
            self.spline, np.ascontiguousarray(self.places[:, rows]), self.medians, self.is_category
        )

    def in_single_precision(self) -> Kernels:
        return Kernels(self.spline, self.places.astype(np.float32), self.medians, self.is_category)

    def of_predictors(self, predictors: Sequence[int] | Integers) -> Kernels:
        kept = np.array(predictors, dtype=np.intp)
        return Kernels(self.spline, self.places[kept], self.medians[kept], self.is_category[kept])

    def blocks(
        self, places: Floats, monitor: Monitor, *, planes: int = 0, lower: bool = False
    ) -> Iterator[tuple[slice, Floats]]:
        """A few rows of `places` at a time, with their kernels as (predictors + 1, rows, training rows).

        The last plane is the constant kernel, 1. `planes` is how many such planes the caller will make.
        With `lower`, a block of the training rows themselves stops at the diagonal.
        """
        lines, curves = self._factors(places)
        own_lines, own_curves = (each.transpose(0, 2, 1).copy() for each in self._factors(self.places))
        branch = np.maximum if self.spline == "cubic" else np.minimum
        categories = np.flatnonzero(self.is_category)
        codes, own_codes = places[categories], self.places[categories]
        # An unknown category has the mean kernel of the training rows, and so the average effect.
        shares = _shares(own_codes) if (codes < 0).any() else None
        step = max(BLOCK_BYTES // (max(planes, len(lines)) * self.rows * places.itemsize), 1)
        for start in range(0, places.shape[1], step):
            monitor.check()
            rows = slice(start, start + step)
            own = slice(rows.stop if lower else None)
            k = lines[:, rows] @ own_curves[:, :, own]
            branch(k, curves[:, rows] @ own_lines[:, :, own], out=k)
            if len(categories):
                same = codes[:, rows, None] == own_codes[:, None, own]
                unknown = codes[:, rows, None] < 0
                k[categories] = same if shares is None else np.where(unknown, shares[:, None, own], same)
            yield rows, k

    def _factors(self, places: Floats) -> tuple[Floats, Floats]:
        """(u, 1, gap) and (g(u), h(u), gap), each as (predictors + 1, rows, 3)."""
        gaps = np.isnan(places)
        u = np.where(gaps, self.medians[:, None], places)
        half_square = u * u / 2
        lines, curves = np.zeros((2, len(u) + 1, u.shape[1], 3), places.dtype)
        lines[:-1, :, 0], lines[:, :, 1], lines[:-1, :, 2] = u, 1, gaps
        if self.spline == "cubic":
            curves[:-1, :, 0], curves[:-1, :, 1] = u + half_square, -half_square * u / 3
        else:
            curves[:-1, :, 0], curves[:-1, :, 1] = 1.5 * u, half_square * (1 - u / 3)
        curves[:-1, :, 2], curves[-1, :, 1] = gaps, 1
        return lines, curves


def _shares(codes: Floats) -> Floats:
    """For each predictor and row, the share of the rows that have its category."""
    return np.array([np.bincount(each)[each] / len(each) for each in codes.astype(np.intp)])

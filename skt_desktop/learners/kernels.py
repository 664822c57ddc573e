"""The kernels of the SVM and kernel PCA. All but the linear one are smoother the wider their width w is.

linear       x'z
polynomial   (1 + x'z / w²)^degree
rbf          exp(-|x - z|² / 2 w²)
spline       prod_j (1 + k(x_j, z_j) / w²), with k the first-order spline on each column's training range
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.distances import squared_distances
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.learners.supanova2006.kernels import Kernels

WIDTHS = {
    "linear": (1,),
    "polynomial": (4, 2, 1),
    "rbf": (5.6, 2.8, 1.4, 0.7, 0.35),
    "spline": (1, 0.5, 0.25),
}
"""To try, widest first, in roots of the number of columns."""
CAPTIONS = {"rbf": "RBF", "spline": "spline ANOVA"}


@dataclass(frozen=True)
class Kernel:
    """`low` and `high` are each column's training range."""

    name: str
    degree: int
    low: Floats
    high: Floats
    width: float = 1.0

    def widths(self) -> Floats:
        return np.array([float(f"{each * np.sqrt(len(self.low)):.2g}") for each in WIDTHS[self.name]])

    def matrix(self, X: Floats, others: Floats, monitor: Monitor = UNWATCHED) -> Floats:
        monitor.check()
        if self.name == "spline":
            return self._spline(X, others, monitor)
        if self.name == "rbf":
            values = squared_distances(X, others)
            values *= -0.5 / self.width**2
            return np.exp(values, out=values)
        products = X @ others.T
        return products if self.name == "linear" else (1 + products / self.width**2) ** self.degree

    def built_in(self) -> dict[str, Any] | None:
        """The same kernel in scikit-learn's terms, where it has it."""
        options: dict[str, dict[str, Any]] = {
            "linear": {"kernel": "linear"},
            "polynomial": {"kernel": "poly", "gamma": self.width**-2, "coef0": 1, "degree": self.degree},
            "rbf": {"kernel": "rbf", "gamma": 0.5 / self.width**2},
        }
        return options.get(self.name)

    def _spline(self, X: Floats, others: Floats, monitor: Monitor) -> Floats:
        spans = np.where(self.high > self.low, self.high - self.low, 1)
        places, own = (((each - self.low) / spans).clip(0, 1).T for each in (X, others))
        splines = Kernels("first-order", own, np.zeros(len(own)), np.zeros(len(own), dtype=bool))
        values = np.empty((len(X), len(others)))
        for rows, planes in splines.blocks(places, monitor):
            planes *= self.width**-2
            planes += 1
            values[rows] = planes[:-1].prod(axis=0)
        return values

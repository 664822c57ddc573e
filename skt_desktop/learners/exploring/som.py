"""The self-organising map as a scikit-learn estimator."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Amount, Choice, WholeNumber
from skt_desktop.learners.encoding import MOST_CELLS
from skt_desktop.learners.exploring.base import POWER, SEED, Explorer, Step
from skt_desktop.learners.exploring.lattice import Lattice
from skt_desktop.learners.exploring.minkowski import distances_to_own, lengths, nearest
from skt_desktop.learners.exploring.organising import (
    Schedule,
    best_two,
    flat_start,
    train_in_batches,
    train_in_sequence,
)
from skt_desktop.learners.exploring.pca import principal_axes

LONGEST_SIDE = 100
MOST_NODES = 2500
MOST_USUAL_NODES = 400
MOST_USUAL_ASPECT = 1.6
LAST_RADII = {"batch": 0.2, "sequential": 0.3}
SIDES_FOR_EACH_RADIUS = {"pca": 6, "random": 2}
"""At first. A random start needs a wide neighbourhood to untangle it."""


def _side(label: str, way: str) -> WholeNumber:
    text = f"The number of nodes {way}. Automatic gives the map about 5√n nodes for n rows."
    return WholeNumber(label, text, 1, LONGEST_SIDE, automatic="Automatic", advanced=True)


@dataclass(eq=False, repr=False)
class MapSettings:
    grid: Annotated[
        str,
        Choice(
            "Grid",
            "Hexagons have six neighbours at the same distance, and so favour no direction.",
            options=("hexagonal", "rectangular"),
        ),
    ] = "hexagonal"
    map_width: Annotated[int | None, _side("Map width", "across")] = None
    map_height: Annotated[int | None, _side("Map height", "up")] = None
    rule: Annotated[
        str,
        Choice(
            "Training",
            "Batch learns from all the rows at each step. Sequential takes them one at a time, and is "
            "slower.",
            options=tuple(LAST_RADII),
            advanced=True,
        ),
    ] = "batch"
    epochs: Annotated[
        int, WholeNumber("Epochs", "An epoch is one pass over the rows.", 1, 10_000, advanced=True)
    ] = 20
    radius: Annotated[
        float | None,
        Amount(
            "Last radius",
            "How far along the grid, in nodes, a row still pulls at the end. At about 1 the map is "
            "smoother, with a lower topographic error and a higher quantisation error.",
            low=0.05,
            high=100,
            automatic="Automatic",
            advanced=True,
        ),
    ] = None
    rate: Annotated[
        float,
        Amount(
            "Learning rate",
            "How much of the way to a row its node moves at first.",
            low=0.001,
            high=1,
            advanced=True,
            only_if=("rule", "sequential"),
        ),
    ] = 0.5
    p: Annotated[float, POWER] = 2
    init: Annotated[
        str,
        Choice(
            "Start",
            "PCA lays the grid flat along the first two components. Random puts each node on a row.",
            options=tuple(SIDES_FOR_EACH_RADIUS),
            captions={"pca": "PCA"},
            advanced=True,
        ),
    ] = "pca"
    random_state: Annotated[int, SEED] = 0

    def _organise(self, X: Floats, monitor: Monitor) -> tuple[Lattice, Floats]:
        """The grid, and its nodes' places among the rows of `X`, which is centred."""
        X, random = np.ascontiguousarray(X), np.random.default_rng(self.random_state)
        variances, axes = principal_axes(X, 2)
        lattice = self._lattice(X, variances)
        if self.init == "pca":
            nodes = flat_start(lattice, variances, axes)
        else:
            nodes = X[random.choice(len(X), len(lattice), replace=len(X) < len(lattice))]
        last = self.radius or LAST_RADII[self.rule]
        first = max(max(lattice.width, lattice.height) / SIDES_FOR_EACH_RADIUS[self.init], 1, last)
        schedule = Schedule(self.epochs, first, last)
        monitor.publish(Step, nodes, 0, "The start", lattice.sides)
        if self.rule == "batch":
            return lattice, train_in_batches(X, nodes, lattice, schedule, self.p, monitor)
        return lattice, train_in_sequence(X, nodes, lattice, schedule, self.p, self.rate, random, monitor)

    def _lattice(self, X: Floats, variances: Floats) -> Lattice:
        """Unless they are given, the sides are in the ratio of the first two components' spreads."""
        nodes = min(5 * np.sqrt(len(X)), len(X), MOST_USUAL_NODES, MOST_CELLS // X.shape[1] // 5)
        aspect = min(np.sqrt(variances[0] / (variances[-1] or 1)), MOST_USUAL_ASPECT) or 1
        height = self.map_height or round(nodes / (self.map_width or np.sqrt(nodes * aspect))) or 1
        width = self.map_width or max(round(nodes / height), 2)
        lattice = Lattice(min(width, LONGEST_SIDE), min(height, LONGEST_SIDE), self.grid == "hexagonal")
        most = min(MOST_NODES, MOST_CELLS // X.shape[1] // 4)
        if not 2 <= len(lattice) <= most:
            raise SettingError(
                f"A map of {lattice.width} × {lattice.height} will not do: here it takes from 2 to {most:,} "
                "nodes. Change its width or height."
            )
        return lattice


@dataclass(eq=False, repr=False)
class Som(Explorer, MapSettings):
    """A grid of nodes laid through the rows, so that neighbouring nodes hold similar rows.

    `X` may hold numbers, text categories and gaps. After `fit`, `lattice_` has the grid's `width`, `height`
    and `places`, with the nodes numbered row by row. `weights_` is (nodes, `columns_`) in the columns' own
    units, and `u_matrix_` each node's mean distance from those that share a side with it. `labels_` and
    `predict` give a row's best matching unit, and `transform` that node's place on the grid.

    `quantisation_error_` is the rows' mean distance from their units, and `topographic_error_` the share
    whose two best units do not touch.
    """

    records = (Lattice,)

    def predict(self, X: Any) -> Integers:
        return nearest(self._places(X), self.nodes_, self.p)

    def project(self, X: Floats) -> Floats:
        return self.lattice_.places[nearest(X, self.nodes_, self.p)]

    def learn(self, X: Floats, patients: Integers, monitor: Monitor) -> None:
        self.lattice_, self.nodes_ = lattice, nodes = self._organise(X, monitor)
        self.labels_, second = best_two(X, nodes, self.p, monitor)
        self.distances_ = distances_to_own(X, nodes, self.labels_, self.p)
        self.quantisation_error_ = float(self.distances_.mean())
        self.topographic_error_ = float(
            np.mean((lattice.neighbours[self.labels_] != second[:, None]).all(axis=1))
        )
        ends, blocks = lattice.sides.ravel(), row_blocks(len(lattice.sides), X.shape[1])
        gaps = np.concatenate(
            [lengths(np.subtract(*nodes[lattice.sides[some].T]), self.p) for some in blocks]
        )
        self.u_matrix_ = np.bincount(ends, gaps.repeat(2)) / np.bincount(ends)
        self.outputs_ = ["Map x", "Map y"]

    @property
    def weights_(self) -> Floats:
        return self.space_.in_units(self.nodes_)

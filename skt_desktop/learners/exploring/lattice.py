"""The grid of a self-organising map."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.marks import HEXAGON_ROWS_APART


@dataclass(frozen=True)
class Lattice:
    """Nodes are numbered row by row, and neighbours lie 1 apart. Odd rows of hexagons are moved right."""

    width: int
    height: int
    is_hexagonal: bool

    def __len__(self) -> int:
        return self.width * self.height

    @property
    def places(self) -> Floats:
        """Shape (nodes, 2)."""
        row, column = np.divmod(np.arange(float(len(self))), self.width)
        if self.is_hexagonal:
            return np.column_stack([column + row % 2 / 2, row * HEXAGON_ROWS_APART])
        return np.column_stack([column, row])

    def squares(self) -> Floats:
        """The squared distance between each two nodes."""
        return cdist(self.places, self.places, "sqeuclidean")

    @cached_property
    def sides(self) -> Integers:
        """The pairs of nodes that share a side, as (pairs, 2)."""
        return np.argwhere(np.triu(np.abs(self.squares() - 1) < 0.5))

    @cached_property
    def neighbours(self) -> Integers:
        """For each node, those that touch it at a side or a corner. At the edge, some are listed twice."""
        touching = np.abs(self.squares() - 1.5) < 1
        counts, listed = touching.sum(axis=1), np.nonzero(touching)[1]
        starts, turns = counts.cumsum() - counts, np.arange(counts.max()) % counts[:, None]
        places = starts[:, None] + turns
        return listed[places]

"""Squared Euclidean distances by one matrix product, and rows in blocks that bound its memory."""

from collections.abc import Iterator

import numpy as np

from skt_desktop.core.arrays import Floats

BLOCK_CELLS = 1_000_000


def squared_distances(rows: Floats, others: Floats) -> Floats:
    if rows is others:
        # NumPy then works out only half of the product.
        distances = rows @ rows.T
        distances *= -2
    else:
        distances = (-2 * rows) @ others.T
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)


def row_blocks(rows: int, width: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    step = max(cells // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, rows, step))

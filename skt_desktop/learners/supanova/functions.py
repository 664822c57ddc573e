"""Functions of the predictors, held as tables and read off at the rows' places."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.supanova.scales import GAP, WIDTH

CHUNK_ROWS = 4096


@dataclass(frozen=True)
class Block:
    """All products of one function of each predictor. `tables[d]` is (functions of predictor d, WIDTH)."""

    predictors: tuple[int, ...]
    tables: tuple[Floats, ...]

    @property
    def size(self) -> int:
        return math.prod(len(each) for each in self.tables)

    def values(self, places: Places) -> Floats:
        """Shape (products, rows)."""
        return products(
            [
                places.read(np.array([p]), each[None])[0]
                for p, each in zip(self.predictors, self.tables, strict=True)
            ]
        )


class Places:
    """Each row's place on each predictor's scale, as (predictors, rows)."""

    def __init__(self, places: Floats) -> None:
        self._places = places

    @cached_property
    def chunks(self) -> list[tuple[slice, Places]]:
        """A few thousand rows at a time, so that no step needs a second copy of a long table."""
        starts = range(0, self._places.shape[1], CHUNK_ROWS)
        return [(rows := slice(i, i + CHUNK_ROWS), Places(self._places[:, rows])) for i in starts]

    def read(self, predictors: Integers, tables: Floats) -> Floats:
        """Interpolate `tables[j]`, which are (k, WIDTH), at the places of `predictors[j]`: (j, k, rows)."""
        count, k, _ = tables.shape
        places = self._places[predictors]
        below = places.astype(np.intp)
        places -= below
        below += WIDTH * np.arange(count)[:, None]
        flat = tables.transpose(1, 0, 2).reshape(k, -1)
        rises = np.zeros_like(flat)
        np.subtract(flat[:, 1:], flat[:, :-1], out=rises[:, :-1])
        values = rises.take(below, axis=1)
        values *= places
        values += flat.take(below, axis=1)
        return values.transpose(1, 0, 2)

    def totals(self, predictors: Integers, weights: Floats) -> Floats:
        """The transpose of `read`: a table's dot product with these is its weighted sum over the rows.

        `weights` is (k, 1 or predictors, rows), and the totals are (predictors, k, WIDTH).
        """
        size = len(predictors) * WIDTH
        totals = np.zeros((len(weights), size))
        for rows, chunk in self.chunks:
            places = chunk._places[predictors]
            below = places.astype(np.intp)
            places -= below
            bins = (below + WIDTH * np.arange(len(predictors))[:, None]).ravel()
            for total, each in zip(totals, weights[..., rows], strict=True):
                above = each * places
                total += np.bincount(bins, (each - above).ravel(), size)
                total[1:] += np.bincount(bins, above.ravel(), size)[:-1]
        return totals.reshape(len(weights), -1, WIDTH).transpose(1, 0, 2)


def products(factors: Sequence[Floats]) -> Floats:
    """(..., a, rows) and (..., b, rows) to (..., ab, rows), and likewise for more factors."""
    result, *rest = factors
    for factor in rest:
        result = (result[..., None, :] * factor[..., None, :, :]).reshape(
            *result.shape[:-2], -1, result.shape[-1]
        )
    return result


def centred(tables: Floats, totals: Floats) -> Floats:
    """Tables (..., k, WIDTH) less their means over the known values. A gap gets that mean, which is 0."""
    known = totals[:, :GAP]
    result = tables - tables[..., :GAP] @ (known / known.sum(axis=1, keepdims=True))[:, :, None]
    result[..., GAP] = 0
    return result

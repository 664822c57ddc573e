"""All M candidate terms at once, without ever building their M kernel matrices."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova2006.kernels import Kernels, Predictors
from skt_desktop.learners.supanova2006.terms import padded, products

HIGHEST_CAPPED_ORDER = 3
BAND_HEADS = 24
MOST_BANDS = 8


def count_candidates(predictors: int, order: int) -> int:
    """M: the terms of up to `order` predictors, the constant among them."""
    if order >= predictors:
        return 2**predictors
    return sum(comb(predictors, size) for size in range(order + 1))


@dataclass(frozen=True)
class Candidates:
    """Each term is one of `heads` joined to one of `tails`: term j is cell `cells[j]` of that table.

    For row i, with H_i and T_i the heads' and tails' kernel values against the training rows,
    H_i diag(a) T_i' holds (K_j a)_i for every j. Smaller terms come first.
    The cells in use form a staircase, which the `bands` of heads by tails cover.
    """

    order: int
    heads: Integers
    tails: Integers
    cells: Integers
    bands: tuple[tuple[slice, slice], ...]

    @classmethod
    def up_to(cls, order: int, predictors: int) -> Candidates:
        """`order` is at most HIGHEST_CAPPED_ORDER, or else at least `predictors`."""
        everyone, half = range(predictors), predictors // 2
        if order > HIGHEST_CAPPED_ORDER:
            heads, tails = _subsets(everyone[:half], order), _subsets(everyone[half:], order)
            first_tails = np.zeros(len(heads), dtype=np.intp)
        else:
            heads, tails = _subsets(everyone, max(order - 1, 1)), _subsets(everyone, 1)
            # Only a head of full length takes a predictor, and only a later one, so no term comes twice.
            first_tails = np.where((heads[:, -1] >= 0) & (order > 1), heads[:, -1] + 1, predictors)
            heads, first_tails = heads[np.argsort(first_tails, kind="stable")], np.sort(first_tails)
        cells = np.flatnonzero(np.arange(len(tails)) >= first_tails[:, None])
        sizes = np.add.outer((heads >= 0).sum(axis=1), (tails >= 0).sum(axis=1)).ravel()[cells]
        step = max(BAND_HEADS, len(heads) // MOST_BANDS)
        bands = tuple((slice(i, i + step), slice(first_tails[i], None)) for i in range(0, len(heads), step))
        return cls(order, heads, tails, cells[np.argsort(sizes, kind="stable")], bands)

    def __len__(self) -> int:
        return len(self.cells)

    def term(self, j: int) -> Predictors:
        head, tail = divmod(self.cells[j], len(self.tails))
        return tuple(int(p) for p in (*self.heads[head], *self.tails[tail]) if p >= 0)

    def summed_kernel(self, kernels: Kernels, monitor: Monitor) -> Floats:
        """The lower triangle of sum_j K_j over the training rows."""
        total = np.zeros((kernels.rows, kernels.rows))
        for rows, k in kernels.blocks(kernels.places, monitor, lower=True):
            total[rows, : rows.stop] = _symmetric_polynomials(k[:-1], self.order)
        return total

    def columns(self, kernels: Kernels, a: Floats, monitor: Monitor) -> Floats:
        """K_j a in column j, with the scores of `a`, (rows, scores), flattened into its rows."""
        a = a.astype(kernels.places.dtype)
        columns = np.empty((*a.shape, len(self)), a.dtype)
        for rows, k in kernels.blocks(kernels.places, monitor, planes=len(self.heads)):
            heads, tails = products(k, self.heads).transpose(1, 0, 2), products(k, self.tails)
            table = np.empty((len(heads), len(self.heads), len(self.tails)), a.dtype)
            for score, weights in enumerate(a.T):
                weighted = (tails * weights).transpose(1, 2, 0)
                for down, across in self.bands:
                    np.matmul(heads[:, down], weighted[:, :, across], out=table[:, down, across])
                columns[rows, score] = table.reshape(len(table), -1).take(self.cells, axis=1)
        return columns.reshape(a.size, len(self))


def _subsets(predictors: range, most: int) -> Integers:
    """The empty one comes last, as the constant plane does in a block of kernels."""
    return padded([*(each for size in range(1, most + 1) for each in combinations(predictors, size)), ()])


def _symmetric_polynomials(k: Floats, order: int) -> Floats:
    """e_0 + ... + e_order of the planes of k, from their power sums by Newton's identities."""
    if order > HIGHEST_CAPPED_ORDER:
        return np.prod(1 + k, axis=0)
    total = 1 + (first := k.sum(axis=0))
    if order >= 2:
        squares = np.einsum("pij,pij->ij", k, k)
        total += (second := (first * first - squares) / 2)
    if order == 3:
        total += (second * first - first * squares + np.einsum("pij,pij,pij->ij", k, k, k)) / 3
    return total

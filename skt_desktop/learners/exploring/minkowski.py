"""Minkowski distances, (sum |a - b|^p)^(1/p), and the centre that is nearest to a group of rows by them."""

import numpy as np
from scipy.optimize.elementwise import find_root
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks, squared_distances
from skt_desktop.core.monitor import UNWATCHED, Monitor

CACHE_CELLS = 100_000
PRECISION = 1e-9


def lengths(differences: Floats, p: float) -> Floats:
    """Along the last axis."""
    if p == 2:
        return np.sqrt(np.einsum("...j,...j->...", differences, differences))
    sizes = np.abs(differences)
    if p == 1:
        return sizes.sum(axis=-1)
    # Taken relative to the largest, a high power cannot overflow.
    largest = sizes.max(axis=-1, keepdims=True).clip(1e-300)
    sizes /= largest
    return largest[..., 0] * np.power(sizes, p, out=sizes).sum(axis=-1) ** (1 / p)


def distances(X: Floats, others: Floats, p: float, monitor: Monitor = UNWATCHED) -> Floats:
    if p == 2:
        return np.sqrt(squared_distances(X, others))
    found = np.empty((len(X), len(others)))
    for rows in row_blocks(len(X), others.size, CACHE_CELLS * (20 if p == 1 else 1)):
        monitor.check()
        found[rows] = cdist(X[rows], others, "cityblock") if p == 1 else lengths(X[rows, None] - others, p)
    return found


def remoteness(X: Floats, others: Floats, p: float, monitor: Monitor = UNWATCHED) -> Floats:
    """For each row, something that puts the `others` in order of distance, and is quicker to work out."""
    if p != 2:
        return distances(X, others, p, monitor)
    monitor.check()
    values = X @ (-2 * others.T)
    values += np.einsum("ij,ij->i", others, others)
    return values


def nearest(X: Floats, centres: Floats, p: float, monitor: Monitor = UNWATCHED) -> Integers:
    """Each row's among `centres`, or among each of several sets of them, as (rows, sets)."""
    found, flat = np.empty((len(X), *centres.shape[:-2]), dtype=np.intp), centres.reshape(-1, X.shape[1])
    for rows in row_blocks(len(X), len(flat), CACHE_CELLS):
        found[rows] = remoteness(X[rows], flat, p, monitor).reshape(-1, *centres.shape[:-1]).argmin(axis=-1)
    return found


def distances_to_own(X: Floats, centres: Floats, labels: Integers, p: float) -> Floats:
    blocks = row_blocks(len(X), X.shape[1], CACHE_CELLS)
    return np.concatenate([lengths(X[rows] - centres[labels[rows]], p) for rows in blocks])


def membership(labels: Integers, count: int) -> csc_array:
    """A 1 where a row is in a group, as (groups, rows). `labels` may put each row in several."""
    starts = np.arange(0, labels.size + 1, labels.size // len(labels))
    return csc_array((np.ones(labels.size), labels.ravel(), starts), shape=(count, len(labels)))


def centres_of(X: Floats, labels: Integers, count: int, p: float, monitor: Monitor = UNWATCHED) -> Floats:
    """What minimises each group's summed |x - c|^p, as (groups, columns). An empty group gets 0."""
    members, sizes = membership(labels, count), np.bincount(labels.ravel(), minlength=count)
    if p == 2:
        return members @ X / np.maximum(sizes, 1)[:, None]
    centres, filled = np.zeros((count, X.shape[1])), np.flatnonzero(sizes)
    by_group = members.tocsr()
    groups = [X[rows] for rows in np.split(by_group.indices, by_group.indptr[1:-1]) if len(rows)]
    centres[filled] = [np.median(each, axis=0) for each in groups] if p == 1 else _roots(groups, p, monitor)
    return centres


def _roots(groups: list[Floats], p: float, monitor: Monitor) -> Floats:
    """Where the slope of the summed powers is zero, for all groups and columns at once."""
    low, high = (np.array([end(each, axis=0) for each in groups]) for end in (np.min, np.max))
    spans = np.where(high > low, high - low, 1)
    within = [((each - start) / span).T for each, start, span in zip(groups, low, spans, strict=True)]

    def slopes(places: Floats, group: Integers, column: Integers) -> Floats:
        monitor.check()
        found = np.empty_like(places)
        for k in np.unique(group):
            gaps = places[group == k, None] - within[k][column[group == k]]
            # The root of the sum keeps the slope near a straight line, and so needs fewer steps.
            total = np.copysign(np.abs(gaps) ** (p - 1), gaps).sum(axis=1)
            found[group == k] = np.copysign(np.abs(total) ** min(1, 2 / (p - 1)), total)
        return found

    roots = find_root(slopes, (0.0, 1.0), args=tuple(np.indices(low.shape)), tolerances={"xatol": PRECISION})
    return low + roots.x * (high - low)

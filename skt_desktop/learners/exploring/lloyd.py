"""k-means itself: starts, and rounds of assigning and updating, for many starts at once.

scikit-learn's has one distance, and can be neither watched nor stopped.
"""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import squared_distances
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.exploring.base import Step
from skt_desktop.learners.exploring.minkowski import (
    centres_of,
    distances,
    distances_to_own,
    lengths,
    nearest,
)
from skt_desktop.learners.records import TIE

MOST_ROUNDS = 300
MOST_CELLS = 2_000_000
"""In the centres of the starts that run together."""
ROWS_FOR_EACH_STRAY = 500
"""A rough search ends once no more than one row in so many changes its cluster."""


@dataclass(frozen=True, eq=False)
class Partition:
    """`start` is where the centres began."""

    centres: Floats
    labels: Integers
    start: Floats


def rough_power(p: float) -> float:
    """Starts are compared after rounds at the nearer of p = 1 and 2, which cost far less than any other."""
    return 1 if p < 1.5 else 2


def best_of_starts(
    X: Floats, count: int, p: float, start: str, restarts: int, seed: int, monitor: Monitor
) -> Partition:
    random, at_once = np.random.default_rng(seed), max(MOST_CELLS // (count * X.shape[1]), 1)
    strays, caption = len(X) // ROWS_FOR_EACH_STRAY, f"Trying starts for K = {count}"
    best, least = None, np.inf
    for done in range(0, restarts, at_once):
        several = min(at_once, restarts - done)
        if start == "random":
            starts = X[[random.choice(len(X), count, replace=False) for _ in range(several)],]
        else:
            starts = _spread_out(X, count, several, rough_power(p), random, monitor)
        centres, labels, _ = settle(X, starts, rough_power(p), strays, monitor, caption)
        for each in map(Partition, centres, labels.T, starts, strict=True):
            cost = float(lengths(distances_to_own(X, each.centres, each.labels, p), p))
            if cost < least * (1 - TIE):
                best, least = each, cost
    assert best is not None
    return best


def _spread_out(
    X: Floats, count: int, restarts: int, p: float, random: np.random.Generator, monitor: Monitor
) -> Floats:
    """Greedy k-means++: each centre is the best of a few rows, drawn in proportion to their cost so far."""

    def costs_from(rows: Integers) -> Floats:
        monitor.check()
        return squared_distances(X[rows], X) if p == 2 else distances(X[rows], X, p, monitor)

    chosen = [random.integers(len(X), size=restarts)]
    tries, each = 2 + int(np.log(count)), np.arange(restarts)
    costs = costs_from(chosen[0])
    for _ in range(count - 1):
        sums = costs.cumsum(axis=1)
        draws = random.random((restarts, tries)) * sums[:, -1:]
        rows = np.array([np.searchsorted(own, drawn) for own, drawn in zip(sums, draws, strict=True)])
        tried = costs_from(rows.ravel()).reshape(restarts, tries, -1)
        best = np.minimum(tried, costs[:, None], out=tried).sum(axis=2).argmin(axis=1)
        chosen.append(rows[each, best])
        costs = tried[each, best]
    return X[np.transpose(chosen)]


def settle(
    X: Floats, starts: Floats, p: float, strays: int, monitor: Monitor, caption: str, first: int = 0
) -> tuple[Floats, Integers, int]:
    """From `starts`, as (starts, centres, columns), until no more than `strays` rows change in a round.

    It gives the centres, the labels as (rows, starts), and the number of the last round.
    """
    centres, count = starts.copy(), starts.shape[1]
    labels, moving = nearest(X, centres, p, monitor), np.arange(len(starts))
    if not first:
        monitor.publish(Step, starts[0], 0, caption)
    for number in range(first + 1, first + MOST_ROUNDS + 1):
        earlier = labels[:, moving]
        groups = earlier + count * np.arange(len(moving))
        moved = centres_of(X, groups, count * len(moving), p, monitor).reshape(len(moving), count, -1)
        sizes = np.bincount(groups.ravel(), minlength=count * len(moving)).reshape(-1, count)
        for r in np.flatnonzero(~sizes.all(axis=1)):
            farthest = np.argsort(-distances_to_own(X, moved[r], earlier[:, r], p), kind="stable")
            moved[r, sizes[r] == 0] = X[farthest[: np.sum(sizes[r] == 0)]]
        centres[moving], labels[:, moving] = moved, (later := nearest(X, moved, p, monitor))
        monitor.publish(Step, moved[0], number, f"{caption}: round {number}")
        moving = moving[np.count_nonzero(later != earlier, axis=0) > strays]
        if not len(moving):
            break
    return centres, labels, number

"""Training a self-organising map (Kohonen, 2001), by the batch rule or the sequential one.

A row pulls each node with the weight h = exp(-d² / 2 r²), d being the node's distance on the grid from the
row's best matching unit. The radius r shrinks as training goes on.
"""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.exploring.base import Step, some_rows
from skt_desktop.learners.exploring.lattice import Lattice
from skt_desktop.learners.exploring.minkowski import CACHE_CELLS, lengths, membership, remoteness

LEAST_EXPONENT = -100.0
"""Below it a weight is as good as 0, and arithmetic on it takes a far slower path."""
RUNNER_UP_PULL = 0.1
OVERSHOOT = 1.8
MOST_ROWS_EARLY, WHOLE_EPOCHS = 50_000, 2
LAST_RATE_SHARE = 0.04
MOST_STEPS_UNSEEN = 500
FEWEST_VIEWS = 60


@dataclass(frozen=True)
class Schedule:
    epochs: int
    first_radius: float
    last_radius: float

    def radius(self, done: Floats) -> Floats:
        """With that share of the training done. It falls fast at first, which leaves time for fine detail."""
        return self.last_radius * (self.first_radius / self.last_radius) ** ((1 - done) ** 1.5)


def flat_start(lattice: Lattice, variances: Floats, axes: Floats) -> Floats:
    """The grid laid out along the first two principal axes, with its longer side along the first."""
    places = lattice.places - lattice.places.mean(axis=0)
    places = places[:, np.argsort(-places.std(axis=0), kind="stable")]
    return (places / places.std(axis=0).clip(0.25))[:, : len(axes)] * np.sqrt(variances) @ axes


def best_two(X: Floats, nodes: Floats, p: float, monitor: Monitor, among: Integers | None = None) -> Integers:
    """Each row's best matching unit and its second best, or the best `among` those listed for the first."""
    found = np.empty((2, len(X)), dtype=np.intp)
    for rows in row_blocks(len(X), len(nodes), CACHE_CELLS):
        values = remoteness(X[rows], nodes, p, monitor)
        best, each = values.argmin(axis=1), np.arange(len(values))
        if among is None:
            values[each, best] = np.inf
            found[:, rows] = best, values.argmin(axis=1)
        else:
            found[:, rows] = best, among[best, values[each[:, None], among[best]].argmin(axis=1)]
    return found


def train_in_batches(
    X: Floats, nodes: Floats, lattice: Lattice, schedule: Schedule, p: float, monitor: Monitor
) -> Floats:
    """In each epoch every node goes to the mean of the rows, weighted by h.

    There are two departures, which together give lower errors of both kinds. The nearest of the unit's
    neighbours gets RUNNER_UP_PULL more weight, which keeps the map smooth at a small radius. And each step
    but the first and the last goes OVERSHOOT times as far, which saves about two epochs in three.

    Of a large table, all but the last WHOLE_EPOCHS see a sample.
    """
    squares, whole = lattice.squares(), X
    sample = X[some_rows(len(X), MOST_ROWS_EARLY)] if len(X) > MOST_ROWS_EARLY else X
    for epoch, radius in enumerate(schedule.radius(np.linspace(1, 0, schedule.epochs)[::-1])):
        monitor.report(epoch / schedule.epochs, f"Epoch {epoch + 1} of {schedule.epochs}")
        X = sample if epoch < schedule.epochs - WHOLE_EPOCHS else whole
        best, second = best_two(X, nodes, p, monitor, lattice.neighbours)
        hits, pulls = (np.bincount(each, minlength=len(nodes)) for each in (best, second))
        exponents = squares[:, hits > 0] * (-0.5 / radius**2)
        # A node far from every row would otherwise get 0 / 0.
        exponents -= np.where(pulls > 0, 0, exponents.max(axis=1))[:, None]
        h = np.exp(exponents.clip(LEAST_EXPONENT))
        sums = h @ (membership(best, len(nodes)) @ X)[hits > 0]
        sums += RUNNER_UP_PULL * (membership(second, len(nodes)) @ X)
        means = sums / (h @ hits[hits > 0] + RUNNER_UP_PULL * pulls)[:, None]
        nodes = nodes + (OVERSHOOT if 0 < epoch < schedule.epochs - 1 else 1) * (means - nodes)
        monitor.publish(Step, means, epoch + 1, f"Epoch {epoch + 1} of {schedule.epochs}")
    return nodes


def train_in_sequence(
    X: Floats,
    nodes: Floats,
    lattice: Lattice,
    schedule: Schedule,
    p: float,
    first_rate: float,
    random: np.random.Generator,
    monitor: Monitor,
) -> Floats:
    """Each row in turn, in a new order in each epoch, moves every node by rate × h × (row - node)."""
    squares, nodes, steps = lattice.squares(), nodes.copy(), schedule.epochs * len(X)
    moves, stretch = np.empty_like(nodes), min(-(-steps // FEWEST_VIEWS), MOST_STEPS_UNSEEN)
    for epoch in range(schedule.epochs):
        order, caption = random.permutation(len(X)), f"Epoch {epoch + 1} of {schedule.epochs}"
        for start in range(0, len(X), stretch):
            rows = X[order[start : start + stretch]]
            done = (epoch * len(X) + start + np.arange(len(rows))) / max(steps - 1, 1)
            monitor.report(done[0], caption)
            rates, slopes = first_rate * LAST_RATE_SHARE**done, -0.5 / schedule.radius(done) ** 2
            for row, rate, slope in zip(rows, rates.tolist(), slopes.tolist(), strict=True):
                np.subtract(row, nodes, out=moves)
                best = (np.vecdot(moves, moves) if p == 2 else lengths(moves, p)).argmin()
                exponents = squares[best] * slope
                pulls = np.exp(np.maximum(exponents, LEAST_EXPONENT))
                moves *= (rate * pulls)[:, None]
                nodes += moves
            monitor.publish(Step, nodes.copy(), epoch * len(X) + start + len(rows), caption)
    return nodes

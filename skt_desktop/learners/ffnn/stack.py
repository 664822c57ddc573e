"""Networks that train side by side on the same rows, each with its own size, decay and held-out rows.

Each minimises its training rows' summed loss, plus decay / 2 times its squared weights. Biases do not decay.
A radial unit's centre and log sharpness have a standard normal prior instead.
"""

from dataclasses import dataclass, replace

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.ffnn.layers import Layout
from skt_desktop.learners.problem import Problem

CACHE_CELLS = 100_000
FEWEST_ROWS_AT_ONCE = 128


@dataclass(frozen=True)
class Evaluation:
    """For each network: what it minimises and its slopes, and the summed loss on each kind of row."""

    objective: Floats
    slopes: Floats
    losses: Floats
    """Shape (networks, 2): on its training rows, and on its held-out ones."""


@dataclass(frozen=True)
class Stack:
    """Network k holds out the rows `held_out[split[k]]`. Weights that are not `is_live` stay 0."""

    layout: Layout
    X: Floats
    y: Floats
    is_continuous: bool
    held_out: Booleans
    split: Integers
    decays: Floats
    is_live: Booleans

    @classmethod
    def of(
        cls,
        problem: Problem,
        activation: str,
        units: Integers,
        decays: Floats,
        held_out: Booleans,
        split: Integers,
    ) -> Stack:
        layout = Layout(activation, problem.X.shape[1], int(units.max()), problem.y.shape[1])
        is_live, each_decay = (
            np.ones((len(units), layout.size)),
            np.zeros((len(units), layout.size), np.float32),
        )
        w, b, v, _ = layout.split(is_live)
        w[:] = b[:] = (np.arange(layout.units) < units[:, None])[..., None]
        v[:] = b.swapaxes(1, 2)
        w, b, v, _ = layout.split(each_decay)
        w[:] = v[:] = decays[:, None, None]
        if activation == "radial":
            w[:] = b[:] = 1
        X, y = problem.X.astype(np.float32), problem.y.T.astype(np.float32, order="C")
        return cls(layout, X, y, problem.is_continuous, held_out, split, each_decay, is_live == 1)

    def among(self, kept: Booleans) -> Stack:
        return replace(self, split=self.split[kept], decays=self.decays[kept], is_live=self.is_live[kept])

    def start(self, seed: int) -> Floats:
        """A unit starts alike in every network, so that the final one resembles those validated."""
        layout, weights = self.layout, np.zeros((1, self.layout.size), np.float32)
        draws = np.random.default_rng(seed).normal(size=(layout.units, layout.inputs + 1 + layout.outputs))
        w, b, v, c = layout.split(weights)
        w[:] = draws[:, : layout.inputs] * (0.5 if layout.activation == "radial" else layout.inputs**-0.5)
        b[:], v[:] = 0.5 * draws[:, [layout.inputs]], 0.2 * draws[:, layout.inputs + 1 :].T
        if not self.is_continuous:
            shares = self.y.mean(axis=1, keepdims=True)
            c[:] = np.log(shares / (1 - shares) if layout.outputs == 1 else shares)
        return weights * self.is_live

    def evaluate(self, weights: Floats, monitor: Monitor, rows: Integers | None = None) -> Evaluation:
        """On all rows, or on a few, which then bear their share of the decay."""
        width = min(len(weights) * self.layout.units, CACHE_CELLS // FEWEST_ROWS_AT_ONCE)
        blocks = list(row_blocks(len(self.X), width, CACHE_CELLS)) if rows is None else [rows]
        slopes = self.decays * weights * np.float32(1 if rows is None else len(rows) / len(self.X))
        penalty, losses = np.einsum("nw,nw->n", slopes, weights, dtype=float) / 2, np.zeros((len(weights), 2))
        for block in blocks:
            monitor.check()
            X, held_out = self.X[block], self.held_out[:, block][self.split]
            f, hidden, z = self.layout.forward(weights, X)
            loss, errors = self._loss(f, self.y[:, block])
            losses[:, 0] += np.sum(loss * ~held_out, axis=1, dtype=float)
            losses[:, 1] += np.sum(loss * held_out, axis=1, dtype=float)
            slopes += self.layout.backward(weights, X, hidden, z, errors * ~held_out[:, None])
        return Evaluation(losses[:, 0] + penalty, slopes * self.is_live, losses)

    def _loss(self, f: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Each row's loss, and its slope for each output, in single precision for speed."""
        if self.is_continuous:
            return np.square(f - y)[:, 0] / 2, f - y
        if len(y) == 1:
            loss = np.maximum(f, 0) + np.log(1 + np.exp(-np.abs(f))) - y * f
            return loss[:, 0], 0.5 + 0.5 * np.tanh(0.5 * f) - y
        f = f - f.max(axis=1, keepdims=True)
        odds = np.exp(f)
        total = odds.sum(axis=1, keepdims=True)
        return np.log(total[:, 0]) - np.sum(y * f, axis=1), odds / total - y

"""S2: hold a, and choose few non-negative weights c so that sum_j c_j K_j a is near y.

`columns` has K_j a in column j, and `y` is flattened to match. `price` is lambda_c, the price of a term.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor

ROUNDING = 1e-9
"""Relative differences below this are ties, which go to the earlier and so the smaller term."""
MOST_STEPS_PER_TERM = 20


@dataclass(frozen=True)
class Step:
    """The terms whose weights are above zero, in the order chosen, and the summed squared error."""

    chosen: Integers
    c: Floats
    error: float


def select(method: str, columns: Floats, y: Floats, price: float, limit: int, monitor: Monitor) -> list[Step]:
    """Entry k is where the method stands when it first wants more than k terms. It may end before `limit`."""
    steps = (
        _lasso(columns.astype(float, copy=False), y, price)
        if method == "lasso"
        else _greedy(columns, y, price, adjust=method == "adjusted")
    )
    path = [Step(np.empty(0, dtype=np.intp), np.empty(0), float(y @ y))]
    # A term can leave and come back, which rounding could make endless.
    for _, step in zip(range(MOST_STEPS_PER_TERM * limit), steps, strict=False):
        monitor.check()
        if len(step.chosen) > limit:
            break
        if len(step.chosen) == len(path):
            path.append(step)
        else:
            path[-1] = step
    return path


def _greedy(columns: Floats, y: Floats, price: float, *, adjust: bool) -> Iterator[Step]:
    """The zero-norm selection. A term helps if it lowers the squared error by more than its price."""
    lengths = np.sqrt(np.einsum("ij,ij->j", columns, columns), dtype=float)
    reciprocals = np.divide(1, lengths, out=np.zeros_like(lengths), where=lengths > ROUNDING * lengths.max())
    least = np.sqrt(max(price, ROUNDING * float(y @ y)))
    chosen, units, residual = np.empty(0, dtype=np.intp), np.empty((0, len(y))), y
    weights: Floats = np.empty(0)
    while True:
        # Where it is positive, its square is what the term's best weight takes off the error.
        reach = (residual.astype(columns.dtype) @ columns) * reciprocals
        reach[chosen] = 0
        if (best := reach.max()) <= least:
            return
        j = (reach >= best * (1 - ROUNDING)).argmax()
        chosen, units = (
            np.concatenate([chosen, [j]]),
            np.concatenate([units, [columns[:, j] * reciprocals[j]]]),
        )
        weights = _adjusted(units, y) if adjust else np.append(weights, reach[j])
        if not (kept := weights > 0).all():
            chosen, units, weights = chosen[kept], units[kept], weights[kept]
        residual = y - weights @ units
        yield Step(chosen, weights * reciprocals[chosen], float(residual @ residual))


def _adjusted(units: Floats, y: Floats) -> Floats:
    """Non-negative least squares. Plain least squares is quicker, and usually gives the same."""
    weights = np.linalg.solve(units @ units.T, units @ y)
    return weights if weights.min() > 0 else nnls(units.T, y)[0]


def _lasso(columns: Floats, y: Floats, price: float) -> Iterator[Step]:
    """The corners of the path of argmin |y - columns c|^2 + t sum(c), c >= 0, as t falls to the price.

    Along it every chosen column has the same product with the residual, `level` = t / 2.
    scikit-learn's `lars_path` cannot be stopped, and warns of the collinear columns that are usual here.
    """
    overlaps = y @ columns
    level = overlaps.max()
    floor = max(price / 2, ROUNDING * level)
    chosen, c = np.array([np.argmax(overlaps >= level * (1 - ROUNDING))]), np.zeros(1)
    while level > floor:
        active = columns[:, chosen]
        lengths = np.linalg.norm(active, axis=0)
        units = active / lengths
        direction = np.linalg.lstsq(units.T @ units, 1 / lengths)[0] / lengths
        closing = 1 - (active @ direction) @ columns
        closing[chosen] = 0
        joins = _ratios(np.maximum(level - overlaps, 0), closing, ROUNDING)
        leaves = _ratios(c, -direction, 0)
        fall = min(joins.min(), leaves.min(), level - floor)
        is_last = fall == level - floor
        level, overlaps, c = level - fall, overlaps - fall * (1 - closing), c + fall * direction
        residual = y - active @ c
        kept = leaves > fall
        chosen, c = chosen[kept], c[kept]
        yield Step(chosen[c > 0], c[c > 0], float(residual @ residual))
        if is_last:
            return
        if kept.all():
            chosen, c = np.append(chosen, np.argmax(joins <= fall * (1 + ROUNDING))), np.append(c, 0)


def _ratios(distances: Floats, speeds: Floats, slowest: float) -> Floats:
    return np.divide(distances, speeds, out=np.full(len(speeds), np.inf), where=speeds > slowest)

"""Step S2: greedily choose the few terms that reproduce the dense fit."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

from skt_desktop.core.arrays import Floats


def select_terms(columns: Floats, price: float, most: int, forced: Sequence[int] = ()) -> dict[int, float]:
    """Choose rows of `columns`, and a weight for each, whose sum is close to the sum of them all.

    Select: take the one that lowers the squared error most, given those already chosen. Adjust: refit all
    chosen weights, keeping them non-negative. The answer is the point on that path where the error plus
    `price` for each term is least. Stopping at the first small gain would miss terms that only work together.
    """
    target = columns.sum(axis=0)
    moments, total = columns @ target, float(target @ target)
    squares = np.einsum("ji,ji->j", columns, columns)
    most = min(most, len(columns))
    # The Cholesky factor of the chosen terms' Gram matrix gains a row a step, with a column for each term.
    factor, rotated, novelty = np.zeros((most, len(columns))), np.zeros(most), squares.copy()
    chosen: list[int] = []
    weights, fitted = np.empty(0), np.empty(0)
    best, least_cost = dict.fromkeys(forced, 1.0), total
    waiting = list(forced)
    while (k := len(chosen)) < most and (waiting or least_cost > price * (k + 1)):
        is_new = novelty > 1e-8 * squares
        if waiting:
            if not is_new[j := waiting.pop()]:
                most -= 1
                continue
            least_cost = np.inf
        else:
            pull = np.maximum(moments - fitted @ factor[:k], 0)
            gains = np.divide(pull**2, novelty, out=np.zeros_like(pull), where=is_new)
            # The first of near-equal gains wins, so that rounding in the last bits cannot change the choice.
            j = int(np.argmax(gains >= gains.max() * (1 - 1e-9)))
            if gains[j] <= 1e-12 * total:
                break
        chosen.append(j)
        pivot = np.sqrt(novelty[j])
        factor[k] = (columns @ columns[j] - factor[:k, j] @ factor[:k]) / pivot
        rotated[k] = (moments[j] - factor[:k, j] @ rotated[:k]) / pivot
        novelty -= factor[k] ** 2
        triangle = factor[: k + 1, chosen]
        weights = nnls(triangle, rotated[: k + 1])[0]
        fitted = triangle @ weights
        if (cost := total - float(fitted @ fitted) + price * int(np.count_nonzero(weights))) < least_cost:
            least_cost = cost
            best = dict.fromkeys(forced, 1.0) | {
                j: w for j, w in zip(chosen, weights.tolist(), strict=True) if w > 0
            }
    return best

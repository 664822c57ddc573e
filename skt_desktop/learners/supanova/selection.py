"""Step S2: greedily choose the few terms that reproduce the dense fit."""

import numpy as np
from scipy.optimize import nnls

from skt_desktop.core.arrays import Floats


def select_terms(columns: Floats, least_gain: float, most: int) -> dict[int, float]:
    """Choose columns, and a positive weight for each, whose sum is close to the sum of all of them.

    `columns` is (rows, terms). Select: take the column that lowers the squared error most, given those
    already chosen. Adjust: refit all chosen weights, keeping them non-negative. Stop at `most` columns,
    or when the best lowers the error by less than `least_gain`.
    """
    target = columns.sum(axis=1)
    moments = target @ columns
    squares = np.einsum("ij,ij->j", columns, columns)
    chosen: list[int] = []
    weights = np.empty(0)
    overlaps = np.empty((0, columns.shape[1]))
    factor: Floats = np.empty((0, 0))
    while len(chosen) < min(most, columns.shape[1]):
        novelty = squares - np.sum(np.linalg.solve(factor, overlaps) ** 2, axis=0)
        pull = np.maximum(moments - weights @ overlaps, 0)
        gains = np.divide(pull**2, novelty, out=np.zeros_like(pull), where=novelty > 1e-8 * squares)
        # The first of near-equal gains wins, so that rounding in the last bits cannot change the choice.
        best = int(np.argmax(gains >= gains.max() * (1 - 1e-9)))
        if gains[best] < least_gain:
            break
        chosen.append(best)
        overlaps = np.vstack([overlaps, columns[:, best] @ columns])
        factor = np.linalg.cholesky(overlaps[:, chosen])
        weights = nnls(factor.T, np.linalg.solve(factor, moments[chosen]))[0]
    return {term: float(weight) for term, weight in zip(chosen, weights, strict=True) if weight > 0}

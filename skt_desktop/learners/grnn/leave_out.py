"""The error of leaving out one patient at a time, for every sigma, from one pass over the distances.

Dividing sigma by the root of 2 squares every weight. So the sigmas form CHAINS interleaved ladders, and each
ladder costs one exponential and then a multiplication for each rung.
"""

import numpy as np
from scipy.sparse import csr_array

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.risks import surprise
from skt_desktop.learners.grnn.model import Patterns, targets_of
from skt_desktop.learners.problem import Problem

CHAINS = 2
RUNGS = 13
CACHE_CELLS = 100_000
SEARCH_CELLS = 1_000_000


def sigma_grid(X: Floats) -> Floats:
    """From twice the rows' spread, where every patient gets about the average, to a fortieth of it."""
    widest = 2 * (float(np.sqrt(X.var(axis=0).sum())) or 1.0)
    return widest * 2 ** (-np.arange(CHAINS * RUNGS) / (2 * CHAINS))


def left_out_errors(
    problem: Problem, patterns: Patterns, own: Integers, sigmas: Floats, monitor: Monitor
) -> Floats:
    """`own` is each row's pattern. A patient's rows are taken out of their patterns, whose places stay."""
    targets, counts = targets_of(problem), np.bincount(own)
    cells, cell = np.unique(problem.patients * len(counts) + own, return_inverse=True)
    # A cell is one patient's rows in one pattern.
    cell_totals = np.column_stack([np.bincount(cell, column) for column in targets.T])
    is_whole = np.bincount(cell) == counts[cells % len(counts)]
    of_patient = csr_array((1 + np.arange(len(cells)), np.divmod(cells, len(counts))))
    single = Patterns(patterns.places.astype(np.float32), patterns.totals.astype(np.float32, order="F"))

    loss = np.zeros(len(sigmas))
    for rows in row_blocks(len(own), len(counts), SEARCH_CELLS):
        monitor.report(rows.start / len(own), "tuning sigma")
        found = of_patient[problem.patients[rows]].tocoo()
        (row, pattern), k = found.coords, found.data - 1
        excess = single.excess(problem.X[rows].astype(np.float32))
        excess[row[is_whole[k]], pattern[is_whole[k]]] = np.inf
        excess -= excess.min(axis=1, keepdims=True)
        sums = _weighted_sums(excess, single.totals, sigmas, monitor)
        if len(shared := np.flatnonzero(~is_whole[k])):
            weights = np.exp(np.outer(excess[row[shared], pattern[shared]], -0.5 / sigmas**2))
            np.subtract.at(
                sums.swapaxes(0, 1), row[shared], weights[..., None] * cell_totals[k[shared], None]
            )
        if problem.is_continuous:
            loss += np.sum((sums[..., 0] / sums[..., 1] - problem.y[rows, 0]) ** 2, axis=1) / 2
        else:
            risks = np.einsum("sik,ik->si", sums, targets[rows]) / sums.sum(axis=2)
            loss += surprise(risks).sum(axis=1)
    return problem.as_error(loss / len(own))


def _weighted_sums(excess: Floats, totals: Floats, sigmas: Floats, monitor: Monitor) -> Floats:
    """Shape (sigmas, rows, targets). Single precision leaves an error right to about four digits."""
    sums = np.empty((len(sigmas), totals.shape[1], len(excess)), dtype=np.float32)
    # The patterns come class by class, so each class's sum needs only its own stretch of them.
    spans = [slice(used.argmax(), len(used) - used[::-1].argmax()) for used in totals.T != 0]
    for rows in row_blocks(len(excess), len(totals), CACHE_CELLS):
        monitor.check()
        for chain in range(CHAINS):
            weights = excess[rows] * np.float32(-0.5 / sigmas[chain] ** 2)
            np.exp(weights, out=weights)
            for s in range(chain, len(sigmas), CHAINS):
                for k, span in enumerate(spans):
                    np.matmul(weights[:, span], totals[span, k], out=sums[s, k, rows])
                np.square(weights, out=weights)
    return sums.swapaxes(1, 2).astype(float)

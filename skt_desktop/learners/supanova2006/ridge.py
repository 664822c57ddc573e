"""S1 and S3: kernel ridge regression, a = (K + lambda I)^-1 y, at the lambda that validates best."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor

PENALTIES = np.logspace(1, -9, 41)
"""The values of lambda that are tried, from large to small, as multiples of K's trace."""
MOST_ROWS_AT_ONCE = 1000
CHECK_INTERVAL_S = 0.05


@dataclass(frozen=True)
class Ridge:
    """`fitted` is K a."""

    a: Floats
    fitted: Floats
    penalty: float


def solve_ridge(kernel: Floats, y: Floats, patients: Integers, monitor: Monitor) -> Ridge:
    """Only the lower triangle of `kernel` is read. `y` is (rows, scores), and its scores share lambda."""
    values, vectors = _decompose(kernel, monitor)
    penalties = PENALTIES * np.trace(kernel)
    inverses = 1 / (values[:, None] + penalties)
    a = np.stack([vectors @ (inverses * each[:, None]) for each in y.T @ vectors], axis=-1)
    best = int(np.argmin(left_out_errors(vectors, inverses, a, patients, monitor)))
    return Ridge(a[:, best].copy(), y - penalties[best] * a[:, best], float(penalties[best]))


def left_out_errors(
    vectors: Floats, inverses: Floats, a: Floats, patients: Integers, monitor: Monitor
) -> Floats:
    """For each lambda, the summed squared error of predicting each patient from all the others.

    With G = (K + lambda I)^-1 = vectors diag(inverses) vectors', the residuals of a patient's rows g are
    exactly (G_gg)^-1 a_g. `inverses` is (rows, lambdas), and `a` is (rows, lambdas, scores).
    """
    sizes = np.bincount(patients)[patients]
    alone = sizes == 1
    errors = np.sum((a[alone] / (vectors[alone] ** 2 @ inverses)[:, :, None]) ** 2, axis=(0, 2))
    by_patient = np.argsort(patients, kind="stable")
    for size in np.unique(sizes[~alone]):
        rows = by_patient[sizes[by_patient] == size].reshape(-1, size)
        own = vectors[rows]
        for i, inverse in enumerate(inverses.T):
            monitor.check()
            errors[i] += np.sum(np.linalg.solve((own * inverse) @ own.transpose(0, 2, 1), a[rows, i]) ** 2)
    return errors


def _decompose(kernel: Floats, monitor: Monitor) -> tuple[Floats, Floats]:
    """LAPACK cannot be interrupted, so a long decomposition runs aside, and Stop leaves it to run out."""
    monitor.check()
    if len(kernel) <= MOST_ROWS_AT_ONCE:
        return np.linalg.eigh(kernel)
    pool = ThreadPoolExecutor(1)
    decomposition = pool.submit(np.linalg.eigh, kernel)
    pool.shutdown(wait=False)
    while wait([decomposition], CHECK_INTERVAL_S).not_done:
        monitor.check()
    pool.shutdown()
    return decomposition.result()

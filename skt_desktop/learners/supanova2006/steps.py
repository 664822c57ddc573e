"""Steps S0 to S3 on one set of rows (Szymanski and others, 2006; Gunn and Kandola, 2002).

    cost = |y - f|^2 + lambda_a sum_j c_j a'K_j a + lambda_c |c|_0,    f = sum_j c_j K_j a

y is centred first, so that the fit does not depend on where the outcome's zero lies.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova2006.candidates import Candidates
from skt_desktop.learners.supanova2006.kernels import Kernels, Predictors
from skt_desktop.learners.supanova2006.paths import Step, select
from skt_desktop.learners.supanova2006.ridge import solve_ridge
from skt_desktop.learners.supanova2006.terms import weighted_kernel


@dataclass(frozen=True)
class Rows:
    """Training rows. `y` is (rows, scores)."""

    kernels: Kernels
    y: Floats
    patients: Integers

    @property
    def centred(self) -> Floats:
        return self.y - self.y.mean(axis=0)

    def among(self, rows: Booleans) -> "Rows":
        return Rows(self.kernels.of_rows(rows), self.y[rows], self.patients[rows])


def choose_terms(
    rows: Rows, candidates: Candidates, summed: Floats, methods: Iterable[str], limit: int, monitor: Monitor
) -> tuple[Floats, dict[str, list[Step]]]:
    """S1's a, and S2's path by each method. `summed` is S0's kernel, with every c_j at 1."""
    y = rows.centred
    ridge = solve_ridge(summed, y, rows.patients, monitor)
    # K a is y - lambda_a a.
    price = ridge.penalty * float(np.sum(ridge.a * (y - ridge.penalty * ridge.a))) / len(candidates)
    columns = candidates.columns(rows.kernels, ridge.a, monitor)
    return ridge.a, {each: select(each, columns, y.ravel(), price, limit, monitor) for each in methods}


def solve_again(rows: Rows, terms: Sequence[Predictors], c: Floats, monitor: Monitor) -> Floats:
    """S3's a."""
    if not terms:
        return np.zeros_like(rows.y)
    return solve_ridge(
        weighted_kernel(rows.kernels, terms, c, monitor), rows.centred, rows.patients, monitor
    ).a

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
from skt_desktop.learners.supanova2006.ridge import Ridge, solve_ridge
from skt_desktop.learners.supanova2006.terms import weighted_kernel

MOST_CANCELLING = 1000
"""How much larger than K a its summands may be, for single precision to leave it about four digits."""


@dataclass(frozen=True)
class Rows:
    """Training rows. `y` is (rows, scores)."""

    kernels: Kernels
    y: Floats
    patients: Integers

    @property
    def centred(self) -> Floats:
        return self.y - self.y.mean(axis=0)

    @property
    def outcome(self) -> Floats:
        """One number for each row, which differs between classes."""
        return self.y @ np.arange(1, self.y.shape[1] + 1)

    def among(self, rows: Booleans) -> Rows:
        return Rows(self.kernels.of_rows(rows), self.y[rows], self.patients[rows])


@dataclass(frozen=True)
class Search:
    """S2 looks among the `candidates` for up to `most` terms. Unless `is_priced`, lambda_c is 0."""

    candidates: Candidates
    method: str
    most: int
    is_priced: bool

    def terms(self, chosen: Integers) -> list[Predictors]:
        return [self.candidates.term(j) for j in chosen]


def choose_terms(
    rows: Rows,
    summed: Floats,
    search: Search,
    monitor: Monitor,
    *,
    also: Iterable[str] = (),
    is_trial: bool = False,
) -> tuple[Floats, dict[str, list[Step]]]:
    """S1's a, and S2's path by the search's method and those in `also`. `summed` is S0's kernel.

    A trial only serves validation, so its columns are in single precision, for speed, where that is enough.
    """
    y = rows.centred
    ridge = solve_ridge(summed, y, rows.patients, monitor)
    price = search.is_priced * ridge.penalty * float(np.sum(ridge.a * ridge.fitted)) / len(search.candidates)
    cancelling = summed.diagonal().mean() * np.linalg.norm(ridge.a)
    is_rough = is_trial and cancelling < MOST_CANCELLING * ridge.fitted.std()
    kernels = rows.kernels.in_single_precision() if is_rough else rows.kernels
    columns = search.candidates.columns(kernels, ridge.a, monitor)
    methods = dict.fromkeys([*also, search.method])
    return ridge.a, {each: select(each, columns, y.ravel(), price, search.most, monitor) for each in methods}


def solve_again(rows: Rows, terms: Sequence[Predictors], c: Floats, monitor: Monitor) -> Ridge:
    """S3."""
    if not terms:
        return Ridge(np.zeros_like(rows.y), np.zeros_like(rows.y), 0.0)
    kernel = weighted_kernel(rows.kernels, terms, c, monitor)
    return solve_ridge(kernel, rows.centred, rows.patients, monitor)

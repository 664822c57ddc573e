"""One solved SVM as plain arrays, and the calibrated model that is made from it."""

import warnings
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.libraries import svm
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.learners.kernels import Kernel
from skt_desktop.learners.problem import Problem

STEPS_PER_ROW = 500


@dataclass(frozen=True)
class Machine:
    """`weights` is (support vectors, decisions), and `support` their places among the rows that it was given.

    Three or more `classes` have a decision for each pair, which is positive for the first of the two.
    """

    support: Integers
    weights: Floats
    offsets: Floats
    classes: int
    has_converged: bool

    def scores(self, kernel_values: Floats) -> Floats:
        """From (rows, support vectors). Of several classes, each scores its margin over its closest rival."""
        decisions = kernel_values @ self.weights + self.offsets
        if self.classes <= 2:
            return decisions
        margins = np.full((len(decisions), self.classes, self.classes), np.inf)
        first, second = np.triu_indices(self.classes, 1)
        margins[:, first, second], margins[:, second, first] = decisions, -decisions
        return margins.min(axis=2)

    def scores_at(self, X: Floats, vectors: Floats, kernel: Kernel, monitor: Monitor = UNWATCHED) -> Floats:
        if not len(vectors):
            return self.scores(np.empty((len(X), 0)))
        blocks = row_blocks(len(X), len(vectors))
        return np.vstack([self.scores(kernel.matrix(X[rows], vectors, monitor)) for rows in blocks])


def solve(
    inputs: Floats, outcome: Floats, problem: Problem, cost: float, tube: float, **kernel: object
) -> Machine:
    """`inputs` is the kernel's matrix, unless a built-in `kernel` is described."""
    options = {
        "kernel": "precomputed",
        **kernel,
        "C": cost,
        "max_iter": STEPS_PER_ROW * max(len(outcome), 200),
    }
    solver = svm.SVR(epsilon=tube, **options) if problem.is_continuous else svm.SVC(**options)
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        # The machine records it instead.
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        solver.fit(inputs, outcome if problem.is_continuous else outcome.astype(np.intp))
    classes = 0 if problem.is_continuous else len(solver.classes_)
    weights = solver.dual_coef_.T
    if classes > 2:
        # A vector's weights are against each other class in turn, skipping its own.
        own = np.repeat(np.arange(classes), solver.n_support_)
        pairs = combinations(range(classes), 2)
        weights = np.column_stack(
            [weights[:, j - 1] * (own == i) + weights[:, i] * (own == j) for i, j in pairs]
        )
    return Machine(
        solver.support_.astype(np.intp), weights, solver.intercept_, classes, not solver.fit_status_
    )


@dataclass(frozen=True)
class Model:
    """Its scores are `slope` times the machine's, plus `intercepts`."""

    holds_rows = True

    kernel: Kernel
    vectors: Floats
    machine: Machine
    slope: float
    intercepts: Floats

    def scores(self, X: Floats) -> Floats:
        return self.slope * self.machine.scores_at(X, self.vectors, self.kernel) + self.intercepts

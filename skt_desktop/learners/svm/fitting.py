"""Tuning an SVM on kernel matrices that are computed once, and calibrating it on held-out patients."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.risks import surprise
from skt_desktop.learners.calibration import calibrate, spread
from skt_desktop.learners.estimator import class_risks
from skt_desktop.learners.kernels import Kernel
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Tuning, inner_scheme
from skt_desktop.learners.svm.machines import Machine, Model, solve

FOLDS = 5
FEW_FOLDS = 3
MANY_ROWS = 1_000
MOST_TUNING_ROWS = 2_500
MOST_ROWS = 30_000
MOST_SPLINE_ROWS = 6_000
STEEPEST_SLOPE = 15.0
"""Classes that a margin nearly separates need a steep one, in log-odds for a standard deviation."""
PATIENCE = 3
PAST_THE_BEST = 1.01
"""A higher C, which is slower too, is not tried once the loss is this many times that width's least,
or has not fallen in PATIENCE steps."""


@dataclass(frozen=True)
class Trials:
    """Fits of one kernel to any of a problem's rows."""

    problem: Problem
    kernel: Kernel
    tube: float
    monitor: Monitor

    @cached_property
    def matrix(self) -> Floats | None:
        """None where it would be large, and the solver can compute what it needs of it."""
        if len(self.problem.X) > 2 * MOST_TUNING_ROWS and self.kernel.built_in():
            return None
        return self.kernel.matrix(self.problem.X, self.problem.X, self.monitor)

    @cached_property
    def splits(self) -> Booleans:
        return self.problem.held_out(FOLDS if len(self.problem.X) < MANY_ROWS else FEW_FOLDS)

    @cached_property
    def _split_inputs(self) -> list[Floats]:
        return [self._inputs(~held) for held in self.splits]

    def fit_all(self, cost: float) -> tuple[Machine, Floats]:
        kept = np.ones(len(self.problem.X), dtype=bool)
        return self._fit(self.problem.X if self.matrix is None else self.matrix, kept, cost)

    def held_out_scores(self, cost: float) -> Floats:
        """Classes' scores are in the standard units of each split's own training scores.

        A row that is never held out scores 0, which tells calibration nothing but that its class exists.
        """
        scores = np.zeros_like(self.problem.y)
        for held, inputs in zip(self.splits, self._split_inputs, strict=True):
            _, every = self._fit(inputs, ~held, cost)
            own = every[~held]
            scores[held] = (
                every[held] if self.problem.is_continuous else (every[held] - own.mean(axis=0)) / spread(own)
            )
        return scores

    def _inputs(self, kept: Booleans) -> Floats:
        return self.problem.X[kept] if self.matrix is None else self.matrix[kept].compress(kept, axis=1)

    def _fit(self, inputs: Floats, kept: Booleans, cost: float) -> tuple[Machine, Floats]:
        """The machine, and its scores for all the problem's rows."""
        self.monitor.check()
        X, built_in = self.problem.X, (self.matrix is None and self.kernel.built_in()) or {}
        machine = solve(inputs, self.problem.outcome[kept], self.problem, cost, self.tube, **built_in)
        support = np.flatnonzero(kept)[machine.support]
        if self.matrix is None:
            return machine, machine.scores_at(X, X[support], self.kernel, self.monitor)
        return machine, machine.scores(self.matrix[support].T)


def check_rows(rows: int, kernel: str) -> None:
    if rows > (most := MOST_SPLINE_ROWS if kernel == "spline" else MOST_ROWS):
        other = "choose another kernel, " if rows <= MOST_ROWS else ""
        raise DataError(
            "An SVM’s time grows faster than the square of its rows. With this kernel it takes at most "
            f"{most:,}, and there are {rows:,}. Use fewer rows, {other}or use 'supanova'."
        )


def tune(
    problem: Problem, kernel: Kernel, widths: Floats, costs: Floats, tube: float, monitor: Monitor
) -> Tuning:
    sample = problem.sample(MOST_TUNING_ROWS)
    losses = np.full((len(costs), len(widths)), np.nan)
    for j, width in enumerate(widths):
        trials = Trials(sample, replace(kernel, width=width), tube, monitor)
        for i, cost in enumerate(costs):
            monitor.report((j + i / len(costs)) / len(widths), "tuning")
            losses[i, j] = _loss(trials.held_out_scores(cost), sample)
            if (
                losses[i, j] > PAST_THE_BEST * np.nanmin(losses[:, j])
                or i - np.nanargmin(losses[:, j]) >= PATIENCE
            ):
                break
    scheme = inner_scheme(len(trials.splits)) + (
        "" if sample is problem else f", on a sample of {len(sample.X):,}"
    )
    return Tuning(("C", "Kernel width"), (costs, widths), problem.as_error(losses), scheme)


def fit_model(problem: Problem, kernel: Kernel, cost: float, tube: float, monitor: Monitor) -> Model:
    monitor.report(0, "fitting")
    trials = Trials(problem, kernel, tube, monitor)
    machine, scores = trials.fit_all(cost)
    intercepts: Floats
    slope, intercepts = 1.0, np.zeros(1)
    if not problem.is_continuous:
        monitor.report(0.4, "calibrating")
        slope, intercepts = calibrate(
            trials.held_out_scores(cost), problem.y, problem.patients, STEEPEST_SLOPE
        )
        slope /= spread(scores)
        intercepts = intercepts - slope * scores.mean(axis=0)
    return Model(kernel, problem.X[machine.support], machine, slope, intercepts)


def _loss(scores: Floats, problem: Problem) -> float:
    """For classes, that of the calibrated risks."""
    if problem.is_continuous:
        return float(np.mean((scores - problem.y) ** 2) / 2)
    slope, intercepts = calibrate(scores, problem.y, problem.patients, STEEPEST_SLOPE)
    risks = np.sum(class_risks(slope * scores + intercepts) * problem.indicators, axis=1)
    return float(surprise(risks).mean())

"""Ridge and lasso fits, with their strength given or tuned along a warm-started path."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Tuning, inner_scheme
from skt_desktop.learners.regression.lasso import fit_lasso
from skt_desktop.learners.regression.newton import Family, minimise

FOLDS = 5
RIDGE_STEPS = (5, 2, 1)
LASSO_STEPS = (7, 5, 3, 2, 1.5, 1)
LEAST_STRENGTH = 0.01
PAST_THE_BEST = 1.04
"""The path ends once the held-out loss is this many times its least."""
BATCH_CELLS = 10_000_000
ROUGH_RIDGE = 0.1
ROUGH_LASSO, FINE_LASSO = 1e-5, 1e-11
_Path = Callable[[Floats, Family, Booleans, Floats, Monitor], Iterator[Floats]]
"""Gives each split's loss on every row, for one strength after another."""


@dataclass(frozen=True)
class Shrunk:
    """`beta` is (scores, columns), in the family's scores for ridge and in the outcome's for the lasso."""

    beta: Floats
    strength: float
    tuning: Tuning | None
    has_converged: bool


def ridge(design: Floats, problem: Problem, strength: float | None, monitor: Monitor) -> Shrunk:
    """With more columns than rows it is solved in the rows' span, where the optimum lies."""
    family, basis, tuning = Family.of(problem), None, None
    if len(design) > design.shape[1]:
        basis, coordinates = np.linalg.qr(design[1:])
        design = np.vstack([design[0], coordinates])
    if strength is None:
        strengths = _strengths(10 * float(design[1:].var(axis=1).sum()) * design.shape[1], RIDGE_STEPS)
        tuning = _tune(_ridge_path, design, family, strengths, problem, monitor)
        (strength,) = tuning.chosen
    fit = minimise(design[None], family, family.null(len(design)), monitor, ridge=strength)
    beta = fit.beta[0] if basis is None else np.hstack([fit.beta[0, :, :1], fit.beta[0, :, 1:] @ basis.T])
    return Shrunk(beta, strength, tuning, bool(fit.is_finite[0]))


def lasso(design: Floats, problem: Problem, strength: float | None, monitor: Monitor) -> Shrunk:
    family, tuning = Family.of(problem), None
    steepest = float(np.abs((family.y - family.y.mean(axis=1, keepdims=True)) @ design[1:].T).max())
    strengths = _strengths(2 * steepest, LASSO_STEPS)
    if strength is None:
        tuning = _tune(_lasso_path, design, family, strengths, problem, monitor)
        (strength,) = tuning.chosen
    beta = family.contrasts @ family.null(len(design))[0]
    # Reweighting can overshoot from a cold start, so the final fit follows the path too.
    for each in [*strengths[strengths > strength], strength]:
        tolerance = FINE_LASSO if each == strength else ROUGH_LASSO
        beta, has_converged = fit_lasso(
            design, family.y, each, beta, monitor, is_continuous=problem.is_continuous, tolerance=tolerance
        )
    return Shrunk(beta, strength, tuning, has_converged)


def _strengths(most: float, steps: tuple[float, ...]) -> Floats:
    """Round numbers, from the strongest down."""
    every = np.array([float(f"{step}e{power}") for power in range(14, -3, -1) for step in steps])
    return every[every <= max(most, LEAST_STRENGTH)]


def _tune(
    path: _Path, design: Floats, family: Family, strengths: Floats, problem: Problem, monitor: Monitor
) -> Tuning:
    splits = problem.held_out(FOLDS)
    losses: list[float] = []
    for row_losses in path(design, family, splits, strengths, monitor) if len(splits) else ():
        monitor.report(len(losses) / len(strengths), "tuning the penalty")
        losses.append(float(row_losses[splits].mean()))
        if losses[-1] > PAST_THE_BEST * min(losses):
            break
    errors = problem.as_error(np.array(losses or [np.nan]))
    return Tuning(("Penalty strength",), (strengths[: len(errors)],), errors, inner_scheme(len(splits)))


def _ridge_path(
    design: Floats, family: Family, splits: Booleans, strengths: Floats, monitor: Monitor
) -> Iterator[Floats]:
    beta = family.null(len(design)).repeat(len(splits), axis=0)
    for strength in strengths:
        for some in row_blocks(len(splits), design.size, BATCH_CELLS):
            beta[some] = minimise(
                design[None],
                family,
                beta[some],
                monitor,
                ridge=strength,
                weights=1.0 - splits[some],
                tolerance=ROUGH_RIDGE,
            ).beta
        yield family.losses(beta @ design)


def _lasso_path(
    design: Floats, family: Family, splits: Booleans, strengths: Floats, monitor: Monitor
) -> Iterator[Floats]:
    beta = (family.contrasts @ family.null(len(design))).repeat(len(splits), axis=0)
    for strength in strengths:
        for k, kept in enumerate(~splits):
            beta[k], _ = fit_lasso(
                design.compress(kept, axis=1),
                family.y[:, kept],
                strength,
                beta[k],
                monitor,
                is_continuous=family.likelihood.is_quadratic,
                tolerance=ROUGH_LASSO,
            )
        yield family.losses(np.linalg.pinv(family.contrasts) @ beta @ design)

"""Newton's method for many generalised linear models at once.

Each minimises its rows' summed loss plus ridge / 2 times its squared coefficients, the intercept's aside.
Designs are (models, columns, rows), or one for all, with the intercept first. Coefficients are (models,
scores, columns).

A step that moves no row's log-odds by 1 or more proves two things. Its predicted risks all lie between 0
and 1 and solve the score equations, so a finite optimum exists: the classes are not separated. And those
risks are a feasible point of the dual problem, so the loss cannot fall by more than the Newton decrement.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.likelihood import Gaussian, Likelihood, Logistic, Softmax
from skt_desktop.learners.problem import Problem

TOLERANCE = 1e-7
MOST_STEPS = 100
MOST_HALVINGS = 40
SAFE_REACH = 0.9
FAST_FALL = 10
JITTER = 1e-14


@dataclass(frozen=True)
class Family:
    """`y` is (outcome columns, rows). `contrasts` take the fitted scores to those of `Problem.y`."""

    y: Floats
    likelihood: Likelihood
    contrasts: Floats

    @classmethod
    def of(cls, problem: Problem) -> Family:
        y = np.ascontiguousarray(problem.y.T)
        if problem.kind is OutcomeKind.CLASSES:
            softmax = Softmax.of(len(y), floor=0.0)
            return cls(y, softmax, softmax.contrasts)
        return cls(y, Gaussian() if problem.is_continuous else Logistic(floor=0.0), np.ones((1, 1)))

    @cached_property
    def scores(self) -> int:
        return self.contrasts.shape[1]

    def null(self, columns: int) -> Floats:
        """The coefficients of one model that predicts the average."""
        beta = np.zeros((1, self.scores, columns))
        beta[0, :, 0] = self.likelihood.start(self.y.mean(axis=1))
        return beta

    def losses(self, f: Floats) -> Floats:
        """From scores as (models, scores, rows) to (models, rows)."""
        return self.likelihood.loss(self._repeated(len(f)), _side_by_side(f)).reshape(len(f), -1)

    def derivatives(self, f: Floats) -> tuple[Floats, Floats]:
        """The residuals, shaped as `f`, and the curvature as (scores, scores, models, rows)."""
        models, scores, rows = f.shape
        residuals, curvature = self.likelihood.derivatives(self._repeated(models), _side_by_side(f))
        return residuals.reshape(scores, models, rows).swapaxes(0, 1), curvature.reshape(
            scores, scores, models, rows
        )

    def _repeated(self, models: int) -> Floats:
        return self.y if models == 1 else np.tile(self.y, models)


def _side_by_side(f: Floats) -> Floats:
    return f.swapaxes(0, 1).reshape(f.shape[1], -1)


@dataclass(frozen=True)
class Fits:
    """`is_finite` is false where the coefficients were still running off, as they do under separation."""

    beta: Floats
    loss: Floats
    is_finite: Booleans


def information(designs: Floats, curvature: Floats, ridge: float = 0.0) -> Floats:
    """The Hessians, as (models, scores x columns, scores x columns)."""
    scores, _, models, _ = curvature.shape
    columns = designs.shape[1]
    parts = np.empty((models, scores, columns, scores, columns))
    for s in range(scores):
        for t in range(s + 1):
            part = (designs * curvature[s, t, :, None]) @ designs.swapaxes(1, 2)
            parts[:, s, :, t] = parts[:, t, :, s] = part
    hessian = parts.reshape(models, scores * columns, -1)
    diagonal = np.einsum("mii->mi", hessian)
    diagonal += JITTER * (diagonal + JITTER) + ridge * (np.arange(scores * columns) % columns > 0)
    return hessian


def minimise(
    designs: Floats,
    family: Family,
    start: Floats,
    monitor: Monitor,
    *,
    ridge: float = 0.0,
    weights: Floats | None = None,
    tolerance: float = TOLERANCE,
    is_race: bool = False,
) -> Fits:
    """`weights` are (models, rows). In a race, a model is left unfinished once it cannot have least loss."""
    beta, active = start.copy(), np.arange(len(start))
    shrink = ridge * (np.arange(start.shape[2]) > 0)
    weights = np.ones((len(start), 1)) if weights is None else weights

    def objective(f: Floats, beta: Floats) -> Floats:
        return (family.losses(f) * weights[active]).sum(axis=1) + (shrink * beta**2).sum(axis=(1, 2)) / 2

    f = beta @ designs
    loss, is_finite = objective(f, beta), np.zeros(len(start), dtype=bool)
    earlier = np.zeros(len(start))
    for _ in range(MOST_STEPS):
        monitor.check()
        residuals, curvature = family.derivatives(f)
        slope = (residuals * weights[active, None]) @ designs.swapaxes(1, 2) - shrink * beta[active]
        hessian = information(designs, curvature * weights[active], ridge)
        step = np.linalg.solve(hessian, slope.reshape(len(active), -1, 1)).reshape(slope.shape)
        decrement, move = (slope * step).sum(axis=(1, 2)), step @ designs
        reach = np.abs(move).max(axis=(1, 2)) if family.scores == 1 else _reach(move, family)
        is_finite[active] = family.likelihood.is_quadratic | (reach < SAFE_REACH)
        least = np.where(is_finite[active], loss[active] - decrement, -np.inf)

        for _ in range(MOST_HALVINGS):
            tried = objective(f + move, beta[active] + step)
            if not (is_worse := tried > loss[active] + TOLERANCE).any():
                break
            step[is_worse] /= 2
            move[is_worse] /= 2
        beta[active] += step
        f, loss[active] = f + move, tried
        # A far outlier can still be moving when the rest has settled. Under separation the decrement falls by
        # only e at each step, so a faster fall is worth following until it proves the optimum finite.
        is_closing = (
            ~is_finite[active] & (FAST_FALL * decrement > 0) & (FAST_FALL * decrement < earlier[active])
        )
        goes_on = ((decrement > tolerance) | is_closing) & ~is_worse & (not family.likelihood.is_quadratic)
        earlier[active] = decrement
        if is_race:
            goes_on &= least < loss.min()
        if not goes_on.any():
            break
        if not goes_on.all():
            active, f = active[goes_on], f[goes_on]
            designs = designs[goes_on] if len(designs) > 1 else designs
    return Fits(beta, loss, is_finite)


def _reach(move: Floats, family: Family) -> Floats:
    """The most that a step moves any two classes' log-odds."""
    return np.ptp(family.contrasts @ move, axis=1).max(axis=1)

"""Step S1: all terms fitted together, with each part's prior variance c set by the evidence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova.basis import Part
from skt_desktop.learners.supanova.evidence import update_variances
from skt_desktop.learners.supanova.likelihood import Likelihood
from skt_desktop.learners.supanova.ridge import Ridge

INTERCEPT_VARIANCE = 100.0
UPDATES_PER_STEP = 3
CURVATURE_DRIFT = 0.1


@dataclass(frozen=True)
class Outcome:
    """`weights` is how much each row counts."""

    y: Floats
    weights: Floats
    likelihood: Likelihood


@dataclass(frozen=True)
class Candidate:
    """A term on offer. `functions` is (rows, k); `parts` and the starting `variances` are (k,)."""

    predictors: tuple[int, ...]
    functions: Floats
    parts: Integers
    variances: Floats


class DenseFit:
    """The posterior mode of f = X b under b_k ~ N(0, noise variances_k). Column 0 of X is the intercept."""

    def __init__(self, outcome: Outcome, candidates: Sequence[Candidate], monitor: Monitor) -> None:
        self.outcome = outcome
        self._monitor = monitor
        start = outcome.likelihood.start(float(np.average(outcome.y, weights=outcome.weights)))
        self.X = np.ones((len(outcome.y), 1))
        self.coefficients = np.array([start])
        self.variances = np.array([INTERCEPT_VARIANCE])
        self.f = np.full(len(outcome.y), start)
        self.noise = 1.0
        self.blocks: dict[tuple[int, ...], slice] = {}
        self._keys = np.empty(0, dtype=np.intp)
        self.add(candidates)

    def add(self, candidates: Sequence[Candidate]) -> None:
        end = len(self.coefficients)
        keys = [self._keys]
        for candidate in candidates:
            keys.append(len(self.blocks) * len(Part) + candidate.parts)
            self.blocks[candidate.predictors] = slice(end, end := end + len(candidate.parts))
        self._keys = np.concatenate(keys)
        self._curvature: Floats | None = None
        # Stored column by column, since terms are added and read as blocks of columns.
        self.X = np.vstack([self.X.T, *(candidate.functions.T for candidate in candidates)]).T
        self.variances = np.concatenate([self.variances, *(each.variances for each in candidates)])
        self.coefficients = np.pad(self.coefficients, (0, end - len(self.coefficients)))

    def fit(self, steps: int, *, learn_variances: bool = True) -> None:
        """Take Newton steps, updating the variances a few times on each step's quadratic."""
        for _ in range(steps):
            self._approximate()
            for _ in range(UPDATES_PER_STEP if learn_variances else 1):
                self._monitor.check()
                self.solution = self.ridge.solve(self.variances)
                if learn_variances:
                    self._update_variances()
            self._move_towards(self.solution.coefficients)

    @property
    def precision(self) -> Floats:
        """How much each row knows about its score: the loss's curvature over the noise."""
        return self.outcome.weights * self.outcome.likelihood.curvature(self.f) / self.noise

    def contribution(self, predictors: tuple[int, ...]) -> Floats:
        block = self.blocks[predictors]
        return self.X[:, block] @ self.coefficients[block]

    def _approximate(self) -> None:
        """Set up the quadratic about f. Its slope is exact; its costly curvature is kept until it drifts."""
        likelihood = self.outcome.likelihood
        curvature = likelihood.curvature(self.f)
        if self._curvature is None or np.abs(curvature / self._curvature - 1).mean() > CURVATURE_DRIFT:
            self._curvature = curvature
            self.ridge = Ridge(self.X, self.outcome.weights * curvature)
        self.ridge.aim_at(self.f + (self.outcome.y - likelihood.mean(self.f)) / self._curvature)

    def _update_variances(self) -> None:
        keys, first, part = np.unique(self._keys, return_index=True, return_inverse=True)
        weight = float(self.ridge.root_weights @ self.ridge.root_weights)
        updated = update_variances(self.solution, first + 1, keys % len(Part), weight, self.noise)
        self.variances[1:] = updated[part]
        residuals = self.ridge.residuals(self.solution)
        spare = self.outcome.weights.sum() - self.solution.freedom.sum()
        self.noise = self.outcome.likelihood.noise(float(residuals @ residuals), float(spare))

    def _move_towards(self, target: Floats) -> None:
        """Halve the step until it helps: a full one can overshoot where the classes nearly separate."""
        step, f_step = target - self.coefficients, self.X @ target - self.f
        before = self._cost(self.coefficients, self.f)
        for length in 0.5 ** np.arange(10):
            if self._cost(self.coefficients + length * step, self.f + length * f_step) <= before:
                self.coefficients, self.f = self.coefficients + length * step, self.f + length * f_step
                return

    def _cost(self, coefficients: Floats, f: Floats) -> float:
        loss = self.outcome.weights @ self.outcome.likelihood.loss(self.outcome.y, f)
        return float(loss + np.sum((coefficients / self.solution.prior_sd) ** 2) / 2)

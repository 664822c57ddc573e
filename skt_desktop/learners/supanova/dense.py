"""Newton's method for the scores f = b'X, with the prior variances of b either given or learned."""

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.learners.likelihood import Outcome
from skt_desktop.learners.supanova.design import Design
from skt_desktop.learners.supanova.evidence import Parts
from skt_desktop.learners.supanova.ridge import Ridge, make_ridge

INTERCEPT_VARIANCE = 100.0
CURVATURE_DRIFT = (0.1, 0.35)
"""How far the curvature may drift before it is renewed: further in a long table, where that costs more."""
SETTLED = 0.1
SETTLED_PER_ROW = 1e-4
LEAST_NOISE = 1e-6
LEAST_SCORE_VARIANCE = 0.04
MOST_SCORE_VARIANCE = 20.0


class Newton:
    """The posterior mode under b_k ~ N(0, noise v_k). Function 0 of the design is the intercept.

    The likelihood is given `moderation * f`, where `moderation` has an entry of at most 1 for each row.
    """

    def __init__(self, outcome: Outcome, design: Design, coefficients: Floats) -> None:
        self.outcome, self.design, self.coefficients = outcome, design, coefficients
        self.f = design.combine(coefficients.T)
        self.moderation = np.ones(len(outcome.weights))
        self.noise = 1.0
        self._expanded_at: Floats | None = None
        self._settled = max(SETTLED, SETTLED_PER_ROW * outcome.rows)
        self._drift = float(np.clip(np.sqrt(outcome.rows) / 1000, *CURVATURE_DRIFT))

    def converge(self, variances: Floats, most_steps: int) -> None:
        for _ in range(most_steps):
            self._approximate()
            self.solution = self.ridge.solve(variances)
            if self._move()[1]:
                return

    def derivatives(self) -> tuple[Floats, Floats]:
        """The rows' weighted residuals and curvatures, with respect to f."""
        residuals, W = self.outcome.likelihood.derivatives(self.outcome.y, self.moderation * self.f)
        return residuals * self.outcome.weights, W * (self.outcome.weights * self.moderation)

    def loss(self, f: Floats) -> float:
        losses = self.outcome.likelihood.loss(self.outcome.y, self.moderation * f)
        return float(losses @ (self.outcome.weights / self.moderation))

    def _approximate(self) -> None:
        """Set up the quadratic about f. Its slope is exact; its costly curvature is kept until it drifts."""
        residuals, W = self.derivatives()
        at = np.log(W.trace())
        if self._expanded_at is None or np.abs(at - self._expanded_at).mean() > self._drift:
            self._expanded_at = at
            self.ridge: Ridge = make_ridge(self.design, W)
        elif self.ridge.size < len(self.design):
            self.ridge = make_ridge(self.design, self.ridge.W, self.ridge)
        self.ridge.aim_from(self.f, residuals)

    def _move(self) -> tuple[float, bool]:
        """Halve the step until it helps. Gives its length, and whether f is settled."""
        self._optimum = self.design.combine(self.solution.coefficients.T)
        step, f_step = self.solution.coefficients - self.coefficients, self._optimum - self.f
        is_settled = np.vdot(self.ridge.weigh(f_step), f_step) < self._settled * self.noise
        length = 1.0
        if not (is_settled or self.outcome.likelihood.is_quadratic):
            before = self._cost(self.coefficients, self.f)
            while (
                length > 1e-4
                and self._cost(self.coefficients + length * step, self.f + length * f_step) > before
            ):
                length /= 2
                self._expanded_at = None
        self.coefficients, self.f = self.coefficients + length * step, self.f + length * f_step
        return length, bool(is_settled)

    def _cost(self, coefficients: Floats, f: Floats) -> float:
        return (
            self.loss(f) + float(np.vdot(coefficients / self.solution.variances[:, None], coefficients)) / 2
        )


class DenseFit(Newton):
    """All terms fitted together, with each part's prior variance set by the evidence."""

    def __init__(self, outcome: Outcome, design: Design, parts: Parts) -> None:
        start = outcome.likelihood.start(outcome.y @ outcome.weights / outcome.rows)
        coefficients = np.zeros((len(design), len(start)))
        coefficients[0] = start
        super().__init__(outcome, design, coefficients)
        self.parts = parts

    @property
    def variances(self) -> Floats:
        return np.concatenate([[INTERCEPT_VARIANCE], self.parts.variances.repeat(self.parts.sizes)])

    def learn(self, most_steps: int) -> None:
        """Alternate Newton steps with updates of the variances. The design may have grown since last time."""
        if new := len(self.design) - len(self.coefficients):
            self.coefficients = np.vstack([self.coefficients, np.zeros((new, len(self.f)))])
        for _ in range(most_steps):
            self._approximate()
            self.design.monitor.check()
            self.solution = self.ridge.solve(self.variances)
            self._estimate_noise()
            length, is_settled = self._move()
            # After a shortened step, the quadratic is too far out to propose variances.
            if length == 1:
                self.parts.update(self.solution, self.ridge.weight, self.noise)
            if is_settled:
                return
            self._moderate()

    def residuals(self) -> Floats:
        """Of the last quadratic at its own optimum, in units of the noise: (scores, rows)."""
        return (self.ridge.target - self.ridge.weigh(self._optimum)) / np.sqrt(self.noise)

    def _estimate_noise(self) -> None:
        if self.outcome.likelihood.is_quadratic:
            spare = max(self.ridge.weight - self.solution.freedom.sum(), 1.0)
            # The floor keeps the equations well conditioned where the fit is exact.
            self.noise = max(self.ridge.squared_error(self.solution) / spare, LEAST_NOISE)

    def _moderate(self) -> None:
        """Average each row's risk over the uncertainty in its score, by MacKay's probit approximation.

        That turns the mode into a variational posterior mean. The mode alone understates effects, and so
        their variances, where classes nearly separate. Uncertainty and variances feed each other, so the
        uncertainty counts only up to half the scores' own spread; otherwise noise could run away.
        """
        if self.outcome.likelihood.is_quadratic:
            return
        mean_variance = np.einsum("kss", self.solution.freedom).sum() / (len(self.f) * self.ridge.weight)
        if mean_variance > LEAST_SCORE_VARIANCE:
            most = min(self.f.var(axis=1).mean() / 2, MOST_SCORE_VARIANCE)
            variances = self.ridge.score_variances(self.solution).clip(0, most)
            self.moderation = 1 / np.sqrt(1 + np.pi / 8 * variances)

"""How uncertain a regression's coefficients are, and the tests of its terms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import fdtrc, stdtrit

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.regression.firth import fit_firth
from skt_desktop.learners.regression.newton import Family, information, minimise
from skt_desktop.learners.regression.stepwise import deviance_drop, nested_test

FEWEST_PATIENTS = 4
"""In effective number, by their shares of a coefficient's variance."""


@dataclass(frozen=True)
class Uncertainty:
    """`covariance` is (scores, columns, scores, columns), in the scores that `contrasts` start from.

    `freedom` is that of Student's t, and is infinite for a normal distribution. A robust error is far
    too small for a column that `rests_on_few` patients.
    """

    covariance: Floats
    contrasts: Floats
    freedom: float
    is_robust: bool
    rests_on_few: Booleans

    @property
    def margin(self) -> float:
        """Half a 95% interval, in standard errors."""
        return float(stdtrit(self.freedom, 0.975))

    def of_scores(self, design: Floats) -> Floats:
        """The covariance of the outcome's scores at each of a design's rows, as (rows, scores, scores)."""
        fitted = np.einsum("ji,sjti->ist", design, self.covariance @ design)
        return self.contrasts @ fitted @ self.contrasts.T


def uncertainty(design: Floats, beta: Floats, problem: Problem, ridge: float = 0.0) -> Uncertainty:
    """In the outcome's units. Under a ridge it is the posterior's, with the penalty as the prior.

    Where patients have several rows it is the sandwich over patients, with Stata's correction for regression,
    G / (G - 1) x (n - 1) / (n - p), and G - 1 degrees of freedom.
    """
    family, rows, patients = Family.of(problem), design.shape[1], problem.patient_count
    residuals, curvature = family.derivatives((beta @ design)[None])
    covariance = inverse = np.linalg.inv(information(design[None], curvature, ridge)[0])
    prior = ridge * (np.arange(beta.size) % len(design) > 0)
    left = max(rows - (beta.size - prior @ inverse.diagonal()) / family.scores, 1)
    noise, freedom = (np.sum(residuals**2) / left, left) if problem.is_continuous else (1.0, np.inf)
    rests_on_few = np.zeros(len(design), dtype=bool)
    if is_robust := 1 < patients < rows:
        by_patient = csr_array((np.ones(rows), (problem.patients, np.arange(rows))))
        slopes = np.hstack([by_patient @ (design * each).T for each in residuals[0]])
        pulls = inverse[: len(design), : len(design)] @ design
        shares = by_patient @ (curvature[0, 0, 0] * pulls**2).T
        rests_on_few = shares.sum(axis=0) ** 2 < FEWEST_PATIENTS * np.sum(shares**2, axis=0)
        meat = slopes.T @ slopes * patients / (patients - 1) * (rows - 1) / left
        covariance, noise, freedom = inverse @ (meat + noise * np.diag(prior)) @ inverse, 1.0, patients - 1
    covariance = (noise * problem.unit**2 * covariance).reshape(*beta.shape, *beta.shape)
    return Uncertainty(covariance, family.contrasts, float(freedom), is_robust, rests_on_few)


def ratio_tests(
    design: Floats, spans: Sequence[Integers], problem: Problem, *, is_firth: bool, monitor: Monitor
) -> list[tuple[float, float]]:
    """For the model without each span of columns: the likelihood ratio's chi-squared, or F, and p."""
    family, rows = Family.of(problem), design.shape[1]

    def least_loss(span: Integers) -> float:
        free = ~np.isin(np.arange(len(design)), span)
        if is_firth:
            return fit_firth(design, family, monitor, free).loss[0]
        return minimise(design[None, free], family, family.null(int(free.sum())), monitor).loss[0]

    whole = least_loss(np.arange(0))
    drops = [deviance_drop(least_loss(span), whole, family, rows) for span in spans]
    return [
        nested_test(d, len(span), len(design), family, rows) for d, span in zip(drops, spans, strict=True)
    ]


def wald_test(beta: Floats, span: Integers, known: Uncertainty) -> tuple[float, float]:
    """F and p, for a span of columns of `beta`, which is (columns, the outcome's scores)."""
    values = (np.linalg.pinv(known.contrasts) @ beta[span].T).ravel()
    if len(values) > known.freedom or known.rests_on_few[span].any():
        return np.nan, np.nan
    covariance = known.covariance[:, span][..., span].reshape(len(values), -1)
    # Hotelling's form, since the sandwich of few patients is itself uncertain.
    left = known.freedom - len(values) + 1
    statistic = values @ np.linalg.pinv(covariance) @ values * left / (len(values) * known.freedom)
    return float(statistic), float(fdtrc(len(values), left, statistic))

"""Linear discriminant analysis with shrinkage.

The classes share the covariance (1 - s) S + s m I, where S is the pooled covariance within classes and m its
mean variance. scikit-learn's solvers with shrinkage form that matrix, and hold the GIL to factorise it. Here
it is used through the rows' singular vectors, so that thousands of predictors are no trouble.
"""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from sklearn.base import TransformerMixin

from skt_desktop.core.arrays import Floats
from skt_desktop.core.libraries import covariance
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Amount
from skt_desktop.learners.encoding import learn_encoding
from skt_desktop.learners.estimator import Classifier, Training
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account
from skt_desktop.learners.regression.coefficients import coefficients_of
from skt_desktop.learners.regression.design import candidate_blocks
from skt_desktop.learners.regression.linear_predictor import LinearPredictor
from skt_desktop.learners.regression.model import Model

LEAST_VARIANCE = 1e-8
"""Keeps a direction finite in which no class varies."""


@dataclass(eq=False, repr=False)
class LdaClassifier(Classifier, TransformerMixin, LinearPredictor):
    """Each class as a Gaussian cloud of the same shape, which makes the log-odds linear.

    `X` may hold numbers, text categories and gaps. `transform` projects rows onto the axes that best
    separate the classes, in standard deviations within a class.
    """

    shrinkage: Annotated[
        float | None,
        Amount(
            "Shrinkage",
            "From 0 to 1: how far the predictors’ correlations are discounted, which helps with few "
            "patients. Automatic is Ledoit and Wolf’s estimate.",
            low=0,
            high=1,
            automatic="Automatic",
            advanced=True,
        ),
    ] = None

    def transform(self, X: Any) -> Floats:
        frame = self._checked(X)
        return (self.model_.encoding.transform(frame) - self.model_.typical) @ self.axes_

    def _fit_terms(self, training: Training, monitor: Monitor) -> Model:
        monitor.report(0, "preparing")
        encoding = learn_encoding(training.frame, with_references=True, monitor=monitor)
        problem = Problem.of(training, encoding.transform(training.frame))
        X, members = problem.X, problem.indicators
        shares, centre = members.mean(axis=0), X.mean(axis=0)
        means = members.T @ (X - centre) / members.sum(axis=0)[:, None]
        within = X - centre - members @ means
        monitor.report(0.3, "fitting")
        self.shrinkage_ = self.shrinkage if self.shrinkage is not None else _ledoit_wolf(within, problem)
        slopes = _solve(within, self.shrinkage_, means.T)
        offsets = np.log(shares) - np.sum((means / 2 + centre) * slopes.T, axis=1)
        beta = np.vstack([offsets, slopes])
        beta = np.diff(beta) if len(shares) == 2 else beta - beta.mean(axis=1, keepdims=True)
        self.axes_, self.axis_shares_ = _discriminants(means, slopes, shares)

        model = Model.of(encoding, X, candidate_blocks(encoding, X, squares=False, pairs=False), beta, None)
        self.coefficients_ = coefficients_of(model, training.names, with_p=False)
        source = "as set" if self.shrinkage is not None else "by Ledoit and Wolf’s rule"
        self.account_ = Account((f"The shrinkage is {self.shrinkage_:.3f}, {source}.",))
        return model


def _ledoit_wolf(within: Floats, problem: Problem) -> float:
    """The rule's noise falls with the number of rows, so it is scaled up to the number of patients."""
    if not within.any():
        return 1.0
    return min(
        float(covariance.ledoit_wolf_shrinkage(within, assume_centered=True))
        * len(within)
        / problem.patient_count,
        1.0,
    )


def _solve(within: Floats, shrinkage: float, right: Floats) -> Floats:
    """The shrunk covariance's inverse, times `right`."""
    rows, columns = within.shape
    _, singular, basis = np.linalg.svd(
        np.linalg.qr(within, mode="r") if rows > columns else within, full_matrices=False
    )
    variances = singular**2 / rows
    floor = max(shrinkage * variances.sum() / max(columns, 1), LEAST_VARIANCE)
    along = basis @ right
    inside = basis.T @ (along / ((1 - shrinkage) * variances + floor)[:, None])
    return inside if rows >= columns else inside + (right - basis.T @ along) / floor


def _discriminants(means: Floats, slopes: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """Fisher's axes, each rising towards the last class, and their shares of the spread between classes."""
    roots = np.sqrt(shares)
    spreads, mixes = np.linalg.eigh(roots[:, None] * (means @ slopes) * roots)
    count = max(min(len(shares) - 1, len(slopes)), 1)
    spreads, mixes = spreads[::-1][:count].clip(LEAST_VARIANCE**2), mixes[:, ::-1][:, :count]
    axes = slopes * roots @ mixes / np.sqrt(spreads)
    return axes * np.where(means[-1] @ axes < 0, -1, 1), spreads / spreads.sum()

"""The SVM as scikit-learn estimators."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import Amount, Choice, WholeNumber
from skt_desktop.learners.estimator import Classifier, Regressor
from skt_desktop.learners.kernels import CAPTIONS, WIDTHS, Kernel
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account
from skt_desktop.learners.svm.fitting import check_rows, fit_model, tune
from skt_desktop.learners.svm.machines import Model

COSTS = (0.1, 0.3, 1, 3, 10, 30, 100, 300)


def _costs(kernel: Kernel) -> Floats:
    """The linear kernel grows with the columns, so it needs a lower C for the same fit."""
    return np.array(COSTS) / (10 ** np.ceil(np.log10(len(kernel.low))) if kernel.name == "linear" else 1)


@dataclass(eq=False, repr=False)
class _Svm(Opaque):
    records = (Model,)

    kernel: Annotated[
        str,
        Choice(
            "Kernel",
            "The shapes that the model can take. RBF can follow any smooth one. Linear is a flat boundary, "
            "polynomial a gently curved one, and spline ANOVA a sum of curves and of their products.",
            options=tuple(WIDTHS),
            captions=CAPTIONS,
        ),
    ] = "rbf"
    degree: Annotated[
        int,
        WholeNumber(
            "Degree", "The polynomial’s highest power.", 2, 5, advanced=True, only_if=("kernel", "polynomial")
        ),
    ] = 2
    cost: Annotated[
        float | None,
        Amount(
            "Cost C",
            "The price of a training patient’s error. The higher it is, the closer the model follows them. "
            "Tuned, it is what best predicts patients who were set aside.",
            low=1e-6,
            high=1e6,
            automatic="Tuned",
            advanced=True,
        ),
    ] = None
    width: Annotated[
        float | None,
        Amount(
            "Kernel width",
            "The wider, the smoother the model. For RBF it is in standard deviations.",
            low=0.01,
            high=1e4,
            automatic="Tuned",
            advanced=True,
            only_if=("kernel", "polynomial", "rbf", "spline"),
        ),
    ] = None
    epsilon: Annotated[
        float,
        Amount(
            "Ignored error",
            "Errors within this many of the outcome’s standard deviations cost nothing.",
            low=0,
            high=2,
            only_for=OutcomeKind.CONTINUOUS,
            advanced=True,
        ),
    ] = 0.1

    def _fit_matrix(self, problem: Problem, monitor: Monitor) -> Model:
        check_rows(len(problem.X), self.kernel)
        kernel = Kernel(self.kernel, self.degree, problem.X.min(axis=0), problem.X.max(axis=0))
        widths = kernel.widths() if self.width is None else np.array([self.width])
        costs = _costs(kernel) if self.cost is None else np.array([self.cost])
        self.cost_, self.width_, tuning = float(costs[0]), float(widths[0]), None
        if len(widths) * len(costs) > 1 and len(problem.held_out(2)):
            tuning = tune(problem, kernel, widths, costs, self.epsilon, monitor.part(0, 0.8))
            self.cost_, self.width_ = tuning.chosen
        model = fit_model(
            problem, replace(kernel, width=self.width_), self.cost_, self.epsilon, monitor.part(0.8, 1)
        )
        width = "" if self.kernel == "linear" else f" and a width of {self.width_:g}"
        notes = [
            f"With C = {self.cost_:g}{width}, {len(model.vectors):,} of the {len(problem.X):,} training "
            "rows are support vectors."
        ]
        if not model.slope:
            notes.append(
                "Its scores did not predict held-out patients, so every patient gets the average risk."
            )
        self.account_ = Account(tuple(notes), tuning=tuning, has_converged=model.machine.has_converged)
        return model


class SvmClassifier(Classifier, _Svm):
    """A soft-margin SVM, whose scores are calibrated into risks on held-out patients.

    `X` may hold numbers, text categories and gaps. After `fit`, `cost_` and `width_` are those in use, and
    `account_.tuning` is their map. The fitted model holds its support vectors, which are training rows.
    """


class SvmRegressor(Regressor, _Svm):
    """Support vector regression. Otherwise it is as `SvmClassifier`."""

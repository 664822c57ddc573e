"""Any learner on principal components, which are found afresh in each fit and so inside each fold."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Choice, WholeNumber
from skt_desktop.core.text import counted, percent
from skt_desktop.learners.estimator import Classifier, Regressor
from skt_desktop.learners.exploring.kernel_pca import KernelPca
from skt_desktop.learners.exploring.pca import Pca
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account, HasAccount

STEPS: dict[str, type[Pca | KernelPca]] = {"pca": Pca, "kernel-pca": KernelPca}
METHOD = (
    "Within each fit, the predictors were first replaced by their leading components, which were found from "
    "the training rows alone and without the outcome. Kernel PCA used an RBF kernel of automatic width."
)


@dataclass(eq=False, repr=False)
class Reduction:
    inputs: Annotated[
        str,
        Choice(
            "Learn from",
            "Components condense many correlated predictors into a few. They are found inside each fold. "
            "The model is then shown by each predictor’s importance, not term by term.",
            options=("predictors", *STEPS),
            captions={
                "predictors": "the predictors",
                "pca": "PCA components",
                "kernel-pca": "kernel PCA components",
            },
            advanced=True,
        ),
    ] = "predictors"
    n_components: Annotated[
        int,
        WholeNumber(
            "Components", "How many the method is given.", 1, 100, advanced=True, only_if=("inputs", *STEPS)
        ),
    ] = 5


@dataclass(frozen=True)
class Model:
    """The `learner` predicts in the outcome's units, which are `origin + unit` times the scores."""

    centre: Floats
    step: Pca | KernelPca | None
    learner: Any
    origin: float
    unit: float

    def inputs(self, X: Floats) -> pd.DataFrame:
        if self.step is None:
            return pd.DataFrame(X).rename(columns=str)
        return pd.DataFrame(self.step.project(X - self.centre), columns=self.step.outputs_)

    def scores(self, X: Floats) -> Floats:
        score = getattr(self.learner, "decision_function", self.learner.predict)
        return (score(self.inputs(X)).reshape(len(X), -1) - self.origin) / self.unit


class OnComponents(Opaque, Reduction):
    records = (Model,)
    model_: Model

    def __init__(self, learner: Any, inputs: str = "pca", n_components: int = 5) -> None:
        self.learner, self.inputs, self.n_components = learner, inputs, n_components

    @property
    def phrase(self) -> str:
        """What it learns from, as in '5 PCA components'."""
        count = len(self.model_.step.outputs_) if self.model_.step else 0
        return counted(count, f"{'kernel ' * (self.inputs != 'pca')}PCA component")

    def _fit_matrix(self, problem: Problem, monitor: Monitor) -> Model:
        centre, step, notes = problem.X.mean(axis=0), None, []
        if self.inputs in STEPS and np.ptp(problem.X, axis=0).any():
            step = STEPS[self.inputs](n_components=self.n_components)
            step.learn(problem.X - centre, problem.patients, monitor.part(0, 0.2))
            where = " in the kernel’s space" * isinstance(step, KernelPca)
            notes = [
                f"The method was given {counted(len(step.outputs_), 'component')}, with "
                f"{percent(step.explained_variance_ratio_.sum().round(9))} of the predictors’ "
                f"variance{where}."
            ]
        model = Model(centre, step, clone(self.learner), problem.origin, problem.unit)
        y = problem.origin + problem.unit * problem.outcome
        try:
            model.learner.fit(
                model.inputs(problem.X), y, groups=problem.patients, monitor=monitor.part(0.2, 1)
            )
        except DataError as error:
            raise DataError(f"On the components: {error}") from None
        own = model.learner.account_ if isinstance(model.learner, HasAccount) else Account()
        self.account_ = replace(own, notes=(*notes, *own.notes))
        return model


class ComponentsClassifier(Classifier, OnComponents):
    """One of SKT's classifiers, as `learner`, on the components of PCA or of kernel PCA.

    After `fit`, `model_.step` and `model_.learner` are the two fitted parts. With kernel PCA the fitted
    model holds training rows.
    """


class ComponentsRegressor(Regressor, OnComponents):
    """The same for one of SKT's regressors."""

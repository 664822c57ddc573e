"""Estimators that cannot be read term by term. They fit the shared preprocessing's matrix."""

from typing import Protocol

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.encoding import learn_encoding
from skt_desktop.learners.estimator import Estimator, Training
from skt_desktop.learners.problem import Problem


class MatrixModel(Protocol):
    def scores(self, X: Floats) -> Floats:
        """Shaped and scaled as `Problem.y`."""


class Opaque(Estimator):
    def encoded_scores(self, matrix: Floats) -> Floats:
        """For rows that `encoding_` has transformed, as (rows, scores)."""
        return self.origin_ + self.unit_ * self.model_.scores(_with_a_column(matrix))

    def _fit_matrix(self, problem: Problem, monitor: Monitor) -> MatrixModel:
        raise NotImplementedError

    def _learn(self, training: Training, monitor: Monitor) -> None:
        self.encoding_ = learn_encoding(training.frame, with_references=False, monitor=monitor)
        problem = Problem.of(training, _with_a_column(self.encoding_.transform(training.frame)))
        self.origin_, self.unit_ = problem.origin, problem.unit
        self.model_ = self._fit_matrix(problem, monitor)

    def _scores(self, frame: pd.DataFrame) -> Floats:
        return self.encoded_scores(self.encoding_.transform(frame))


def _with_a_column(matrix: Floats) -> Floats:
    """A fold may have no predictor that varies. Its model then predicts the average."""
    return np.ascontiguousarray(matrix) if matrix.shape[1] else np.zeros((len(matrix), 1))

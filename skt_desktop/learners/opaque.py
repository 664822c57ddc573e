"""Estimators that cannot be read term by term. They fit the shared preprocessing's matrix."""

from typing import Any, ClassVar, Protocol

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.encoding import Encoding, learn_encoding
from skt_desktop.learners.estimator import Estimator, Training, class_risks
from skt_desktop.learners.explanation import Response
from skt_desktop.learners.inputs import find_columns
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account


class MatrixModel(Protocol):
    def scores(self, X: Floats) -> Floats:
        """Shaped and scaled as `Problem.y`."""


class Opaque(Estimator):
    records: ClassVar[tuple[type, ...]] = (Encoding, Account)

    def encoded_scores(self, matrix: Floats) -> Floats:
        """For rows that `encoding_` has transformed, as (rows, scores)."""
        return self.origin_ + self.unit_ * self.model_.scores(_with_a_column(matrix))

    def partial_dependence(self, X: Any, predictor: str | int, values: Any) -> Response:
        """The mean prediction for the rows of `X`, were each of them given these values of one predictor."""
        frame, names = self._checked(X), self._names()
        (position,) = find_columns([predictor], names)
        rows, own = self.encoding_.transform(frame), self.encoding_.owners == position
        grid, probes = self.encoding_.probes(position, list(values))
        means = []
        for probe in probes:
            rows[:, own] = probe[own]
            scores = self.encoded_scores(rows)
            means.append(
                (class_risks(scores)[:, -scores.shape[1] :] if is_classifier(self) else scores).mean(axis=0)
            )
        unknown = np.full_like(means, np.nan)
        return Response(names[position], grid, np.array(means), unknown, unknown)

    def _fit_matrix(self, problem: Problem, monitor: Monitor) -> MatrixModel:
        """It may replace the empty `account_`."""
        raise NotImplementedError

    def _learn(self, training: Training, monitor: Monitor) -> None:
        self.encoding_ = learn_encoding(training.frame, with_references=False, monitor=monitor)
        problem = Problem.of(training, _with_a_column(self.encoding_.transform(training.frame)))
        self.origin_, self.unit_ = problem.origin, problem.unit
        self.account_ = Account()
        self.model_ = self._fit_matrix(problem, monitor)

    def _scores(self, frame: pd.DataFrame) -> Floats:
        return self.encoded_scores(self.encoding_.transform(frame))


def _with_a_column(matrix: Floats) -> Floats:
    """A fold may have no predictor that varies. Its model then predicts the average."""
    return np.ascontiguousarray(matrix) if matrix.shape[1] else np.zeros((len(matrix), 1))

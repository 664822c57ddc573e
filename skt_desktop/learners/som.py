"""The self-organising map as a learner: a patient gets the smoothed outcome around the best matching unit.

That is a GRNN on the grid, with each patient standing at their unit, and it is tuned as a GRNN is.
"""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Amount
from skt_desktop.core.text import significant
from skt_desktop.learners.estimator import Classifier, Regressor
from skt_desktop.learners.exploring.minkowski import membership, nearest
from skt_desktop.learners.exploring.som import MapSettings
from skt_desktop.learners.grnn import model as grnn
from skt_desktop.learners.grnn.leave_out import left_out_errors, sigma_grid
from skt_desktop.learners.opaque import Opaque
from skt_desktop.learners.problem import Problem
from skt_desktop.learners.records import Account, Tuning

LEAST_TUNED_SMOOTHING = 0.3
"""Any less, and a node would hear nothing from its neighbours."""


@dataclass(frozen=True)
class Model:
    """A patient gets the `node_scores` of the nearest of the `nodes`."""

    holds_rows = True

    nodes: Floats
    p: float
    node_scores: Floats

    def scores(self, X: Floats) -> Floats:
        return self.node_scores[nearest(X, self.nodes, self.p)]


@dataclass(eq=False, repr=False)
class _SomLearner(Opaque, MapSettings):
    records = (Model,)

    smoothing: Annotated[
        float | None,
        Amount(
            "Smoothing",
            "How far along the grid, in nodes, other patients still count. Tuned, it is what best predicts "
            "each patient from all the others.",
            low=0.05,
            high=1e6,
            automatic="Tuned",
            advanced=True,
        ),
    ] = None

    def _fit_matrix(self, problem: Problem, monitor: Monitor) -> Model:
        centre = problem.X.mean(axis=0)
        lattice, nodes = self._organise(problem.X - centre, replace(monitor.part(0, 0.8), on_partial=None))
        nodes += centre
        filled, own = np.unique(nearest(problem.X, nodes, self.p, monitor), return_inverse=True)
        patterns = grnn.Patterns(
            lattice.places[filled], membership(own, len(filled)) @ grnn.targets_of(problem)
        )
        widths, tuning = sigma_grid(lattice.places), None
        self.smoothing_ = self.smoothing or float(widths[0])
        if self.smoothing is None and problem.patient_count > 1:
            widths = widths[widths >= LEAST_TUNED_SMOOTHING]
            on_grid = replace(problem, X=patterns.places[own])
            errors = left_out_errors(on_grid, patterns, own, widths, monitor.part(0.8, 1))
            tuning = Tuning(("Smoothing",), (widths,), errors, "on patients left out one at a time")
            (self.smoothing_,) = tuning.chosen
        note = (
            f"The map has {lattice.width} × {lattice.height} nodes, of which {len(filled):,} hold patients, "
            f"and its smoothing is {significant(self.smoothing_)} nodes."
        )
        self.account_ = Account((note,), tuning=tuning)
        smoothed = grnn.Model(patterns, self.smoothing_, problem.is_continuous).scores(lattice.places)
        return Model(nodes, self.p, smoothed)


class SomClassifier(Classifier, _SomLearner):
    """The risk of each class, as its share around the patient's node on a self-organising map.

    `X` may hold numbers, text categories and gaps. After `fit`, `smoothing_` is the width in use. The
    fitted model's nodes are averages of training rows, some of them of very few.
    """


class SomRegressor(Regressor, _SomLearner):
    """The mean outcome around the patient's node. Otherwise it is as `SomClassifier`."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # The map is laid out without the outcome, so a lone predictor among much noise is lost on it.
        tags.regressor_tags.poor_score = True
        return tags

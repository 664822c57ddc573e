"""Harrell's bootstrap correction of a model's score on its own training rows.

It holds for regressions. A model that can learn rows by heart scores its own rows so well that no
correction is enough.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.validation.cross_validation import predict
from skt_desktop.validation.held_out import HeldOut, weighted_mean
from skt_desktop.validation.measures import Measure, threshold_free


@dataclass(frozen=True)
class Optimism:
    """`optimism` is how far a bootstrap's model scored above, on its own rows, what it did on all."""

    measure: Measure
    apparent: float
    optimism: float

    @property
    def corrected(self) -> float:
        return self.apparent - self.optimism


def optimism(model: Any, held_out: HeldOut, monitor: Monitor) -> tuple[Optimism, ...]:
    plan, kind = held_out.plan, held_out.target.kind
    measures, everyone = threshold_free(kind), np.arange(len(plan.frame))

    def among(predicted: Floats, rows: Integers) -> Any:
        return replace(held_out, index=rows, fold=0 * rows, predicted=predicted[rows]).predictions()

    gaps, weights = [], []
    for done, (rebuilt, rows) in enumerate(zip(held_out.models, plan.training_rows(), strict=True)):
        monitor.report(done / len(held_out.models), "Correcting for optimism")
        predicted = predict(rebuilt, plan.frame, kind)
        own, whole = among(predicted, rows), among(predicted, everyone)
        gaps.append([each.compute(own) - each.compute(whole) for each in measures])
        weights.append([each.weight(whole) for each in measures])
    final = among(predict(model, plan.frame, kind), everyone)
    # A fit's mean error on its own rows is 0 but for rounding.
    least = 1e-9 * plan.cohort.y.std()
    apparent = [
        0.0 if m.in_outcome_units and abs(m.compute(final)) < least else m.compute(final) for m in measures
    ]
    return tuple(
        Optimism(measure, value, weighted_mean(gap, weight))
        for measure, value, gap, weight in zip(
            measures, apparent, np.transpose(gaps), np.transpose(weights), strict=True
        )
    )

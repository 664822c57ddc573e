"""A measure's value on some patients, and what it shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skt_desktop.validation.measures import Measure


@dataclass(frozen=True)
class Estimate:
    """NaN stands for a measure that is undefined on these rows. It leaves out `undefined_rounds`."""

    measure: Measure
    value: float
    interval: tuple[float, float] | None = None
    undefined_rounds: int = 0


def find_estimate(estimates: Sequence[Estimate], key: str) -> Estimate:
    return next(each for each in estimates if each.measure.key == key)


def is_guessing(estimates: Sequence[Estimate], *, is_crossed: bool = False) -> bool:
    """Whether they fail to show that a model is better than guessing, by its interval.

    Where the patients scored also train each other's models, a chance likeness of two counts both ways.
    On pure noise, that about doubles the variance of the AUC.
    """
    if (first := estimates[0]).measure.key == "auc":
        margin = first.value - min(first.interval or [np.nan])
        return not first.value - 0.5 > margin * (2**0.5 if is_crossed else 1)
    unexplained = find_estimate(estimates, "Q2")
    return not max(unexplained.interval or [unexplained.value]) < 1

"""How many patients a model needs, by the criteria of Riley and others (2019).

P counts the candidate parameters, p is the share of events, and S the shrinkage that overfitting would call
for.
"""

import math
from dataclasses import dataclass
from itertools import combinations

from scipy.optimize import brentq

from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.columns import ColumnKind

SHRINKAGE = 0.9
OPTIMISM = 0.05
RISK_MARGIN = 0.05
FOR_RESIDUAL_SPREAD = 234


@dataclass(frozen=True)
class SampleSize:
    """`share` is that of the events, or of the smallest class. A continuous outcome has none."""

    parameters: int
    expected_r2: float
    available: int
    needed: int
    share: float | None

    @property
    def is_enough(self) -> bool:
        return self.available >= self.needed


def sample_size(cohort: Cohort, expected_r2: float) -> SampleSize:
    """A number is one parameter, and a category one for each value but the first.

    Several classes need enough patients in each pair of them, taken as a binary outcome.
    """
    P = sum(
        1 if c.is_numeric or c.kind is ColumnKind.DATE else max(c.distinct - 1, 1) for c in cohort.predictors
    )
    if not cohort.target.levels:
        return SampleSize(P, expected_r2, cohort.patient_count, max(for_amounts(P, expected_r2)), None)
    shares = cohort.class_shares
    needed = max(
        math.ceil(max(for_risks(P, expected_r2 * most_r2(a / (a + b)), a / (a + b))) / round(a + b, 12))
        for a, b in combinations(shares.tolist(), 2)
    )
    share = shares.min() if cohort.target.classes else shares[1]
    return SampleSize(P, expected_r2, cohort.patient_count, needed, float(share))


def most_r2(p: float) -> float:
    """The Cox-Snell R² of a perfect model. Nagelkerke's R² is a share of it."""
    return 1 - (p**p * (1 - p) ** (1 - p)) ** 2


def for_risks(P: int, r2: float, p: float) -> tuple[int, int, int]:
    """For little shrinkage, little optimism in R², and a precise overall risk. `r2` is Cox and Snell's."""
    first, second = (
        math.ceil(P / ((S - 1) * math.log(1 - r2 / S)))
        for S in (SHRINKAGE, r2 / (r2 + OPTIMISM * most_r2(p)))
    )
    return first, second, math.ceil((1.96 / RISK_MARGIN) ** 2 * p * (1 - p))


def for_amounts(P: int, r2: float) -> tuple[int, int, int]:
    """For little shrinkage, little optimism in R², and a precise residual spread. `r2` is the adjusted one.

    The published criterion on the mean is left out: it depends on where the outcome's scale has its zero.
    """

    def excess(n: float) -> float:
        return 1 + (P - 2) / (n * math.log((1 - r2) * (n - P - 1) / (n - 1))) - SHRINKAGE

    first = math.ceil(brentq(excess, P + 2, 1e10)) if excess(P + 2) < 0 else P + 2
    return first, math.ceil(round(1 + P * (1 - r2) / OPTIMISM, 9)), FOR_RESIDUAL_SPREAD + P

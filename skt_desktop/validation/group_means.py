"""A share or a mean in each of some groups of rows, with a 95% interval that allows for repeated rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.validation.intervals import wilson


@dataclass(frozen=True, eq=False)
class GroupMeans:
    """Each is NaN where it cannot be known."""

    values: Floats
    low: Floats
    high: Floats


def group_means(
    values: Floats, groups: Integers, count: int, patients: Integers, *, is_share: bool
) -> GroupMeans:
    """A share's interval is Wilson's and a mean's Student's, on the variance between patients' totals."""
    known = ~np.isnan(values)
    values, groups = values[known], groups[known]
    cells, cell = np.unique(patients[known] * count + groups, return_inverse=True)
    rows, people = np.bincount(groups, minlength=count), np.bincount(cells % count, minlength=count)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.bincount(groups, values, count) / rows
        variances = (
            np.bincount(cells % count, np.bincount(cell, values - means[groups]) ** 2, count) / rows**2
        )
        if is_share:
            in_effect = np.where(variances > 1e-20, np.minimum(means * (1 - means) / variances, rows), people)
            return GroupMeans(means, *wilson(means, in_effect))
        margins = stdtrit(people - 1, 0.975) * np.sqrt(variances * people / (people - 1))
    return GroupMeans(means, means - margins, means + margins)

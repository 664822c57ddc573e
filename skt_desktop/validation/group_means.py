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
    """The patients count as fewer where their rows are uneven, by Kish's rule.

    A share's interval is Wilson's for that many, as if each patient's rows all agreed. A mean's is Student's,
    on the jackknife over patients.
    """
    known = ~np.isnan(values)
    values, groups = values[known], groups[known]
    cells, cell, own_rows = np.unique(
        patients[known] * count + groups, return_inverse=True, return_counts=True
    )
    homes, rows = cells % count, np.bincount(groups, minlength=count)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = np.bincount(groups, values, count) / rows
        in_effect = rows**2 / np.bincount(homes, own_rows**2, count)
        if is_share:
            return GroupMeans(means, *wilson(means, in_effect))
        people = np.bincount(homes, minlength=count)
        shifts = np.bincount(cell, values - means[groups]) / (rows[homes] - own_rows)
        variances = np.bincount(homes, shifts**2, count) * (people - 1) / people
        margins = stdtrit(in_effect - 1, 0.975) * np.sqrt(variances)
    return GroupMeans(means, means - margins, means + margins)

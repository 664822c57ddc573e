"""Any table as centred numbers, in which distances and variances can be measured.

A number is z-scored by its sample standard deviation, and a gap in it stands at the mean. A predictor's
categories are indicators, scaled together to a summed variance of 1. Each predictor so weighs the same, and a
site with many values cannot drown the others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.encoding import MOST_CELLS, Categories
from skt_desktop.learners.inputs import number_columns, number_rows

ROUNDING = 1e-13
"""A spread below this share of the mean is a constant column's rounding error."""
ZERO = 1e-9
"""In standard deviations: what is left of a true 0 once it has been centred and put back."""
LARGEST_SPREAD = 1e100


@dataclass(frozen=True)
class Space:
    """Column j is (its value - `means[j]`) / `scales[j]`, and is of the predictor at `owners[j]`.

    That value is a number where `levels[j]` is empty, and otherwise 1 for that category and 0 for another.
    `order` picks the columns that vary, in the predictors' order, from the numbers and then the categories.
    """

    numbers: tuple[int, ...]
    categories: Mapping[int, Categories]
    order: Integers
    owners: Integers
    levels: tuple[str, ...]
    means: Floats
    scales: Floats
    spreads: Floats

    def transform(self, frame: pd.DataFrame) -> Floats:
        """Shape (rows, columns)."""
        values = _columns(frame, self.numbers, self.categories)[self.order] - self.means[:, None]
        values[np.isnan(values)] = 0
        return values.T / self.scales

    def in_units(self, places: Floats) -> Floats:
        """With a category as its share."""
        values = places * self.scales + self.means
        return np.where(np.abs(values) < ZERO * self.spreads, 0, values)

    def names(self, predictors: Sequence[str]) -> list[str]:
        return [
            f"{predictors[p]} = {level}" if level else predictors[p]
            for p, level in zip(self.owners, self.levels, strict=True)
        ]


def learn_space(frame: pd.DataFrame, *, is_scaled: bool, monitor: Monitor) -> tuple[Space, Floats]:
    """The space, and the rows' places in it. Unless it `is_scaled`, each column keeps its own units."""
    if len(frame) == 1:
        raise DataError("The table has 1 sample, a single row. Give it two or more.")
    numbers, categories = number_columns(frame), {}
    for p in sorted({*range(frame.shape[1])} - {*numbers}):
        monitor.check()
        categories[p] = Categories.learn(frame.iloc[:, p], with_reference=False)
    indicated = [(p, each, k) for p, each in categories.items() for k in each.indicated]
    check_size(len(frame), len(numbers) + len(indicated))
    owners = np.array([*numbers, *(p for p, _, _ in indicated)], dtype=np.intp)
    levels = [""] * len(numbers) + [each.labels[k] for _, each, k in indicated]

    means, spreads, values = _centred(_columns(frame, numbers, categories))
    order = np.argsort(owners, kind="stable")
    order = order[(spreads > ROUNDING * np.abs(means))[order]]
    if not len(order):
        raise DataError("No column varies, so there is nothing to explore. Include a predictor that varies.")
    if not (spreads < LARGEST_SPREAD).all():
        name = frame.columns[owners[np.argmin(spreads < LARGEST_SPREAD)]]
        raise DataError(f"Column '{name}' holds numbers too large to work with. Rescale it, or leave it out.")
    scales = np.sqrt(np.bincount(owners, spreads**2))[owners[order]] if is_scaled else np.ones(len(order))
    if not np.array_equal(order, np.arange(len(values))):
        values = values[order]
    values /= scales[:, None]
    kept = tuple(levels[j] for j in order)
    space = Space(
        tuple(numbers), categories, order, owners[order], kept, means[order], scales, spreads[order]
    )
    return space, values.T


def _columns(frame: pd.DataFrame, numbers: Sequence[int], categories: Mapping[int, Categories]) -> Floats:
    """Shape (columns, rows)."""
    values = number_rows(frame, numbers)
    indicators = [each.indicators(frame.iloc[:, p]) for p, each in categories.items()]
    return np.concatenate([values, *indicators]) if indicators else values


def _centred(values: Floats) -> tuple[Floats, Floats, Floats]:
    """Each column's mean and standard deviation, and its values about that mean, with 0 for a gap."""
    with np.errstate(over="ignore", invalid="ignore"):
        means, seen = values.mean(axis=1), np.full(len(values), values.shape[1])
        centred = values - means[:, None]
        for j in np.flatnonzero(np.isnan(means)):
            is_seen = ~np.isnan(values[j])
            seen[j] = is_seen.sum()
            means[j] = values[j, is_seen].sum() / max(seen[j], 1)
            centred[j] = np.where(is_seen, values[j] - means[j], 0)
        return means, np.sqrt(np.einsum("ij,ij->i", centred, centred) / np.maximum(seen - 1, 1)), centred


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise DataError(
            f"Exploring would hold {rows:,} rows by {columns:,} columns, counting each category, and takes "
            f"at most {MOST_CELLS:,} cells. Filter the rows, or leave columns out."
        )

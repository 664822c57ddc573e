"""The preprocessing that the general-purpose learners share: any table as a full matrix of numbers.

A number is z-scored, and a gap in it stands at the median. A category, or being missing, is an indicator.
Any two categories lie INDICATOR_GAP apart, as the two sides of an even split would once z-scored; z-scoring
the indicators themselves would put a rare category far from everything.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.learners.explanation import MISSING, Grid
from skt_desktop.learners.inputs import (
    FEWEST_GAPS,
    as_categories,
    locate_categories,
    medians_of,
    number_columns,
    number_rows,
)

MOST_CATEGORIES = 100
MOST_CELLS = 10**8
INDICATOR_GAP = 2.0
LEAST_REFERENCE_SHARE = 0.1


@dataclass(frozen=True)
class Categories:
    """One predictor's. Any other value stands at the `shares`, and so gets the average effect.

    The `reference`, if there is one, has no indicator.
    """

    labels: tuple[str, ...]
    shares: Floats
    reference: str | None

    @classmethod
    def learn(cls, column: pd.Series, *, with_reference: bool) -> Categories:
        """The reference is the first that is not rare, since every other is compared with it."""
        labels, counts = as_categories(column).learnable(MOST_CATEGORIES)
        shares = counts / (counts.sum() or 1)
        if not labels or (len(labels) > 2 and not with_reference):
            return cls(labels, shares, None)
        return cls(labels, shares, labels[np.argmax(shares >= min(LEAST_REFERENCE_SHARE, shares.max()))])

    @property
    def indicated(self) -> list[int]:
        return [k for k, label in enumerate(self.labels) if label != self.reference]

    def indicators(self, column: pd.Series) -> Floats:
        """Shape (indicators, rows)."""
        table = np.column_stack([np.eye(len(self.labels)), self.shares])[self.indicated]
        return table[:, locate_categories(column, self.labels)]


@dataclass(frozen=True)
class Encoding:
    """Column j is (its value - `centres[j]`) / `scales[j]`, and is of the predictor at `owners[j]`.

    That value is a number where `levels[j]` is empty, and otherwise 1 for that category and 0 for another.
    The columns follow the predictors' order; `order` takes them there from numbers, gaps and categories.
    """

    numbers: Integers
    medians: Floats
    varies: Booleans
    has_gaps: Booleans
    categories: Mapping[int, Categories]
    order: Integers
    owners: Integers
    levels: tuple[str, ...]
    centres: Floats
    scales: Floats

    def transform(self, frame: pd.DataFrame) -> Floats:
        """Shape (rows, columns)."""
        values = number_rows(frame, self.numbers.tolist())
        gaps = np.isnan(values)
        parts = [np.where(gaps, self.medians[:, None], values)[self.varies], gaps[self.has_gaps]]
        parts += [each.indicators(frame.iloc[:, p]) for p, each in self.categories.items()]
        matrix = np.concatenate(parts)[self.order].T
        matrix -= self.centres
        matrix /= self.scales
        return matrix

    def probes(self, predictor: int, values: Any) -> tuple[Grid, Floats]:
        """Those values as a grid, and as rows in which only that predictor's columns mean anything."""
        width = max(predictor, *self.numbers, *self.categories) + 1 if len(self.owners) else predictor + 1
        frame = pd.DataFrame(np.full((len(values), width), np.nan))
        frame[predictor] = list(values)
        return tuple(values) if isinstance(values[0], str) else np.asarray(values), self.transform(frame)


def learn_encoding(frame: pd.DataFrame, *, with_references: bool, monitor: Monitor = UNWATCHED) -> Encoding:
    """Without references, a predictor of three or more categories has an indicator for each."""
    check_cells(*frame.shape)
    positions = number_columns(frame)
    numbers, values = np.array(positions, dtype=np.intp), number_rows(frame, positions)
    gaps = np.isnan(values)
    seen = np.count_nonzero(~gaps, axis=1)
    medians = np.nan_to_num(medians_of(values))
    values = np.where(gaps, medians[:, None], values)
    varies, has_gaps = np.ptp(values, axis=1) > 0, (seen > 0) & (seen <= len(frame) - FEWEST_GAPS)
    is_flag = np.all((values == 0) | (values == 1), axis=1)

    owners = [*numbers[varies], *numbers[has_gaps]]
    levels = [""] * int(varies.sum()) + [MISSING] * int(has_gaps.sum())
    scales = [*np.where(is_flag, 1 / INDICATOR_GAP, values.std(axis=1))[varies]]
    scales += [1 / INDICATOR_GAP] * int(has_gaps.sum())
    categories = {}
    for p in sorted({*range(frame.shape[1])} - {*positions}):
        monitor.check()
        found = Categories.learn(frame.iloc[:, p], with_reference=with_references)
        if indicated := found.indicated:
            categories[p] = found
            owners += [p] * len(indicated)
            levels += [found.labels[k] for k in indicated]
            scales += [(1 if found.reference else np.sqrt(2)) / INDICATOR_GAP] * len(indicated)
    check_cells(len(frame), len(owners))
    centres = np.zeros(len(owners))
    centres[: varies.sum()] = np.where(is_flag, 0, values.mean(axis=1))[varies]
    order = np.argsort(owners, kind="stable")
    used = varies | has_gaps
    return Encoding(
        numbers[used],
        medians[used],
        varies[used],
        has_gaps[used],
        categories,
        order,
        np.array(owners, dtype=np.intp)[order],
        tuple(levels[j] for j in order),
        centres[order],
        np.array(scales)[order],
    )


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise DataError(
            f"This method would hold {rows:,} rows by {columns:,} columns, counting each category, and takes "
            f"at most {MOST_CELLS:,} cells. Use fewer rows or predictors, or use 'supanova'."
        )

"""The rows and the numbers on which a column is compared with the outcome."""

import math
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.groups import number_groups
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.names import names_person

MOST_ROWS = 25_000
MOST_LEVELS = 12
FEWEST_PATIENTS = 10


@dataclass(frozen=True, eq=False)
class Evidence:
    """`rows` have an outcome, `y`. `classes` numbers its values from 0, unless there are too many."""

    outcome: Column
    rows: Integers
    y: Floats
    classes: Integers | None
    patients: Integers | None

    def of(self, column: Column) -> Floats:
        return as_numbers(column, self.rows)


def gather(dataset: Dataset, outcome: str) -> Evidence:
    """One patient's rows are not independent evidence, so one is taken for each class that they are in."""
    column = dataset.columns[outcome]
    y = as_numbers(column, slice(None))
    rows = np.flatnonzero(~np.isnan(y))
    random = np.random.default_rng(0)
    # The rows are shuffled so that ties in a column do not follow the order of the file.
    rows = rows[random.choice(len(rows), min(len(rows), MOST_ROWS), replace=False)]
    classes = level_codes(y[rows]) if column.distinct <= MOST_LEVELS else None
    patients = _patients(dataset, outcome)
    if patients is not None:
        visits = patients[rows] * MOST_LEVELS + (0 if classes is None else classes)
        kept = np.sort(np.unique(visits, return_index=True)[1])
        rows, classes = rows[kept], None if classes is None else classes[kept]
    return Evidence(column, rows, y[rows], classes, patients)


def _patients(dataset: Dataset, outcome: str) -> Integers | None:
    repeating = [
        column
        for column in dataset.columns.values()
        if column.kind is ColumnKind.IDENTIFIER
        and FEWEST_PATIENTS <= column.distinct < dataset.row_count - column.gaps
        and column.name != outcome
        and names_person(column.name) is not None
    ]
    if repeating:
        return number_groups(min(repeating, key=lambda column: column.distinct).values)
    return None if dataset.repeats is None else dataset.repeats.groups


def as_numbers(column: Column, rows: Integers | slice) -> Floats:
    """The values in these rows, with categories by their position. A gap is NaN."""
    if column.is_numeric:
        return np.asarray(column.values.values)[rows]
    codes = column.values.array.codes[rows]
    return np.where(codes < 0, np.nan, codes)


def level_codes(x: Floats) -> Integers:
    return np.searchsorted(np.unique(x), x)


def ranks(x: Floats) -> Floats:
    """Mid-ranks. SciPy's take ten times as long on a short column."""
    _, codes, counts = np.unique(x, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[codes]


def correlation(a: Floats, b: Floats) -> float:
    """Pearson's, and 0 where either does not vary."""
    if len(a) < 2:
        return 0.0
    a, b = a - a.mean(), b - b.mean()
    scale = math.sqrt(float(np.sum(a * a)) * float(np.sum(b * b)))
    return float(np.sum(a * b)) / scale if scale else 0.0


def rank_tie(x: Floats, y: Floats) -> tuple[float, float]:
    """The size of Spearman's correlation where both are known, and how many standard errors that is."""
    known = ~np.isnan(x + y)
    size = abs(correlation(ranks(x[known]), ranks(y[known])))
    return size, size * math.sqrt(known.sum())


def cross_table(levels: Integers, classes: Integers) -> Integers:
    """Counts, with a row for each level and a column for each class that occurs."""
    width = int(classes.max()) + 1
    table = np.bincount(levels * width + classes, minlength=(int(levels.max()) + 1) * width).reshape(
        -1, width
    )
    return table[table.any(axis=1)][:, table.any(axis=0)]

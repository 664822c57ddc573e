"""Finding rows that must be one patient's, in a table that does not say whose they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.distances import squared_distances
from skt_desktop.core.groups import join_groups, number_groups
from skt_desktop.core.libraries import neighbors
from skt_desktop.tables.columns import FEW_NUMBERS, Column, ColumnKind

WIDESPREAD = 0.05
UNLIKELY = 0.01
MOST_ROWS = 10_000
SCREENED_ROWS = 100
MOST_COLUMNS = 200
FEWEST_COLUMNS = 3
NEIGHBOURS = 40
GAP = 10
CLUMPED_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Repeats:
    """`groups` gives the same number to rows that are alike."""

    groups: Integers
    likeness: str

    @property
    def count(self) -> int:
        """How many rows repeat an earlier one."""
        return len(self.groups) - int(self.groups.max()) - 1

    @property
    def are_widespread(self) -> bool:
        """A stray copy only has to stay in its twin's fold. Many would also overstate the evidence."""
        return self.count >= WIDESPREAD * len(self.groups)


def find_repeats(columns: list[Column]) -> Repeats | None:
    if (groups := _nearly_identical(columns)) is not None:
        return Repeats(groups, "identical or very close")
    return None if (groups := _identical(columns)) is None else Repeats(groups, "identical")


def alike_rows(predictors: Sequence[Column], positions: Integers, y: Floats) -> Integers:
    """One number for rows with the same outcome and predictors, whatever their identifiers, fold or site."""
    repeats = find_repeats(
        [*(column.take(positions) for column in predictors), Column("", ColumnKind.CATEGORY, y)]
    )
    return repeats.groups if repeats else np.arange(len(y))


def carry_repeats(
    own: Repeats | None, parts: list[tuple[int, Repeats | None]], rows: Integers
) -> Repeats | None:
    """`own`, joined with the repeats of stacked tables (given with their lengths) cut down to `rows`."""
    found = [repeats for _, repeats in parts if repeats]
    if not found:
        return own
    starts = np.cumsum([0, *(length for length, _ in parts)])
    groups = [start + (r.groups if r else np.arange(n)) for start, (n, r) in zip(starts, parts, strict=False)]
    joined = join_groups(np.concatenate(groups)[rows], own.groups if own else np.arange(len(rows)))
    likeness = max((each.likeness for each in (*found, own) if each), key=len)
    return Repeats(joined, likeness) if joined.max() + 1 < len(rows) else None


def _ties_by_chance(columns: list[pd.Series]) -> float:
    """How many pairs of different patients would agree in all these columns, were they independent."""
    rows = len(columns[0])
    agreements = [(column.value_counts(normalize=True, dropna=False) ** 2).sum() for column in columns]
    return rows * (rows - 1) / 2 * float(np.prod(agreements))


def _identical(columns: list[Column]) -> Integers | None:
    """Chance explains identical rows in a table of a few coarse columns; there they are different people."""
    rows = len(columns[0].values)
    identity = np.zeros(rows, dtype=np.intp)
    for column in columns:
        identity = pd.factorize(identity * rows + pd.factorize(column.values, use_na_sentinel=False)[0])[0]
        if identity.max() == rows - 1:
            return None
    copies = rows - 1 - int(identity.max())
    return identity if _ties_by_chance([c.values for c in columns]) < min(UNLIKELY * copies, 1) else None


def _jumps(distances: Floats) -> Booleans:
    # The floor allows for rounding in the distances between identical rows.
    return distances[:, 1:] > GAP * np.maximum(distances[:, :-1], 1e-4)


def _nearly_identical(columns: list[Column]) -> Integers | None:
    """Clumps of rows ten times nearer to each other than to any other row, if most rows are in one.

    Different patients clump so only where the columns are coarse.
    """
    fine = [c for c in columns if c.kind is ColumnKind.NUMBER and c.distinct > FEW_NUMBERS]
    measured = [column.values for column in fine[:MOST_COLUMNS]]
    rows = len(columns[0].values)
    if len(measured) < FEWEST_COLUMNS or not 2 * FEW_NUMBERS <= rows <= MOST_ROWS:
        return None
    table = pd.concat(measured, axis=1)
    table = (table - table.min()) / (table.max() - table.min())
    scores = ((table - table.mean()) / table.std()).fillna(0).to_numpy()
    count = min(NEIGHBOURS, rows // 4)
    # Most tables end at this screen of a few rows, and so are read without loading scikit-learn.
    squares = squared_distances(scores[:: max(rows // SCREENED_ROWS, 1)], scores)
    # Each screened row finds itself first.
    nearest = np.sort(np.partition(squares, count)[:, : count + 1])[:, 1:]
    if _jumps(np.sqrt(nearest)).any(axis=1).mean() < CLUMPED_SHARE / 2:
        return None
    finder = neighbors.NearestNeighbors(algorithm="brute", n_neighbors=count).fit(scores)
    distances, neighbours = finder.kneighbors()
    jumps = _jumps(distances)
    if jumps.any(axis=1).mean() < CLUMPED_SHARE or _ties_by_chance(measured) >= UNLIKELY:
        return None
    before_last_jump = jumps[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    row, place = np.nonzero(before_last_jump)
    links = coo_array((np.ones(len(row)), (row, neighbours[row, place])), shape=(rows, rows))
    return number_groups(connected_components(links, directed=False)[1])

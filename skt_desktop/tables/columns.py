"""One typed column, with its summary."""

from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.text import category_key, counted, listed
from skt_desktop.tables.categories import MOST_SORTED
from skt_desktop.tables.cells import Cells, cell_text
from skt_desktop.tables.numbers import UNKNOWN_NOTATION, Notation

HISTOGRAM_BARS = 12
FEW_NUMBERS = 10
SHOWN_CATEGORIES = 4
type Labels = pd.Categorical[Any]


class ColumnKind(Enum):
    NUMBER = "number"
    CATEGORY = "category"
    DATE = "date"
    TEXT = "free text"
    IDENTIFIER = "identifier"


@dataclass(frozen=True)
class Summary:
    """`rarest` is the count of the rarest value."""

    gaps: int
    distinct: int
    rarest: int
    histogram: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Column:
    """`array` holds floats, or a Categorical whose categories all occur.

    `strays` are the texts, such as '<2', that a number column did not take as written: a change of type
    brings them back. `is_made` marks a column that a step added, and `sources` are those it was made from.
    `is_settled` keeps a type that the user chose from being judged again.
    """

    name: str
    kind: ColumnKind
    array: Floats | Labels
    label: str = ""
    unit: str = ""
    strays: Cells | None = None
    sources: tuple[str, ...] = ()
    is_settled: bool = False
    is_made: bool = False
    notation: Notation = UNKNOWN_NOTATION

    @cached_property
    def values(self) -> pd.Series:
        return pd.Series(self.array, name=self.name, copy=False)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.array, np.ndarray)

    @property
    def gaps(self) -> int:
        return self.summary.gaps

    @property
    def distinct(self) -> int:
        return self.summary.distinct

    @property
    def rarest(self) -> int:
        return self.summary.rarest

    @property
    def histogram(self) -> tuple[int, ...]:
        return self.summary.histogram

    @property
    def caption(self) -> str:
        """What an axis calls it: its label or name, and its unit unless they show that already."""
        text = self.label or self.name
        shows_unit = any(category_key(f"{a}{self.unit}{b}") in category_key(text) for a, b in ("()", "[]"))
        return f"{text} ({self.unit})" if self.unit and not shows_unit else text

    @property
    def outline(self) -> str:
        """Its range, its first categories or else how many values it has, in a few words."""
        if self.distinct and isinstance(self.array, np.ndarray) and self.kind is not ColumnKind.IDENTIFIER:
            ends = dict.fromkeys(f"{end:.6g}" for end in (np.nanmin(self.array), np.nanmax(self.array)))
            return " to ".join(ends)
        if self.distinct and self.kind is ColumnKind.CATEGORY:
            return listed(list(self.cells.texts), most=SHOWN_CATEGORIES)
        return counted(self.distinct, "different value")

    @property
    def cells(self) -> Cells:
        if not isinstance(self.array, np.ndarray):
            return Cells.of_categories(self.array, is_ordered=True)
        return replace(self.strays, numbers=self.array) if self.strays else Cells.of(self.array)

    @cached_property
    def summary(self) -> Summary:
        """Whoever makes a column on a worker asks for this there, so that the window never waits for it."""
        if isinstance(self.array, np.ndarray):
            ordered = np.sort(self.array)
            seen = ordered[: np.searchsorted(ordered, np.nan)]
            starts = np.flatnonzero(seen[1:] != seen[:-1]) + 1
            bars = counts = _run_lengths(starts, len(seen)) if len(seen) else starts
            if len(counts) > HISTOGRAM_BARS:
                edges = seen[0] + (seen[-1] - seen[0]) * np.arange(1, HISTOGRAM_BARS) / HISTOGRAM_BARS
                bars = _run_lengths(np.searchsorted(seen, edges), len(seen))
        else:
            counts = self.cells.counts
            bars = counts[: HISTOGRAM_BARS if self.kind is ColumnKind.CATEGORY else 0]
        filled = int(counts.sum())
        return Summary(
            len(self.array) - filled, len(counts), int(counts.min(initial=filled)), tuple(bars.tolist())
        )

    def has_another_unit(self, unit: str) -> bool:
        """Only where both are known."""
        return bool(self.unit and unit) and category_key(self.unit) != category_key(unit)

    def text_at(self, row: int) -> str:
        return cell_text(self.array[row])

    def sort_keys(self) -> Floats:
        """Numbers in the order of its values, with NaN for a gap."""
        if isinstance(self.array, np.ndarray):
            return self.array
        cells = self.cells
        ranks = np.arange(len(cells.texts))
        if len(ranks) > MOST_SORTED:
            ranks[np.argsort(cells.texts.astype(np.dtypes.StringDType()), kind="stable")] = ranks.copy()
        return cells.by_row(ranks, np.nan)

    def emptied(self, rows: Booleans) -> Column:
        return self.take(np.where(rows, -1, np.arange(len(rows)))) if rows.any() else self

    def take(self, rows: Integers) -> Column:
        """Those rows, with a gap for each -1."""
        if not isinstance(self.array, np.ndarray):
            return replace(self, array=self.array.take(rows, allow_fill=True).remove_unused_categories())
        strays = self.strays and Cells.of_texts(np.append(self.strays.codes, -1)[rows], self.strays.texts)
        return replace(
            self, array=np.append(self.array, np.nan)[rows], strays=strays and strays.take(slice(None))
        )


def _run_lengths(starts: Integers, total: int) -> Integers:
    bounds = np.concatenate([[0], starts, [total]])
    return bounds[1:] - bounds[:-1]

"""A test on one column, such as 'grade ≥ 2' or 'site is A or B'."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.text import category_key
from skt_desktop.tables.categories import category_keys
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.dates import as_years, years_of
from skt_desktop.tables.numbers import readings
from skt_desktop.tables.recipe.privacy import is_private


class Comparison(Enum):
    AT_LEAST = "≥"
    ABOVE = ">"
    AT_MOST = "≤"
    BELOW = "<"
    IS = "is"
    IS_NOT = "is not"
    IS_FILLED = "has a value"
    IS_MISSING = "is missing"


ORDERINGS = {
    Comparison.AT_LEAST: operator.ge,
    Comparison.ABOVE: operator.gt,
    Comparison.AT_MOST: operator.le,
    Comparison.BELOW: operator.lt,
}
MOST_IN_NAME = 4
HAIR = 1e-12
WITHOUT_VALUES = (Comparison.IS_FILLED, Comparison.IS_MISSING)


def comparisons_for(column: Column) -> list[Comparison]:
    """Categories have no order that SKT can be sure of."""
    is_ordered = column.is_numeric or column.kind is ColumnKind.DATE
    return [each for each in Comparison if is_ordered or each not in ORDERINGS]


@dataclass(frozen=True)
class Condition:
    """`values` are as the user typed them. An ordering takes one."""

    column: str
    comparison: Comparison
    values: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.column} {self.comparison.value} {' or '.join(self.values)}".strip()

    def name_in(self, dataset: Dataset) -> str:
        """A name for the column made from it. Reports print that, so it holds no identifier."""
        is_plain = len(self.values) <= MOST_IN_NAME and not is_private(dataset, (self.column,))
        return dataset.unused_name(str(self) if is_plain else f"{self.column} group")

    def holds(self, column: Column) -> Booleans:
        """A gap is not any value, and is neither above nor below one."""
        if self.comparison in WITHOUT_VALUES:
            return column.values.isna().to_numpy() == (self.comparison is Comparison.IS_MISSING)
        if not self.values:
            raise DataError(f"Give a value to compare '{column.name}' with.")
        if self.comparison not in comparisons_for(column):
            raise DataError(
                f"'{column.name}' holds text, which has no order. Name its values, or change its type."
            )
        if self.comparison in ORDERINGS:
            return ORDERINGS[self.comparison](*self._amounts(column))
        return matches(column, self.values) == (self.comparison is Comparison.IS)

    def absent(self, column: Column) -> tuple[str, ...]:
        return () if self.comparison in ORDERINGS else absent_values(column, self.values)

    def _amounts(self, column: Column) -> tuple[Floats, float]:
        if column.is_numeric:
            return _bounded(column), typed_number(self.values[0])
        if np.isnan(limit := years_of([self.values[0].strip()])[0]):
            raise DataError(f"'{self.values[0]}' is not a date. Write it as year-month-day.")
        return as_years(column.values).to_numpy(), limit


@dataclass(frozen=True)
class ConditionalStep:
    """What the steps that sort rows by a condition share."""

    condition: Condition

    @property
    def sources(self) -> tuple[str, ...]:
        return (self.condition.column,)

    def test(self, dataset: Dataset) -> tuple[Column, Booleans]:
        column = dataset.column(self.condition.column)
        return column, self.condition.holds(column)


def _bounded(column: Column) -> Floats:
    """The numbers, with '<2' a hair under 2 and '>90' a hair over 90."""
    cells = column.cells
    if not len(cells.texts):
        return cells.numbers
    signs = [{"<": -1, ">": 1}.get(text.strip()[0], 0) * ("=" not in text) for text in cells.texts]
    return cells.numbers + cells.by_row(signs, 0) * HAIR * np.fmax(np.abs(cells.numbers), HAIR)


def absent_values(column: Column, values: Sequence[str]) -> tuple[str, ...]:
    if not column.is_numeric:
        keys = set(category_keys(column.cells.texts))
        return tuple(value for value in values if category_key(value) not in keys)
    return tuple(value for value in values if not matches(column, [value]).any())


def typed_number(text: str) -> float:
    """A number as the user typed it, with either decimal mark."""
    found = readings(text)
    if not found or not np.isfinite(min(found.values())):
        raise DataError(f"'{text}' is not a number. Write it in digits, as in 2 or 2.5.")
    if "," in text and len(set(found.values())) > 1:
        raise DataError(f"'{text}' could be {found[',']:g} or {found['.']:g}. Write it as one of those.")
    return found.get(".", min(found.values()))


def matches(column: Column, values: Sequence[str]) -> Booleans:
    """The rows that hold any of the values, whatever their letter case and spaces."""
    cells, keys = column.cells, {category_key(value) for value in values}
    found = cells.holding(key in keys for key in category_keys(cells.texts))
    if column.is_numeric:
        numbers = [
            typed_number(value) for value in values if readings(value) and value.strip()[0] not in "<>≤≥"
        ]
        found |= np.isclose(_bounded(column)[:, None], numbers, rtol=1e-14, atol=0).any(axis=1)
    return found

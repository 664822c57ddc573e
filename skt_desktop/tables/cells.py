"""A column as a file holds it, before it is typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from skt_desktop.core.arrays import Booleans, Floats, Integers

Texts = NDArray[np.object_]
NO_TEXTS: Texts = np.array([], dtype=object)
SAMPLE = 1000
_WORD = re.compile(r"\0(#[^\0]*|[^\0\d]{0,40})(?=\0)")
_NUMBER_TYPES = (float, int, np.floating, np.integer)


def cell_text(value: object) -> str:
    """A typed value as the user would write it."""
    if value is None or value is pd.NaT:
        return ""
    match value:
        case str():
            return value
        case float():
            return "" if value != value else f"{value + 0.0:.15g}"
        case bool() | np.bool_():
            return str(value).upper()
        case datetime():
            return str(value.date() if value.time() == time() else value)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


@dataclass(frozen=True, eq=False)
class Cells:
    """Row i holds `texts[codes[i]]` or, where its code is -1, `numbers[i]`, which is NaN in an empty cell.

    `is_ordered` says that the order of the texts has a meaning, as that of value labels has.
    """

    numbers: Floats
    codes: Integers
    texts: Texts
    is_ordered: bool = False

    @staticmethod
    def of(values: NDArray[Any]) -> Cells:
        """From an array of numbers, or of any objects that a reading library gives."""
        if values.dtype.kind in "iuf":
            return Cells(
                values.astype(float, copy=False), np.broadcast_to(np.intp(-1), len(values)), NO_TEXTS
            )
        held = pd.api.types.infer_dtype(values)
        if held == "string":
            # A set tells that identifiers all differ far sooner than factorising does.
            is_distinct = len(set(values[:SAMPLE])) == SAMPLE and len(set(values.tolist())) == len(values)
            if is_distinct and pd.api.types.infer_dtype(values, skipna=False) == "string":
                return Cells.of_texts(np.arange(len(values)), values)
            return Cells.of_texts(*pd.factorize(values))
        if held in ("floating", "integer", "mixed-integer-float", "empty"):
            return Cells.of(values.astype(float))
        values = values.astype(object, copy=False)
        is_number = np.array([isinstance(v, _NUMBER_TYPES) and not isinstance(v, bool) for v in values], bool)
        numbers, codes = np.full(len(values), np.nan), np.full(len(values), -1)
        numbers[is_number] = values[is_number]
        codes[~is_number], others = pd.factorize(values[~is_number])
        return Cells(numbers, codes, np.array([cell_text(other) for other in others.tolist()], dtype=object))

    @staticmethod
    def of_texts(codes: Integers, texts: Any, *, is_ordered: bool = False) -> Cells:
        return Cells(np.broadcast_to(np.nan, len(codes)), codes, np.asarray(texts, dtype=object), is_ordered)

    @staticmethod
    def of_categories(values: pd.Categorical[Any], *, is_ordered: bool = False) -> Cells:
        return Cells.of_texts(values.codes.astype(np.intp), values.categories, is_ordered=is_ordered)

    @staticmethod
    def stacked(parts: Sequence[Cells]) -> Cells:
        starts = np.cumsum([0, *(len(part.texts) for part in parts)])
        codes = [np.where(p.codes < 0, -1, p.codes + start) for p, start in zip(parts, starts, strict=False)]
        texts = np.concatenate([part.texts for part in parts])
        numbers = np.concatenate([part.numbers for part in parts])
        return Cells(numbers, np.concatenate(codes), texts, parts[0].is_ordered).renamed(texts)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def counts(self) -> Integers:
        """How many rows hold each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    @cached_property
    def joined(self) -> str:
        """The texts between NULs. One search of this is far quicker than a million of them."""
        return "\0".join(["", *self.texts.tolist(), ""])

    @cached_property
    def words(self) -> list[str]:
        """The short texts that have no digit, and errors such as #DIV/0!."""
        return _WORD.findall(self.joined)

    def filled(self, rows: Integers | slice = slice(None)) -> Booleans:
        return (self.codes[rows] >= 0) | ~np.isnan(self.numbers[rows])

    def by_row(self, values: ArrayLike, otherwise: float) -> NDArray[Any]:
        """From a value for each text to one for each row. A number or an empty cell gets `otherwise`."""
        return np.append(values, otherwise)[self.codes]

    def holding(self, wanted: Iterable[bool]) -> Booleans:
        """From whether each text is wanted to whether each row holds such a one."""
        return self.by_row(np.fromiter(wanted, dtype=bool), False)

    def text_at(self, row: int) -> str:
        return self.texts[code] if (code := self.codes[row]) >= 0 else cell_text(self.numbers[row])

    def take(self, rows: Integers | slice) -> Cells:
        cells = Cells(self.numbers[rows], self.codes[rows], self.texts, self.is_ordered)
        return cells.without_texts(cells.counts == 0) if len(self.texts) else cells

    def without_texts(self, unwanted: Booleans) -> Cells:
        """With the cells that hold those texts emptied."""
        if not unwanted.any():
            return self
        codes = self.by_row(np.where(unwanted, -1, np.cumsum(~unwanted) - 1), -1)
        return Cells(self.numbers, codes, self.texts[~unwanted], self.is_ordered)

    def renamed(self, texts: Texts) -> Cells:
        """With each text replaced by the one in its place. Those that are then equal become one."""
        merged, distinct = pd.factorize(texts)
        return Cells(self.numbers, self.by_row(merged, -1), distinct, self.is_ordered)

    def spelled(self) -> Cells:
        """With its numbers written as texts."""
        has_number = (self.codes < 0) & ~np.isnan(self.numbers)
        if not has_number.any():
            return self
        codes = self.codes.copy()
        places, numbers = pd.factorize(self.numbers[has_number], sort=True)
        codes[has_number] = places + len(self.texts)
        texts = np.array([*self.texts, *map(cell_text, numbers.tolist())], dtype=object)
        return Cells.of_texts(codes, texts, is_ordered=not len(self.texts)).renamed(texts)

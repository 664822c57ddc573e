"""A plot as a plain value: described once, then drawn on screen, drawn in the PDF or written as CSV."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.marks import MISSING_TICK, Bars, Cursor, Mark, Spans

MOST_TICK_LETTERS = 48


@dataclass(frozen=True)
class Axis:
    """It shows all marks, and at least `covers`. With `categories`, position i is the i-th of them.

    `ticks` are shown in place of the categories, where given. `missing` is a stretch past the last number
    that stands for "no value". On an axis that `is_log`, a position is its value's logarithm to base 10.
    One that `is_whole` has no ticks between whole numbers.
    """

    label: str
    covers: tuple[float, ...] = ()
    categories: tuple[str, ...] = ()
    ticks: tuple[str, ...] = ()
    missing: tuple[float, float] | None = None
    is_log: bool = False
    is_whole: bool = False
    is_hidden: bool = False

    def value_at(self, position: Any) -> Any:
        return 10.0 ** np.minimum(position, 300) if self.is_log else position

    def name_at(self, position: float) -> str | None:
        """What a position stands for, unless it is a plain number."""
        if self.categories:
            return self.categories[round(position)]
        return MISSING_TICK if self.missing and position > self.missing[0] else None


def matrix_axes(names: tuple[str, ...], across: str, up: str) -> tuple[Axis, Axis]:
    """The same names both ways. If they would not fit side by side, they are keyed by letter."""
    longest = max(map(len, names))
    if longest <= 2 or len(names) * longest <= MOST_TICK_LETTERS:
        return Axis(across, categories=names), Axis(up, categories=names)
    letters = tuple(ascii_uppercase[: len(names)])
    keyed = tuple(f"{name}  {letter}" for name, letter in zip(names, letters, strict=True))
    return Axis(across, categories=names, ticks=letters), Axis(up, categories=names, ticks=keyed)


@dataclass(frozen=True, eq=False)
class Handle:
    """A threshold that the user can drag. It has `value` and lies at `place`, with no y if it is upright.

    It can go to any of `stops`, which ascend, and would then lie at `x` and `y`.
    """

    value: float
    place: tuple[float, float | None]
    stops: Floats
    x: Floats
    y: Floats | None = None


@dataclass(frozen=True, eq=False)
class Figure:
    """`subtitle` names the outcome and the event, so that a figure still does when copied alone.

    `caption` tells apart figures of one title, such as the slices of a surface. `note` is a sentence or
    two that the figure would be misread without. With an `aspect`, a unit up is drawn that many times as long
    as a unit across.
    """

    title: str
    subtitle: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    empty_text: str = ""
    caption: str = ""
    note: str = ""
    handle: Handle | None = None
    aspect: float | None = None

    def axis_of(self, mark: Mark, column: str) -> Axis | None:
        """The axis along which one of a mark's columns lies."""
        if column in ("low", "high"):
            return self.x if isinstance(mark, Bars | Spans) else self.y
        return {"x": self.x, "y": self.y}.get(column)

    @property
    def cursors(self) -> list[Cursor]:
        return [mark for mark in self.marks if isinstance(mark, Cursor)]

    @property
    def full_title(self) -> str:
        return f"{self.title}, {self.caption}" if self.caption else self.title

"""A plot as a plain value: described once, then drawn on screen, drawn in the PDF or written as CSV."""

from dataclasses import dataclass
from enum import Enum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from skt_desktop.core.arrays import Floats, Integers

Columns = dict[str, NDArray[Any]]


class Colour(Enum):
    """What a colour means; the theme decides how it looks. A plain number picks a series colour."""

    MODEL = "model"
    EVENT = "event"
    NON_EVENT = "non_event"
    INK = "text"
    GUIDE = "guide"


SERIES_COLOURS = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class _Mark:
    """`key` identifies the mark from one live figure to the next. A `label` puts it in the legend."""

    key: str
    label: str = ""
    colour: Colour | int = Colour.MODEL


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(_Mark):
    x: Floats
    y: Floats
    dashed: bool = False

    def columns(self) -> Columns:
        return {"x": self.x, "y": self.y}


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(_Mark):
    """`rows` are the points' positions in the table, where each point is a patient."""

    x: Floats
    y: Floats
    rows: Integers | None = None
    shape: Literal["dot", "marker", "tick"] = "dot"

    def columns(self) -> Columns:
        return {"x": self.x, "y": self.y} | ({} if self.rows is None else {"row": self.rows + 1})


@dataclass(frozen=True, eq=False, kw_only=True)
class Band(_Mark):
    x: Floats
    low: Floats
    high: Floats

    def columns(self) -> Columns:
        return {"x": self.x, "low": self.low, "high": self.high}


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(_Mark):
    """Horizontal bars from zero, one for each category of the y axis, with whiskers of `margins`."""

    values: Floats
    margins: Floats | None = None
    texts: tuple[str, ...] = ()

    def columns(self) -> Columns:
        columns: Columns = {"x": self.values, "y": np.arange(len(self.values), dtype=float)}
        if self.margins is not None:
            columns |= {"low": self.values - self.margins, "high": self.values + self.margins}
        return columns


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells(_Mark):
    """`values[i, j]` lies at the evenly spaced centres `x[i]`, `y[j]`. NaN is left blank.

    Signed values run from the non-event's colour to the event's; others from nothing to `colour`.
    `texts` follow the order of `values.ravel()`.
    """

    x: Floats
    y: Floats
    values: Floats
    signed: bool = False
    texts: tuple[str, ...] = ()

    def columns(self) -> Columns:
        x, y = np.meshgrid(self.x, self.y, indexing="ij")
        return {"x": x.ravel(), "y": y.ravel(), "value": self.values.ravel()}

    @property
    def reach(self) -> float:
        return float(np.nanmax(np.abs(self.values))) or 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule(_Mark):
    """A dashed horizontal line across the whole plot."""

    y: float

    def columns(self) -> Columns:
        return {"y": np.array([self.y])}


Mark = Line | Points | Band | Bars | Cells | Rule


@dataclass(frozen=True)
class Axis:
    """It shows all marks, and at least `covers`. With `categories`, position i is the i-th of them."""

    label: str
    covers: tuple[float, ...] = ()
    categories: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Figure:
    """`subtitle` names the outcome and the event, so that a figure still does when copied alone."""

    title: str
    subtitle: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    empty_text: str = ""

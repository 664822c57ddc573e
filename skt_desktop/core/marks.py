"""What a figure can draw, and the colours that it can draw them in."""

from dataclasses import dataclass, replace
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
    BLANK = "faint"


@dataclass(frozen=True)
class ClassColour:
    """The colour that one of several classes keeps in every figure."""

    position: int


Paint = Colour | ClassColour | int
SERIES_COLOURS = 6
MISSING_TICK = "missing"
MOST_DRAWN = 1000
HEXAGON_ROWS_APART = 0.75**0.5


@dataclass(frozen=True, eq=False, kw_only=True)
class _Mark:
    """`key` identifies the mark from one live figure to the next. A `label` puts it in the legend.

    Marks with the same label share one entry there.
    """

    key: str
    label: str = ""
    colour: Paint = Colour.MODEL


@dataclass(frozen=True, eq=False, kw_only=True)
class Line(_Mark):
    x: Floats
    y: Floats
    dashed: bool = False

    def columns(self) -> Columns:
        return {"x": self.x, "y": self.y}


@dataclass(frozen=True, eq=False, kw_only=True)
class Points(_Mark):
    """`rows` are the points' positions in the table, where each point is a patient.

    Whiskers reach `margins` above and below, or else from one of the `limits` to the other. Centres are
    numbered from 1.
    """

    x: Floats
    y: Floats
    rows: Integers | None = None
    margins: Floats | None = None
    limits: tuple[Floats, Floats] | None = None
    shape: Literal["dot", "marker", "tick", "whisker", "centre"] = "dot"

    def columns(self) -> Columns:
        columns: Columns = {"x": self.x, "y": self.y} | _interval(self.y, self.margins)
        if self.limits:
            columns["low"], columns["high"] = self.limits
        return columns | ({} if self.rows is None else {"row": self.rows + 1})


@dataclass(frozen=True, eq=False, kw_only=True)
class Band(_Mark):
    x: Floats
    low: Floats
    high: Floats

    def columns(self) -> Columns:
        return {"x": self.x, "low": self.low, "high": self.high}


@dataclass(frozen=True, eq=False, kw_only=True)
class Bars(_Mark):
    """Horizontal bars from zero, one for each category of the y axis, with whiskers of `margins`.

    Where several marks share the categories, each has its own `lane` of `lanes`. Signed bars are coloured
    as signed cells are.
    """

    values: Floats
    margins: Floats | None = None
    texts: tuple[str, ...] = ()
    signed: bool = False
    lane: int = 0
    lanes: int = 1

    @property
    def thickness(self) -> float:
        return min(0.68 if self.lanes == 1 else 0.8, 0.14 * len(self.values) * self.lanes) / self.lanes

    def columns(self) -> Columns:
        y = np.arange(len(self.values)) + (self.lane - (self.lanes - 1) / 2) * self.thickness
        return {"x": self.values, "y": y} | _interval(self.values, self.margins)


@dataclass(frozen=True, eq=False, kw_only=True)
class Spans(_Mark):
    """A point for each category of the y axis, on a line from `low` to `high` unless those are NaN.

    Lanes are as for bars. `texts` stand in a column to the right of the plot.
    """

    values: Floats
    low: Floats
    high: Floats
    texts: tuple[str, ...] = ()
    lane: int = 0
    lanes: int = 1

    def columns(self) -> Columns:
        y = np.arange(len(self.values)) + (self.lane - (self.lanes - 1) / 2) * 0.7 / self.lanes
        limits = {} if np.isnan(self.low).all() else {"low": self.low, "high": self.high}
        return {"x": self.values, "y": y} | limits


def drawn(count: int) -> Integers:
    """Evenly spaced positions, first and last included: more would stall the window and show no more."""
    return np.linspace(0, count - 1, min(count, MOST_DRAWN)).round().astype(np.intp)


def _interval(values: Floats, margins: Floats | None) -> Columns:
    return {} if margins is None else {"low": values - margins, "high": values + margins}


@dataclass(frozen=True, eq=False, kw_only=True)
class Cells(_Mark):
    """`values[i, j]` lies at the evenly spaced centres `x[i]`, `y[j]`. NaN is left empty.

    Signed values run from the non-event's colour to the event's, or from grey to a class's; others from
    nothing, at `pale_at`, to `colour`. The colour is full at `limit`, where that is given. `texts` follow the
    order of `values.ravel()`, and `blank` says what an empty cell means.
    """

    x: Floats
    y: Floats
    values: Floats
    signed: bool = False
    texts: tuple[str, ...] = ()
    limit: float = 0.0
    pale_at: float = 0.0
    blank: str = "no patients here"

    def columns(self) -> Columns:
        x, y = np.meshgrid(self.x, self.y, indexing="ij")
        return {"x": x.ravel(), "y": y.ravel(), "value": self.values.ravel()}

    @property
    def reach(self) -> float:
        return self.limit or float(np.nanmax(np.abs(self.values), initial=0)) or 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule(_Mark):
    """A dashed line across the whole plot: level at `y`, or upright at `x`."""

    x: float | None = None
    y: float | None = None

    def columns(self) -> Columns:
        return {"y": np.array([self.y])} if self.x is None else {"x": np.array([self.x])}


@dataclass(frozen=True)
class Scale:
    """Colours for the values from `low` to `high`: from pale to the mark's own.

    With a `middle` they run from the non-event's colour, through pale, to the event's. One that `is_vivid`
    has no pale part, which would lose a point against the page.
    """

    low: float
    high: float
    middle: float | None = None
    is_vivid: bool = False
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Tint:
    """What colours each point: its value on a `scale`, or else its position among `groups`. NaN is grey.

    Each group has a label, which may be empty, and a colour.
    """

    label: str
    values: Floats
    scale: Scale | None = None
    groups: tuple[tuple[str, Paint], ...] = ()

    @property
    def codes(self) -> Integers:
        return np.nan_to_num(self.values, nan=-1).astype(np.intp)

    def among(self, points: Integers) -> Tint:
        return replace(self, values=self.values[points])


@dataclass(frozen=True, eq=False, kw_only=True)
class Cloud(_Mark):
    """Points of which all are drawn, however many. They are the patients at `rows`, or else have `names`."""

    x: Floats
    y: Floats
    rows: Integers | None = None
    names: tuple[str, ...] = ()
    tint: Tint | None = None

    def columns(self) -> Columns:
        columns: Columns = {"x": self.x, "y": self.y} | ({} if self.rows is None else {"row": self.rows + 1})
        if self.names:
            columns["series"] = np.array(self.names, dtype=object)
        elif self.tint and self.tint.scale:
            columns["value"] = self.tint.values
        elif self.tint:
            labels = [label or self.key for label, _ in self.tint.groups]
            columns["series"] = np.array([*labels, MISSING_TICK], dtype=object)[self.tint.codes]
        return columns


@dataclass(frozen=True, eq=False, kw_only=True)
class Links(_Mark):
    """Straight lines, whose `x` and `y` are (lines, 2). With `names`, or `has_heads`, they are arrows."""

    x: Floats
    y: Floats
    names: tuple[str, ...] = ()
    has_heads: bool = False

    def columns(self) -> Columns:
        names = {"series": np.array(self.names, dtype=object).repeat(2)} if self.names else {}
        return {"x": self.x.ravel(), "y": self.y.ravel(), **names}


@dataclass(frozen=True, eq=False, kw_only=True)
class Nodes(_Mark):
    """A map, whose rows and columns count from 1. `details` say what each node holds.

    The patient at `rows[i]` is on the node `homes[i]`.
    """

    x: Floats
    y: Floats
    values: Floats
    scale: Scale
    is_hexagonal: bool
    details: tuple[str, ...]
    homes: Integers
    rows: Integers | None = None

    def columns(self) -> Columns:
        return {"x": self.x, "y": self.y, "value": self.values}


@dataclass(frozen=True, eq=False, kw_only=True)
class Graduations(_Mark):
    """Labelled ticks on level scales, one scale for each category of the y axis. The first get room first.

    Those that `are_needed` cannot be read off between their neighbours, and may stand below their scale.
    """

    x: Floats
    y: Floats
    texts: tuple[str, ...]
    are_needed: tuple[bool, ...]

    def columns(self) -> Columns:
        return {"x": self.x, "y": self.y, "value": np.array(self.texts, dtype=object)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Traces(_Mark):
    """Thin lines of which every point is drawn. `y` is (lines, points), and `x` that or one row for all.

    Lines without `names` are only a guide, and have no readout.
    """

    x: Floats
    y: Floats
    names: tuple[str, ...] = ()

    def columns(self) -> Columns:
        names = {"series": np.array(self.names, dtype=object).repeat(self.y.shape[1])} if self.names else {}
        return {"x": np.broadcast_to(self.x, self.y.shape).ravel(), "y": self.y.ravel(), **names}


@dataclass(frozen=True, eq=False, kw_only=True)
class Cursor(Rule):
    """An upright rule with its `name` on it, which the user can drag. It is at the foot if it `is_low`."""

    name: str
    is_low: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Tags(_Mark):
    """Short texts, each centred on its place."""

    x: Floats
    y: Floats
    names: tuple[str, ...]
    is_strong: bool = False

    def columns(self) -> Columns:
        return {"x": self.x, "y": self.y, "series": np.array(self.names, dtype=object)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Sites(_Mark):
    """Named discs about `pitch` apart, which are left empty where their value is NaN.

    Each of the `pairs` joins two of them by an arc, as thick as its weight between 0 and 1.
    """

    x: Floats
    y: Floats
    names: tuple[str, ...]
    values: Floats
    scale: Scale
    pitch: float
    pairs: tuple[tuple[int, int, float], ...] = ()

    def columns(self) -> Columns:
        return {"x": self.x, "y": self.y, "series": np.array(self.names, dtype=object), "value": self.values}


Mark = (
    Graduations
    | Line
    | Points
    | Band
    | Bars
    | Spans
    | Cells
    | Rule
    | Cloud
    | Links
    | Nodes
    | Traces
    | Tags
    | Sites
)

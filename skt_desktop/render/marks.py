"""Each kind of mark as pyqtgraph items, which are updated in place from one live figure to the next."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from skt_desktop.core.arrays import Floats
from skt_desktop.core.marks import (
    Band,
    Bars,
    Cells,
    ClassColour,
    Cloud,
    Colour,
    Graduations,
    Line,
    Links,
    Mark,
    Nodes,
    Paint,
    Points,
    Rule,
    Sites,
    Spans,
    Tags,
    Traces,
    drawn,
)
from skt_desktop.render.dots import create_dots, update_dots
from skt_desktop.render.node_tiles import NodeTiles
from skt_desktop.render.scales import cloud_colours
from skt_desktop.render.theme import Theme

BAND_OPACITY = 0.2
FEW_TRACES = 3

_TICK = QPainterPath()
_TICK.addRect(-0.06, -0.5, 0.12, 1)
_SHAPES = {
    "dot": ("o", 5.5, 0.55),
    "marker": ("o", 9, 1.0),
    "tick": (_TICK, 10, 0.75),
    "whisker": ("o", 5, 1.0),
}


def line_pen(mark: Line | Rule, theme: Theme) -> QPen:
    dashed = isinstance(mark, Rule) or mark.dashed
    pen = theme.pen(theme.colour(mark.colour), 1 if dashed else 2)
    if dashed:
        pen.setDashPattern([4, 4])
    return pen


def _paint_for(value: float, mark: Bars | Cells) -> Paint:
    if not mark.signed:
        return mark.colour
    if isinstance(mark.colour, ClassColour):
        return mark.colour if value > 0 else Colour.GUIDE
    return Colour.EVENT if value > 0 else Colour.NON_EVENT


def bar_colour(bars: Bars, theme: Theme, value: float = 1.0) -> QColor:
    """Paler under whiskers, so that they stay visible."""
    under_whiskers = 0.45 if isinstance(bars.colour, ClassColour) else 0.7
    return theme.shade(_paint_for(value, bars), 1 if bars.margins is None else under_whiskers)


def whisker_colour(bars: Bars, theme: Theme) -> QColor:
    """A class's whiskers have its colour, since its bar may be too short to see."""
    return theme.colour(bars.colour if isinstance(bars.colour, ClassColour) else Colour.INK)


def cell_colour(cells: Cells, share: float, theme: Theme) -> QColor:
    """`share` is a value over the cells' reach."""
    return theme.shade(_paint_for(share, cells), abs(share) if cells.signed else 0.55 * share)


def create_items(mark: Mark) -> list[Any]:
    match mark:
        case Points(shape="centre") | Graduations() | Tags() | Sites():
            return []
        case Line() | Links() | Traces():
            return [pg.PlotCurveItem(antialias=True)]
        case Cloud():
            return create_dots()
        case Nodes():
            return [NodeTiles()]
        case Points() | Spans():
            return [pg.ScatterPlotItem(antialias=True), pg.PlotCurveItem(antialias=True)]
        case Band():
            return [QGraphicsPathItem()]
        case Bars():
            return [_no_rectangles(), pg.PlotCurveItem(antialias=True)]
        case Cells():
            return [_no_rectangles()]
        case Rule():
            return [pg.InfiniteLine()]


def _no_rectangles() -> Any:
    return pg.BarGraphItem(x=[0], y=[0], width=[0], height=[0])


def update_items(items: list[Any], mark: Mark, theme: Theme) -> None:
    if not items:
        return
    item = items[0]
    match mark:
        case Cloud():
            update_dots(items, mark.x, mark.y, *cloud_colours(mark, theme))
        case Nodes():
            item.show_nodes(mark, theme)
        case Links():
            # Qt is many times slower to stroke a mesh once the pen is over one device pixel wide.
            width = 1 if mark.names or mark.has_heads else 1 / theme.pixel_ratio
            pen = theme.pen(theme.colour(mark.colour, 1 if mark.names else 0.85), width)
            item.setData(mark.x.ravel(), mark.y.ravel(), pen=pen, connect="pairs", antialias=True)
        case Traces():
            gaps = np.full((len(mark.y), 1), np.nan)
            x, y = (
                np.hstack([np.broadcast_to(each, mark.y.shape), gaps]).ravel() for each in (mark.x, mark.y)
            )
            pen = theme.pen(
                theme.colour(mark.colour, 1 if len(mark.y) <= FEW_TRACES else 0.7), 1 / theme.pixel_ratio
            )
            pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
            item.setData(x, y, pen=pen, connect="finite", antialias=True)
        case Line():
            at = drawn(len(mark.x))
            item.setData(mark.x[at], mark.y[at], pen=line_pen(mark, theme), connect="finite", antialias=True)
        case Points():
            at = drawn(len(mark.x))
            symbol, size, opacity = _SHAPES[mark.shape]
            brush = theme.colour(mark.colour, opacity)
            item.setData(mark.x[at], mark.y[at], symbol=symbol, size=size, brush=brush, pen=None)
            _update_whiskers(items[1], mark, theme.pen(theme.colour(mark.colour), 1.5))
        case Spans():
            item.setData(mark.values, mark.columns()["y"], size=8, brush=theme.colour(mark.colour), pen=None)
            _update_whiskers(items[1], mark, theme.pen(theme.colour(mark.colour), 1.5))
        case Band():
            item.setPath(pg.arrayToQPath(np.r_[mark.x, mark.x[::-1]], np.r_[mark.low, mark.high[::-1]]))
            item.setPen(Qt.PenStyle.NoPen)
            item.setBrush(theme.colour(mark.colour, BAND_OPACITY))
        case Bars():
            _update_bars(item, mark, theme)
            _update_whiskers(items[1], mark, theme.pen(whisker_colour(mark, theme), 1.5))
        case Cells():
            _update_cells(item, mark, theme)
        case Rule():
            item.setAngle(0 if mark.x is None else 90)
            item.setPos((mark.x or 0, mark.y or 0))
            item.setPen(line_pen(mark, theme))


def _update_bars(rectangles: Any, bars: Bars, theme: Theme) -> None:
    rectangles.setOpts(
        x=bars.values / 2,
        width=abs(bars.values),
        y=bars.columns()["y"],
        height=bars.thickness,
        brushes=[pg.mkBrush(bar_colour(bars, theme, value)) for value in bars.values],
        pen=pg.mkPen(None),
    )


def _update_whiskers(whiskers: Any, mark: Bars | Points | Spans, pen: QPen) -> None:
    if "low" not in (columns := mark.columns()):
        whiskers.setData([], [])
        return
    ends = np.column_stack([columns["low"], columns["high"]]).ravel()
    x, y = (columns["x"].repeat(2), ends) if isinstance(mark, Points) else (ends, columns["y"].repeat(2))
    whiskers.setData(x, y, connect="pairs", pen=pen)


def cell_size(centres: Floats) -> float:
    return centres[1] - centres[0] if len(centres) > 1 else 1.0


def _update_cells(rectangles: Any, cells: Cells, theme: Theme) -> None:
    columns = cells.columns()
    at = ~np.isnan(columns["value"])
    rectangles.setVisible(bool(at.any()))
    if not at.any():
        return
    shares = (columns["value"][at] - cells.pale_at) / (cells.reach - cells.pale_at or np.inf)
    steps = np.round(shares.clip(-1 if cells.signed else 0, 1) * 32) / 32
    colours = {step: cell_colour(cells, step, theme) for step in np.unique(steps)}
    brushes = {step: pg.mkBrush(colour) for step, colour in colours.items()}
    # An outline in the cell's own colour hides the seams that PDF viewers show between rectangles.
    pens = {step: theme.pen(theme.surface, 3) if cells.texts else theme.pen(c) for step, c in colours.items()}
    rectangles.setOpts(
        x=columns["x"][at],
        y=columns["y"][at],
        width=cell_size(cells.x),
        height=cell_size(cells.y),
        brushes=[brushes[step] for step in steps],
        pens=[pens[step] for step in steps],
    )

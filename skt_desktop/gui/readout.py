"""What lies under the pointer in a plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import (
    MISSING_TICK,
    Bars,
    Cells,
    Cloud,
    Line,
    Links,
    Nodes,
    Points,
    Sites,
    Spans,
    Traces,
    drawn,
)
from skt_desktop.core.text import significant
from skt_desktop.gui.dragging import Pair

REACH_PIXELS = 14


@dataclass(frozen=True)
class Readout:
    """`rows` are the table positions of the patients that it stands for."""

    text: str
    rows: Sequence[int] = ()
    is_of_columns: bool = False


def read_out(figure: Figure, place: Pair, pixel: Pair) -> Readout | None:
    """The nearest thing within reach of `place`. `pixel` is one pixel's width and height in the data."""
    for each in figure.marks:
        if isinstance(each, Cloud | Links | Nodes) and (found := _of_many(figure, each, place, pixel)):
            return found
        if isinstance(each, Traces | Sites) and (found := _of_signals(figure, each, place, pixel)):
            return found
    x, y = place
    best, nearest = None, np.inf
    for mark in figure.marks:
        if not isinstance(mark, Line | Points | Bars | Spans | Cells):
            continue
        columns = mark.columns()
        if not len(columns["x"]):
            continue
        if not isinstance(mark, Cells):
            columns = {name: values[drawn(len(values))] for name, values in columns.items()}
        across = 0 if isinstance(mark, Bars | Spans) else (columns["x"] - x) / pixel[0]
        distances = np.nan_to_num(np.hypot(across, (columns["y"] - y) / pixel[1]), nan=np.inf)
        i = int(distances.argmin())
        within_reach = isinstance(mark, Bars | Spans | Cells) or distances[i] < REACH_PIXELS
        # A patient wins over a line that runs through it.
        distance = distances[i] - (REACH_PIXELS / 2 if "row" in columns else 0)
        if within_reach and distance < nearest:
            best, nearest = (mark, {name: values[i] for name, values in columns.items()}), distance
    if best is None:
        return None

    mark, point = best
    lines = [_line(figure.x, point["x"]), _line(figure.y, point["y"])]
    if "low" in point and (axis := figure.axis_of(mark, "low")):
        low, high = (_number(axis.value_at(point[end])) for end in ("low", "high"))
        lines.append(f"Interval: {low} to {high}")
    if isinstance(mark, Cells):
        value = mark.blank if np.isnan(point["value"]) else _number(point["value"])
        lines.append(f"{mark.label or mark.key[0].upper() + mark.key[1:]}: {value}")
    elif "row" in point:
        lines.insert(0, f"Row {point['row']}")
    elif mark.label:
        lines.insert(0, mark.label)
    return Readout("\n".join(lines), [int(point["row"]) - 1] if "row" in point else ())


def _of_many(figure: Figure, mark: Cloud | Links | Nodes, place: Pair, pixel: Pair) -> Readout | None:
    """A cloud's point, an arrow's tip or a map's node."""
    if not len(mark.x) or (isinstance(mark, Links) and not mark.names):
        return None
    x, y = (mark.x[:, 1], mark.y[:, 1]) if isinstance(mark, Links) else (mark.x, mark.y)
    squares = ((x - place[0]) / pixel[0]) ** 2 + ((y - place[1]) / pixel[1]) ** 2
    i = int(squares.argmin())
    if isinstance(mark, Nodes):
        value = "none" if np.isnan(mark.values[i]) else _number(mark.values[i]) + mark.scale.unit
        rows = () if mark.rows is None else mark.rows[mark.homes == i].tolist()
        return Readout(f"{mark.details[i]}\n{figure.title}: {value}", rows, mark.rows is None)
    if squares[i] > REACH_PIXELS**2:
        return None
    lines = [_line(figure.x, x[i]), _line(figure.y, y[i])]
    if isinstance(mark, Cloud) and (tint := mark.tint):
        shade = tint.values[i]
        text = (
            MISSING_TICK if np.isnan(shade) else _number(shade) if tint.scale else tint.groups[int(shade)][0]
        )
        lines += [f"{tint.label}: {text}" if tint.scale or np.isnan(shade) else text] * bool(text)
    if isinstance(mark, Links) or mark.rows is None:
        return Readout("\n".join([mark.names[i], *lines]), is_of_columns=True)
    return Readout("\n".join([f"Row {mark.rows[i] + 1}", *lines]), [int(mark.rows[i])])


def _of_signals(figure: Figure, mark: Traces | Sites, place: Pair, pixel: Pair) -> Readout | None:
    """A trace's point, or a site's disc."""
    if not mark.names:
        return None
    x, y = (each.ravel() for each in np.broadcast_arrays(mark.x, mark.y))
    squares = np.nan_to_num(((x - place[0]) / pixel[0]) ** 2 + ((y - place[1]) / pixel[1]) ** 2, nan=np.inf)
    i = int(squares.argmin())
    if isinstance(mark, Sites):
        value = "none" if np.isnan(mark.values[i]) else _number(mark.values[i]) + mark.scale.unit
        return Readout(f"{mark.names[i]}\n{mark.label[0].upper()}{mark.label[1:]}: {value}")
    if squares[i] > (REACH_PIXELS / 3) ** 2:
        return None
    lines = [] if figure.x.is_hidden else [_line(figure.x, x[i]), _line(figure.y, y[i])]
    return Readout("\n".join([mark.names[i // mark.y.shape[1]], *lines]))


def _line(axis: Axis, value: float) -> str:
    text = axis.name_at(value) or _number(axis.value_at(value))
    return f"{axis.label}: {text}" if axis.label else text


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) else significant(value)

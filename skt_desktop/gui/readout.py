"""What lies under the pointer in a plot."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.figures import Axis, Bars, Cells, Figure, Line, Points, Spans, drawn
from skt_desktop.core.text import significant

REACH_PIXELS = 14


@dataclass(frozen=True)
class Readout:
    """`row` is the table position, where the mark is a patient."""

    text: str
    row: int | None


def read_out(figure: Figure, place: tuple[float, float], pixel: tuple[float, float]) -> Readout | None:
    """The nearest thing within reach of `place`. `pixel` is one pixel's width and height in the data."""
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
    return Readout("\n".join(lines), int(point["row"]) - 1 if "row" in point else None)


def _line(axis: Axis, value: float) -> str:
    text = axis.name_at(value) or _number(axis.value_at(value))
    return f"{axis.label}: {text}" if axis.label else text


def _number(value: float) -> str:
    return f"{value:,.0f}" if value == round(value) else significant(value)

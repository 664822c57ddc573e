"""What a plot shows, as a table."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from skt_desktop.core.figures import Figure
from skt_desktop.core.marks import Cells, Columns, Links, Mark, Nodes, drawn


def figure_table(figure: Figure) -> pd.DataFrame:
    """A line for each point, bar or cell."""
    names = {"x": f"x: {figure.x.label}", "y": f"y: {figure.y.label or 'name'}"}
    return _lines(figure, as_drawn=False).convert_dtypes().rename(columns=names).assign(plot=_name(figure))


def plots_table(figures: Iterable[Figure]) -> pd.DataFrame:
    """Many plots in one table, each with the points that it draws."""
    columns = ["plot", "series", "x", "y", "low", "high", "value", "row", "x_axis", "y_axis"]
    parts = [
        _lines(each, as_drawn=True).assign(plot=_name(each), x_axis=each.x.label, y_axis=each.y.label)
        for each in dict.fromkeys(figures)
        if each.marks
    ]
    return (pd.concat(parts) if parts else pd.DataFrame()).reindex(columns=columns).astype({"row": "Int64"})


def _name(figure: Figure) -> str:
    return f"{figure.full_title} ({figure.subtitle})"


def _lines(figure: Figure, *, as_drawn: bool) -> pd.DataFrame:
    labels, parts = Counter(mark.label for mark in figure.marks if mark.label), []
    for mark in figure.marks:
        part = pd.DataFrame(
            {"series": mark.label if labels[mark.label] == 1 else mark.key, **_values(figure, mark)}
        )
        parts.append(
            part.iloc[drawn(len(part))] if as_drawn and not isinstance(mark, Cells | Links | Nodes) else part
        )
    table = pd.concat(parts) if parts else pd.DataFrame(columns=["series", "x", "y"])
    for key, axis in [("x", figure.x), ("y", figure.y)]:
        if axis.categories or axis.missing:
            table[key] = [each if pd.isna(each) else axis.name_at(each) or each for each in table[key]]
    return table


def _values(figure: Figure, mark: Mark) -> Columns:
    return {
        name: axis.value_at(values) if (axis := figure.axis_of(mark, name)) else values
        for name, values in mark.columns().items()
    }

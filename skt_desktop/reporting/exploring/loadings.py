"""What each principal component is made of, as arrows and as a table."""

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Line, Links
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.reporting.document import rest_in
from skt_desktop.reporting.exploring.explored import Explored
from skt_desktop.reporting.exploring.scene import GAPS_WEAKEN

MOST_ARROWS = 10
MOST_ROWS = 30
FIRST_COMPONENTS = 5
LEAST_APART = 0.15


def _spread_out(x: Floats, y: Floats, order: Integers) -> Integers:
    """Of many columns, those whose arrows can be told apart, as neighbouring dose metrics’ cannot."""
    if len(order) <= MOST_ARROWS:
        return order
    chosen: list[int] = []
    while len(order) and len(chosen) < MOST_ARROWS:
        chosen.append(first := order[0])
        order = order[np.hypot(x[order] - x[first], y[order] - y[first]) > LEAST_APART]
    return np.array(chosen)


def loadings_section(explored: Explored, pair: tuple[int, int]) -> Section:
    components, names = explored.components, explored.scene.names
    loadings = np.zeros((len(components.names), len(names)))
    loadings[: len(explored.model.loadings_)] = explored.model.loadings_
    x, y = loadings[list(pair)]
    order = np.argsort(-np.hypot(x, y).round(12), kind="stable")
    longest, turn = _spread_out(x, y, order), np.linspace(0, 2 * np.pi, 121)
    arrows = Links(
        key="loadings",
        x=np.outer(x[longest], [0, 1]),
        y=np.outer(y[longest], [0, 1]),
        names=tuple(names[j] for j in longest),
    )
    figure = Figure(
        "Loadings",
        explored.scene.subtitle(
            f"{len(longest)} of {len(names):,} columns" if len(names) > len(longest) else "All columns"
        ),
        Axis(f"Correlation with {components.names[pair[0]]}", covers=(-1.7, 1.7)),
        Axis(f"Correlation with {components.names[pair[1]]}"),
        (Line(key="limit", x=np.cos(turn), y=np.sin(turn), dashed=True, colour=Colour.GUIDE), arrows),
        aspect=1,
    )
    listed = sorted({*range(min(FIRST_COMPONENTS, len(explored.model.loadings_))), *pair})
    rows = tuple(
        (names[j], *(f"{v:z.2f}".replace("-", "−") for v in loadings[listed, j])) for j in order[:MOST_ROWS]
    )
    table = Table(
        ("Column", *(components.names[k] for k in listed)), rows, numeric=tuple(range(1, len(listed) + 1))
    )
    text = (
        "A loading is a column’s correlation with a component. Patients who lie in an arrow’s direction have "
        "high values of that column, and long arrows that point the same way are correlated columns."
    )
    if len(names) > len(longest):
        text += " Only the longest arrows are drawn, and of several that nearly coincide, only one."
    text += GAPS_WEAKEN * explored.scene.has_gaps
    if len(names) > MOST_ROWS:
        text += f" The table has the {MOST_ROWS} longest. {rest_in('loadings.csv')}"
    return Section("Loadings", (Paragraph(text), Figures((figure,)), table))

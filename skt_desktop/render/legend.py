"""A legend laid out in lines above the plot, where it can hide no data."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from skt_desktop.core.figures import Figure
from skt_desktop.core.marks import (
    MISSING_TICK,
    MOST_DRAWN,
    Band,
    Bars,
    Cells,
    Cloud,
    Colour,
    Line,
    Links,
    Mark,
    Nodes,
    Points,
    Rule,
    Scale,
    Sites,
    Spans,
    Traces,
)
from skt_desktop.core.text import plain, significant
from skt_desktop.render.marks import (
    BAND_OPACITY,
    bar_colour,
    cell_colour,
    line_pen,
    whisker_colour,
)
from skt_desktop.render.scales import scale_colours
from skt_desktop.render.shortening import shortened
from skt_desktop.render.theme import Theme, font

LINE_HEIGHT = 16
GAP = 12
SCALE_STEPS = 16
MOST_GROUPS = 12


@dataclass(frozen=True)
class Entry:
    mark: Mark
    text: str
    corner: QPointF


def _scale_of(mark: Mark) -> Scale | None:
    return (
        mark.scale
        if isinstance(mark, Nodes | Sites)
        else mark.tint.scale
        if isinstance(mark, Cloud) and mark.tint
        else None
    )


def _swatch_width(mark: Mark) -> int:
    if isinstance(mark, Cells) or _scale_of(mark):
        return 48
    return 6 if isinstance(mark, Points | Spans | Cloud) else 14


def _entries_of(mark: Mark) -> list[Mark]:
    """A cloud has one for each of its groups, or for its scale, and one for its gaps."""
    if not isinstance(mark, Cloud) or mark.tint is None:
        return [mark]
    tint = mark.tint
    groups = [*tint.groups, *[(MISSING_TICK, Colour.BLANK)] * bool(np.isnan(tint.values).any())]
    own = [replace(mark, label=label, colour=colour, tint=None) for label, colour in groups]
    if len(own) > MOST_GROUPS:
        own[MOST_GROUPS - 2 :] = [
            replace(own[-1], label=f"and {len(own) - MOST_GROUPS + 2} more", colour=Colour.BLANK)
        ]
    return [*[replace(mark, label=tint.label)] * bool(tint.scale), *own]


def _text(mark: Mark) -> str:
    if scale := _scale_of(mark):
        ends = (scale.low, scale.high)
        low, high = (
            f"{end:.0f}".replace("-", "−") if end % 1 == 0 and abs(end) < 1e4 else plain(end) for end in ends
        )
        return f"{low} to {high}{scale.unit}: {mark.label}"
    if isinstance(mark, Cells):
        reach = significant(mark.reach, 2)
        return f"{f'−{reach}' if mark.signed else 0} to +{reach}: {mark.label}"
    if isinstance(mark, Points) and len(mark.x) > MOST_DRAWN:
        return f"{mark.label} ({MOST_DRAWN:,} of {len(mark.x):,})"
    return mark.label


def _listed(figure: Figure) -> list[Mark]:
    """A mark for each label. It is grey if it stands for several."""
    marks: dict[str, Mark] = {}
    for mark in (entry for own in figure.marks for entry in _entries_of(own)):
        if mark.label:
            marks[mark.label] = replace(mark, colour=Colour.GUIDE) if mark.label in marks else mark
    return list(marks.values())


def lay_out(figure: Figure, width: float) -> list[Entry]:
    metrics = QFontMetricsF(font(11))
    entries = []
    # Long names are shortened before the legend takes the plot's room.
    marks = _listed(figure)
    room = width if len(marks) <= 5 else width / (2 if len(marks) <= 8 else 3) - GAP
    x = y = 0.0
    for mark in marks:
        text = shortened(_text(mark), font(11), room - _swatch_width(mark) - 5)
        needed = _swatch_width(mark) + 5 + metrics.horizontalAdvance(text)
        if x and x + needed > width:
            x, y = 0, y + LINE_HEIGHT
        entries.append(Entry(mark, text, QPointF(x, y)))
        x += needed + GAP
    return entries


def height_of(entries: list[Entry]) -> float:
    return entries[-1].corner.y() + LINE_HEIGHT if entries else 0


def paint_legend(painter: QPainter, entries: list[Entry], origin: QPointF, theme: Theme) -> None:
    painter.setFont(font(11))
    for entry in entries:
        corner = origin + entry.corner
        swatch = QRectF(corner.x(), corner.y() + 4, _swatch_width(entry.mark), 8)
        _paint_swatch(painter, entry.mark, swatch, theme)
        painter.setPen(QColor(theme.text))
        painter.drawText(QPointF(swatch.right() + 5, corner.y() + 12), entry.text)


def _paint_swatch(painter: QPainter, mark: Mark, box: QRectF, theme: Theme) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(mark.colour, BAND_OPACITY if isinstance(mark, Band) else 1))
    if scale := _scale_of(mark):
        _paint_steps(painter, scale_colours(scale, mark.colour, theme), box)
        return
    match mark:
        case Links() | Traces():
            painter.drawRect(box.adjusted(0, 3.5, 0, -3.5))
        case Line() | Rule():
            painter.setPen(line_pen(mark, theme))
            painter.drawLine(QPointF(box.left(), box.center().y()), QPointF(box.right(), box.center().y()))
        case Points(shape="tick"):
            painter.drawRect(box.adjusted(2, -1, -2, 1))
        case Points(shape="whisker"):
            painter.drawRect(box.adjusted(2.25, -3, -2.25, 3))
            painter.drawEllipse(box.center(), 2.5, 2.5)
        case Points() | Spans() | Cloud():
            painter.drawEllipse(box.center(), 3.5, 3.5)
        case Band():
            painter.drawRect(box)
        case Bars():
            painter.fillRect(box, bar_colour(mark, theme))
            if mark.margins is not None:
                painter.fillRect(box.adjusted(0, 3.25, 0, -3.25), whisker_colour(mark, theme))
        case Cells():
            shares = np.linspace(-1 if mark.signed else 0, 1, SCALE_STEPS)
            _paint_steps(painter, [cell_colour(mark, share, theme) for share in shares], box)


def _paint_steps(painter: QPainter, colours: list[QColor], box: QRectF) -> None:
    for step, colour in enumerate(colours):
        painter.fillRect(box.adjusted(box.width() * step / len(colours), 0, 0, 0), colour)

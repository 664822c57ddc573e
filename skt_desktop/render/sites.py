"""Sensor sites as named discs, with arcs between pairs of them."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from skt_desktop.core.marks import Colour, Sites
from skt_desktop.render.scales import scale_colours, scale_steps
from skt_desktop.render.shortening import shortened
from skt_desktop.render.theme import DARK, LIGHT, Theme, font

DISC_SHARE, MOST_RADIUS, LEAST_NAMED_RADIUS = 0.36, 28, 7
THINNEST, THICKEST = 1.5, 6
BOW = 0.22
"""So that an arc along a row passes beside the sites between its ends."""


def paint_sites(painter: QPainter, sites: Sites, at: Callable[[float, float], QPointF], theme: Theme) -> None:
    places = list(map(at, sites.x, sites.y, strict=True))
    radius = min(DISC_SHARE * (at(sites.pitch, 0) - at(0, 0)).x(), MOST_RADIUS)
    colours, name_font = scale_colours(sites.scale, sites.colour, theme), font(10 if radius > 9 else 8)
    steps = scale_steps(sites.scale, sites.values).tolist()
    paired = {site for first, second, _ in sites.pairs for site in (first, second)}

    def paint_discs(*, are_paired: bool) -> None:
        for site in (each for each in range(len(places)) if (each in paired) == are_paired):
            is_empty, half = steps[site] < 0, QPointF(radius, radius)
            disc, fill = QRectF(places[site] - half, places[site] + half), colours[steps[site]]
            painter.setPen(theme.pen(theme.border if is_empty else theme.guide))
            painter.setBrush(QColor(theme.surface) if is_empty else fill)
            painter.drawEllipse(disc)
            if radius >= LEAST_NAMED_RADIUS:
                ink = (
                    LIGHT.text
                    if fill.lightness() > (150 if QColor(theme.surface).lightness() < 128 else 115)
                    else DARK.text
                )
                painter.setFont(name_font)
                painter.setPen(QColor(theme.guide if is_empty else ink))
                name = shortened(sites.names[site], name_font, 2.5 * radius)
                painter.drawText(disc.adjusted(-radius, 0, radius, 0), Qt.AlignmentFlag.AlignCenter, name)

    paint_discs(are_paired=False)
    for first, second, weight in sites.pairs:
        start, span = places[first], places[second] - places[first]
        arc = QPainterPath(start)
        arc.quadTo(start + span / 2 + QPointF(span.y(), -span.x()) * BOW, places[second])
        painter.strokePath(
            arc, theme.pen(theme.colour(Colour.INK, 0.7), THINNEST + (THICKEST - THINNEST) * weight)
        )
    paint_discs(are_paired=True)

"""The Summary tab: the headline figures, a few sentences and the main plots."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from skt_desktop.core.figures import Figure
from skt_desktop.core.report import Tile
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import OneLine, ProblemLabel, ScrollingPage, column_of, label, row_of
from skt_desktop.gui.figure_grid import ACROSS, FigureGrid
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.reporting.document import wary_of
from skt_desktop.reporting.overview import Overview

MOST_CAUTIONS = 3
TILE_WIDTH = 144
ROOM_FOR_THREE_ROWS = 800


class TileView(QFrame):
    def __init__(self, width: int | None = TILE_WIDTH) -> None:
        super().__init__()
        self.setObjectName("card")
        self.name, self.value, self.detail = OneLine("caption"), OneLine("figure"), OneLine("small")
        if width:
            self.setFixedWidth(width)
        words = column_of(self, self.name, self.value, self.detail, margins=(12, 2, 2, 2), spacing=0)
        words.setAlignment(Qt.AlignmentFlag.AlignVCenter)

    def show_tile(self, tile: Tile) -> None:
        self.name.setText(tile.label)
        self.value.setText(tile.value)
        self.detail.setText(tile.detail)
        self.setToolTip(as_tooltip(tile.meaning))
        self.setAccessibleName(f"{tile.label} {tile.value}, {tile.detail}")


class SummaryPage(ScrollingPage):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self.overview: Overview | None = None
        self._figures: tuple[Figure, ...] = ()
        self.tiles: list[TileView] = []
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # Two lines are reserved, so that the plots keep their size as the sentence changes.
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.cautions = ProblemLabel()
        self.grid = FigureGrid(controller, appearance)
        self._tiles = column_of(None)
        row = row_of(None, self.grid)
        row.insertLayout(0, self._tiles)
        row.setStretch(1, 1)
        self.body.setSpacing(6)
        self.body.addWidget(self.text)
        self.body.addWidget(self.cautions)
        self.body.addLayout(row, stretch=1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_figures()

    def _show_figures(self) -> None:
        """As many rows as there is room for. The Performance tab has the rest."""
        rows = 3 if self.height() >= ROOM_FOR_THREE_ROWS else 2
        if (figures := (self.overview.figures if self.overview else ())[: ACROSS * rows]) != self._figures:
            self._figures = figures
            self.grid.show_figures(figures)

    def show_overview(self, overview: Overview | None) -> None:
        if overview is self.overview:
            return
        self.overview = overview
        tiles = overview.tiles if overview else ()
        while len(self.tiles) < len(tiles):
            self.tiles.append(TileView())
            self._tiles.addWidget(self.tiles[-1], stretch=1)
        for position, view in enumerate(self.tiles):
            view.setVisible(position < len(tiles))
        for view, tile in zip(self.tiles, tiles, strict=False):
            view.show_tile(tile)
        self.text.setText(overview.text if overview else "")
        cautions = overview.cautions if overview else ()
        self.cautions.show_text(wary_of(cautions, MOST_CAUTIONS) if cautions else "")
        self.cautions.setToolTip(as_tooltip("\n".join(cautions)))
        self._show_figures()

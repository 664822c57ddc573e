"""The Summary tab: the headline figures, a few sentences and the main plots."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from skt_desktop.core.report import Tile
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import OneLine, ProblemLabel, ScrollingPage, column_of, label, row_of
from skt_desktop.gui.figure_grid import FigureGrid
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.reporting.document import wary_of
from skt_desktop.reporting.overview import Overview

MOST_CAUTIONS = 3


class TileView(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.name, self.value, self.detail = OneLine("caption"), label(style="figure"), OneLine("small")
        column_of(self, self.name, self.value, self.detail, margins=(12, 4, 4, 5), spacing=0)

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
        self.tiles: list[TileView] = []
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # Two lines are reserved, so that the plots keep their size as the sentence changes.
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.cautions = ProblemLabel()
        self.grid = FigureGrid(controller, appearance)
        self._row = row_of(None)
        self.body.setSpacing(6)
        self.body.addLayout(self._row)
        self.body.addWidget(self.text)
        self.body.addWidget(self.cautions)
        self.body.addWidget(self.grid, stretch=1)

    def show_overview(self, overview: Overview | None) -> None:
        if overview is self.overview:
            return
        self.overview = overview
        tiles = overview.tiles if overview else ()
        while len(self.tiles) < len(tiles):
            self.tiles.append(TileView())
            self._row.addWidget(self.tiles[-1], stretch=1)
        for position, view in enumerate(self.tiles):
            view.setVisible(position < len(tiles))
        for view, tile in zip(self.tiles, tiles, strict=False):
            view.show_tile(tile)
        self.text.setText(overview.text if overview else "")
        self.cautions.show_text(
            wary_of(overview.cautions, MOST_CAUTIONS) if overview and overview.cautions else ""
        )
        self.grid.show_figures(overview.figures if overview else ())

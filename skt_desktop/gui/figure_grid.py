"""Plots side by side. Cards are reused, and filled one at a time so that the window never stalls."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from skt_desktop.core.figures import Figure
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.plot_card import PlotCard
from skt_desktop.render.plot import height_alone
from skt_desktop.workflows.jobs import RIGHT_OF_WAY

ACROSS = 2
PAUSE_MS = 2


class FigureGrid(QWidget):
    """With no `card_height` the cards share the grid's height, and a last, lone one spans its width.

    An only card always does. With `fits_lists` it is also as tall as its bars need.
    """

    def __init__(
        self,
        controller: Controller,
        appearance: Appearance,
        card_height: int | None = None,
        *,
        fits_lists: bool = False,
    ) -> None:
        super().__init__()
        self._controller, self._appearance, self._card_height = controller, appearance, card_height
        self._fits_lists = fits_lists
        self.cards: list[PlotCard] = []
        self._figures: Sequence[Figure] = ()
        self._waiting: list[int] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        for column in range(ACROSS):
            self._grid.setColumnStretch(column, 1)
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self._fill_one)

    @property
    def is_settled(self) -> bool:
        return not self._waiting

    def show_figures(self, figures: Sequence[Figure]) -> None:
        """A card stays up while its successor waits only if the grid is on screen and keeps its shape."""
        if figures is self._figures:
            return
        if len(figures) != len(self._figures) or not self.isVisible():
            for card in self.cards:
                card.hide()
            self._waiting = []
        self._figures = figures
        # Those already waiting go first, or a fast run would only ever redraw the first card.
        self._waiting += [i for i in range(len(figures)) if i not in self._waiting]
        rows = -(-len(figures) // ACROSS)
        for row in range(max(rows, self._grid.rowCount())):
            self._grid.setRowStretch(row, int(row < rows))
        self._timer.start()

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def _fill_one(self) -> None:
        if self._waiting and self.isVisible():
            with RIGHT_OF_WAY:
                self._fill(self._waiting.pop(0))
            self._timer.start()

    def _fill(self, i: int) -> None:
        if i == len(self.cards):
            self.cards.append(PlotCard(self._controller, self._appearance))
            self.cards[i].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.cards[i].setMinimumSize(180, 190)
        card, figure = self.cards[i], self._figures[i]
        if self._card_height:
            is_listed = self._fits_lists and len(self._figures) == 1
            card.setFixedHeight(height_alone(figure, self._card_height) if is_listed else self._card_height)
        if card.isHidden():
            is_lone = i == len(self._figures) - 1 and i % ACROSS == 0
            spans = is_lone and (self._card_height is None or i == 0)
            self._grid.addWidget(card, *divmod(i, ACROSS), 1, ACROSS if spans else 1)
        if card.figure is not figure:
            card.show_figure(figure)
        card.show()

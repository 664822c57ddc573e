"""The open table, with the selected patients shared with the plots."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTableView

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.table_view import DatasetTable


class DataView(DatasetTable):
    """Several patients who are selected in a plot come to the top, where they can be seen together."""

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__("The table", appearance)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # To paint a section, a header would ask the model about each of its selected cells.
            header.setSelectionModel(QItemSelectionModel(self.source, header))
        self._controller = controller
        self._is_in_step = self._is_behind = self._is_stale = False
        self.selectionModel().selectionChanged.connect(self._report_selection)
        self.horizontalHeader().sortIndicatorChanged.connect(self._show_selection)
        controller.opened.connect(self._rewind)
        controller.dataset_changed.connect(self._load)
        controller.selection_changed.connect(self._show_selection)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale:
            self._load()
        elif self._is_behind:
            self._show_selection()

    def _rewind(self) -> None:
        self.verticalScrollBar().setValue(0)
        self.horizontalScrollBar().setValue(0)

    def _load(self) -> None:
        """Only once it is looked at, since Qt asks about every column of a wide table."""
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self._is_in_step = True
            self.show_dataset(self._controller.request.dataset)
            self._is_in_step = False
            self._show_selection()

    def _report_selection(self) -> None:
        if not self._is_in_step:
            selected = self.selectionModel().selection()
            parts = [
                self.source.order[selected.at(i).top() : selected.at(i).bottom() + 1]
                for i in range(selected.size())
            ]
            self._is_in_step = True
            self._controller.select(self.source.rows[np.concatenate(parts)] if parts else ())
            self._is_in_step = False

    def _show_selection(self) -> None:
        self._is_behind = not self.isVisible()
        if self._is_in_step or self._is_behind:
            return
        self._is_in_step = True
        selection, source = self._controller.selection, self.source
        # Qt would track each selected cell through the change of order.
        self.selectionModel().clear()
        source.bring_forward(selection if len(selection) > 1 else selection[:0])
        places = np.flatnonzero(np.isin(source.rows[source.order], selection))
        if len(places):
            first, last = (
                source.index(int(places[0]), 0),
                source.index(int(places[-1]), source.columnCount() - 1),
            )
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(
                first.siblingAtColumn(max(self.columnAt(0), 0)), flags.NoUpdate
            )
            self.selectionModel().select(QItemSelection(first, last), flags.ClearAndSelect)
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
        self._is_in_step = False

"""The table as it was read, sortable, with the selected patient shared with the plots."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from skt_desktop.core.arrays import Integers
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.column_list import NO_PARENT, Index
from skt_desktop.gui.controller import Controller
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.tables.columns import Column, cell_text
from skt_desktop.tables.dataset import Dataset

SIZED_COLUMNS = 100
_Data = Qt.ItemDataRole
_ALIGN = {True: Qt.AlignmentFlag.AlignRight, False: Qt.AlignmentFlag.AlignLeft}


class DataModel(QAbstractTableModel):
    """`order[i]` is the table position of the row shown i-th."""

    def __init__(self, appearance: Appearance, parent: QObject) -> None:
        super().__init__(parent)
        self._appearance = appearance
        self.columns: list[Column] = []
        self.order: Integers = np.arange(0)

    def load(self, dataset: Dataset) -> None:
        self.beginResetModel()
        self.columns, self.order = list(dataset.columns.values()), np.arange(dataset.row_count)
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self.order[section] + 1) if role == _Data.DisplayRole else None
        column = self.columns[section]
        match role:
            case _Data.DisplayRole:
                return column.name
            case _Data.ToolTipRole:
                return as_tooltip(column.name)
            case _Data.TextAlignmentRole:
                return _ALIGN[column.is_numeric] | Qt.AlignmentFlag.AlignVCenter
        return None

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        match role:
            case _Data.DisplayRole:
                return self._text(index) or "missing"
            case _Data.ForegroundRole if not self._text(index):
                return QColor(self._appearance.theme.guide)
            case _Data.TextAlignmentRole:
                return self.headerData(index.column(), Qt.Orientation.Horizontal, role)
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Gaps come last either way. Column -1 restores the file's order."""
        self.beginResetModel()
        if column < 0 or not self.columns:
            self.order = np.arange(len(self.order))
        else:
            ascending = order == Qt.SortOrder.AscendingOrder
            self.order = (
                self.columns[column].values.sort_values(ascending=ascending, kind="stable").index.to_numpy()
            )
        self.endResetModel()

    def _text(self, index: Index) -> str:
        return cell_text(self.columns[index.column()].values.array[self.order[index.row()]])


class DataView(QTableView):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._rows = DataModel(appearance, self)
        self.setModel(self._rows)
        self.setAccessibleName("The table")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(24)
        self.verticalHeader().setResizeContentsPrecision(1)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(130)
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.selectionModel().selectionChanged.connect(self._report_selection)
        header.sortIndicatorChanged.connect(self._show_selection)
        controller.opened.connect(self._load)
        controller.row_selected.connect(self._show_selection)

    def _load(self) -> None:
        self._rows.load(self._controller.request.dataset)
        self.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.verticalScrollBar().setValue(0)
        self.horizontalScrollBar().setValue(0)
        for place, column in enumerate(self._rows.columns[:SIZED_COLUMNS]):
            texts = [column.name, *map(cell_text, column.values.array[:20])]
            widest = max(map(self.fontMetrics().horizontalAdvance, texts))
            self.setColumnWidth(place, min(max(widest + 28, 64), 220))

    def _report_selection(self) -> None:
        if selected := self.selectionModel().selection():
            self._controller.select_row(int(self._rows.order[selected.first().top()]))

    def _show_selection(self) -> None:
        if (row := self._controller.selected_row) is None:
            self.clearSelection()
        elif not self.selectionModel().isRowSelected(place := int(np.argmax(self._rows.order == row))):
            self.selectRow(place)
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

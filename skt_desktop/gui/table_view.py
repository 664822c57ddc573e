"""A dataset as a sortable table."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView

from skt_desktop.core.arrays import Integers
from skt_desktop.gui.appearance import Appearance
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
SIZED_COLUMNS = 100
SIZED_ROWS = 20
LONGEST_CELL = 200
LONGEST_NAME = 28
# Qt asks for seven roles of every cell that it paints, and its enumerations are slow to look up.
DISPLAY, FOREGROUND, ALIGNMENT, TOOLTIP = (
    int(role)
    for role in (
        Qt.ItemDataRole.DisplayRole,
        Qt.ItemDataRole.ForegroundRole,
        Qt.ItemDataRole.TextAlignmentRole,
        Qt.ItemDataRole.ToolTipRole,
    )
)
VERTICAL = Qt.Orientation.Vertical
_ALIGN = {
    True: Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
    False: Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter,
}


def _shortened(text: str) -> str:
    return (
        text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME // 2]}…{text[2 - LONGEST_NAME // 2 :]}"
    )


class DataModel(QAbstractTableModel):
    """`order[i]` is the dataset position of the row shown i-th."""

    def __init__(self, appearance: Appearance, parent: QObject, *, shows_types: bool) -> None:
        super().__init__(parent)
        self._appearance, self._shows_types = appearance, shows_types
        self.columns: list[Column] = []
        self.order: Integers = np.arange(0)
        self.rows, self.has_two_lines = self.order, shows_types
        self._listed = self._sorted = self.order

    def load(self, dataset: Dataset, only: Integers | None) -> None:
        self.beginResetModel()
        self.columns, self.rows = list(dataset.columns.values()), dataset.rows
        self._listed = (
            np.arange(dataset.row_count) if only is None else np.flatnonzero(np.isin(self.rows, only))
        )
        self.order = self._sorted = self._listed
        self.has_two_lines = self._shows_types or any(column.label for column in self.columns)
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.columns)

    def heading(self, column: Column) -> str:
        """With its type in a preview, and elsewhere with its label where any column has one."""
        unit = f", {column.unit}" if column.unit else ""
        below = f"{column.kind.value}{unit}" if self._shows_types else column.label
        return f"{_shortened(column.name)}\n{_shortened(below)}" if self.has_two_lines else column.name

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == VERTICAL:
            return str(self.rows[self.order[section]] + 1) if role == DISPLAY else None
        column = self.columns[section]
        if role == DISPLAY:
            return self.heading(column)
        if role == TOOLTIP:
            return as_tooltip("\n".join(dict.fromkeys([column.name, column.caption])))
        return _ALIGN[column.is_numeric] if role == ALIGNMENT else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self._text(index) or "missing"
        if role == FOREGROUND and not self._text(index):
            return QColor(self._appearance.theme.guide)
        return _ALIGN[self.columns[index.column()].is_numeric] if role == ALIGNMENT else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Gaps come last either way. Column -1 restores the file's order."""
        self.beginResetModel()
        if 0 <= column < len(self.columns):
            keys = self.columns[column].sort_keys()[self._listed]
            places = np.argsort(keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable")
            self.order = self._sorted = self._listed[places]
        else:
            self.order = self._sorted = self._listed
        self.endResetModel()

    def bring_forward(self, rows: Integers) -> None:
        """Those of the table's rows come first, and otherwise all stay as they were sorted."""
        if len(rows) or self.order is not self._sorted:
            is_first = np.isin(self.rows[self._sorted], rows)
            self.layoutAboutToBeChanged.emit()
            self.order = np.r_[self._sorted[is_first], self._sorted[~is_first]] if len(rows) else self._sorted
            self.layoutChanged.emit()

    def _text(self, index: Index) -> str:
        return self.columns[index.column()].text_at(self.order[index.row()])[:LONGEST_CELL]


class PlainTable(QTableView):
    """How every table of cells looks and scrolls."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(24)
        self.verticalHeader().setResizeContentsPrecision(1)
        self.verticalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultSectionSize(130)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def fit_column(self, place: int, texts: list[str]) -> None:
        widest = max(map(self.fontMetrics().horizontalAdvance, texts))
        self.setColumnWidth(place, min(max(widest + 28, 64), 220))


class DatasetTable(PlainTable):
    def __init__(self, name: str, appearance: Appearance, *, shows_types: bool = False) -> None:
        super().__init__(name)
        self.source = DataModel(appearance, self, shows_types=shows_types)
        self.setModel(self.source)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.setSortingEnabled(True)

    def show_dataset(self, dataset: Dataset, only: Integers | None = None) -> None:
        """All its rows, or `only` those at some places in the table as it was read."""
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.source.load(dataset, only)
        # Qt would shorten two lines as one.
        mode = Qt.TextElideMode.ElideNone if self.source.has_two_lines else Qt.TextElideMode.ElideMiddle
        self.horizontalHeader().setTextElideMode(mode)
        rows = self.source.order[:SIZED_ROWS].tolist()
        for place, column in enumerate(self.source.columns[:SIZED_COLUMNS]):
            cells = [column.text_at(row)[:LONGEST_CELL] or "missing" for row in rows]
            self.fit_column(place, [*self.source.heading(column).splitlines(), *cells])

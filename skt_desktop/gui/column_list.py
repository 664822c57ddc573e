"""The list of columns: each one's type, role, gaps and histogram."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    QSortFilterProxyModel,
    Qt,
)
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from skt_desktop.core.text import counted
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.tables.columns import HISTOGRAM_BARS, Column
from skt_desktop.tables.roles import Role, why_left_out

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
HEADINGS = {"Column": 0, "Type": 66, "Role": 68, "Gaps": 46, "Values": 58}
NAME, TYPE, ROLE, GAPS, VALUES = range(len(HEADINGS))
_Data = Qt.ItemDataRole


class ColumnModel(QAbstractTableModel):
    def __init__(self, controller: Controller, appearance: Appearance, parent: QObject) -> None:
        super().__init__(parent)
        self._controller, self._appearance = controller, appearance
        self._columns: list[Column] = []
        controller.opened.connect(self._reload)

    def _reload(self) -> None:
        self.beginResetModel()
        self._columns = list(self._controller.request.dataset.columns.values())
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._columns)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and role == _Data.DisplayRole
        return list(HEADINGS)[section] if is_heading else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == NAME else flags

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        column, place = self._columns[index.row()], index.column()
        match role:
            case _Data.DisplayRole if place == NAME:
                return column.name
            case _Data.DisplayRole:
                gaps = f"{column.gaps:,}" if column.gaps else ""
                return {TYPE: column.kind.value, ROLE: self._role(column).value, GAPS: gaps}.get(place)
            case _Data.CheckStateRole if place == NAME:
                return (
                    Qt.CheckState.Checked if self._role(column) is Role.PREDICTOR else Qt.CheckState.Unchecked
                )
            case _Data.ForegroundRole:
                theme, use = self._appearance.theme, self._role(column)
                if use in (Role.OUTCOME, Role.PATIENT) and place in (NAME, ROLE):
                    return QColor(theme.model)
                return QColor(theme.text if use is Role.PREDICTOR and place == NAME else theme.muted)
            case _Data.ToolTipRole:
                reason = f" ({why_left_out(column)})" if self._role(column) is Role.LEFT_OUT else ""
                counts = f"{counted(column.distinct, 'different value')}, {counted(column.gaps, 'gap')}"
                return as_tooltip(f"{column.name}\n{self._role(column).value.capitalize()}{reason}; {counts}")
            case _Data.UserRole:
                return column
        return None

    def setData(self, index: Index, value: Any, role: int = _Data.EditRole) -> bool:
        self.use([self._columns[index.row()]], Qt.CheckState(value) == Qt.CheckState.Checked)
        return True

    def use(self, columns: list[Column], as_predictors: bool) -> None:
        roles = self._controller.request.roles
        names = {c.name for c in columns if c.distinct > 1 and roles.of(c) in (Role.PREDICTOR, Role.LEFT_OUT)}
        if names:
            self._controller.edit_roles(
                left_out=roles.left_out - names if as_predictors else roles.left_out | names
            )
        else:
            self._controller.announced.emit(
                "A predictor must vary, and cannot be the outcome or the patient column."
            )

    def _role(self, column: Column) -> Role:
        return self._controller.request.roles.of(column)


class HistogramDelegate(QStyledItemDelegate):
    def __init__(self, appearance: Appearance, parent: QObject) -> None:
        super().__init__(parent)
        self._appearance = appearance

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        bars = index.data(_Data.UserRole).histogram
        area = QRectF(option.rect).adjusted(6, 4, -4, -4)
        step = area.width() // HISTOGRAM_BARS * min(HISTOGRAM_BARS // max(len(bars), 1), 3)
        for i, count in enumerate(bars):
            height = max(round(area.height() * count / max(bars)), 1 if count else 0)
            bar = QRectF(area.left() + i * step, area.bottom() - height, step - 1, height)
            painter.fillRect(bar, QColor(self._appearance.theme.guide))


class ColumnList(QTableView):
    """A tick makes a column a predictor. Space, or the menu, changes all the selected columns."""

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self._source = ColumnModel(controller, appearance, self)
        self.filtered = QSortFilterProxyModel(self, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self.filtered.setSourceModel(self._source)
        self.setModel(self.filtered)
        self.setItemDelegateForColumn(VALUES, HistogramDelegate(appearance, self))
        self.setAccessibleName("Columns")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setMinimumHeight(96)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(20)
        self.verticalHeader().setDefaultSectionSize(22)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for place, width in enumerate(HEADINGS.values()):
            header.resizeSection(place, width)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        controller.request_changed.connect(self.viewport().update)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (columns := self._selected()):
            roles = self._controller.request.roles
            self._source.use(columns, not any(roles.of(column) is Role.PREDICTOR for column in columns))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if columns := self._selected():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Use as &predictor", self._use_selected)
            menu.addAction("&Leave out", self._leave_selected_out)
            menu.addAction("Use as &outcome", self._predict_selected).setEnabled(len(columns) == 1)
            menu.popup(event.globalPos())

    def _selected(self) -> list[Column]:
        return [index.data(_Data.UserRole) for index in self.selectionModel().selectedRows()]

    def _use_selected(self) -> None:
        self._source.use(self._selected(), True)

    def _leave_selected_out(self) -> None:
        self._source.use(self._selected(), False)

    def _predict_selected(self) -> None:
        self._controller.edit(roles=self._controller.request.roles.with_outcome(self._selected()[0].name))

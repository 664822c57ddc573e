"""The list of columns: each one's type, role, gaps and histogram."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from skt_desktop.core.text import counted
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.table_view import DISPLAY, FOREGROUND, NO_PARENT, TOOLTIP, Index
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.tables.assignment import Role
from skt_desktop.tables.columns import HISTOGRAM_BARS, Column

HEADINGS = {"Column": 0, "Type": 66, "Role": 76, "Gaps": 52, "Values": 58}
NAME, TYPE, ROLE, GAPS, VALUES = range(len(HEADINGS))
TICK = int(Qt.ItemDataRole.CheckStateRole)


class ColumnModel(QAbstractTableModel):
    """`columns` are those that pass the filter."""

    def __init__(self, controller: Controller, appearance: Appearance, parent: QObject) -> None:
        super().__init__(parent)
        self._controller, self._appearance = controller, appearance
        self._wanted = ""
        self.columns: list[Column] = []
        controller.dataset_changed.connect(self._reload)

    def narrow(self, text: str) -> None:
        self._wanted = text.strip().casefold()
        self._reload()

    def _reload(self) -> None:
        """The selection outlives a change that keeps the same columns."""
        columns = list(self._controller.request.dataset.columns.values())
        if self._wanted:
            columns = [c for c in columns if self._wanted in f"{c.name}\n{c.label}".casefold()]
        if [c.name for c in columns] == [c.name for c in self.columns]:
            self.columns = columns
        else:
            self.beginResetModel()
            self.columns = columns
            self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and role == DISPLAY
        return list(HEADINGS)[section] if is_heading else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == NAME else flags

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TICK, FOREGROUND, TOOLTIP):
            return None
        column, place, assignment = self.columns[index.row()], index.column(), self._controller.assignment
        use = assignment.of(column)
        gives_away = use is Role.LEFT_OUT and assignment.why_left_out(column) == assignment.giveaways.get(
            column.name
        )
        if role == DISPLAY:
            gaps = f"{column.gaps:,}" if column.gaps else ""
            held = "known later" if assignment.comes_later(column.name) else "giveaway"
            return (column.name, column.kind.value, held if gives_away else use.value, gaps, None)[place]
        if role == TICK:
            state = Qt.CheckState.Checked if use is Role.PREDICTOR else Qt.CheckState.Unchecked
            return state if place == NAME else None
        if role == FOREGROUND:
            theme = self._appearance.theme
            if gives_away and place == ROLE:
                return QColor(theme.warning)
            if use in (Role.OUTCOME, Role.PATIENT) and place in (NAME, ROLE):
                return QColor(theme.model)
            return QColor(theme.text if use is Role.PREDICTOR and place == NAME else theme.muted)
        reason = f": {assignment.why_left_out(column)}" if use is Role.LEFT_OUT else ""
        facts = f"{column.outline}; {counted(column.gaps, 'gap')}"
        return as_tooltip(
            "\n".join(dict.fromkeys([column.name, column.caption, use.value.capitalize() + reason, facts]))
        )

    def setData(self, index: Index, value: Any, role: int = TICK) -> bool:
        is_ticked = Qt.CheckState(value) == Qt.CheckState.Checked
        change = self._controller.table.use_columns if is_ticked else self._controller.table.leave_out
        change([self.columns[index.row()].name])
        return True


class HistogramDelegate(QStyledItemDelegate):
    def __init__(self, appearance: Appearance, source: ColumnModel) -> None:
        super().__init__(source)
        self._appearance, self._source = appearance, source

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        bars = self._source.columns[index.row()].histogram
        area = QRectF(option.rect).adjusted(6, 4, -4, -4)
        step = area.width() // HISTOGRAM_BARS * min(HISTOGRAM_BARS // max(len(bars), 1), 3)
        for i, count in enumerate(bars):
            height = max(round(area.height() * count / max(bars)), 1 if count else 0)
            bar = QRectF(area.left() + i * step, area.bottom() - height, step - 1, height)
            painter.fillRect(bar, QColor(self._appearance.theme.guide))


class ColumnList(QTableView):
    """A tick makes a column a predictor. Space, or the menu, changes all the selected columns."""

    menu_wanted = Signal(QPoint)

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller = controller
        self.source = ColumnModel(controller, appearance, self)
        self.setModel(self.source)
        self.setItemDelegateForColumn(VALUES, HistogramDelegate(appearance, self.source))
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
        controller.opened.connect(self.scrollToTop)
        controller.request_changed.connect(self.viewport().update)

    def selected(self) -> list[Column]:
        """From the selection's ranges, since Qt would ask the model about every selected cell."""
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
        return [self.source.columns[row] for row in sorted(rows)]

    def use_selected(self) -> None:
        self._controller.table.use_columns([column.name for column in self.selected()])

    def leave_selected_out(self) -> None:
        self._controller.table.leave_out([column.name for column in self.selected()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space or not (columns := self.selected()):
            super().keyPressEvent(event)
        elif Role.PREDICTOR in map(self._controller.assignment.of, columns):
            self.leave_selected_out()
        else:
            self.use_selected()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

"""The open table, with the selected patient shared with the plots."""

from PySide6.QtWidgets import QTableView

from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.table_view import DatasetTable


class DataView(DatasetTable):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__("The table", appearance)
        self._controller = controller
        self.selectionModel().selectionChanged.connect(self._report_selection)
        self.horizontalHeader().sortIndicatorChanged.connect(self._show_selection)
        controller.opened.connect(self._rewind)
        controller.dataset_changed.connect(self._load)
        controller.row_selected.connect(self._show_selection)

    def _rewind(self) -> None:
        self.verticalScrollBar().setValue(0)
        self.horizontalScrollBar().setValue(0)

    def _load(self) -> None:
        self.show_dataset(self._controller.request.dataset)
        self._show_selection()

    def _report_selection(self) -> None:
        if selected := self.selectionModel().selection():
            self._controller.select_row(int(self.source.rows[self.source.order[selected.first().top()]]))

    def _show_selection(self) -> None:
        row, selected = self._controller.selected_row, self.selectionModel().selection()
        if row is None or not (is_it := self.source.rows[self.source.order] == row).any():
            self.clearSelection()
        elif not selected or selected.first().top() != is_it.argmax():
            self.selectRow(int(is_it.argmax()))
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)

"""The list of recordings, each with its quality mark."""

from collections import Counter
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QListView

from skt_desktop.cardiac.records import Grade
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controls import Chooser, column_of, describe
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.tables.recordings.collection import Recording

WIDTH = 164
_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Names(QAbstractListModel):
    """`places` are those of the recordings on show."""

    def __init__(self, parent: QFrame) -> None:
        super().__init__(parent)
        self.items: tuple[Recording, ...] = ()
        self.places: list[int] = []
        self.icons: dict[Grade, QIcon] = {}

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.places)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        recording = self.items[self.places[index.row()]]
        if role == _Role.DecorationRole:
            return self.icons[recording.measurement.grade]
        if role == _Role.ToolTipRole:
            return as_tooltip(f"{recording.name}\n{recording.status}")
        if role == _Role.AccessibleTextRole:
            return f"{recording.name}, {recording.status}"
        return recording.name + " *" * bool(recording.manual) if role == _Role.DisplayRole else None


class RecordingList(QFrame):
    chosen = Signal(int)

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setFixedWidth(WIDTH)
        self._appearance, self._place = appearance, 0
        self._names, self.view, self.grades = _Names(self), QListView(), Chooser()
        self.grades.setObjectName("slim")
        describe(self.grades, "Recordings to list", "All of them, or only those with one quality mark.")
        self.view.setObjectName("names")
        self.view.setAccessibleName("Recordings")
        self.view.setUniformItemSizes(True)
        self.view.setIconSize(QSize(14, 14))
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setModel(self._names)
        column_of(self, self.grades, self.view, margins=(8, 8, 5, 4), spacing=6)
        self.grades.activated.connect(self._narrow)
        self.view.selectionModel().currentChanged.connect(self._choose)
        self.view.clicked.connect(self._choose_again)
        appearance.changed.connect(self._recolour)
        self._recolour()

    def show_items(self, items: tuple[Recording, ...], *, are_new: bool) -> None:
        """Those that are not new differ only in their windows."""
        if not are_new:
            self._names.items = items
            self.view.viewport().update()
            return
        counts = Counter(each.measurement.grade for each in items)
        grades = [grade for grade in Grade if counts[grade]]
        self.grades.offer(
            [f"All ({len(items):,})", *(f"{g.value} ({counts[g]:,})" for g in grades)], [None, *grades]
        )
        self.grades.setCurrentIndex(0)
        self._list(items)

    def show_place(self, place: int) -> None:
        self._place = place
        if place not in self._names.places:
            self.grades.setCurrentIndex(0)
            self._list(self._names.items)
        self.view.setCurrentIndex(self._names.index(self._names.places.index(place)))

    def _list(self, items: tuple[Recording, ...]) -> None:
        wanted = self.grades.value()
        self._names.beginResetModel()
        self._names.items = items
        self._names.places = [i for i, each in enumerate(items) if wanted in (None, each.measurement.grade)]
        self._names.endResetModel()

    def _narrow(self) -> None:
        self._list(self._names.items)
        places = self._names.places
        self.view.setCurrentIndex(
            self._names.index(places.index(self._place) if self._place in places else 0)
        )

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and (place := self._names.places[index.row()]) != self._place:
            self._place = place
            self.chosen.emit(place)

    def _choose_again(self) -> None:
        self.chosen.emit(self._place)

    def _recolour(self) -> None:
        theme = self._appearance.theme
        colours = {
            Grade.GOOD: theme.model,
            Grade.FLAGGED: theme.event,
            Grade.NOISE: theme.event,
            Grade.FAILED: theme.muted,
        }
        self._names.icons = {
            grade: self._appearance.icon(grade.name.lower(), colours[grade]) for grade in Grade
        }
        self.view.viewport().update()

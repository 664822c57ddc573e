"""A drop-down for ticking any number of predictors, with a filter for wide tables."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from skt_desktop.gui.controls import Chooser, column_of
from skt_desktop.render.rich_text import as_tooltip

LIST_HEIGHT = 280
_NAME = Qt.ItemDataRole.UserRole


class TickList(QFrame):
    """Typing filters it, the arrows move in it, and Enter ticks."""

    ticked = Signal(str, bool)

    def __init__(self, owner: QWidget, what: str, why_gone: str) -> None:
        super().__init__(owner, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self._why_gone = why_gone
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.filter = QLineEdit(placeholderText=f"Filter {what}")
        self.filter.setAccessibleName(f"Filter {what}")
        self.names = QListWidget()
        self.names.setAccessibleName(what.capitalize())
        self.names.setUniformItemSizes(True)
        self.names.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        column_of(self, self.filter, self.names, margins=(4, 4, 4, 4), spacing=4)
        self.filter.textChanged.connect(self._narrow)
        self.names.itemPressed.connect(self._toggle)

    def fill(self, offered: Sequence[str], chosen: Sequence[str]) -> None:
        """The chosen come first. One that is no longer offered stays, so that it can be unticked."""
        self.names.clear()
        for name in dict.fromkeys([*chosen, *offered]):
            is_gone = name in chosen and name not in offered
            item = QListWidgetItem(f"{name} ({self._why_gone})" if is_gone else name, self.names)
            item.setData(_NAME, name)
            item.setToolTip(as_tooltip(name))
            # The whole row is the target, so the box must not toggle a second time by itself.
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
            item.setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)
        with QSignalBlocker(self.filter):
            self.filter.clear()
        self.names.setCurrentRow(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            if self.names.currentRow() >= 0:
                self._toggle(self.names.currentItem())
        elif event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up) and not self.names.hasFocus():
            self.names.setFocus()
            self.names.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _narrow(self, text: str) -> None:
        matches = [text.casefold() in self.names.item(i).text().casefold() for i in range(self.names.count())]
        for row, is_match in enumerate(matches):
            self.names.setRowHidden(row, not is_match)
        self.names.setCurrentRow(matches.index(True) if any(matches) else -1)

    def _toggle(self, item: QListWidgetItem) -> None:
        is_ticked = item.checkState() != Qt.CheckState.Checked
        item.setCheckState(Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        self.ticked.emit(item.data(_NAME), is_ticked)


class PredictorPicker(Chooser):
    picked = Signal()

    def __init__(self, what: str = "predictors", why_gone: str = "not a predictor") -> None:
        super().__init__()
        self.chosen: tuple[str, ...] = ()
        self._offered: Sequence[str] = ()
        self.addItem("")
        self.popup = TickList(self, what, why_gone)
        self.popup.ticked.connect(self._tick)

    def show_choice(self, chosen: Sequence[str], offered: Sequence[str]) -> None:
        self.chosen, self._offered = tuple(chosen), offered
        count = f"({len(chosen)}) " if len(chosen) > 1 else ""
        self.setItemText(0, count + ", ".join(chosen) or "None")

    def showPopup(self) -> None:
        self.popup.fill(self._offered, self.chosen)
        self.popup.resize(self.width(), LIST_HEIGHT)
        corner = self.mapToGlobal(self.rect().bottomLeft())
        if corner.y() + LIST_HEIGHT > self.screen().availableGeometry().bottom():
            corner.setY(corner.y() - self.height() - LIST_HEIGHT)
        self.popup.move(corner)
        self.popup.show()
        self.popup.filter.setFocus()

    def _tick(self, name: str, is_ticked: bool) -> None:
        others = tuple(each for each in self.chosen if each != name)
        self.chosen = (*others, name) if is_ticked else others
        self.picked.emit()

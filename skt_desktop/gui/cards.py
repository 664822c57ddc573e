"""A scrolling list of remarks, each with the buttons that act on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from skt_desktop.gui.controls import ScrollingPage, WrappedLabel, column_of, label, row_of


@dataclass(frozen=True)
class Card:
    heading: str
    text: str
    remedies: dict[str, Callable[[], None]] = field(default_factory=dict)
    is_urgent: bool = False


class CardView(QFrame):
    def __init__(self, card: Card, *, is_compact: bool) -> None:
        super().__init__()
        self.card = card
        self.setObjectName("" if is_compact else "card")
        self.text = WrappedLabel("note")
        self.text.show_text(card.text)
        self.buttons = {
            name: QPushButton(name.replace("&", "&&"), autoDefault=True) for name in card.remedies
        }
        heading = label(card.heading, "urgent" if card.is_urgent else "caption")
        layout = row_of(self, margins=(0,) * 4 if is_compact else (14, 10, 14, 10))
        if is_compact:
            layout.addWidget(heading, alignment=Qt.AlignmentFlag.AlignTop)
            layout.addWidget(self.text, 1, Qt.AlignmentFlag.AlignTop)
        else:
            layout.addLayout(column_of(None, heading, self.text, spacing=2), 1)
        for name, button in self.buttons.items():
            button.setObjectName("quiet" if is_compact else "")
            button.setProperty("remedy", name)
            button.setAccessibleDescription(card.text)
            button.clicked.connect(self._carry_out)
            layout.addWidget(
                button, alignment=Qt.AlignmentFlag.AlignTop if is_compact else Qt.AlignmentFlag.AlignVCenter
            )

    def _carry_out(self) -> None:
        self.card.remedies[self.sender().property("remedy")]()


class CardList(ScrollingPage):
    """A subclass gives the cards. They are laid out only while they can be seen."""

    def __init__(self, style: str = "", *, is_compact: bool = False) -> None:
        super().__init__(style)
        self._is_compact, self._is_stale = is_compact, True
        self.views: list[CardView] = []
        self.lead = WrappedLabel("muted")
        self.body.addWidget(self.lead)
        self.body.addStretch()

    def cards(self) -> tuple[str, Sequence[Card]]:
        """A line to go above them, and the cards."""
        raise NotImplementedError

    def refresh(self) -> None:
        self._is_stale = not self.isVisible()
        if self._is_stale:
            return
        focused = next(
            (i for i, view in enumerate(self.views) if view.isAncestorOf(self.window().focusWidget())), None
        )
        if focused is not None:
            self.setFocus()
        for view in self.views:
            view.hide()
            view.deleteLater()
        lead, cards = self.cards()
        self.lead.show_text(lead)
        self.views = [CardView(card, is_compact=self._is_compact) for card in cards]
        for view in self.views:
            self.body.insertWidget(self.body.count() - 1, view)
            view.show()
        buttons = [button for view in self.views for button in view.buttons.values()]
        for earlier, later in pairwise([self, *buttons]):
            QWidget.setTabOrder(earlier, later)
        # The keyboard's place outlives the card that was acted on.
        if focused is not None or self.hasFocus():
            after = [button for view in self.views[focused:] for button in view.buttons.values()]
            next(iter(after or buttons), self).setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self.refresh()

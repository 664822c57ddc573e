"""What the window shows while nothing is open."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from skt_desktop.gui.appearance import drawn_icon
from skt_desktop.gui.controls import ScrollingPage, column_of, frame, label, row_of
from skt_desktop.gui.recent import menu_text, recent_files
from skt_desktop.render.rich_text import as_tooltip
from skt_desktop.tables.example_list import EXAMPLES, PREFIX, Example

WIDTH = 880
ACROSS = 3
LOGO_PIXELS = 60


class Welcome(ScrollingPage):
    """It scrolls, since even while hidden its least height would be the window's.

    Its signals are those of `Commands`.
    """

    chosen = Signal(str)
    source_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.open_button = self._command_button("open", "primary", "Open a table, project or model…")
        self.paste_button = self._command_button("paste", "link", "paste one from a spreadsheet")
        self.recordings_button = self._command_button(
            "open_recordings", "link", "Open a folder of heart recordings…"
        )
        self.examples = {name: self._example_card(name, example) for name, example in EXAMPLES.items()}
        self.recent = [self._source_button(str(path), "link", menu_text(path)) for path in recent_files()]

        page = QWidget()
        page.setMaximumWidth(WIDTH)
        layout = column_of(page, _heading(), self._drop_zone(), spacing=20)
        examples = column_of(None, label("Or run an example", "caption"))
        cards = QGridLayout()
        cards.setSpacing(12)
        for place, card in enumerate(self.examples.values()):
            cards.addWidget(card, *divmod(place, ACROSS))
        examples.addLayout(cards)
        layout.addLayout(examples)
        if self.recent:
            layout.addLayout(column_of(None, label("Recent files", "caption"), *self.recent, spacing=0))
        layout.insertStretch(0, 2)
        layout.addStretch(3)
        self.body.addLayout(row_of(None, page, margins=(12, 0, 12, 0)))

    def _drop_zone(self) -> QWidget:
        zone = frame("dropzone")
        layout = column_of(zone, margins=(24, 24, 24, 12))
        hint = label(
            "Excel, CSV, SPSS, Stata or SAS, with a row for each patient. It stays on this computer.",
            "muted",
        )
        others = QWidget()
        row_of(others, label("or drop a file here, or"), self.paste_button, spacing=0)
        for part in (self.open_button, others, hint, self.recordings_button):
            layout.addWidget(part, alignment=Qt.AlignmentFlag.AlignHCenter)
        return zone

    def _example_card(self, name: str, example: Example) -> QPushButton:
        card = self._source_button(PREFIX + name, "card")
        card.setAccessibleName(f"Example: {example.title}")
        card.setToolTip(as_tooltip(example.credit))
        card.setMinimumHeight(92)
        parts = label(example.title, "strong"), label(example.summary, "muted", wrap=True)
        column_of(card, *parts, margins=(14, 12, 10, 12), spacing=4).addStretch(1)
        return card

    def _command_button(self, command: str, style: str, text: str) -> QPushButton:
        button = QPushButton(text, autoDefault=True)
        button.setObjectName(style)
        button.setProperty("command", command)
        button.clicked.connect(self._command)
        return button

    def _source_button(self, source: str, style: str, text: str = "") -> QPushButton:
        button = QPushButton(text, autoDefault=True)
        button.setObjectName(style)
        button.setProperty("source", source)
        button.setToolTip(as_tooltip(source))
        button.setCursor(Qt.CursorShape.PointingHandCursor)
        button.clicked.connect(self._choose)
        return button

    def _command(self) -> None:
        self.chosen.emit(self.sender().property("command"))

    def _choose(self) -> None:
        self.source_chosen.emit(self.sender().property("source"))


def _heading() -> QWidget:
    logo, pixmap = QLabel(), drawn_icon("skt", pixels=3 * LOGO_PIXELS)
    pixmap.setDevicePixelRatio(3)
    logo.setPixmap(pixmap)
    heading = QWidget()
    words = column_of(
        None,
        label("SKT", "title"),
        label("From a patient table to a validated model that you can read."),
        spacing=0,
    )
    row_of(heading, logo, spacing=16).addLayout(words, stretch=1)
    return heading

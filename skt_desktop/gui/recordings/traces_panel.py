"""A recording's traces. They are not kept in the project, so they are read when they are looked at."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from skt_desktop.cardiac.averaging import Examined
from skt_desktop.cardiac.takes import RATE_HZ
from skt_desktop.core.errors import SktError
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.background import Background
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import Chooser, column_of, describe, label, row_of
from skt_desktop.gui.plot_card import PlotCard
from skt_desktop.reporting.recordings import traces
from skt_desktop.tables.recordings.collection import Recordings
from skt_desktop.workflows.recordings import read_traces

HEIGHT = 182
CHOOSER_WIDTH = 170


class TracesPanel(QWidget):
    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._examined: tuple[Examined, ...] = ()
        self._subtitle = self._picked = ""
        self._flags: tuple[str, ...] = ()
        self.card, self.channel = PlotCard(controller, appearance), Chooser()
        self.card.setFixedHeight(HEIGHT)
        self.channel.setObjectName("slim")
        self.channel.setFixedWidth(CHOOSER_WIDTH)
        describe(self.channel, "Channel", "The channel whose traces are shown.")
        self.start, self._from = (
            QSlider(Qt.Orientation.Horizontal),
            label("From", "muted"),
        )
        describe(self.start, "Start of the traces", f"Where the {traces.STRETCH_S} seconds on show begin.")
        self.start.setPageStep(traces.STRETCH_S)
        controls = row_of(None, label("Channel", "muted"), self.channel, self._from, self.start)
        controls.setStretch(3, 100)
        controls.addStretch(1)
        column_of(self, self.card, spacing=4).insertLayout(0, controls)
        self.reader = Background(self)
        self.reader.done.connect(self._take)
        self.reader.failed.connect(self._fail)
        self.channel.activated.connect(self._pick)
        self.start.valueChanged.connect(self._draw)

    def read(self, recordings: Recordings, place: int, subtitle: str) -> None:
        self._subtitle, self._flags = subtitle, recordings.items[place].measurement.flags
        self._clear("Reading the traces…")
        self.reader.start(partial(read_traces, recordings, place))

    def _fail(self, error: SktError) -> None:
        self._clear(str(error))

    def _clear(self, why: str) -> None:
        self._examined = ()
        self.card.show_figure(traces.no_traces(self._subtitle, why))

    def _take(self, examined: tuple[Examined, ...]) -> None:
        """The channel that the user picked stays, unless this recording lacks it or is flagged."""
        texts, values = [], []
        for position, each in enumerate(examined):
            for row, name in enumerate(traces.channel_names(each)):
                texts.append(f"{name}, position {position + 1}" if len(examined) > 1 else name)
                values.append((position, row))
        self.channel.offer(texts, values)
        usual = traces.first_shown(examined, self._flags)
        self.channel.show_value(
            dict(zip(texts, values, strict=True)).get(self._picked * (not self._flags), usual)
        )
        self.start.setValue(0)
        self._examined = examined
        self._draw()

    def _pick(self) -> None:
        self._picked = self.channel.currentText()
        self._draw()

    def _draw(self) -> None:
        if not self._examined:
            return
        position, row = self.channel.value()
        examined = self._examined[position]
        self.start.setMaximum(max(math.ceil(examined.filtered.shape[1] / RATE_HZ) - traces.STRETCH_S, 0))
        for part in (self._from, self.start):
            part.setVisible(self.start.maximum() > 0)
        self.card.show_figure(traces.traces_figure(examined, row, self.start.value(), self._subtitle))

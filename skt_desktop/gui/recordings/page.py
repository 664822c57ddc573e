"""The Recordings tab: the list of recordings, and the chosen one's traces, average and maps."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from skt_desktop.cardiac.records import Grade, Window
from skt_desktop.gui import dialogs
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controller import Controller
from skt_desktop.gui.controls import (
    OneLine,
    ScrollingPage,
    WrappedLabel,
    column_of,
    describe,
    label,
    restyle,
    row_of,
)
from skt_desktop.gui.exporter import export_report
from skt_desktop.gui.recent import usual_paper
from skt_desktop.gui.recordings.beat_panel import BeatPanel
from skt_desktop.gui.recordings.listing import RecordingList
from skt_desktop.gui.recordings.traces_panel import TracesPanel
from skt_desktop.reporting.recordings.beat import BeatView
from skt_desktop.reporting.recordings.page import recording_report, tiles_of, title_of, verdict
from skt_desktop.tables.recordings.collection import Recording, Recordings


class RecordingsPage(QWidget):
    """It follows the selected patient, and is filled only while it can be seen."""

    def __init__(self, controller: Controller, appearance: Appearance) -> None:
        super().__init__()
        self._controller, self._place = controller, 0
        self._recordings: Recordings | None = None
        self._shown: Recording | None = None
        self._view: BeatView | None = None
        self.list = RecordingList(appearance)
        self.name, self.figures, self.verdict = OneLine("strong"), OneLine("muted"), WrappedLabel("verdict")
        self.save = QPushButton("Save as PDF…")
        self.save.setObjectName("quiet")
        describe(
            self.save, "Save this recording as PDF", "One page, with its row’s number in place of its name."
        )
        self.traces, self.beat = TracesPanel(controller, appearance), BeatPanel(controller, appearance)
        self.page = ScrollingPage()
        heading = row_of(None, self.name, self.figures, self.save)
        heading.setStretch(0, 1)
        heading.setStretch(1, 4)
        top = column_of(None, self.verdict, margins=(12, 6, 18, 2), spacing=2)
        top.insertLayout(0, heading)
        self.details = QWidget()
        column_of(self.details, self.page, spacing=0).insertLayout(0, top)
        self.page.body.setContentsMargins(12, 2, 8, 8)
        self.page.body.setSpacing(6)
        self.page.body.addWidget(self.traces)
        self.page.body.addWidget(self.beat)
        self.page.body.addStretch(1)
        self.none = label(
            "The selected row was appended from another table, and has no recording here.", "muted"
        )
        self.none.setAlignment(Qt.AlignmentFlag.AlignCenter)
        row_of(self, self.list, self.details, self.none, spacing=0)
        self.none.hide()

        # New recordings are drawn a moment later, apart from all else that opening them sets off.
        self._opening, self._is_due = QTimer(self, singleShot=True, interval=0), False
        self._opening.timeout.connect(self._open)
        self.list.chosen.connect(self._choose)
        self.save.clicked.connect(self._save)
        self.beat.window_set.connect(self._set_window)
        self.traces.reader.done.connect(self._refresh)
        self.traces.reader.failed.connect(self._refresh)
        controller.changed.connect(self._refresh)
        controller.selection_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _choose(self, place: int) -> None:
        self._place = place
        self._controller.select([place])
        self._refresh()

    def _follow(self) -> None:
        self._refresh()
        row = self._controller.selected_row
        is_appended = self._recordings is not None and row is not None and row >= len(self._recordings.items)
        self.details.setVisible(not is_appended)
        self.none.setVisible(is_appended)
        if self._recordings and row is not None and not is_appended:
            self._place = row
            self._refresh()

    def _open(self) -> None:
        self._is_due = True
        self._follow()
        self._is_due = False

    def _refresh(self) -> None:
        recordings = self._controller.request.dataset.recordings if self._controller.project else None
        if recordings is None and self._recordings:
            self._recordings = self._shown = self._view = None
            self.list.show_items((), are_new=True)
        if recordings is None or not self.isVisible():
            return
        if recordings is not self._recordings:
            are_new = self._recordings is None or recordings.layout is not self._recordings.layout
            if are_new and not self._is_due:
                self._opening.start()
                return
            self._recordings, self._place = recordings, 0 if are_new else self._place
            self.list.show_items(recordings.items, are_new=are_new)
        recording = recordings.items[self._place]
        if recording is not self._shown:
            self._show(recordings, recording)
        is_read = recording.measurement.grade is not Grade.FAILED
        self.save.setEnabled(is_read and self._controller.activity is None and not self.traces.reader.is_busy)

    def _show(self, recordings: Recordings, recording: Recording) -> None:
        found, title = recording.measurement, title_of(self._controller.request.dataset, self._place)
        is_other = self._shown is None or found is not self._shown.measurement
        self._shown = recording
        self.list.show_place(self._place)
        self.name.setText(recording.name)
        figures = (f"{tile.label} {tile.value}" for tile in tiles_of(recording))
        self.figures.setText(" · ".join([found.grade.value, *figures]))
        restyle(self.verdict, "wary", found.grade is not Grade.GOOD)
        self.verdict.show_text(verdict(recording) * bool(found.flags or found.remarks or recording.manual))
        self.traces.setVisible(found.grade is not Grade.FAILED)
        self.beat.setVisible(found.average is not None)
        if is_other:
            self._view = BeatView(found.average, recordings.layout, title) if found.average else None
        if self._view:
            self.beat.show_view(self._view, recording.window, is_manual=recording.manual is not None)
        if is_other and found.grade is not Grade.FAILED:
            self.traces.read(recordings, self._place, title)

    def _set_window(self, window: Window | None) -> None:
        if not self._controller.table.set_window(self._place, window):
            assert self._view is not None
            assert self._shown is not None
            self.beat.show_view(self._view, self._shown.window, is_manual=self._shown.manual is not None)
            self._controller.announced.emit("The window cannot be changed until the present work is done.")

    def _save(self) -> None:
        assert self._shown is not None
        controller = self._controller
        if path := dialogs.choose_file_to_save(self, self._shown.name, "pdf", controller.home):
            figure, map_ms = self.traces.card.figure, self.beat.map_ms
            export_report(
                controller,
                recording_report(controller.request.dataset, self._place, figure, map_ms, usual_paper()),
                path,
            )

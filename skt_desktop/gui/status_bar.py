"""The status bar: the running job's stage, progress, time left and Stop, or else the last message."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton, QWidget

from skt_desktop.gui.controls import OneLine, label, row_of

if TYPE_CHECKING:
    from skt_desktop.gui.controller import Controller

STEPS = 1000


def time_left(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return (
        f"about {max(math.ceil(seconds), 1)} s left"
        if seconds < 90
        else f"about {round(seconds / 60)} min left"
    )


class StatusBar(QStatusBar):
    def __init__(self, stop: QAction) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setFixedHeight(28)
        self.message, self.remaining = OneLine("muted"), label(style="muted")
        self.remaining.setMinimumWidth(110)
        self.bar = QProgressBar(maximum=STEPS, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(240)
        button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setDefaultAction(stop)
        button.setIconSize(QSize(14, 14))
        self._busy = QWidget()
        row_of(self._busy, self.bar, self.remaining, button)
        whole = QWidget()
        row_of(whole, self.message, self._busy, margins=(10, 0, 4, 0)).setStretch(0, 1)
        self.addPermanentWidget(whole, 1)
        self._busy.hide()

    def follow(self, controller: Controller) -> None:
        self._controller = controller
        controller.announced.connect(self.message.setText)
        controller.changed.connect(self._refresh)
        controller.progressed.connect(self._refresh)
        controller.selection_changed.connect(self._show_row)
        self._refresh()

    def _refresh(self) -> None:
        activity = self._controller.activity
        self._busy.setVisible(activity is not None)
        if activity:
            self.message.setText(activity.job.progress.stage)
            self.bar.setValue(round(STEPS * activity.job.progress.fraction))
            self.remaining.setText(time_left(activity.job.seconds_left))

    def _show_row(self) -> None:
        row, count = self._controller.selected_row, len(self._controller.selection)
        which = f"{count:,} rows are" if row is None else f"Row {row + 1:,} is"
        self.message.setText(f"{which} selected in the plots and the Data tab." if count else "")

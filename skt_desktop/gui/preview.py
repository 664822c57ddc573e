"""The preview: what was understood of a file, with the means to correct it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QTabWidget, QTextBrowser, QWidget

from skt_desktop.core.errors import SktError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Bullets
from skt_desktop.core.text import counted
from skt_desktop.gui.appearance import Appearance
from skt_desktop.gui.controls import OneLine, column_of, label, row_of
from skt_desktop.gui.live_dialog import LiveDialog
from skt_desktop.gui.reading_form import ReadingForm
from skt_desktop.gui.table_view import LONGEST_CELL, DatasetTable, PlainTable
from skt_desktop.render.rich_text import block_html
from skt_desktop.tables.reading import Reading, UnsettledReading
from skt_desktop.workflows.opening import Look
from skt_desktop.workflows.project import Request

SIZE = QSize(1120, 620)
SIDE_WIDTH = 340
SHOWN_ROWS = 60
SHOWN_COLUMNS = 60
MOST_NOTES = 200


class FileTable(PlainTable):
    """The file's first rows under their own numbers: headings marked, and skipped rows faint."""

    def __init__(self, appearance: Appearance) -> None:
        super().__init__("The file's first rows")
        self._appearance = appearance
        self._cells = QStandardItemModel(self)
        self.setModel(self._cells)

    def show_reading(self, reading: Reading) -> None:
        theme, rows = self._appearance.theme, reading.top[:SHOWN_ROWS]
        data = (
            range(reading.first_row or 1, (reading.found.last_row or reading.top[-1].number) + 1)
            if rows
            else ()
        )
        self._cells.clear()
        for row in rows:
            items = [QStandardItem(cell[:LONGEST_CELL]) for cell in row.cells[:SHOWN_COLUMNS]]
            for item in items:
                if row.number in (reading.found.header or ()):
                    font = item.font()
                    font.setBold(True)
                    item.setFont(font)
                    item.setForeground(QColor(theme.model))
                elif row.number not in data:
                    item.setForeground(QColor(theme.guide))
            self._cells.appendRow(items)
        self._cells.setVerticalHeaderLabels([str(row.number) for row in rows])
        for j in range(self._cells.columnCount()):
            self.fit_column(j, [row.cells[j][:LONGEST_CELL] for row in rows if j < len(row.cells)])


class Preview(LiveDialog):
    def __init__(self, parent: QWidget, appearance: Appearance, look: Look) -> None:
        reading = look.reading
        assert reading is not None
        super().__init__(parent, f"Preview – {reading.source.name}", look.verb, is_quick=False)
        self._appearance, self._look = appearance, look
        self.request: Request | None = None
        name, self.counts = OneLine("strong"), OneLine("muted")
        name.setText(reading.source.name)
        self.form = ReadingForm(reading.given)
        self.notes = QTextBrowser()
        self.notes.setObjectName("plain")
        self.notes.setAccessibleName("What was skipped or changed")
        self._caption = label("What was skipped or changed", "caption")
        self.table = DatasetTable("The table as it is read", appearance, shows_types=True)
        self.file = FileTable(appearance)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.table, "As SKT reads it")
        self.tabs.addTab(self.file, "First rows of the file")

        side = QWidget()
        side.setFixedWidth(SIDE_WIDTH)
        left = column_of(side, self.form, self.problem, self._caption, self.notes, spacing=12)
        left.insertLayout(0, column_of(None, name, self.counts, spacing=0))
        left.setStretchFactor(self.notes, 1)
        column_of(self, self.buttons, margins=(16,) * 4, spacing=12).insertLayout(
            0, row_of(None, side, self.tabs, spacing=20)
        )
        self.resize(SIZE.boundedTo(self.screen().availableSize() - QSize(32, 64)))
        self.form.edited.connect(self.refresh)
        self.accepted.connect(self._hand_over)
        if isinstance(look.outcome, Request):
            self.succeed(look.outcome)
            self.confirm.setFocus()
        else:
            self.fail(look.outcome)
            self.form.controls[look.outcome.option].setFocus()

    def work(self) -> Callable[[Monitor], object]:
        return partial(self._look.read, self.form.options())

    def show_waiting(self) -> None:
        self.counts.setText("Reading…")

    def succeed(self, result: object) -> None:
        assert isinstance(result, Request)
        dataset = result.dataset.origin or result.dataset
        assert dataset.reading is not None
        super().succeed(result)
        was_failing, self.request = self.request is None, result
        size = f"{counted(dataset.row_count, 'row')}, {counted(len(dataset.columns), 'column')}"
        self.counts.setText(f"{dataset.reading.format} · {size}")
        self.table.show_dataset(dataset)
        self._show(dataset.reading, dataset.notes or ("Nothing.",))
        self.tabs.setTabEnabled(0, True)
        if was_failing:
            self.tabs.setCurrentWidget(self.table)

    def fail(self, error: SktError) -> None:
        super().fail(error)
        self.request = None
        self.counts.setText("Not read yet")
        if isinstance(error, UnsettledReading):
            self._show(error.reading, (), error.option)
        self.tabs.setCurrentWidget(self.file)
        self.tabs.setTabEnabled(0, False)

    def _show(self, reading: Reading, notes: tuple[str, ...], wanted: str = "") -> None:
        self.form.show_reading(reading, wanted)
        self.file.show_reading(reading)
        self.tabs.setTabVisible(1, bool(reading.top))
        self._caption.setVisible(bool(notes))
        self.notes.setHtml(block_html(Bullets.first(notes, MOST_NOTES), self._appearance.theme))

    def _hand_over(self) -> None:
        assert self.request is not None
        self._look.then(self.request)

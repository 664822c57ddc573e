"""Small widgets that the panels share. None of them reads the user's text as markup."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QLabel,
    QListView,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QWidget,
)

from skt_desktop.gui.appearance import ICONS
from skt_desktop.render.rich_text import as_tooltip

LABEL_WIDTH = 104


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """`style` is one of the names in style.qss."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setObjectName(style)
    return result


def restyle(widget: QWidget, name: str, value: object) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def column_of(
    owner: QWidget | None, *parts: QWidget, margins: Sequence[int] = (0,) * 4, spacing: int = 8
) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.TopToBottom, owner), parts, margins, spacing)


def row_of(
    owner: QWidget | None, *parts: QWidget, margins: Sequence[int] = (0,) * 4, spacing: int = 8
) -> QBoxLayout:
    return _filled(QBoxLayout(QBoxLayout.Direction.LeftToRight, owner), parts, margins, spacing)


def _filled(layout: QBoxLayout, parts: Sequence[QWidget], margins: Sequence[int], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        layout.addWidget(part)
    return layout


def describe(control: QWidget, name: str, explanation: str) -> None:
    control.setAccessibleName(name)
    control.setAccessibleDescription(explanation)
    control.setToolTip(as_tooltip(explanation))


class Form(QFormLayout):
    """Labelled controls, whose labels line up across all forms."""

    def __init__(self, owner: QWidget | None = None) -> None:
        super().__init__(owner)
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(4)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, name: str, control: QWidget, explanation: str, row: int = -1) -> None:
        caption = label(name)
        caption.setMinimumWidth(LABEL_WIDTH)
        caption.setToolTip(as_tooltip(explanation))
        describe(control, name, explanation)
        self.insertRow(row, caption, control)

    def caption_of(self, control: QWidget) -> QLabel:
        caption = self.labelForField(control)
        assert isinstance(caption, QLabel)
        return caption


class Chooser(QComboBox):
    """A drop-down list whose width does not depend on its items."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self._texts: list[str] = []
        self.values: list[object] = []
        self.setPlaceholderText(placeholder)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(20)
        # The default delegate ignores the style sheet.
        self.setItemDelegate(QStyledItemDelegate(self))
        view = self.view()
        assert isinstance(view, QListView)
        view.setUniformItemSizes(True)
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not change the choice."""
        event.ignore()

    def offer(self, texts: Sequence[str], values: Sequence[object]) -> None:
        """The values stay in Python: handing 20,000 to Qt one by one would stall the window."""
        if (list(texts), list(values)) != (self._texts, self.values):
            self._texts, self.values = list(texts), list(values)
            self.clear()
            self.addItems(self._texts)

    def value(self) -> Any:
        return self.values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self.values.index(value) if value in self.values else -1)


def column_chooser(names: Iterable[str], start: str | None) -> Chooser:
    chooser, names = Chooser(), list(names)
    chooser.offer(names, names)
    chooser.setCurrentIndex(names.index(start) if start in names else 0)
    return chooser


class OneLine(QLabel):
    """A label that is shortened to fit, with its whole text as the tooltip."""

    def __init__(self, style: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setIndent(0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(as_tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


class WrappedLabel(QLabel):
    """Text that is as tall as its lines need. It takes up no room while there is none."""

    def __init__(self, style: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_text(self, text: str) -> None:
        self.setText(text)
        # Shown before it has a parent, it would be a window of its own.
        if self.parentWidget() or not text:
            self.setVisible(bool(text))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        # A dock never asks its content for the height that wrapped text needs.
        self.setMinimumHeight(0)
        self.setFixedHeight(max(self.heightForWidth(self.width()), 0))


class ProblemLabel(WrappedLabel):
    """A problem beside the control that it concerns."""

    def __init__(self) -> None:
        super().__init__("problem")
        self.hide()

    def show_problem(self, problem: Exception | None) -> None:
        self.show_text(str(problem or ""))


class Disclosure(QWidget):
    """A heading that folds its content away."""

    def __init__(self, title: str, content: QWidget, beside: QWidget) -> None:
        super().__init__()
        self._content = content
        self.button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.setObjectName("disclosure")
        self.button.setText(title)
        self.button.setCheckable(True)
        self.button.setIconSize(QSize(12, 12))
        self.button.toggled.connect(self._unfold)
        heading = row_of(None, self.button, beside)
        heading.insertStretch(1, 1)
        column_of(self, content, spacing=4).insertLayout(0, heading)
        self._unfold(False)

    def _unfold(self, is_open: bool) -> None:
        self.button.setIcon(QIcon(str(ICONS / ("down.svg" if is_open else "right.svg"))))
        self._content.setVisible(is_open)


class ScrollingPage(QScrollArea):
    """A column of widgets, `body`, which scrolls rather than force the window past the screen."""

    def __init__(self, style: str = "") -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        page = frame(style)
        self.body = column_of(page, margins=(12, 8, 12, 8))
        self.setWidget(page)


def frame(style: str) -> QFrame:
    result = QFrame()
    result.setObjectName(style)
    return result


class Hint(QPushButton):
    """One line that leads to more. It takes up no room while there is nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("hint")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.line, self._more = OneLine(), label("Show")
        row_of(self, self.line, self._more, margins=(8, 0, 8, 0)).setStretch(0, 1)
        self.hide()

    def show_hint(self, text: str, *, is_urgent: bool) -> None:
        self.line.setText(text)
        self.setAccessibleName(text)
        for part in (self, self.line, self._more):
            restyle(part, "urgent", is_urgent)
        self.setVisible(bool(text))

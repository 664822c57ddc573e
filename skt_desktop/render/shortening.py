"""Text shortened to fit its room."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from skt_desktop.core.text import TIMES


def shortened(text: str, text_font: QFont, width: float) -> str:
    """The middle goes. An interaction's predictors are shortened one by one, so that it keeps its sign."""
    metrics = QFontMetricsF(text_font)
    if metrics.horizontalAdvance(text) <= width:
        return text
    parts = text.split(TIMES)
    room = width - (len(parts) - 1) * metrics.horizontalAdvance(TIMES)
    # The shortest go first, and leave what they don't need to the others.
    for done, i in enumerate(sorted(range(len(parts)), key=lambda i: metrics.horizontalAdvance(parts[i]))):
        parts[i] = metrics.elidedText(parts[i], Qt.TextElideMode.ElideMiddle, room / (len(parts) - done))
        room -= metrics.horizontalAdvance(parts[i])
    return TIMES.join(parts) if all(parts) else metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width)

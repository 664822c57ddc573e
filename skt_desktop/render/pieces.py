"""A report's text and tables, cut into pieces that are never split between pages."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QTextDocument

from skt_desktop.core.report import Code, Paragraph, Table
from skt_desktop.render.rich_text import PADDING, SMALL_PRINT, block_html, is_unbroken, row_html, table_html
from skt_desktop.render.theme import LIGHT, font

SPACE = 8
LONGEST_PARAGRAPH = 1_500
MOST_CODE_LINES = 12
WRAPPED_WIDTH = 120
"""The least that a column of sentences or long names is squeezed to."""
SHORT_TABLE = 12


@dataclass(frozen=True)
class Piece:
    """Something as wide as the page's body. `header` goes above it if it starts a page."""

    height: float
    paint: Callable[[QPainter, QRectF], None]
    space_above: float = 0
    keep_with_next: bool = False
    shrinks: bool = False
    header: Piece | None = None


def text_piece(html: str, width: float, below: int = SPACE) -> Piece:
    document = QTextDocument()
    document.setDefaultFont(font(12))
    # A cell that starts with an Arabic or Hebrew name would otherwise be set from the right.
    option = document.defaultTextOption()
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    document.setDefaultTextOption(option)
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setHtml(html)
    document.setTextWidth(width)

    def paint(painter: QPainter, box: QRectF) -> None:
        painter.translate(box.topLeft())
        document.drawContents(painter)

    return Piece(document.size().height() + below, paint)


def paragraph_pieces(paragraph: Paragraph, width: float) -> Iterator[Piece]:
    """One that might not fit a page, such as an equation of hundreds of terms, goes in several."""
    for part in textwrap.wrap(paragraph.text, LONGEST_PARAGRAPH, break_on_hyphens=False):
        yield text_piece(block_html(replace(paragraph, text=part), LIGHT), width)


def code_pieces(code: Code, width: float) -> Iterator[Piece]:
    """Each line but the last ends in a backslash, so that it can be pasted into a shell as it stands."""
    metrics, lines = QFontMetricsF(font(12)), [code.words[0]]
    for word in code.words[1:]:
        if metrics.horizontalAdvance(f"{lines[-1]} {word} \\") < width - 4 * PADDING:
            lines[-1] += f" {word}"
        else:
            lines[-1:] = f"{lines[-1]} \\", word
    for start in range(0, len(lines), MOST_CODE_LINES):
        part = Code(tuple(lines[start : start + MOST_CODE_LINES]))
        yield text_piece(block_html(part, LIGHT), width, SPACE * (start + MOST_CODE_LINES >= len(lines)))


def table_pieces(table: Table, width: float) -> Iterator[Piece]:
    """A piece for each row. A table that is too wide goes on below, under its first column again."""
    least, natural = _widths(table)
    if sum(least) > width and len(least) > 2:
        half = 1 + len(least) // 2
        for columns in (range(half), [0, *range(half, len(least))]):
            yield from table_pieces(_columns(table, columns), width)
        return
    spare, wanted = width - sum(least), sum(natural) - sum(least)
    widths = (
        natural
        if wanted <= spare or spare < 0
        else [a + (b - a) * spare / wanted for a, b in zip(least, natural, strict=True)]
    )

    def piece(texts: Sequence[str], *, is_header: bool = False) -> Piece:
        return text_piece(
            table_html(row_html(table, texts, LIGHT, is_header=is_header, widths=widths)), width, -1
        )

    header, count = replace(piece(table.header, is_header=True), keep_with_next=True), len(table.rows)
    yield replace(header, space_above=4)
    for place, row in enumerate(table.rows, start=1):
        own = piece(row)
        # A short table stays whole, and a long one leaves no row alone on a page.
        is_tied = place < count and (count <= SHORT_TABLE or place in (1, count - 1) or not row[1])
        yield replace(
            own, height=own.height + (SPACE + 2) * (place == count), header=header, keep_with_next=is_tied
        )


def _widths(table: Table) -> tuple[list[float], list[float]]:
    """The least that each column can do with, and what it would take unwrapped."""
    plain, strong, small = map(
        QFontMetricsF, (font(12), font(12, strong=True), font(SMALL_PRINT, strong=True))
    )

    def measured(text: str, metrics: QFontMetricsF) -> float:
        first, _, second = text.partition("\n")
        return (
            math.ceil(max(metrics.horizontalAdvance(first), small.horizontalAdvance(second)))
            + 2 * PADDING
            + 3
        )

    least, natural = [], []
    for j, heading in enumerate(table.header):
        cells = {row[j]: measured(row[j], plain) for row in table.rows}
        needs = [
            size if is_unbroken(table, j, text) else min(size, WRAPPED_WIDTH) for text, size in cells.items()
        ]
        words = [min(measured(word, strong), WRAPPED_WIDTH) for word in heading.split()]
        least.append(max([*needs, *words], default=2 * PADDING))
        natural.append(max([least[-1], measured(heading, strong), *cells.values()]))
    return least, natural


def _columns(table: Table, columns: Sequence[int]) -> Table:
    header, *rows = (tuple(row[j] for j in columns) for row in (table.header, *table.rows))
    numeric, unbroken = (
        tuple(k for k, j in enumerate(columns) if j in own) for own in (table.numeric, table.unbroken)
    )
    return Table(header, tuple(rows), numeric, unbroken)

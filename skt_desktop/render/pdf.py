"""Lays a Report out on A4 pages, with selectable text and vector figures."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPageSize, QPainter, QTextDocument

from skt_desktop.core.figures import Figure
from skt_desktop.core.monitor import Progress
from skt_desktop.core.report import Block, Bullets, Figures, Report, Table, Tile, Tiles
from skt_desktop.render.images import contents, hidden_view, new_buffer, pdf_writer
from skt_desktop.render.plot import PlotView, height_alone, write_line
from skt_desktop.render.rich_text import block_html, heading_html
from skt_desktop.render.theme import LIGHT, font

PAGE = QRectF(0, 0, 794, 1123)
BODY = PAGE.adjusted(56, 56, -56, -68)
GAP = 10
COVER_FIGURE_HEIGHT = 350
FIGURE_HEIGHT = 218
NOTE_HEIGHT = 46
LONE_FIGURE_HEIGHT = 280
TILE_HEIGHT = 76


@dataclass(frozen=True)
class _Piece:
    """Something as wide as the page's body, which is never split."""

    height: float
    paint: Callable[[QPainter, QRectF], None]
    space_above: float = 0
    keep_with_next: bool = False
    shrinks: bool = False


def pdf_steps(report: Report) -> Generator[Progress, None, bytes]:
    """Yields after each piece, so that the window can stay alive, and returns the file."""
    buffer = new_buffer()
    writer = pdf_writer(buffer, QPageSize(QPageSize.PageSizeId.A4), report.title)
    with hidden_view() as view, QPainter(writer) as painter:
        pages = [*_paginate(_cover(report, view)), *_paginate(list(_body(report, view)))]
        for number, page in enumerate(pages, start=1):
            if number > 1:
                writer.newPage()
            for piece, top in page:
                painter.save()
                piece.paint(painter, QRectF(BODY.left(), top, BODY.width(), piece.height))
                painter.restore()
                yield Progress((number - 1) / len(pages), f"Drawing page {number} of {len(pages)}")
            _paint_footer(painter, report.footer, f"Page {number} of {len(pages)}")
    return contents(buffer)


def report_pdf(report: Report) -> bytes:
    steps = pdf_steps(report)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value


def _cover(report: Report, view: PlotView) -> list[_Piece]:
    """Its figures shrink, within reason, to keep it to one page under a long title."""
    pieces = [
        _text(heading_html(report.title, 22, LIGHT)),
        _Piece(36, partial(_paint_byline, report.subtitle)),
    ]
    pieces += [piece for block in report.cover for piece in _pieces(block, view, on_cover=True)]
    excess = max(sum(piece.height for piece in pieces) - BODY.height(), 0)
    rows = sum(piece.shrinks for piece in pieces)
    return [
        replace(piece, height=max(piece.height - math.ceil(excess / rows), FIGURE_HEIGHT))
        if piece.shrinks
        else piece
        for piece in pieces
    ]


def _body(report: Report, view: PlotView) -> Iterator[_Piece]:
    for section in report.sections:
        yield replace(_text(heading_html(section.title, 15, LIGHT)), space_above=14, keep_with_next=True)
        for position, block in enumerate(section.blocks, start=1):
            for piece in _pieces(block, view, on_cover=False):
                yield replace(piece, keep_with_next=position == 1 < len(section.blocks))


def _pieces(block: Block, view: PlotView, *, on_cover: bool) -> Iterator[_Piece]:
    match block:
        case Tiles():
            yield _Piece(TILE_HEIGHT + GAP, partial(_paint_tiles, block.tiles))
        case Figures(figures=[figure]) if not on_cover:
            yield _Piece(
                height_alone(figure, LONE_FIGURE_HEIGHT) + GAP,
                partial(_paint_figures, view, block.figures, 1),
            )
        case Figures():
            for start in range(0, len(block.figures), 2):
                pair = block.figures[start : start + 2]
                # A lone figure fills the cover's width, but keeps its neighbours' size in a gallery.
                slots, height = (len(pair), COVER_FIGURE_HEIGHT) if on_cover else (2, FIGURE_HEIGHT)
                height += NOTE_HEIGHT * any(figure.note for figure in pair)
                yield _Piece(height + GAP, partial(_paint_figures, view, pair, slots), shrinks=True)
        case Bullets():
            yield from (_text(block_html(Bullets((item,)), LIGHT), below=3) for item in block.items)
        case Table():
            yield from _table_pieces(block)
        case _:
            yield _text(block_html(block, LIGHT))


def _table_pieces(table: Table) -> Iterator[_Piece]:
    """Halve a table until each part, under its own header, takes no more than two thirds of a page."""
    piece = _text(block_html(table, LIGHT))
    if piece.height <= BODY.height() * 2 / 3 or len(table.rows) == 1:
        yield piece
        return
    half = (len(table.rows) + 1) // 2
    for rows in (table.rows[:half], table.rows[half:]):
        yield from _table_pieces(replace(table, rows=rows))


def _text(html: str, below: int = 8) -> _Piece:
    document = QTextDocument()
    document.setDefaultFont(font(12))
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setHtml(html)
    document.setTextWidth(BODY.width())

    def paint(painter: QPainter, box: QRectF) -> None:
        painter.translate(box.topLeft())
        document.drawContents(painter)

    return _Piece(document.size().height() + below, paint)


def _paginate(pieces: Sequence[_Piece]) -> list[list[tuple[_Piece, float]]]:
    needed = [piece.space_above + piece.height for piece in pieces]
    for i in reversed(range(len(pieces) - 1)):
        needed[i] += needed[i + 1] if pieces[i].keep_with_next else 0
    pages: list[list[tuple[_Piece, float]]] = [[]]
    top = BODY.top()
    for piece, room in zip(pieces, needed, strict=True):
        if pages[-1] and top + room > BODY.bottom() + GAP:
            pages.append([])
            top = BODY.top()
        top += piece.space_above if pages[-1] else 0
        pages[-1].append((piece, top))
        top += piece.height
    return pages


def _cards(painter: QPainter, row: QRectF, count: int, slots: int) -> list[QRectF]:
    """Outline `count` of `slots` equal cards across the row."""
    width = (row.width() - GAP * (slots - 1)) // slots
    cards = [
        QRectF(row.left() + i * (width + GAP), row.top(), width, row.height() - GAP) for i in range(count)
    ]
    painter.setPen(QColor(LIGHT.border))
    for card in cards:
        painter.drawRoundedRect(card, 6, 6)
    return cards


def _paint_figures(
    view: PlotView, figures: Sequence[Figure], slots: int, painter: QPainter, row: QRectF
) -> None:
    for figure, card in zip(figures, _cards(painter, row, len(figures), slots), strict=True):
        view.paint_figure(figure, painter, card)


def _paint_tiles(tiles: Sequence[Tile], painter: QPainter, row: QRectF) -> None:
    for tile, card in zip(tiles, _cards(painter, row, len(tiles), len(tiles)), strict=True):
        line = QRectF(card.left() + 12, card.top() + 8, card.width() - 18, 16)
        write_line(painter, tile.label, font(11, strong=True), LIGHT.muted, line)
        write_line(painter, tile.value, font(22, strong=True), LIGHT.text, line.adjusted(0, 16, 0, 28))
        write_line(painter, tile.detail, font(10), LIGHT.muted, line.translated(0, 44))


def _paint_byline(text: str, painter: QPainter, box: QRectF) -> None:
    write_line(painter, text, font(11), LIGHT.muted, QRectF(box.left(), box.top() - 4, box.width(), 16))
    painter.fillRect(QRectF(box.left(), box.top() + 20, box.width(), 2), QColor(LIGHT.model))


def _paint_footer(painter: QPainter, text: str, page: str) -> None:
    line = QRectF(BODY.left(), BODY.bottom() + 22, BODY.width(), 16)
    taken = QFontMetricsF(font(10)).horizontalAdvance(page) + 24
    write_line(painter, text, font(10), LIGHT.muted, line.adjusted(0, 0, -taken, 0))
    write_line(
        painter,
        page,
        font(10),
        LIGHT.muted,
        line,
        Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
    )

"""Lays a Report out on pages, and paints them: in a PDF and in the preview alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from skt_desktop.core.figures import Figure
from skt_desktop.core.report import (
    Block,
    Bullets,
    Code,
    Figures,
    Paper,
    Paragraph,
    Report,
    Table,
    Tile,
    Tiles,
)
from skt_desktop.render.pieces import Piece, code_pieces, paragraph_pieces, table_pieces, text_piece
from skt_desktop.render.plot import PlotView, height_alone, write_line
from skt_desktop.render.rich_text import block_html, byline_html, heading_html
from skt_desktop.render.theme import LIGHT, font

SHEETS = {Paper.A4: QRectF(0, 0, 794, 1123), Paper.LETTER: QRectF(0, 0, 816, 1056)}
GAP = 10
COVER_FIGURE_HEIGHT = 330
LEAST_FIGURE_HEIGHT = 170
FIGURE_HEIGHT = 236
NOTE_HEIGHT = 46
LONE_FIGURE_HEIGHT = 280
TILE_HEIGHT = 76
FEWEST_TOGETHER = 4
LEAST_SCALE = 0.4

Page = list[tuple[Piece, float]]


class Pages:
    """Laying out and painting both yield often, so that a caller can let the window breathe."""

    def __init__(self, report: Report, view: PlotView) -> None:
        self._report, self._view = report, view
        self.sheet = SHEETS[report.paper]
        self._body = self._full_body = self.sheet.adjusted(56, 56, -56, -68)
        self._scale = 1.0
        self._pages: list[Page] = []

    def __len__(self) -> int:
        return len(self._pages)

    def lay_out(self) -> Iterator[None]:
        pieces = []
        for piece in self._sections():
            pieces.append(piece)
            yield
        self._pages = [*self._paginate(self._cover()), *self._paginate(pieces)]
        while self._report.is_one_page and len(self._pages) > 1 and self._scale > LEAST_SCALE:
            self._scale *= 0.9
            self._body = QRectF(self._full_body.topLeft() / self._scale, self._full_body.size() / self._scale)
            self._pages = self._paginate(self._cover())
            yield

    def paint(self, place: int, painter: QPainter) -> Iterator[None]:
        body = self._body
        for piece, top in self._pages[place]:
            painter.save()
            painter.scale(self._scale, self._scale)
            piece.paint(painter, QRectF(body.left(), top, body.width(), piece.height))
            painter.restore()
            yield
        body = self._full_body
        line = QRectF(body.left(), body.bottom() + 22, body.width(), 16)
        _paint_footer(painter, self._report.footer, f"Page {place + 1} of {len(self)}", line)

    def _text(self, html: str, below: int = 8) -> Piece:
        return text_piece(html, self._body.width(), below)

    def _cover(self) -> list[Piece]:
        """Its figures shrink, within reason, to keep it to one page under a long title."""
        report = self._report
        pieces = [
            self._text(heading_html(report.title, 22 if len(report.title) < 110 else 17, LIGHT), below=2)
        ]
        pieces += [self._text(block_html(Paragraph(report.authors), LIGHT), below=0)] * bool(report.authors)
        pieces += [self._text(byline_html(report.subtitle, LIGHT)), Piece(16, _paint_rule)]
        pieces += [piece for block in report.cover for piece in self._pieces(block, on_cover=True)]
        excess = max(sum(piece.space_above + piece.height for piece in pieces) - self._body.height(), 0)
        cut = math.ceil(excess / max(sum(piece.shrinks for piece in pieces), 1))
        least = FIGURE_HEIGHT if report.is_one_page else LEAST_FIGURE_HEIGHT
        return [replace(p, height=max(p.height - cut, least)) if p.shrinks else p for p in pieces]

    def _sections(self) -> Iterator[Piece]:
        for section in self._report.sections:
            yield replace(
                self._text(heading_html(section.title, 15, LIGHT)), space_above=14, keep_with_next=True
            )
            for position, block in enumerate(section.blocks, start=1):
                introduces = position == 1 < len(section.blocks) and isinstance(block, Paragraph)
                for piece in self._pieces(block, on_cover=False):
                    yield replace(piece, keep_with_next=True) if introduces else piece

    def _pieces(self, block: Block, *, on_cover: bool) -> Iterator[Piece]:
        width = self._body.width()
        match block:
            case Tiles():
                yield Piece(TILE_HEIGHT + GAP, partial(_paint_tiles, block.tiles))
            case Figures(figures=[figure]) if not on_cover:
                height = min(height_alone(figure, LONE_FIGURE_HEIGHT), self._body.height() - GAP)
                yield Piece(height + GAP, partial(_paint_figures, self._view, block.figures, 1))
            case Figures():
                for start in range(0, len(block.figures), 2):
                    pair = block.figures[start : start + 2]
                    # A lone figure fills the cover's width, but keeps its neighbours' size in a gallery.
                    slots, height = (len(pair), COVER_FIGURE_HEIGHT) if on_cover else (2, FIGURE_HEIGHT)
                    height += NOTE_HEIGHT * any(figure.note for figure in pair)
                    yield Piece(height + GAP, partial(_paint_figures, self._view, pair, slots), shrinks=True)
            case Bullets():
                yield from (self._text(block_html(Bullets((item,)), LIGHT), below=3) for item in block.items)
            case Table():
                yield from table_pieces(block, width)
            case Code():
                yield from code_pieces(block, width)
            case Paragraph():
                yield from paragraph_pieces(block, width)

    def _paginate(self, pieces: Sequence[Piece]) -> list[Page]:
        """Pieces that are kept together start a fresh page, unless they would overflow that too."""
        body, needed = self._body, [piece.space_above + piece.height for piece in pieces]
        for i in reversed(range(len(pieces) - 1)):
            needed[i] += needed[i + 1] if pieces[i].keep_with_next else 0
        pages: list[Page] = []
        top, is_tied = body.top(), False
        for i, (piece, room) in enumerate(zip(pieces, needed, strict=True)):
            if room > body.height():
                room = sum(each.space_above + each.height for each in pieces[i : i + FEWEST_TOGETHER])
            room = 0 if is_tied else room
            if not pages or top + max(room, piece.height) > body.bottom() + GAP:
                pages.append([(piece.header, body.top())] if piece.header else [])
                top = body.top() + (piece.header.height if piece.header else -piece.space_above)
            pages[-1].append((piece, top + piece.space_above))
            top, is_tied = top + piece.space_above + piece.height, piece.keep_with_next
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
        line = QRectF(card.left() + 9, card.top() + 8, card.width() - 11, 16)
        write_line(painter, tile.label, font(11, strong=True), LIGHT.muted, line)
        write_line(painter, tile.value, font(22, strong=True), LIGHT.text, line.adjusted(0, 16, 0, 28))
        write_line(painter, tile.detail, font(10), LIGHT.muted, line.translated(0, 44))


def _paint_rule(painter: QPainter, box: QRectF) -> None:
    painter.fillRect(QRectF(box.left(), box.top(), box.width(), 2), QColor(LIGHT.model))


def _paint_footer(painter: QPainter, text: str, page: str, line: QRectF) -> None:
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

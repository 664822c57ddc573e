"""A report's text blocks as Qt rich text, for the window and the PDF. The user's text is escaped here."""

from collections.abc import Sequence
from html import escape

from skt_desktop.core.report import Block, Bullets, Paragraph, Section, Table
from skt_desktop.render.theme import Theme


def as_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it so. That also wraps long ones."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def heading_html(text: str, pixels: int, theme: Theme, *, above: int = 0) -> str:
    style = (
        f"font-size:{pixels}px; font-weight:600; color:{theme.text}; margin-top:{above}px; margin-bottom:8px"
    )
    return f'<p style="{style}">{escape(text)}</p>'


def block_html(block: Block, theme: Theme) -> str:
    text_style = f"color:{theme.text}; line-height:125%; margin-top:0"
    match block:
        case Paragraph():
            return f'<p style="{text_style}; margin-bottom:8px">{escape(block.text)}</p>'
        case Bullets():
            line = f'<tr><td width="14" style="color:{theme.muted}">•</td><td style="{text_style}">{{}}</td></tr>'
            return f'<table cellspacing="0" cellpadding="1">{"".join(line.format(escape(i)) for i in block.items)}</table>'
        case Table():
            return _table_html(block, theme)
    raise TypeError(f"{type(block).__name__} is drawn, not written as text.")


def sections_html(sections: Sequence[Section], theme: Theme) -> str:
    return "".join(
        heading_html(section.title, 15, theme, above=20 if position else 0)
        + "".join(block_html(block, theme) for block in section.blocks)
        for position, section in enumerate(sections)
    )


def _table_html(table: Table, theme: Theme) -> str:
    def line(cells: Sequence[str], style: str) -> str:
        parts = [
            f'<td align="{"right" if j in table.numeric else "left"}" '
            f'style="padding:4px 8px; border-bottom:1px solid {theme.grid}; {style}'
            f'{"; white-space:pre" if len(cell) <= 20 and cells is not table.header else ""}">{escape(cell)}</td>'
            for j, cell in enumerate(cells)
        ]
        return f"<tr>{''.join(parts)}</tr>"

    head = line(table.header, f"color:{theme.text}; background-color:{theme.hover}; font-weight:600")
    body = "".join(line(row, f"color:{theme.text}") for row in table.rows)
    return f'<table width="100%" cellspacing="0" style="border-collapse:collapse"><thead>{head}</thead>{body}</table>'

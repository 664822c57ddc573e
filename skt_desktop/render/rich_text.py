"""A report's text blocks as Qt rich text, for the window and the PDF. The user's text is escaped here."""

from collections.abc import Sequence
from html import escape

from skt_desktop.core.report import Block, Bullets, Code, Figures, Paragraph, Section, Table
from skt_desktop.render.theme import Theme

UNBROKEN = 20
"""A table cell of numbers, or of up to this many characters, stays on one line."""
SMALL_PRINT = 10
PADDING = 8


def as_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it so. That also wraps long ones."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def heading_html(text: str, pixels: int, theme: Theme) -> str:
    style = f"font-size:{pixels}px; font-weight:600; color:{theme.text}; margin-top:0; margin-bottom:8px"
    return f'<p style="{style}">{escape(text)}</p>'


def byline_html(text: str, theme: Theme) -> str:
    return f'<p style="font-size:11px; color:{theme.muted}; margin:0">{escape(text)}</p>'


def block_html(block: Block, theme: Theme) -> str:
    style = f"color:{theme.text}; line-height:125%; margin-top:0"
    match block:
        case Paragraph(is_warning=True):
            return _shaded(escape(block.text), theme.warning, theme.warning_fill)
        case Paragraph():
            return f'<p style="{style}; margin-bottom:8px">{escape(block.text)}</p>'
        case Code():
            return _shaded(escape("\n".join(block.words)), theme.text, theme.hover)
        case Bullets():
            bullet = f'<td width="14" style="color:{theme.muted}">•</td>'
            rows = (f'<tr>{bullet}<td style="{style}">{escape(item)}</td></tr>' for item in block.items)
            return f'<table cellspacing="0" cellpadding="1">{"".join(rows)}</table>'
        case Table():
            lines = [row_html(block, block.header, theme, is_header=True)]
            lines += [row_html(block, row, theme) for row in block.rows]
            return table_html("".join(lines), margin=4)
    raise TypeError(f"{type(block).__name__} is drawn, not written as text.")


def section_parts(sections: Sequence[Section], theme: Theme) -> list[str | Figures]:
    """The sections as stretches of rich text, and the figures that stand between them."""
    parts: list[str | Figures] = []
    for section in sections:
        parts.append(heading_html(section.title, 15, theme))
        for block in section.blocks:
            if isinstance(block, Figures):
                parts.append(block)
            elif isinstance(parts[-1], str):
                parts[-1] += block_html(block, theme)
            else:
                parts.append(block_html(block, theme))
    return parts


def _shaded(html: str, colour: str, fill: str) -> str:
    style = (
        f"color:{colour}; background-color:{fill}; padding:6px 10px; line-height:120%; white-space:pre-wrap"
    )
    return table_html(f'<tr><td style="{style}">{html}</td></tr>')


def table_html(rows: str, margin: int = 0) -> str:
    style = f"border-collapse:collapse; margin-top:{margin}px"
    return f'<table width="100%" cellspacing="0" style="{style}">{rows}</table>'


def is_unbroken(table: Table, column: int, text: str) -> bool:
    return column in table.numeric or column in table.unbroken or len(text) <= UNBROKEN


def row_html(
    table: Table, texts: Sequence[str], theme: Theme, *, is_header: bool = False, widths: Sequence[float] = ()
) -> str:
    """With `widths`, any cell wraps if it must."""
    cells = []
    for j, text in enumerate(texts):
        style = f"color:{theme.text}; padding:4px {PADDING}px; border-bottom:1px solid {theme.grid}"
        if is_header:
            style += f"; background-color:{theme.hover}; font-weight:600"
        elif not widths and is_unbroken(table, j, text):
            style += "; white-space:pre"
        first, _, second = escape(text).partition("\n")
        small = f'<br><span style="color:{theme.muted}; font-size:{SMALL_PRINT}px">{second}</span>' * bool(
            second
        )
        width = f' width="{100 * widths[j] / sum(widths):.3f}%"' if widths else ""
        align = "right" if j in table.numeric else "left"
        cells.append(f'<td align="{align}"{width} style="{style}">{first}{small}</td>')
    return f"<tr>{''.join(cells)}</tr>"

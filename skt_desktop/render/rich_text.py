"""A report's text blocks as Qt rich text, for the window and the PDF. The user's text is escaped here."""

from collections.abc import Sequence
from html import escape

from skt_desktop.core.report import Block, Bullets, Figures, Paragraph, Section, Table
from skt_desktop.render.theme import Theme

UNBROKEN = 20
"""A table cell of numbers, or of up to this many characters, stays on one line."""
SMALL_PRINT = 10


def as_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it so. That also wraps long ones."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def heading_html(text: str, pixels: int, theme: Theme) -> str:
    style = f"font-size:{pixels}px; font-weight:600; color:{theme.text}; margin-top:0; margin-bottom:8px"
    return f'<p style="{style}">{escape(text)}</p>'


def block_html(block: Block, theme: Theme) -> str:
    style = f"color:{theme.text}; line-height:125%; margin-top:0"
    match block:
        case Paragraph():
            return f'<p style="{style}; margin-bottom:8px">{escape(block.text)}</p>'
        case Bullets():
            bullet = f'<td width="14" style="color:{theme.muted}">•</td>'
            rows = (f'<tr>{bullet}<td style="{style}">{escape(item)}</td></tr>' for item in block.items)
            return f'<table cellspacing="0" cellpadding="1">{"".join(rows)}</table>'
        case Table():
            return _table_html(block, theme)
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


def _table_html(table: Table, theme: Theme) -> str:
    def cell(column: int, text: str, style: str) -> str:
        align = "right" if column in table.numeric else "left"
        common = f"color:{theme.text}; padding:4px 8px; border-bottom:1px solid {theme.grid}"
        first, _, second = escape(text).partition("\n")
        small_print = (
            f'<br><span style="color:{theme.muted}; font-size:{SMALL_PRINT}px">{second}</span>' * bool(second)
        )
        return f'<td align="{align}" style="{common}; {style}">{first}{small_print}</td>'

    heading = f"background-color:{theme.hover}; font-weight:600"
    lines = [[cell(j, text, heading) for j, text in enumerate(table.header)]]
    lines += [
        [
            cell(j, text, "white-space:pre" if j in table.numeric or len(text) <= UNBROKEN else "")
            for j, text in enumerate(row)
        ]
        for row in table.rows
    ]
    rows = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    return (
        f'<table width="100%" cellspacing="0" style="border-collapse:collapse; margin-top:4px">{rows}</table>'
    )

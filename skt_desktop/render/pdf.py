"""A Report as a PDF, with selectable text and vector figures."""

from collections.abc import Generator

from PySide6.QtGui import QPageSize, QPainter

from skt_desktop.core.monitor import Progress
from skt_desktop.core.report import Paper, Report
from skt_desktop.render.images import contents, hidden_view, new_buffer, pdf_writer
from skt_desktop.render.pages import Pages

PAGE_SIZES = {Paper.A4: QPageSize.PageSizeId.A4, Paper.LETTER: QPageSize.PageSizeId.Letter}


def pdf_steps(report: Report) -> Generator[Progress, None, bytes]:
    """Yields after each piece, so that the window can stay alive, and returns the file."""
    buffer = new_buffer()
    writer = pdf_writer(buffer, QPageSize(PAGE_SIZES[report.paper]), report.title)
    writer.setAuthor(report.authors)
    with hidden_view() as view, QPainter(writer) as painter:
        pages = Pages(report, view)
        for _ in pages.lay_out():
            yield Progress(0, "Laying out the report")
        for place in range(len(pages)):
            if place:
                writer.newPage()
            for _ in pages.paint(place, painter):
                yield Progress(place / len(pages), f"Drawing page {place + 1} of {len(pages)}")
    return contents(buffer)


def report_pdf(report: Report) -> bytes:
    steps = pdf_steps(report)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value

"""One figure as a picture or a file of its own. These are always in the light theme, for print."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from skt_desktop import __version__
from skt_desktop.core.arrays import Booleans
from skt_desktop.core.figures import Figure
from skt_desktop.render.plot import PlotView, height_alone

SIZE = QSize(600, 420)
PIXELS_PER_INCH = 96
IMAGE_SCALE = 3


@contextmanager
def hidden_view() -> Iterator[PlotView]:
    view = PlotView()
    try:
        yield view
    finally:
        view.deleteLater()


def new_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def contents(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def pdf_writer(buffer: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(PIXELS_PER_INCH)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator(f"SKT {__version__}")
    return writer


def _paint(figure: Figure, device: QPaintDevice) -> None:
    page = QRectF(QPointF(), _size_of(figure))
    with hidden_view() as view, QPainter(device) as painter:
        painter.fillRect(page, Qt.GlobalColor.white)
        view.paint_figure(figure, painter, page)


def figure_image(figure: Figure) -> QImage:
    image = QImage(_size_of(figure) * IMAGE_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(IMAGE_SCALE)
    _paint(figure, image)
    return image


def png_bytes(figure: Figure) -> bytes:
    buffer = new_buffer()
    QImageWriter(buffer, b"png").write(figure_image(figure))
    return contents(buffer)


def pixels_of_colour(png: bytes, colour: str) -> Booleans:
    """As (rows, columns). A file that is no picture has none."""
    image = QImage.fromData(png).convertToFormat(QImage.Format.Format_RGB32)
    if image.isNull():
        return np.zeros((0, 0), dtype=bool)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return pixels == QColor(colour).rgb()


def svg_bytes(figure: Figure) -> bytes:
    buffer = new_buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(PIXELS_PER_INCH)
    generator.setSize(_size_of(figure))
    generator.setViewBox(QRectF(QPointF(), _size_of(figure)))
    generator.setTitle(figure.full_title)
    generator.setDescription(figure.subtitle)
    _paint(figure, generator)
    return contents(buffer)


def pdf_bytes(figure: Figure) -> bytes:
    buffer = new_buffer()
    _paint(
        figure,
        pdf_writer(
            buffer,
            QPageSize(QSizeF(_size_of(figure)) / PIXELS_PER_INCH, QPageSize.Unit.Inch),
            figure.full_title,
        ),
    )
    return contents(buffer)


PICTURE_FORMATS: dict[str, Callable[[Figure], bytes]] = {"png": png_bytes, "svg": svg_bytes, "pdf": pdf_bytes}


def _size_of(figure: Figure) -> QSize:
    """A long list or a nomogram is as tall as its lines need."""
    return SIZE.expandedTo(QSize(0, height_alone(figure, 0)))

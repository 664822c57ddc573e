"""SKT's colours and type.

The data colours are Okabe and Ito's, which colour-blind readers tell apart. Classes past the sixth draw on
Paul Tol's muted set, and the ramp on viridis.
"""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen

from skt_desktop.core.marks import ClassColour, Paint

FONT_FAMILY = "Inter"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    border: str
    grid: str
    hover: str
    text: str
    muted: str
    guide: str
    faint: str
    model: str
    on_model: str
    selection: str
    event: str
    non_event: str
    series: tuple[str, ...]
    classes: tuple[str, ...]
    ramp: tuple[str, ...]
    warning: str
    warning_fill: str
    pixel_ratio: float = 1.0

    def pen(self, colour: QColor | str, width: float = 1.0) -> QPen:
        """A pen that keeps its width under zoom. Qt counts such widths in device pixels."""
        pen = QPen(QColor(colour), width * self.pixel_ratio)
        pen.setCosmetic(True)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def colour(self, meaning: Paint, opacity: float = 1.0) -> QColor:
        if isinstance(meaning, ClassColour):
            colour = QColor(self.classes[meaning.position])
        else:
            colour = QColor(
                self.series[meaning] if isinstance(meaning, int) else getattr(self, meaning.value)
            )
        colour.setAlphaF(opacity)
        return colour

    def shade(self, meaning: Paint, strength: float) -> QColor:
        """An opaque blend from nearly the surface, at 0, to the full colour, at 1."""
        low, high = QColor(self.hover), self.colour(meaning)
        channels = [(low.red(), high.red()), (low.green(), high.green()), (low.blue(), high.blue())]
        red, green, blue = (round(start + (end - start) * strength) for start, end in channels)
        return QColor(red, green, blue)


LIGHT = Theme(
    window="#f3f5f7",
    surface="#ffffff",
    border="#d8dee4",
    grid="#e9edf1",
    hover="#edf1f4",
    text="#1b2530",
    muted="#5b6875",
    guide="#8693a0",
    faint="#a9b3bd",
    model="#0b7a6b",
    on_model="#ffffff",
    selection="#d7eeea",
    event="#d55e00",
    non_event="#0072b2",
    series=(
        "#009e73",
        "#cc79a7",
        "#e69f00",
        "#56b4e9",
        "#1b2530",
        "#8693a0",
        "#882255",
        "#5b3fc4",
        "#8c6239",
    ),
    classes=(
        "#0072b2",
        "#e69f00",
        "#cc79a7",
        "#009e73",
        "#56b4e9",
        "#d55e00",
        "#332288",
        "#999933",
        "#882255",
        "#8c6239",
    ),
    ramp=("#440154", "#3b528b", "#21918c", "#5ec962", "#e6c800"),
    warning="#7c4700",
    warning_fill="#fdf1d8",
)
DARK = Theme(
    window="#13181d",
    surface="#1c232a",
    border="#333d48",
    grid="#29323b",
    hover="#27303a",
    text="#e6ebf0",
    muted="#9ba8b5",
    guide="#75828f",
    faint="#596673",
    model="#38bfa7",
    on_model="#08221e",
    selection="#1d4641",
    event="#f0853c",
    non_event="#56b4e9",
    series=(
        "#38bfa7",
        "#e094be",
        "#f0b429",
        "#56b4e9",
        "#e6ebf0",
        "#75828f",
        "#d1527f",
        "#9d8cf0",
        "#bd9a75",
    ),
    classes=(
        "#4a9be0",
        "#f0b429",
        "#e094be",
        "#2fc48d",
        "#a5dcf7",
        "#f0753c",
        "#9d8cf0",
        "#c4c45a",
        "#d1527f",
        "#bd9a75",
    ),
    ramp=("#8a56c4", "#4f74c4", "#21a59f", "#5ec962", "#fde725"),
    warning="#f5cd7c",
    warning_fill="#3b3018",
)


def font(pixels: int, *, strong: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that a layout is the same on every screen and in the PDF."""
    result = QFont(FONT_FAMILY)
    result.setPixelSize(pixels)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    # Inter's contextual forms redraw the user's text ("->" as an arrow), and cannot be copied from a PDF.
    result.setFeature(QFont.Tag("calt"), 0)
    return result

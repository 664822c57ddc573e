"""The checks of a plot's files. A line of known shape is drawn, and then looked for in each file."""

import re
from collections.abc import Callable
from functools import partial
from xml.etree import ElementTree

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Line
from skt_desktop.core.monitor import Progress
from skt_desktop.render.images import PICTURE_FORMATS, pixels_of_colour
from skt_desktop.render.theme import LIGHT
from skt_desktop.selftest.check import Check, Drawing, Mismatch
from skt_desktop.selftest.pdf_reading import Pdf

PEAK_ACROSS, END_HEIGHT = 0.25, 0.4
FIGURE = Figure(
    "A known line",
    "Simulated",
    Axis("Dose"),
    Axis("Risk"),
    (Line(key="known", x=np.array([0, PEAK_ACROSS, 1]), y=np.array([0, 1, END_HEIGHT])),),
)
SVG = "{http://www.w3.org/2000/svg}"


def _shape(points: Floats) -> list[float]:
    """How far across the line peaks and how high it ends, as shares of its extent. y runs down."""
    if len(points) < len(FIGURE.marks[0].columns()["x"]):
        raise Mismatch("No line was drawn.")
    across, down = ((points - points.min(axis=0)) / np.ptp(points, axis=0)).T
    return [across[down == 0].mean(), 1 - down[across == 1].mean()]


def _drawn(suffix: str, read: Callable[[bytes], Floats], figure: Figure) -> Drawing:
    data = PICTURE_FORMATS[suffix](figure)
    yield Progress(0.5, "Reading the picture")
    return _shape(read(data))


def _png_line(data: bytes) -> Floats:
    return np.argwhere(pixels_of_colour(data, LIGHT.model).T).astype(float)


def _svg_line(data: bytes) -> Floats:
    for group in ElementTree.fromstring(data).iterfind(f".//{SVG}g[@stroke='{LIGHT.model}']"):
        if (path := group.find(f"{SVG}path")) is not None:
            matrix = _pairs(group.attrib["transform"])
            return _pairs(path.attrib["d"]) @ matrix[:2] + matrix[2]
    return np.empty((0, 2))


def _pairs(text: str) -> Floats:
    return np.array(re.findall(r"-?[\d.]+(?:e-?\d+)?", text), dtype=float).reshape(-1, 2)


_DRAWINGS: dict[str, Callable[[Figure], Drawing]] = {
    "png": partial(_drawn, "png", _png_line),
    "svg": partial(_drawn, "svg", _svg_line),
    "pdf": partial(_drawn, "pdf", lambda data: Pdf(data).line(LIGHT.model)),
}
CHECKS = tuple(
    Check(
        f"Plot as {suffix.upper()}: where the line peaks and ends",
        "The line that was to be drawn",
        (PEAK_ACROSS, END_HEIGHT),
        lambda _: FIGURE,
        0.01,
        draw=draw,
        covers=suffix,
    )
    for suffix, draw in _DRAWINGS.items()
)

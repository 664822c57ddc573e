"""A figure's axes: the range that each shows, and its ticks."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import MISSING_TICK, Cells, Nodes, Sites
from skt_desktop.render.marks import cell_size
from skt_desktop.render.shortening import shortened
from skt_desktop.render.theme import Theme, font

PADDING = 0.04
MISSING_ROOM = 36
LOG_ROOM = 40
FEWEST_TICKS = 4
LEAST_SPACE = 14


def full_range(figure: Figure, key: Literal["x", "y"]) -> tuple[float, float]:
    axis: Axis = getattr(figure, key)
    if axis.categories:
        return -0.5, len(axis.categories) - 0.5
    parts = [np.array([*axis.covers, *(axis.missing or ())], dtype=float)]
    for mark in figure.marks:
        if isinstance(mark, Cells):
            centres = getattr(mark, key)
            half = cell_size(centres) / 2
            return centres[0] - half, centres[-1] + half
        if isinstance(mark, Nodes):
            reach = 0.7 if mark.is_hexagonal and key == "y" else 0.52
            return getattr(mark, key).min() - reach, getattr(mark, key).max() + reach
        if isinstance(mark, Sites):
            return getattr(mark, key).min() - 0.55 * mark.pitch, getattr(mark, key).max() + 0.55 * mark.pitch
        parts += [values for name, values in mark.columns().items() if figure.axis_of(mark, name) is axis]
    values = np.concatenate(parts)
    low, high = float(np.nanmin(values, initial=np.inf)), float(np.nanmax(values, initial=-np.inf))
    if low > high:
        return 0.0, 1.0
    margin = (high - low) * PADDING or 0.5
    return low - margin, high + margin


def _log_ticks(low: float, high: float, room: float) -> list[float]:
    """The densest round values between two logarithms that stand at least `room` apart."""
    if high - low < 1 and max(-low, high) < 300:
        least = 10**high * (1 - 10**-room)
        power = 10 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        return [
            math.log10(step * k) for k in range(math.ceil(10**low / step), math.floor(10**high / step) + 1)
        ]
    mantissas = (1, 2, 5) if room < math.log10(2) else (1,)
    decades = [k for k in range(math.floor(low), math.ceil(high) + 1) if k % math.ceil(room) == 0]
    return [tick for k in decades for each in mantissas if low <= (tick := k + math.log10(each)) <= high]


class PlainAxis(pg.AxisItem):
    """One level of round ticks with grid lines, or category names. It never rescales the user's units."""

    def __init__(self, orientation: str) -> None:
        self._categories: Sequence[str] = ()
        self._missing: tuple[float, float] | None = None
        self._is_log = self._is_whole = False
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font(11), tickLength=0, tickAlpha=255, hideOverlappingLabels=False)
        self.setStyle(tickTextOffset=5, autoExpandTextSpace=False)
        self.setZValue(-1000)

    def show_axis(self, axis: Axis, theme: Theme, *, has_grid: bool) -> None:
        self._categories, self._missing = axis.ticks or axis.categories, axis.missing
        self._is_log, self._is_whole = axis.is_log, axis.is_whole
        # The ticks are cached, and may change while the range does not.
        self.picture = None
        self.setGrid(False if axis.categories or not has_grid else 255)
        self.setPen(pg.mkPen(None))
        self.setTickPen(theme.pen(theme.grid))
        self.setTextPen(theme.text if axis.categories else theme.muted)

    def boundingRect(self) -> QRectF:
        # pyqtgraph drops a tick's text where it overhangs the axis, as the first and last often do.
        return super().boundingRect().adjusted(-16, -8, 16, 8)

    def widest_text(self) -> float:
        spacing, values = self.tickValues(self.range[0], self.range[1], 0)[0]
        texts = self._categories or self.tickStrings(values, 1, spacing)
        return max(map(QFontMetricsF(font(11)).horizontalAdvance, texts), default=0)

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((minVal, maxVal))
        is_left = self.orientation == "left"
        # Sizes come from the geometry: `size` is in device pixels, which differ in a PDF and an image.
        length = max(self.linkedView().height() if is_left else self.linkedView().width(), 1)
        per_pixel = (high - low) / length or 1
        if self._is_log:
            return [(1, _log_ticks(low, high, per_pixel * LOG_ROOM))]
        if self._categories:
            room = 9.5 if is_left else min(8 * max(map(len, self._categories)) + 4, 36)
            spacing: float = math.ceil(per_pixel * room)
            low, high = max(low, 0), min(high, len(self._categories) - 1)
        else:
            digits = len(f"{max(abs(low), abs(high)):,.0f}")
            least = per_pixel * (22 if is_left else 36 + 6 * min(digits, 10))
            power = 10 ** math.floor(math.log10(least))
            rounds = [power * factor for factor in (0.2, 0.5, 1, 2, 5, 10)]
            # A scale needs two ticks, even if they must stand a little close.
            widest = max(each for each in rounds if each <= (high - low) / 2 or each == rounds[0])
            spacing = min(next(each for each in rounds if each >= least), widest)
            if not is_left:
                spacing = self._closer(spacing, rounds, low, high, per_pixel)
            spacing = max(spacing, self._is_whole)
        steps = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
        ticks = [step * spacing for step in steps]
        if self._missing:
            middle = sum(self._missing) / 2
            last = min(self._missing[0], middle - MISSING_ROOM * per_pixel)
            ticks = [each for each in ticks if each <= last]
            ticks += [middle] if low < middle < high else []
        return [(spacing, ticks)]

    def _closer(
        self, spacing: float, rounds: list[float], low: float, high: float, per_pixel: float
    ) -> float:
        """The next finer spacing, where this one gives few ticks and the labels have room."""
        high = min(high, self._missing[0]) if self._missing else high
        finer = max((each for each in rounds if each < spacing), default=spacing)
        if math.floor(high / spacing) - math.ceil(low / spacing) + 1 >= FEWEST_TICKS:
            return spacing
        ends = [math.ceil(low / finer) * finer, math.floor(high / finer) * finer]
        width = max(map(QFontMetricsF(font(11)).horizontalAdvance, self.tickStrings(ends, 1, finer)))
        return finer if finer >= per_pixel * (width + LEAST_SPACE) else spacing

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self._categories:
            across = self.width() * spacing / (abs(self.range[1] - self.range[0]) or 1)
            room = self.width() - 6 if self.orientation == "left" else across - 4
            return [shortened(self._categories[round(v)], font(11), room) for v in values]
        if self._is_log:
            return [f"{10.0 ** min(value, 300):,.6g}".replace("-", "−") for value in values]
        decimals = max(-math.floor(math.log10(spacing) + 1e-9), 0)
        # A year is written without a thousands mark.
        grouping = "," if max(map(abs, values), default=0) >= 10_000 else ""
        style = f"{grouping}.{decimals}f" if 1e-5 <= spacing < 1e7 else ".4g"
        last = self._missing[0] if self._missing else math.inf
        return [MISSING_TICK if value > last else format(value, style).replace("-", "−") for value in values]

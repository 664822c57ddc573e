"""An averaged beat: its sites overlaid, laid out on the grid, as delays, and as a field map."""

from functools import cached_property

import numpy as np
from contourpy import contour_generator

from skt_desktop.cardiac import waves
from skt_desktop.cardiac.layout import Layout, usual_layout
from skt_desktop.cardiac.maps import FieldMap, Mapper
from skt_desktop.cardiac.records import Average, Window
from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Cells, Colour, Cursor, Line, Links, Mark, Scale, Tags, Traces
from skt_desktop.core.text import significant
from skt_desktop.reporting.recordings.sites import sites_figure
from skt_desktop.reporting.recordings.traces import with_unit

WINDOW_NAMES = {"t3_ms": "T3", "peak_ms": "T peak", "t4_ms": "T4"}
MAP_KEY = "map"
SHOWN_MS = (-240, 620)
CELL_STEP, ARROW_STEP = 2, 10
CONTOURS = np.array([-0.8, -0.6, -0.4, -0.2, 0.2, 0.4, 0.6, 0.8])
FAINTEST_SHARE = 0.05
"""Of the QRS's field. A weaker one stays pale, so that noise does not look like a map."""


class BeatView:
    """Marks that no cursor moves are made once, so that a drag redraws only the rest."""

    def __init__(self, average: Average, layout: Layout, subtitle: str) -> None:
        self.average, self._subtitle = average, subtitle
        is_placed = layout.is_measured and layout.places.keys() >= set(average.sites)
        self._layout = layout = layout if is_placed else usual_layout(average.sites)
        self._live = np.flatnonzero(~np.isnan(average.values[:, 0]))
        self._names = tuple(average.sites[row] for row in self._live)
        self.mapper = Mapper.of(average, layout)

    @cached_property
    def _overlaid(self) -> tuple[Mark, ...]:
        times, values = self.average.times_ms, self.average.values[self._live].astype(float)
        sites = Traces(key="sites", label="Each site", x=times, y=values, names=self._names)
        rms = Line(key="rms", label="RMS over the sites", colour=Colour.INK, x=times, y=waves.rms(values))
        return (sites, rms) if len(values) > 1 else (sites,)

    def overlaid(self, window: Window | None, map_ms: float | None) -> Figure:
        cursors = [
            Cursor(key=key, name=name, colour=Colour.EVENT, x=getattr(window, key))
            for key, name in WINDOW_NAMES.items()
            if window
        ]
        if self.mapper and map_ms is not None:
            cursors.append(Cursor(key=MAP_KEY, name="Map", colour=Colour.NON_EVENT, x=map_ms, is_low=True))
        # The cursors' flags need room above the T wave.
        low, high = np.nanmin(self.average.values), np.nanmax(self.average.values)
        t_wave = np.nanmax(self.average.values[:, self.average.place(self.average.st_ms) :])
        y = Axis(with_unit("Amplitude", self.average.unit), covers=(float(t_wave + 0.3 * (high - low)),))
        return Figure(
            "Averaged beat", self._subtitle, Axis("Time from R (ms)"), y, (*self._overlaid, *cursors)
        )

    @cached_property
    def on_grid(self) -> Figure:
        average, layout = self.average, self._layout
        part = slice(average.place(SHOWN_MS[0]), average.place(SHOWN_MS[1]) + 1, 2)
        rows = self._live
        values, pitch = average.values[rows, part].astype(float), layout.pitch
        reach, times = float(np.abs(values).max(initial=0)) or 1, average.times_ms[part]
        x, y = (
            np.array([layout.places[average.sites[row]] for row in rows], dtype=float)
            .reshape(-1, 2)
            .T[..., None]
        )
        x, y = x + 0.9 * pitch * np.linspace(-0.5, 0.5, len(times)), y + 0.55 * pitch * values / reach
        corners = np.array([*layout.places.values()]) + pitch * np.array([0.32, 0.26])
        marks = (
            Tags(
                key="names", colour=Colour.GUIDE, x=corners[:, 0], y=corners[:, 1], names=tuple(layout.places)
            ),
            Traces(key="sites", x=x, y=y, names=self._names),
        )
        note = (
            f"From {times[0]:.0f} to {times[-1]:.0f} ms, on one scale: the tallest reaches "
            f"{significant(reach, 2)} {average.unit}".replace("-", "−").strip()
        )
        across = Axis("", covers=(corners[:, 0].max() + 0.15 * pitch,), is_hidden=True)
        title = "Sensor grid" if layout.is_measured else "Each site"
        return Figure(title, self._subtitle, across, Axis("", is_hidden=True), marks, note=f"{note}.")

    def delays(self, window: Window | None) -> Figure:
        title = "Delays"
        if window is None:
            return Figure(title, self._subtitle, Axis(""), Axis(""), (), empty_text="No T wave was measured.")
        delays = waves.site_features(self.average, window)[0]
        reach = 10 * float(np.ceil(np.nanmax(np.abs(delays), initial=1) / 10))
        values, scale = (
            dict(zip(self.average.sites, delays.tolist(), strict=True)),
            Scale(-reach, reach, 0, unit=" ms"),
        )
        note = "An empty site is dead, or too weak to have a peak." * bool(np.isnan(delays).any())
        return sites_figure(
            title, self._subtitle, self._layout, values, "delay from the T peak", scale, note=note
        )

    def field(self, time_ms: float) -> Figure:
        assert self.mapper is not None
        found, pitch = self.mapper.at(self.average.place(time_ms)), self._layout.pitch
        top = float(np.nanmax(np.abs(found.values)))
        limit = max(top, FAINTEST_SHARE * float(np.nanmax(np.abs(self.average.values))))
        cells, poles = slice(None, None, CELL_STEP), np.array([found.negative, found.positive])
        label = with_unit("field", self.average.unit)
        marks: tuple[Mark, ...] = (
            Cells(
                key="field",
                label=label,
                x=found.x[cells],
                y=found.y[cells],
                values=found.values[cells, cells],
                signed=True,
                limit=limit,
                blank="no sensor near",
            ),
            _contours(found, limit),
            _arrows(found, pitch * top / (limit or 1)),
            Tags(
                key="poles", colour=Colour.INK, x=poles[:, 0], y=poles[:, 1], names=("−", "+"), is_strong=True
            ),
        )
        caption = (
            f"{time_ms:.0f} ms: angle {found.angle_deg:.0f}°, poles {found.pole_distance_cm:.1f} cm apart"
        )
        caption = caption.replace("cm apart", "cm or more apart") if found.has_pole_at_edge else caption
        if top < limit:
            marks, caption = marks[:-1], f"{time_ms:.0f} ms: too faint for poles"
        x, y = Axis("To the patient’s left (cm)"), Axis("To the head (cm)")
        return Figure("Field map", self._subtitle, x, y, marks, caption=caption.replace("-", "−"), aspect=1)


def _contours(found: FieldMap, limit: float) -> Traces:
    generator = contour_generator(
        found.x, found.y, np.ma.masked_invalid(found.values.T), line_type="Separate"
    )
    parts: list[Floats] = [np.full((1, 2), np.nan)]
    for lines in generator.multi_lines(limit * CONTOURS):
        parts += [part for line in lines for part in (np.asarray(line), parts[0])]
    x, y = np.concatenate(parts).T
    return Traces(key="contours", colour=Colour.GUIDE, x=x, y=y[None])


def _arrows(found: FieldMap, length_cm: float) -> Links:
    at = slice(ARROW_STEP // 2, None, ARROW_STEP)
    x, y = (each.ravel() for each in np.meshgrid(found.x[at], found.y[at], indexing="ij"))
    along_x, along_y = (np.nan_to_num(each[at, at]).ravel() for each in found.currents)
    sizes = np.hypot(along_x, along_y)
    longest = min(length_cm, 0.9 * ARROW_STEP * min(found.x[1] - found.x[0], found.y[1] - found.y[0]))
    seen, halves = sizes > 0.1 * sizes.max(), np.array([-0.5, 0.5]) * longest / (sizes.max() or 1)
    x, y = (place[seen, None] + step[seen, None] * halves for place, step in ((x, along_x), (y, along_y)))
    return Links(key="currents", label="Arrows: current", colour=Colour.INK, x=x, y=y, has_heads=True)

"""A kernel component's contour lines, where there are just two inputs."""

from typing import Any

import numpy as np
from contourpy import contour_generator

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Colour, Links, Tint
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Figures, Paragraph, Section
from skt_desktop.learners.exploring.base import some_rows
from skt_desktop.reporting.exploring.explored import Explored
from skt_desktop.reporting.exploring.plane import MOST_POINTS, cloud_of, coloured_by

GRID_POINTS = 50
LEVELS = 9


def contour_sections(
    explored: Explored, shown: list[int], tint: Tint | None, monitor: Monitor
) -> list[Section]:
    scene = explored.scene
    if scene.space.levels != ("", ""):
        return []
    sides = np.linspace(scene.X.min(axis=0), scene.X.max(axis=0), GRID_POINTS)
    grid = np.stack(np.meshgrid(*sides.T), axis=-1).reshape(-1, 2)
    heights = explored.model.project(grid, monitor).T.reshape(-1, GRID_POINTS, GRID_POINTS)
    points = some_rows(len(scene.X), MOST_POINTS)
    cloud = cloud_of(scene, scene.space.in_units(scene.X[points]), points, tint)
    figures = tuple(
        Figure(
            f"Contours of {explored.components.names[k]}",
            coloured_by(scene, tint),
            Axis(scene.captions[0]),
            Axis(scene.captions[1]),
            (cloud, _lines(scene.space.in_units(sides), heights[k])),
        )
        for k in shown
        if k < len(heights)
    )
    text = "Patients on the same line have the same value of that component."
    return [Section("Contours", (Paragraph(text), Figures(figures)))]


def _lines(sides: Floats, heights: Floats) -> Links:
    generator: Any = contour_generator(sides[:, 0], sides[:, 1], heights, line_type="Separate")
    levels = np.linspace(heights.min(), heights.max(), LEVELS + 2)[1:-1]
    pieces = [
        np.stack([line[:-1], line[1:]], axis=1) for own in generator.multi_lines(levels) for line in own
    ]
    ends = np.concatenate([np.empty((0, 2, 2)), *pieces])
    return Links(key="contours", x=ends[..., 0], y=ends[..., 1], colour=Colour.GUIDE)

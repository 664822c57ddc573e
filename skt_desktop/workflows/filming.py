"""Turns a method's steps into frames, which are shown as they come and kept to be played again."""

from dataclasses import replace
from typing import Any

from skt_desktop.core.figures import Figure
from skt_desktop.core.marks import Cloud
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.exploring.base import Step, some_rows
from skt_desktop.learners.exploring.lloyd import rough_power
from skt_desktop.learners.exploring.minkowski import nearest
from skt_desktop.reporting.exploring import clusters, maps
from skt_desktop.reporting.exploring.plane import MOST_POINTS_LIVE, Frame, plane_figure
from skt_desktop.reporting.exploring.scene import Components, Scene
from skt_desktop.reporting.exploring.tints import cluster_tint, column_tint

MOST_KEPT = 120
MOST_CELLS = 300_000


class Camera:
    """Give the method `monitor`. Its last run of steps, thinned evenly, is then in `frames`."""

    def __init__(
        self, scene: Scene, plane: Components, colour: str | None, p: float, monitor: Monitor
    ) -> None:
        self._scene, self._plane, self._p, self._watcher = scene, plane, rough_power(p), monitor
        most = min(MOST_POINTS_LIVE, max(MOST_CELLS // scene.points.shape[1], 100))
        self._points = scene.points[some_rows(len(scene.points), most)]
        self._backdrop = plane_figure(maps.TITLE, scene, plane, (0, 1), column_tint(scene, colour), most)
        self.frames: list[Frame] = []
        self._seen, self._every = 0, 1
        self.monitor = replace(monitor, on_partial=monitor.on_partial and self._take)

    def _take(self, step: Any) -> None:
        if not step.number:
            self.frames, self._seen, self._every = [], 0, 1
        linked = self.frames[0].linked if self.frames else step.linked
        backdrop = self._clustered(step) if linked is None else self._backdrop
        frame = Frame(
            backdrop, self._plane.place(step.places)[:, :2], linked, self._scene.subtitle(step.caption)
        )
        if not self._seen % self._every:
            self.frames.append(frame)
        if len(self.frames) > MOST_KEPT:
            self.frames, self._every = self.frames[::2], 2 * self._every
        self._seen += 1
        self._watcher.publish(lambda: frame)

    def _clustered(self, step: Step) -> Figure:
        (cloud,) = self._backdrop.marks
        assert isinstance(cloud, Cloud)
        tint = cluster_tint(nearest(self._points, step.places, self._p), len(step.places))
        return replace(self._backdrop, title=clusters.TITLE, marks=(replace(cloud, tint=tint),))

"""The points on two components, and on them a method's centres or grid, at rest or on the move."""

from dataclasses import dataclass, replace

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import Cloud, Colour, Links, Mark, Points, Tint
from skt_desktop.core.text import percent
from skt_desktop.learners.exploring.base import some_rows
from skt_desktop.reporting.exploring.scene import Components, Scene

MOST_POINTS = 200_000
MOST_POINTS_LIVE = 1_500


def component_axis(components: Components, k: int) -> Axis:
    if k >= len(components.model.outputs_):
        return Axis("There is no second component")
    return Axis(f"{components.names[k]} ({percent(components.shares[k])} of the variance)")


def cloud_of(scene: Scene, places: Floats, points: Integers, tint: Tint | None) -> Cloud:
    """`places` are those of the `points` alone, and the `tint` is for all."""
    return Cloud(
        key=f"{scene.noun}s",
        x=places[:, 0],
        y=places[:, 1],
        rows=None if scene.rows is None else scene.rows[points],
        names=tuple(scene.names[j] for j in points) if scene.by_columns else (),
        tint=tint and tint.among(points),
    )


def coloured_by(scene: Scene, tint: Tint | None) -> str:
    return scene.subtitle(f"Coloured by {tint.label}" if tint else f"{len(scene.points):,} {scene.noun}s")


def plane_figure(
    title: str,
    scene: Scene,
    components: Components,
    pair: tuple[int, int],
    tint: Tint | None,
    most: int = MOST_POINTS,
) -> Figure:
    points = some_rows(len(components.scores), most)
    cloud = cloud_of(scene, components.scores[:, list(pair)][points], points, tint)
    note = f"{most:,} of the {len(components.scores):,} are drawn." * (len(points) < len(components.scores))
    across, up = (component_axis(components, k) for k in pair)
    return Figure(title, coloured_by(scene, tint), across, up, (cloud,), note=note)


@dataclass(frozen=True, eq=False)
class Frame:
    """The centres or nodes on the `backdrop`, as (places, 2). Nodes have the pairs that are `linked`."""

    backdrop: Figure
    places: Floats
    linked: Integers | None = None
    caption: str = ""

    def figure(self) -> Figure:
        x, y = self.places.T
        mark: Mark = Points(key="centres", x=x, y=y, shape="centre")
        if self.linked is not None:
            mark = Links(key="grid", x=x[self.linked], y=y[self.linked], colour=Colour.GUIDE)
        subtitle = self.caption or self.backdrop.subtitle
        return replace(self.backdrop, marks=(*self.backdrop.marks, mark), subtitle=subtitle)

    def nearer(self, later: Frame, share: float) -> Frame:
        """That share of the way to a later one."""
        if later.places.shape != self.places.shape:
            return later
        return replace(later, places=self.places + share * (later.places - self.places))

"""The views of a self-organising map."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.figures import Axis, Figure
from skt_desktop.core.marks import HEXAGON_ROWS_APART, ClassColour, Colour, Nodes, Paint, Scale
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.report import Figures, Paragraph, Section, Table
from skt_desktop.core.text import counted, listed, percent, significant
from skt_desktop.reporting.document import rest_in
from skt_desktop.reporting.exploring.explored import Explored, View, Viewing
from skt_desktop.reporting.exploring.plane import Frame, plane_figure
from skt_desktop.reporting.exploring.tints import column_tint

TITLE = "The grid on the PCA plane"
DISTANCES, HITS = "Neighbour distances", "Hit counts"
SMOOTHING = 0.7
"""In nodes. A node's own few patients would give a rate that is mostly chance."""
DISTANCE_COLOUR = 7
PATCHY = 0.25
"""A topographic error past which the planes look speckled."""
MOST_PLANES = 24
MOST_NODES_LISTED = 60


class Atlas:
    """Draws each view of one map."""

    def __init__(self, explored: Explored) -> None:
        self._scene, self._model = scene, model = explored.scene, explored.model
        self._lattice = model.lattice_
        self.hits = np.bincount(model.labels_, minlength=len(self._lattice))
        self._details = [
            f"Node {k + 1}: {counted(hits, scene.noun)}" for k, hits in enumerate(self.hits.tolist())
        ]
        self.members: dict[int, list[str]] = {}
        for name, node in zip(scene.names, model.labels_.tolist(), strict=True) if scene.by_columns else ():
            self.members.setdefault(node, []).append(name)
        for node, names in self.members.items():
            self._details[node] += f"\n{listed(names, 12, '')}"

    @cached_property
    def _weights(self) -> Floats:
        return self._scene.space.in_units(self._model.nodes_)

    def outcome_views(self) -> dict[str, Callable[[], Figure]]:
        outcome = None if self._scene.by_columns else self._scene.outcome
        if outcome is None:
            return {}
        kind = "Rate" if outcome.target.levels else "Mean"
        return {
            f"{kind} of {name}": partial(self._outcome, f"Outcome {kind.lower()}", name, values, k)
            for k, (name, values) in enumerate(outcome.measures())
        }

    def plane_views(self) -> dict[str, Callable[[], Figure]]:
        names = () if self._scene.by_columns else self._scene.names
        return {f"Plane of {name}": partial(self._plane, j) for j, name in enumerate(names)}

    def distances(self) -> Figure:
        values = self._model.u_matrix_
        scale = Scale(values.min(), values.max())
        return self._figure(
            DISTANCES, "U-matrix", "mean distance to the next nodes", values, scale, DISTANCE_COLOUR
        )

    def counts(self) -> Figure:
        noun, values = f"{self._scene.noun}s", np.where(self.hits > 0, self.hits, np.nan)
        return self._figure(HITS, f"{self.hits.sum():,} {noun}", noun, values, Scale(0, int(self.hits.max())))

    def smoothed(self, values: Floats) -> Floats:
        """Their mean around each node, or NaN at one that has none of its own."""
        known = ~np.isnan(values)
        homes, pulls = (
            self._model.labels_[known],
            np.exp(np.maximum(self._lattice.squares() / -(2 * SMOOTHING**2), -50)),
        )
        sums, counts = (np.bincount(homes, each, len(self.hits)) for each in (values[known], None))
        return np.where(counts > 0, pulls @ sums / (pulls @ counts), np.nan)

    def _outcome(self, title: str, name: str, values: Floats, position: int) -> Figure:
        assert self._scene.outcome is not None
        target = self._scene.outcome.target
        means, label = self.smoothed(values), "smoothed over neighbours"
        if not target.levels:
            return self._figure(
                title, name, label, means, Scale(float(np.nanmin(means)), float(np.nanmax(means)))
            )
        if target.classes:
            return self._figure(
                title, name, label, 100 * means, Scale(0, 100, unit="%"), ClassColour(position)
            )
        rate = float(np.nanmean(values))
        scale = Scale(0, 100, middle=100 * rate, unit="%")
        return self._figure(title, name, f"smoothed; grey is the overall {percent(rate)}", 100 * means, scale)

    def _plane(self, column: int) -> Figure:
        scene, space = self._scene, self._scene.space
        values = self._weights[:, column]
        if space.levels[column]:
            values, scale = 100 * values.clip(0, 1), Scale(0, 100, is_vivid=True, unit="%")
        else:
            scale = Scale(values.min(), values.max(), is_vivid=True)
        label = "share at the node" if space.levels[column] else "value at the node"
        return self._figure(scene.captions[column], "Plane", label, values, scale)

    def _figure(
        self,
        title: str,
        subtitle: str,
        label: str,
        values: Floats,
        scale: Scale,
        colour: Paint = Colour.MODEL,
    ) -> Figure:
        lattice = self._lattice
        nodes = Nodes(
            key="nodes",
            label=label,
            colour=colour,
            x=lattice.places[:, 0] + 1,
            y=np.arange(len(lattice)) // lattice.width + 1.0,
            values=values,
            scale=scale,
            is_hexagonal=lattice.is_hexagonal,
            details=tuple(self._details),
            homes=self._model.labels_,
            rows=self._scene.rows,
        )
        across, up = Axis("Map column", is_whole=True), Axis("Map row", is_whole=True)
        aspect = HEXAGON_ROWS_APART if lattice.is_hexagonal else 1
        return Figure(title, self._scene.subtitle(subtitle), across, up, (nodes,), aspect=aspect)


def map_view(explored: Explored, viewing: Viewing, monitor: Monitor) -> View:
    scene, model, atlas = explored.scene, explored.model, Atlas(explored)
    pair, lattice = (viewing.across, viewing.up), model.lattice_
    backdrop = plane_figure(TITLE, scene, explored.components, pair, column_tint(scene, viewing.colour))
    grid = Frame(backdrop, explored.components.place(model.nodes_)[:, pair], lattice.sides).figure()
    general, planes = (
        {**atlas.outcome_views(), DISTANCES: atlas.distances, HITS: atlas.counts},
        atlas.plane_views(),
    )
    views = general | planes
    chosen = viewing.map if viewing.map in views else next(iter(views))
    guide = (
        f"Ridges of full colour in the neighbour distances part groups of {scene.noun}s, and the basins "
        "between them are the groups. A small grey node holds none."
    )
    if model.topographic_error_ > PATCHY and not model.radius:
        guide += " This map follows the data closely. For a smoother one, set the last radius to about 1."
    others = tuple(draw() for name, draw in general.items() if name != chosen)
    sections = [Section("The map", (Paragraph(guide), Figures(others)))]
    sections.append(
        _members_section(atlas, lattice.width)
        if scene.by_columns
        else _planes_section(explored, atlas, monitor)
    )
    text = (
        f"A map of {lattice.width} × {lattice.height} nodes holds {counted(len(scene.points), scene.noun)}. "
        f"Its quantisation error is {significant(model.quantisation_error_)}, the mean distance to a node. "
        f"Its topographic error is {percent(model.topographic_error_)}, the share whose two best nodes do "
        "not touch."
    )
    text += f" With more nodes than {scene.noun}s, those errors mean little." * (
        len(lattice) > len(scene.points)
    )
    return View(text, (grid, views[chosen]()), tuple(sections), tuple(views))


def _planes_section(explored: Explored, atlas: Atlas, monitor: Monitor) -> Section:
    draws, space = list(atlas.plane_views().values()), explored.scene.space
    spreads = atlas.hits @ (explored.model.nodes_ * space.scales / space.spreads) ** 2
    figures = []
    for j in np.sort(np.argsort(-spreads, kind="stable")[:MOST_PLANES]):
        monitor.check()
        figures.append(draws[j]())
    text = "Each predictor’s value across the map. Planes that look alike belong to correlated predictors."
    if len(draws) > MOST_PLANES:
        text += (
            f" These are the {MOST_PLANES} of {len(draws):,} that the map follows most closely. In SKT, any "
            "other can be chosen under Map, and all can be exported as nodes.csv."
        )
    return Section("Planes", (Paragraph(text), Figures(tuple(figures))))


def _members_section(atlas: Atlas, width: int) -> Section:
    fullest = sorted(sorted(atlas.members, key=lambda node: -atlas.hits[node])[:MOST_NODES_LISTED])
    rows = tuple(
        (str(node + 1), str(node // width + 1), str(node % width + 1), listed(atlas.members[node], 20, ""))
        for node in fullest
    )
    text = "Columns on the same node, or on nodes nearby, rise and fall together."
    text += f" These are the fullest nodes. {rest_in('columns.csv')}" * (len(atlas.members) > len(fullest))
    return Section("The nodes", (Paragraph(text), Table(("Node", "Map row", "Map column", "Columns"), rows)))

"""Exploring the data by one method, and looking at the result in another way."""

from dataclasses import replace
from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.groups import count_groups
from skt_desktop.core.libraries import metrics
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import checked_in_force, own_values
from skt_desktop.learners.exploring.base import some_rows
from skt_desktop.learners.exploring.kernel_pca import KernelPca
from skt_desktop.learners.exploring.kmeans import KMeans
from skt_desktop.learners.exploring.minkowski import distances, nearest
from skt_desktop.learners.exploring.pca import Pca
from skt_desktop.learners.exploring.registry import METHODS
from skt_desktop.reporting.exploring.document import view_of
from skt_desktop.reporting.exploring.explored import NO_COLOUR, Explored, Silhouettes, Viewing
from skt_desktop.reporting.exploring.parting import MOST_DISCRIMINATED
from skt_desktop.reporting.exploring.scene import Components, Scene
from skt_desktop.validation.separation import Separation, judged_rows, separation
from skt_desktop.workflows.filming import Camera
from skt_desktop.workflows.project import Exploration, Request
from skt_desktop.workflows.staging import stage, with_columns_as_points
from skt_desktop.workflows.threads import leave_a_core_free

AS_USUAL = Viewing()
PLANE_COMPONENTS = 10
MOST_SILHOUETTES = 2_500
SILHOUETTE_CELLS: dict[float, float] = {1: 1e9, 2: 1e10}
"""How many differences may go into the silhouettes, by p. Any other p costs more again."""
OTHER_SILHOUETTE_CELLS = 1e8


def checked_exploring(request: Request) -> dict[str, Any]:
    return checked_in_force(METHODS[request.exploring.method].declaration, request.exploring.values, None)


def explore(
    request: Request,
    viewing: Viewing = AS_USUAL,
    earlier: Exploration | None = None,
    monitor: Monitor = UNWATCHED,
) -> Exploration:
    """A method that groups publishes a `Frame` at each step. It reuses what it can of the `earlier`."""
    monitor.report(0, "Preparing")
    leave_a_core_free()
    method, settings = METHODS[request.exploring.method], checked_exploring(request)
    known = earlier.explored if earlier and _has_same_points(earlier, request) else None
    is_scaled = settings["scaling"] != "none"
    scene = known.scene if known else stage(request.dataset, request.roles, monitor, is_scaled=is_scaled)
    if settings.get("group") == "columns" and not scene.by_columns:
        scene = with_columns_as_points(scene)
    model, values = method.estimator(**own_values(method.estimator, settings)), request.exploring.values
    if isinstance(model, Pca | KernelPca):
        components = _components(model, scene, monitor.part(0.05, 0.8))
        discriminants = known.discriminants if known else _discriminants(scene, monitor.part(0.8, 1))
        explored = Explored(scene, method, values, model, components, discriminants)
        return _seen(request, explored, viewing, monitor)
    plane = _components(Pca(n_components=PLANE_COMPONENTS), scene, monitor.part(0.05, 0.1))
    camera = Camera(scene, plane, _known_colour(viewing, scene), settings["p"], monitor)
    patients = np.arange(len(scene.points)) if scene.by_columns else scene.patients
    model.learn(scene.points, patients, camera.monitor.part(0.1, 0.9))
    monitor.report(0.9, "Measuring")
    explored = Explored(scene, method, values, model, plane)
    explored = _with_silhouettes(explored, monitor) if isinstance(model, KMeans) else explored
    return replace(_seen(request, explored, viewing, monitor), frames=tuple(camera.frames))


def look_again(exploration: Exploration, viewing: Viewing, monitor: Monitor = UNWATCHED) -> Exploration:
    return replace(
        _seen(exploration.request, exploration.explored, viewing, monitor), frames=exploration.frames
    )


def _seen(request: Request, explored: Explored, viewing: Viewing, monitor: Monitor) -> Exploration:
    viewing = settled_viewing(viewing, explored)
    return Exploration(request, explored, viewing, view_of(explored, viewing, monitor))


def settled_viewing(viewing: Viewing, explored: Explored) -> Viewing:
    """Without a column or a component that is no longer there."""
    if max(viewing.across, viewing.up) >= len(explored.components.names):
        viewing = replace(viewing, across=0, up=1)
    return replace(viewing, colour=_known_colour(viewing, explored.scene))


def _known_colour(viewing: Viewing, scene: Scene) -> str | None:
    return viewing.colour if viewing.colour == NO_COLOUR or viewing.colour in scene.dataset.columns else None


def _has_same_points(earlier: Exploration, request: Request) -> bool:
    def source(each: Request) -> tuple[object, ...]:
        values = each.exploring.values
        return each.dataset, each.roles, each.exploring.method, values["scaling"], values.get("group")

    return source(earlier.request) == source(request)


def _components(model: Pca | KernelPca, scene: Scene, monitor: Monitor) -> Components:
    model.learn(scene.points, scene.patients, monitor.part(0, 0.7))
    return Components.of(model, model.training_scores(scene.points, monitor))


def _discriminants(scene: Scene, monitor: Monitor) -> Separation | None:
    if scene.outcome is None or not scene.outcome.target.levels:
        return None
    X = scene.X if scene.X.shape[1] <= MOST_DISCRIMINATED else _components(Pca(), scene, monitor).scores
    monitor.report(0.7, "Comparing with LDA")
    y, classes = scene.outcome.y, len(scene.outcome.target.levels)
    return separation(X, y, classes, judged_rows(y, scene.patients, X.shape[1]), monitor)


def _with_silhouettes(explored: Explored, monitor: Monitor) -> Explored:
    X, model = explored.scene.points, explored.model
    affordable = int(np.sqrt(SILHOUETTE_CELLS.get(model.p, OTHER_SILHOUETTE_CELLS) / X.shape[1]))
    points = some_rows(len(X), min(MOST_SILHOUETTES, affordable))
    some = X[points]
    apart = distances(some, some, model.p, monitor)
    np.fill_diagonal(apart, 0)

    def values_for(labels: Integers) -> Floats:
        monitor.check()
        if not 1 < count_groups(labels) < len(labels):
            return np.full(len(labels), np.nan)
        return metrics.silhouette_samples(apart, labels, metric="precomputed")

    values, tried = values_for(model.labels_[points]), model.search_.centres if model.search_ else ()
    by_count = [
        (values if len(each) == model.n_clusters_ else values_for(nearest(some, each, model.p))).mean()
        for each in tried
    ]
    own = None if np.isnan(values).any() else Silhouettes(points, values)
    return replace(explored, silhouettes=own, mean_silhouettes=tuple(by_count))

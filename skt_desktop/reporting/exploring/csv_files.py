"""What exploring found, as the tables that are exported as CSV."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.marks import Columns
from skt_desktop.learners.exploring.kmeans import KMeans
from skt_desktop.learners.exploring.minkowski import centres_of
from skt_desktop.learners.exploring.pca import Pca
from skt_desktop.learners.exploring.som import Som
from skt_desktop.reporting.exploring.explored import Explored
from skt_desktop.reporting.exploring.maps import Atlas
from skt_desktop.reporting.exploring.profiles import mean_places, outcome_means

PLANE_COMPONENTS = 2


def _groups(explored: Explored) -> dict[str, Any]:
    """Each point's cluster or node."""
    model = explored.model
    if isinstance(model, Som):
        row, column = np.divmod(model.labels_, model.lattice_.width)
        return {
            "node": model.labels_ + 1,
            "map_row": row + 1,
            "map_column": column + 1,
            "distance": model.distances_,
        }
    silhouettes = np.full(len(model.labels_), np.nan)
    if explored.silhouettes:
        silhouettes[explored.silhouettes.points] = explored.silhouettes.values
    return {"cluster": model.labels_ + 1, "distance": model.distances_, "silhouette": silhouettes}


def _places(explored: Explored) -> dict[str, Any]:
    components = explored.components
    if not explored.method.groups:
        return dict(zip(explored.model.outputs_, components.scores.T, strict=False))
    return _groups(explored) | dict(
        zip(components.names[:PLANE_COMPONENTS], components.scores.T, strict=False)
    )


def _scores(explored: Explored) -> pd.DataFrame:
    """Where columns were grouped, a row has its mean over each group's columns."""
    scene = explored.scene
    if scene.by_columns:
        groups, labels = np.unique(explored.model.labels_, return_inverse=True)
        noun = "node" if isinstance(explored.model, Som) else "cluster"
        means = centres_of(scene.X.T, labels, len(groups), 2)
        own = {f"{noun} {k + 1}": values for k, values in zip(groups, means, strict=True)}
    else:
        own = _places(explored)
    table = pd.DataFrame({"row": scene.dataset.rows + 1, **own})
    if scene.outcome:
        levels, y = scene.outcome.target.levels, scene.outcome.y
        table["outcome"] = (
            np.array([*levels, None])[np.nan_to_num(y, nan=-1).astype(np.intp)] if levels else y
        )
    return table


def _columns(explored: Explored) -> pd.DataFrame:
    scene = explored.scene
    return pd.DataFrame({"column": scene.names, **_places(explored)} if scene.by_columns else {})


def _components(explored: Explored) -> pd.DataFrame:
    if explored.method.groups:
        return pd.DataFrame()
    model, shares = explored.model, explored.model.explained_variance_ratio_
    columns = {
        "variance": model.explained_variance_,
        "sd": np.sqrt(model.explained_variance_),
        "share": shares,
    }
    return pd.DataFrame({"component": model.outputs_, **columns, "running_total": shares.cumsum()})


def _loadings(explored: Explored) -> pd.DataFrame:
    if not isinstance(model := explored.model, Pca):
        return pd.DataFrame()
    index = pd.MultiIndex.from_product([model.outputs_, explored.scene.names], names=["component", "column"])
    return pd.DataFrame(
        {"loading": model.loadings_.ravel(), "weight": model.components_.ravel()}, index
    ).reset_index()


def _outcome_columns(explored: Explored, count: int) -> dict[str, Any]:
    return {
        f"{part}: {name}": values
        for name, means in outcome_means(explored.scene, explored.model.labels_, count).items()
        for part, values in [("mean", means.values), ("low", means.low), ("high", means.high)]
    }


def _clusters(explored: Explored) -> pd.DataFrame:
    if not isinstance(model := explored.model, KMeans):
        return pd.DataFrame()
    own = {"cluster": np.arange(model.n_clusters_) + 1, "size": np.bincount(model.labels_)}
    return pd.DataFrame(own | _outcome_columns(explored, model.n_clusters_))


def _profiles(explored: Explored) -> pd.DataFrame:
    scene, model = explored.scene, explored.model
    if not isinstance(model, KMeans) or scene.by_columns:
        return pd.DataFrame()
    places, space = mean_places(scene, model.labels_, model.n_clusters_), scene.space
    own = {
        "mean": space.in_units(places),
        "z": places * space.scales / space.spreads,
        "centre": space.in_units(model.centres_),
    }
    index = pd.MultiIndex.from_product([range(1, len(places) + 1), scene.names], names=["cluster", "column"])
    return pd.DataFrame({name: values.ravel() for name, values in own.items()}, index).reset_index()


def _choice(explored: Explored) -> pd.DataFrame:
    if not isinstance(explored.model, KMeans) or not (found := explored.model.search_):
        return pd.DataFrame()
    counts = np.arange(len(found.scores)) + 1
    return pd.DataFrame(
        {
            "k": counts,
            "criterion": found.criterion,
            "score": found.scores,
            "standard_error": found.errors,
            "mean_silhouette": explored.mean_silhouettes,
            "chosen": np.where(counts == found.chosen, "yes", "no"),
        }
    )


def _nodes(explored: Explored) -> pd.DataFrame:
    scene, model = explored.scene, explored.model
    if not isinstance(model, Som):
        return pd.DataFrame()
    atlas, nodes = Atlas(explored), np.arange(len(model.lattice_))
    row, column = np.divmod(nodes, model.lattice_.width)
    own: Columns = {"node": nodes + 1, "map_row": row + 1, "map_column": column + 1, "hits": atlas.hits}
    own |= {"neighbour_distance": model.u_matrix_, **_outcome_columns(explored, len(nodes))}
    if not scene.by_columns:
        own |= {
            f"smoothed: {name}": atlas.smoothed(y)
            for name, y in (scene.outcome.measures() if scene.outcome else ())
        }
        own |= {
            f"value: {name}": v
            for name, v in zip(scene.names, scene.space.in_units(model.nodes_).T, strict=True)
        }
    return pd.DataFrame(own)


EXPLORING_FILES: dict[str, Callable[[Explored], pd.DataFrame]] = {
    "scores.csv": _scores,
    "columns.csv": _columns,
    "components.csv": _components,
    "loadings.csv": _loadings,
    "clusters.csv": _clusters,
    "profiles.csv": _profiles,
    "choosing_k.csv": _choice,
    "nodes.csv": _nodes,
}
"""One that does not apply to the method is empty."""

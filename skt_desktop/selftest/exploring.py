"""The checks of the ways to explore, as the Explore tab or `skt explore` runs them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from skt_desktop.selftest import known
from skt_desktop.selftest.bench import Bench
from skt_desktop.selftest.check import Check
from skt_desktop.selftest.learning import ITERATED, ROUNDING
from skt_desktop.workflows.explore import explore
from skt_desktop.workflows.project import Exploration, Exploring, Request

IRIS_SDS = (1.7084, 0.9560, 0.3831, 0.1439)
BREAST_CANCER_SDS = (3.6444, 2.3857, 1.6787, 1.4074)
IRIS_CLUSTERS = (78.85144, 62, 50, 38)
PUBLISHED_PCA = "Published output of R’s prcomp"


def explored(bench: Bench, request: Request, method: str, **settings: Any) -> Exploration:
    return explore(replace(request, exploring=Exploring(method).having(settings)), monitor=bench.monitor)


def _model(bench: Bench, example: str, method: str, **settings: Any) -> Any:
    return explored(bench, bench.open(f"example:{example}"), method, **settings).explored.model


def _spreads(example: str, bench: Bench) -> Any:
    return np.sqrt(_model(bench, example, "pca").explained_variance_[:4])


def _kernel_variances(bench: Bench) -> Any:
    return _model(bench, "iris", "kernel-pca", width=2.0).explained_variance_[:3]


def _clusters(bench: Bench) -> list[float]:
    model = _model(bench, "iris", "kmeans", n_clusters=3, scaling="none", n_init=30)
    return [model.inertia_, *np.bincount(model.labels_)]


def _map_order(bench: Bench) -> float:
    """Doses and ages fill a square, so a map that has unfolded keeps the distances between the patients."""
    others = {*bench.cohort.dataset.columns} - {"dose", "age"}
    request = replace(bench.cohort, roles=bench.cohort.roles.leaving_out(others))
    model = explored(bench, request, "som", init="random", map_width=8, map_height=8).explored.model
    patients = np.column_stack([bench.column("dose"), bench.column("age")])
    pairs = np.triu_indices(len(patients), 1)
    apart = [
        np.linalg.norm(places[pairs[0]] - places[pairs[1]], axis=1)
        for places in (patients / patients.std(axis=0), model.lattice_.places[model.labels_])
    ]
    return float(np.corrcoef(apart)[0, 1])


CHECKS = (
    Check(
        "PCA: standard deviations on iris",
        PUBLISHED_PCA,
        IRIS_SDS,
        partial(_spreads, "iris"),
        ITERATED,
        covers="pca",
    ),
    Check(
        "PCA: standard deviations on breast cancer",
        PUBLISHED_PCA,
        BREAST_CANCER_SDS,
        partial(_spreads, "breast-cancer"),
        ITERATED,
    ),
    Check(
        "Kernel PCA: variances on iris",
        "R’s kernlab::kpca",
        known.KERNEL_PCA,
        _kernel_variances,
        ROUNDING,
        covers="kernel-pca",
    ),
    Check(
        "k-means: sum of squares and sizes on iris",
        "Published output of R’s kmeans",
        IRIS_CLUSTERS,
        _clusters,
        ITERATED,
        covers="kmeans",
    ),
    Check(
        "Self-organising map: correlation of grid and true distances",
        "The simulated truth, a flat square",
        (1,),
        _map_order,
        0.1,
        covers="som",
    ),
)

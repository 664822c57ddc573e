"""k-means as a scikit-learn estimator."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from sklearn.base import ClusterMixin

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.errors import SettingError
from skt_desktop.core.groups import number_groups
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import Choice, WholeNumber
from skt_desktop.learners.exploring.base import POWER, SEED, Explorer, some_rows
from skt_desktop.learners.exploring.choosing import CRITERIA, Search, search
from skt_desktop.learners.exploring.lloyd import (
    MOST_ROUNDS,
    ROWS_FOR_EACH_STRAY,
    Partition,
    best_of_starts,
    rough_power,
    settle,
)
from skt_desktop.learners.exploring.minkowski import distances, distances_to_own, nearest

MOST_CLUSTERS = 50
SEARCH_ROWS = 5000
"""Starts and K are compared on at most so many rows. The best then goes on with all of them."""


@dataclass(eq=False, repr=False)
class KMeans(ClusterMixin, Explorer):
    """Clusters of rows, each around the centre that minimises their summed |x - c|^p.

    `X` may hold numbers, text categories and gaps. After `fit`, `labels_` numbers the clusters from 0, the
    largest first. `cluster_centers_` is (`n_clusters_`, `columns_`) in the columns' own units, and
    `inertia_` the sum that was minimised. `search_` has the score of each K, where K was not given.
    `transform` gives each row's distance from each centre.
    """

    records = (Search,)

    n_clusters: Annotated[
        int | None,
        WholeNumber("Clusters K", "How many groups to find.", 1, MOST_CLUSTERS, automatic="Automatic"),
    ] = None
    criterion: Annotated[
        str,
        Choice(
            "Choose K by",
            "BIC weighs the fit against the number of clusters. Description length wants clusters that "
            "hardly overlap, and so finds fewer. Cross-validation asks what best describes other patients.",
            options=tuple(CRITERIA),
            captions=CRITERIA,
            only_if=("n_clusters", None),
        ),
    ] = "bic"
    max_clusters: Annotated[
        int,
        WholeNumber(
            "Most clusters",
            "The highest K to try.",
            2,
            MOST_CLUSTERS,
            advanced=True,
            only_if=("n_clusters", None),
        ),
    ] = 10
    p: Annotated[float, POWER] = 2
    init: Annotated[
        str,
        Choice(
            "Starts",
            "k-means++ spreads the first centres out, which usually finds better clusters.",
            options=("k-means++", "random"),
            advanced=True,
        ),
    ] = "k-means++"
    n_init: Annotated[
        int, WholeNumber("Restarts", "How many starts to try. The best is kept.", 1, 200, advanced=True)
    ] = 10
    random_state: Annotated[int, SEED] = 0

    def predict(self, X: Any) -> Integers:
        return nearest(self._places(X), self.centres_, self.p)

    def project(self, X: Floats) -> Floats:
        return distances(X, self.centres_, self.p)

    def learn(self, X: Floats, patients: Integers, monitor: Monitor) -> None:
        if (self.n_clusters or 1) > len(X):
            raise SettingError(
                f"There are only {len(X):,} to group, too few for K = {self.n_clusters}. Lower K."
            )
        X = np.ascontiguousarray(X)
        rows = some_rows(len(X), SEARCH_ROWS, self.random_state)
        self.search_: Search | None = None
        if self.n_clusters is None:
            arguments = self.criterion, self.max_clusters, self._cluster, self.random_state
            self.search_, best = search(
                X[rows], number_groups(patients[rows]), *arguments, monitor.part(0, 0.8)
            )
        else:
            monitor.report(0, "Trying starts")
            best = self._cluster(X[rows], self.n_clusters, monitor)
        monitor.report(0.8, "Settling the centres")
        centres, labels = self._finish(X, rows, best, monitor)

        sizes = np.bincount(labels, minlength=len(centres))
        order = np.argsort(-sizes, kind="stable")
        self.n_clusters_ = int(np.count_nonzero(sizes))
        self.centres_, self.labels_ = centres[order[: self.n_clusters_]], np.argsort(order)[labels]
        self.distances_ = distances_to_own(X, self.centres_, self.labels_, self.p)
        self.outputs_ = [f"Distance to cluster {k + 1}" for k in range(self.n_clusters_)]

    @property
    def cluster_centers_(self) -> Floats:
        return self.space_.in_units(self.centres_)

    @property
    def inertia_(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.sum(self.distances_**self.p))

    def _cluster(self, X: Floats, count: int, monitor: Monitor) -> Partition:
        return best_of_starts(X, count, self.p, self.init, self.n_init, self.random_state, monitor)

    def _finish(
        self, X: Floats, rows: Integers, best: Partition, monitor: Monitor
    ) -> tuple[Floats, Integers]:
        caption, first = f"K = {len(best.centres)}", 0
        if monitor.on_partial:
            # The best start ran among the others. Whoever is watching now sees it alone.
            strays = len(rows) // ROWS_FOR_EACH_STRAY
            first = settle(X[rows], best.start[None], rough_power(self.p), strays, monitor, caption)[2]
        strays = len(X) // ROWS_FOR_EACH_STRAY if len(X) > SEARCH_ROWS else 0
        centres, labels, last = settle(X, best.centres[None], self.p, strays, monitor, caption, first)
        self.has_converged_ = last - first < MOST_ROUNDS
        return centres[0], labels[:, 0]

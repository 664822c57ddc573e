"""How many clusters there are: by BIC, by description length or by cross-validation.

Each reads a partition as Gaussian clouds that share one covariance. The usual spheres would not do: they
reward slicing up any cloud whose columns are correlated, and so tend to choose the most clusters allowed.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import squared_distances
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.exploring.lloyd import Partition
from skt_desktop.learners.exploring.minkowski import centres_of
from skt_desktop.learners.exploring.pca import principal_axes

CRITERIA = {"bic": "BIC", "mdl": "description length", "cv": "cross-validation"}
FOLDS = 5
MOST_DIMENSIONS = 30
PATIENTS_FOR_EACH_DIMENSION = 10
PATIENTS_FOR_EACH_CLUSTER = 3
ROUNDING = 1e-12
RANGE = 4 / np.sqrt(12)
"""In steps whose rounding error is one standard deviation."""

Clustering = Callable[[Floats, int, Monitor], Partition]


@dataclass(frozen=True, eq=False)
class Search:
    """`scores[k]` is for k + 1 clusters, less that for one, and lower is better.

    `centres` are those of each K. `errors` are cross-validation's, of the difference from the lowest score.
    """

    criterion: str
    scores: Floats
    errors: Floats | None
    centres: tuple[Floats, ...]

    @property
    def chosen(self) -> int:
        """The fewest clusters that are within one standard error of the best."""
        slack = 0 if self.errors is None else self.errors
        return 1 + int(np.argmax(self.scores <= self.scores.min() + slack))


def search(
    X: Floats, patients: Integers, criterion: str, most: int, cluster: Clustering, seed: int, monitor: Monitor
) -> tuple[Search, Partition]:
    """Repeated rows share one patient's weight, and one fold."""
    people, random = int(patients.max()) + 1, np.random.default_rng(seed)
    counts = range(1, max(min(most, people // PATIENTS_FOR_EACH_CLUSTER), 1) + 1)
    Z, weights = _judged(X, people, random), 1 / np.bincount(patients)[patients]
    folds = random.permutation(people)[patients] % FOLDS
    partitions, losses = [], []
    for count in counts:
        monitor.report((count - 1) / len(counts), f"Trying K = {count}")
        partitions.append(cluster(X, count, monitor))
        if criterion == "cv" and len(counts) > 1:
            own = _held_out_losses(X, Z, weights, folds, count, cluster, replace(monitor, on_partial=None))
            losses.append(np.bincount(patients, weights * own))
        else:
            losses.append(np.array([_penalised(Z, weights, partitions[-1].labels, criterion)]))
    scores, errors = np.mean(losses, axis=1), None
    if len(losses[0]) > 1:
        errors = np.std(losses - losses[scores.argmin()], axis=1, ddof=1) / np.sqrt(people)
    found = Search(criterion, scores - scores[0], errors, tuple(each.centres for each in partitions))
    return found, partitions[found.chosen - 1]


def _judged(X: Floats, people: int, random: np.random.Generator) -> Floats:
    """The leading principal components, each of variance 1, once each column is blurred by its own step.

    Without the blur, a column of 0 and 1 would by itself be two perfect clusters.
    """
    # A missing value stands at 0, between a column's true steps.
    is_filled_in = np.abs(X) <= ROUNDING * np.abs(X).max(axis=0)
    gaps = np.diff(np.sort(np.where(is_filled_in, X.min(axis=0), X), axis=0), axis=0)
    steps = gaps.min(axis=0, where=gaps > 0, initial=np.inf)
    blurred = X + random.normal(size=X.shape) * np.where(np.isfinite(steps), steps / 2, 0)
    blurred -= blurred.mean(axis=0)
    variances, axes = principal_axes(
        blurred, min(max(people // PATIENTS_FOR_EACH_DIMENSION, 2), MOST_DIMENSIONS)
    )
    return blurred @ axes.T / np.sqrt(variances.clip(1e-300))


class _Clouds:
    """Learned from a partition. `sizes` are in patients.

    The covariance counts one more patient who varies as all do, or a handful would fit any partition.
    """

    def __init__(self, Z: Floats, weights: Floats, labels: Integers) -> None:
        self.sizes = np.bincount(labels, weights)
        self.means = centres_of(Z, labels, len(self.sizes), 2)
        within = Z - self.means[labels]
        scatter = within.T * weights @ within + np.eye(Z.shape[1])
        variances, axes = np.linalg.eigh(scatter / max(weights.sum() - len(self.sizes) + 1, 1))
        self.whitening, self.log_volume = axes / np.sqrt(variances), np.log(variances).sum() / 2

    def log_densities(self, Z: Floats) -> Floats:
        """Of each row and cluster, as (rows, clusters), less a constant."""
        squares = squared_distances(Z @ self.whitening, self.means @ self.whitening)
        return np.log(self.sizes.clip(1e-300) / self.sizes.sum()) - squares / 2 - self.log_volume


def _penalised(Z: Floats, weights: Floats, labels: Integers, criterion: str) -> float:
    """The mixture's BIC, or the bits that give the clouds and then each row's cloud and its place there."""
    clouds, people = _Clouds(Z, weights, labels), weights.sum()
    densities, count = clouds.log_densities(Z), len(clouds.sizes)
    if criterion == "bic":
        return count * (Z.shape[1] + 1) * np.log(people) - 2 * weights @ logsumexp(densities, axis=1)
    # A centre is given to within its standard error, out of a range of 2 standard deviations each way.
    centres = Z.shape[1] * np.log(RANGE * np.sqrt(clouds.sizes.clip(1))).sum() - count * clouds.log_volume
    rows = -weights @ densities[np.arange(len(Z)), labels]
    return (centres + count * np.log(people) / 2 + rows) / np.log(2)


def _held_out_losses(
    X: Floats, Z: Floats, weights: Floats, folds: Integers, count: int, cluster: Clustering, monitor: Monitor
) -> Floats:
    losses = np.empty(len(X))
    for fold in np.unique(folds):
        kept = folds != fold
        clouds = _Clouds(
            Z[kept], weights[kept], cluster(X[kept], min(count, int(kept.sum())), monitor).labels
        )
        losses[~kept] = -logsumexp(clouds.log_densities(Z[~kept]), axis=1)
    return losses

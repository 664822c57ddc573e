"""Principal component analysis.

The components are the right singular vectors of the centred matrix. They are found as eigenvectors of its
product with itself along the shorter side, since scikit-learn's full solver holds the GIL.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from sklearn.utils.extmath import randomized_svd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.settings import WholeNumber
from skt_desktop.learners.exploring.base import Explorer

USUAL_COMPONENTS = 30
MOST_COMPONENTS = 1000
SHORT_SIDE = 500
NEGLIGIBLE = 1e-12
"""Of the first component's variance. Below it, a component is rounding error."""


def is_exact(rows: int, columns: int, count: int) -> bool:
    """Otherwise the shorter side is so long that a randomised SVD is several times quicker."""
    short, long = sorted((rows, columns))
    return short <= max(SHORT_SIDE, 8 * count) or (short <= 2 * SHORT_SIDE and long >= 10 * short)


def principal_axes(X: Floats, count: int) -> tuple[Floats, Floats]:
    """Up to `count` variances, the greatest first, and their axes as (axes, columns), of a centred `X`."""
    rows, columns = X.shape
    if not is_exact(rows, columns, count):
        _, singular, axes = randomized_svd(X, count, random_state=0)
        squares = singular**2
    else:
        squares, vectors = np.linalg.eigh(X.T @ X if rows >= columns else X @ X.T)
        squares, axes = squares[::-1][:count], vectors.T[::-1][:count]
        axes = axes if rows >= columns else axes @ X
    kept = max(np.count_nonzero(squares > NEGLIGIBLE * squares[0]), 1)
    axes = axes[:kept] / np.linalg.norm(axes[:kept], axis=1, keepdims=True).clip(1e-300)
    return squares[:kept] / max(rows - 1, 1), axes * signs(axes)[:, None]


def signs(weights: Floats) -> Floats:
    """For each row of `weights`, what makes its largest positive. Of near ties, the first counts."""
    sizes = np.abs(weights)
    largest = np.argmax(sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
    return np.where(weights[np.arange(len(weights)), largest] < 0, -1.0, 1.0)


@dataclass(eq=False, repr=False)
class Pca(Explorer):
    """The directions in which the rows vary most.

    `X` may hold numbers, text categories and gaps. After `fit`, `components_` and `loadings_` are
    (components, `columns_`): each column's weight in a component, and its correlation with it. A
    component's largest weight is positive. `explained_variance_` and `explained_variance_ratio_` are as in
    scikit-learn. Components with no variance are left out.
    """

    n_components: Annotated[
        int | None,
        WholeNumber(
            "Components",
            "How many to keep, to look at and to export.",
            low=1,
            high=MOST_COMPONENTS,
            automatic=f"Up to {USUAL_COMPONENTS}",
        ),
    ] = None

    def learn(self, X: Floats, patients: Integers, monitor: Monitor) -> None:
        monitor.report(0, "Finding the components")
        count = self.n_components or USUAL_COMPONENTS
        self.explained_variance_, self.components_ = principal_axes(X, count)
        variances = np.einsum("ij,ij->j", X, X).clip(1e-300) / max(len(X) - 1, 1)
        self.explained_variance_ratio_ = self.explained_variance_ / variances.sum()
        self.loadings_ = self.components_ * np.sqrt(self.explained_variance_[:, None] / variances)
        self.is_exact_ = is_exact(len(X), X.shape[1], count)
        self.outputs_ = [f"PC{k + 1}" for k in range(len(self.components_))]

    def project(self, X: Floats) -> Floats:
        return X @ self.components_.T

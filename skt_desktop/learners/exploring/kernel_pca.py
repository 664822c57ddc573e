"""Kernel PCA (Schölkopf, Smola and Müller, 1998): the eigenvectors of the centred kernel matrix.

Past MOST_EXACT_ROWS, that matrix is approximated through LANDMARKS of the rows (Nyström's method), and
every row still has its say in the components. Either way a row's scores are its kernel with the landmarks,
times weights, less an offset.
"""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks, squared_distances
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import Amount, Choice, WholeNumber
from skt_desktop.learners.exploring.base import Explorer, some_rows
from skt_desktop.learners.exploring.pca import NEGLIGIBLE, signs
from skt_desktop.learners.kernels import CAPTIONS, Kernel

MOST_EXACT_ROWS = 3000
LANDMARKS = 500
WIDTH_ROWS = 120
NEAR_SHARE = 0.15
"""The usual RBF kernel is exp(-1) at the distance that this share of the pairs of rows lie within."""
FEW_ROWS = 100
MOST_RESTARTS = 40
LEAST_LANDMARK_EIGENVALUE = 1e-9
DIAGONAL_ROWS = 64


@dataclass(eq=False, repr=False)
class KernelPca(Explorer):
    """Components that can follow curves.

    `X` may hold numbers, text categories and gaps. After `fit`, `width_` is the width in use, and
    `explained_variance_ratio_` each component's share of the variance in the kernel's space. `is_exact_` is
    false where Nyström's approximation was used. The fitted model holds training rows.
    """

    records = (Kernel,)
    holds_rows = True

    kernel: Annotated[
        str,
        Choice(
            "Kernel",
            "The shapes that a component can take. RBF follows groups and rings of any shape. Polynomial "
            "bends gently, and spline ANOVA is a sum of curves and of their products.",
            options=("rbf", "polynomial", "spline"),
            captions=CAPTIONS,
        ),
    ] = "rbf"
    width: Annotated[
        float | None,
        Amount(
            "Kernel width",
            "The wider, the nearer the result is to plain PCA. For RBF it is in standard deviations, "
            "unless the units are kept.",
            low=1e-6,
            high=1e12,
            automatic="Automatic",
        ),
    ] = None
    degree: Annotated[
        int,
        WholeNumber("Degree", "The polynomial’s highest power.", 2, 5, only_if=("kernel", "polynomial")),
    ] = 2
    n_components: Annotated[
        int, WholeNumber("Components", "How many to keep, to look at and to export.", 1, 100, advanced=True)
    ] = 5

    def training_scores(self, X: Floats, monitor: Monitor) -> Floats:
        return self.scores_.copy() if self.is_exact_ else self.project(X, monitor)

    def learn(self, X: Floats, patients: Integers, monitor: Monitor) -> None:
        monitor.report(0, "Measuring the kernel")
        self.usual_width_ = _usual_width(self.kernel, X)
        self.width_ = self.width or self.usual_width_
        self.kernel_ = Kernel(self.kernel, self.degree, X.min(axis=0), X.max(axis=0), self.width_)
        self.is_exact_ = len(X) <= MOST_EXACT_ROWS
        self.landmarks_ = X if self.is_exact_ else X[some_rows(len(X), LANDMARKS)]
        with np.errstate(over="ignore", invalid="ignore"):
            among = self.kernel_.matrix(self.landmarks_, self.landmarks_, monitor)
        if not among.diagonal().max() < 1e100:
            raise SettingError(f"A kernel width of {self.width_:g} is too narrow for this kernel. Widen it.")
        count = min(self.n_components, len(among) - 1) or 1
        squares, weights, means, total = (
            _exact(among, count, monitor) if self.is_exact_ else self._approximate(X, among, count, monitor)
        )
        kept = squares > NEGLIGIBLE * len(X) * among.diagonal().mean()
        if not kept[0]:
            raise SettingError(f"At a kernel width of {self.width_:g} all the rows look alike. Narrow it.")
        squares, weights = squares[kept], weights[:, kept]
        scores = weights * squares if self.is_exact_ else among @ weights - means @ weights
        turns = signs(scores.T @ self.landmarks_)
        self.weights_, self.scores_ = weights * turns, scores * turns
        self.offsets_ = means @ self.weights_
        self.explained_variance_, self.explained_variance_ratio_ = squares / (len(X) - 1), squares / total
        self.outputs_ = [f"KPC{k + 1}" for k in range(len(squares))]

    def project(self, X: Floats, monitor: Monitor = UNWATCHED) -> Floats:
        scores = np.empty((len(X), len(self.offsets_)))
        for rows in row_blocks(len(X), len(self.landmarks_)):
            scores[rows] = self.kernel_.matrix(X[rows], self.landmarks_, monitor) @ self.weights_
        return scores - self.offsets_

    def _approximate(
        self, X: Floats, among: Floats, count: int, monitor: Monitor
    ) -> tuple[Floats, Floats, Floats, float]:
        """As `_exact`, by PCA of the rows' coordinates in the span of the landmarks."""
        values, vectors = np.linalg.eigh(among)
        kept = values > LEAST_LANDMARK_EIGENVALUE * values[-1]
        basis, rough = vectors[:, kept] / np.sqrt(values[kept]), among.mean(axis=0)
        products, sums = np.zeros_like(among), np.zeros(len(among))
        for rows in row_blocks(len(X), len(among)):
            monitor.report(rows.start / len(X), "Measuring the kernel")
            block = self.kernel_.matrix(X[rows], self.landmarks_, monitor)
            block -= rough
            products += block.T @ block
            sums += block.sum(axis=0)
        means = rough + sums / len(X)
        squares, axes = np.linalg.eigh(basis.T @ (products - np.outer(sums, sums) / len(X)) @ basis)
        total = self._trace(X, monitor) - len(X) * np.sum((means @ basis) ** 2)
        return squares[::-1][:count], basis @ axes[:, ::-1][:, :count], means, total

    def _trace(self, X: Floats, monitor: Monitor) -> float:
        if self.kernel == "rbf":
            return len(X)
        blocks = (X[rows] for rows in row_blocks(len(X), 1, DIAGONAL_ROWS))
        return sum(float(self.kernel_.matrix(block, block, monitor).trace()) for block in blocks)


def _usual_width(kernel: str, X: Floats) -> float:
    if kernel == "spline":
        width = np.sqrt(X.shape[1]) / 2
    elif kernel == "polynomial":
        width = np.sqrt(np.einsum("ij,ij->", X, X) / len(X))
    else:
        some = X[some_rows(len(X), WIDTH_ROWS)]
        squares = squared_distances(some, some)
        squares = squares[squares > 1e-9 * squares.max()]
        near = int(NEAR_SHARE * len(squares))
        width = np.sqrt(np.partition(squares, near)[near] / 2) if len(squares) else 1.0
    return float(f"{width or 1:.2g}")


def _exact(kernel: Floats, count: int, monitor: Monitor) -> tuple[Floats, Floats, Floats, float]:
    """The leading eigenvalues, each component's weights, the mean kernel, and the sum of all eigenvalues."""
    means = kernel.mean(axis=0)
    squares, vectors = _leading(kernel, means, count, monitor)
    weights = (vectors - vectors.mean(axis=0)) / np.sqrt(squares.clip(1e-300))
    return squares, weights, means, float(kernel.trace() - means.sum())


def _leading(kernel: Floats, means: Floats, count: int, monitor: Monitor) -> tuple[Floats, Floats]:
    def times(vector: Floats) -> Floats:
        monitor.check()
        product = kernel @ (vector - vector.sum() / len(vector))
        return product - product.sum() / len(vector)

    if len(kernel) > max(FEW_ROWS, 8 * count):
        # ARPACK fails on a flat spectrum, as a very narrow or wide kernel gives.
        with suppress(ArpackError):
            operator = LinearOperator(kernel.shape, times, dtype=float)
            squares, vectors = eigsh(operator, count, which="LA", maxiter=MOST_RESTARTS, tol=1e-10, rng=0)
            return squares[::-1], vectors[:, ::-1]
    squares, vectors = np.linalg.eigh(kernel - means - means[:, None] + means.mean())
    return squares[::-1][:count], vectors[:, ::-1][:, :count]

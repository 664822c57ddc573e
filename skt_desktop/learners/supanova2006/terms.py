"""The kernels of a few chosen terms. Term j's is K_j, the product of its predictors' kernels."""

from collections.abc import Sequence

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova2006.kernels import Kernels, Predictors


def padded(terms: Sequence[Predictors]) -> Integers:
    """A row for each term, filled out with -1, which is the constant plane of a block of kernels."""
    width = max([1, *map(len, terms)])
    return np.array([(*term, *[-1] * (width - len(term))) for term in terms], np.intp).reshape(-1, width)


def products(k: Floats, terms: Integers) -> Floats:
    """Each padded term's plane, from a block of one-predictor kernels."""
    if terms.shape == (len(k), 1) and (terms[:, 0] % len(k) == np.arange(len(k))).all():
        return k
    planes = k[terms[:, 0]]
    for factor in terms.T[1:]:
        planes *= k[factor]
    return planes


def renumbered(terms: Sequence[Predictors]) -> tuple[list[int], list[Predictors]]:
    """The predictors that the terms use, and the terms as positions among those."""
    used = sorted({p for term in terms for p in term})
    position = {p: i for i, p in enumerate(used)}
    return used, [tuple(position[p] for p in term) for term in terms]


def term_values(
    kernels: Kernels, terms: Sequence[Predictors], a: Floats, places: Floats, monitor: Monitor
) -> Floats:
    """K_j a at `places`, as (rows, terms, scores)."""
    used, terms = renumbered(terms)
    factors = padded(terms)
    values = np.empty((places.shape[1], len(terms), a.shape[1]))
    for rows, k in kernels.of_predictors(used).blocks(places[used], monitor, planes=len(terms)):
        values[rows] = (products(k, factors) @ a).transpose(1, 0, 2)
    return values


def weighted_kernel(kernels: Kernels, terms: Sequence[Predictors], c: Floats, monitor: Monitor) -> Floats:
    """The lower triangle of sum_j c_j K_j over the training rows."""
    used, terms = renumbered(terms)
    factors, kernels = padded(terms), kernels.of_predictors(used)
    total = np.zeros((kernels.rows, kernels.rows))
    for rows, k in kernels.blocks(kernels.places, monitor, planes=len(terms), lower=True):
        total[rows, : rows.stop] = np.einsum("j,jik->ik", c, products(k, factors))
    return total

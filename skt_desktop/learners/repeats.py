"""How much each row counts when a patient has several."""

from typing import Any

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.groups import number_groups


def row_weights(y: Floats, groups: Any | None) -> Floats:
    """Kish's design effect: each of a patient's m rows counts 1 / (1 + (m - 1) rho).

    rho is the outcome's intraclass correlation, by one-way analysis of variance. Where a patient's rows
    all share one outcome it is 1, and those rows count as one. A row with no group is its own patient.
    `y` is (rows, scores), and its columns' variances are pooled.
    """
    if groups is None:
        return np.ones(len(y))
    patient = number_groups(groups)
    sizes = np.bincount(patient)
    n, k = len(y), len(sizes)
    if k in (1, n) or not np.ptp(y, axis=0).any():
        return np.ones(n)
    means = np.column_stack([np.bincount(patient, column) for column in y.T]) / sizes[:, None]
    between = np.sum(sizes @ (means - y.mean(axis=0)) ** 2) / (k - 1)
    within = np.sum((y - means[patient]) ** 2) / (n - k)
    usual_size = (n - sizes @ sizes / n) / (k - 1)
    rho = max(between - within, 0) / (between + (usual_size - 1) * within)
    return 1 / (1 + (sizes[patient] - 1) * rho)

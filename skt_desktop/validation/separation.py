"""How far the classes lie apart in some columns, by linear discriminants on patients held out in turn.

Fitted to all the patients, a discriminant parts even pure noise once there are enough columns.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import orthogonal_procrustes

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.dealing import deal
from skt_desktop.core.groups import first_rows
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.calibration import CHANCE_VARIANCE
from skt_desktop.learners.exploring.base import some_rows
from skt_desktop.learners.lda import LdaClassifier
from skt_desktop.validation.intervals import Z
from skt_desktop.validation.roc import delong

FOLDS = 5
MOST_ROWS = 5000
MOST_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Separation:
    """`places` are those of the `rows` on the discriminants, from a model that had not seen them."""

    auc: float
    is_beyond_chance: bool
    rows: Integers
    places: Floats


def one_row_each(y: Floats, patients: Integers) -> Integers:
    """Of each patient's rows with an outcome, one at random. A few with many rows would otherwise decide."""
    known = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(y)))
    return np.sort(known[first_rows(patients[known])])


def judged_rows(y: Floats, patients: Integers, columns: int) -> Integers:
    """Of too many, each class gives an even part."""
    rows, most = one_row_each(y, patients), min(MOST_ROWS, MOST_CELLS // columns)
    if len(rows) <= most:
        return rows
    by_class = [rows[y[rows] == each] for each in np.unique(y[rows])]
    return np.sort(np.concatenate([own[some_rows(len(own), most // len(by_class))] for own in by_class]))


def predicted_share(X: Floats, y: Floats) -> float:
    """The R² of least squares, leaving out one row at a time, and no lower than 0."""
    basis, singular, _ = np.linalg.svd(
        np.column_stack([X - X.mean(axis=0), np.ones(len(X))]), full_matrices=False
    )
    basis = basis[:, singular > 1e-10 * singular[0]]
    errors = (y - basis @ (basis.T @ y)) / (1 - np.sum(basis**2, axis=1)).clip(1e-10)
    return max(1 - float(np.mean(errors**2) / y.var()), 0) if np.ptp(y) else 0


def separation(X: Floats, y: Floats, classes: int, rows: Integers, monitor: Monitor) -> Separation | None:
    """`y` is each row's class by position, and the `rows` are of different patients.

    It is None if a class has too few for the folds.
    """
    X, y = X[rows], y[rows].astype(np.intp)
    if np.bincount(y, minlength=classes).min() < FOLDS:
        return None
    folds = deal(y.astype(float), np.arange(len(y)), OutcomeKind.CLASSES, FOLDS, seed=0)
    risks, by_fold = np.empty((len(y), classes)), np.zeros((FOLDS, len(y), classes - 1))
    for fold, own in enumerate(by_fold):
        kept = folds != fold
        model = LdaClassifier().fit(X[kept], y[kept], monitor=replace(monitor, on_progress=None))
        risks[~kept], own[:, : len(model.axis_shares_)] = model.predict_proba(X[~kept]), model.transform(X)
        # Each fold's axes are turned to match the first's.
        own[:] = own @ orthogonal_procrustes(own[kept], by_fold[0, kept])[0]
    auc, variance = delong(y.astype(float), risks)
    doubt = Z * np.sqrt(CHANCE_VARIANCE * variance)
    return Separation(auc, bool(auc - doubt > 0.5), rows, by_fold[folds, np.arange(len(y))])

"""How far the classes lie apart in some columns, by linear discriminants on patients held out in turn.

Fitted to all the patients, a discriminant parts even pure noise once there are enough columns.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import orthogonal_procrustes

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.dealing import deal
from skt_desktop.core.groups import count_groups, number_groups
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


def judged_rows(y: Floats, columns: int) -> Integers:
    """Those with a class. Of too many, each class gives an even part, which leaves an AUC as it is."""
    known, most = np.flatnonzero(~np.isnan(y)), min(MOST_ROWS, MOST_CELLS // columns)
    if len(known) <= most:
        return known
    by_class = [np.flatnonzero(y == each) for each in np.unique(y[known])]
    return np.sort(np.concatenate([own[some_rows(len(own), most // len(by_class))] for own in by_class]))


def separation(
    X: Floats, y: Floats, patients: Integers, rows: Integers, monitor: Monitor
) -> Separation | None:
    """`y` is each row's class by position. It is None if a class has too few patients for the folds."""
    X, y, patients = X[rows], y[rows].astype(np.intp), number_groups(patients[rows])
    folds = deal(y.astype(float), patients, OutcomeKind.CLASSES, FOLDS, seed=0)
    members = [y == each for each in range(y.max() + 1)]
    if any(not own.any() or count_groups(patients[own]) < FOLDS or not np.ptp(folds[own]) for own in members):
        return None
    risks, by_fold = np.empty((len(y), len(members))), np.zeros((FOLDS, len(y), len(members) - 1))
    for fold, own in enumerate(by_fold):
        kept = folds != fold
        model = LdaClassifier().fit(X[kept], y[kept], patients[kept], replace(monitor, on_progress=None))
        risks[~kept], own[:, : len(model.axis_shares_)] = model.predict_proba(X[~kept]), model.transform(X)
        # Each fold's axes are turned to match the first's.
        own[:] = own @ orthogonal_procrustes(own[kept], by_fold[0, kept])[0]
    auc, variance = delong(y.astype(float), risks)
    doubt = Z * np.sqrt(CHANCE_VARIANCE * variance * len(y) / count_groups(patients))
    return Separation(auc, bool(auc - doubt > 0.5), rows, by_fold[folds, np.arange(len(y))])

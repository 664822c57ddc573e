"""Permutation importance: how much worse held-out rows are predicted once a predictor is shuffled."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.groups import first_rows, number_groups
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.risks import surprise
from skt_desktop.learners.estimator import class_risks
from skt_desktop.learners.opaque import Opaque
from skt_desktop.validation.held_out import HeldOut

MOST_ROWS = 2_000
MOST_SHUFFLES = 10
MOST_PREDICTORS = 2_000
ENOUGH_CELLS = 100_000
"""Each predictor is shuffled again until about this many rows by predictors have been scored for it."""


@dataclass(frozen=True, eq=False)
class Importance:
    """The rise in the log loss, or in the mean squared error, for each predictor, the greatest first.

    `errors` are its standard errors, over the patients of the `rows` that were scored.
    """

    predictors: tuple[str, ...]
    rises: Floats
    errors: Floats
    rows: int
    shuffles: int


def permutation_importance(held_out: HeldOut, monitor: Monitor) -> Importance | None:
    """Each fold's model scores its own held-out rows. It is None where there are too many predictors.

    A row that was held out more than once is taken the first time.
    """
    cohort, frame = held_out.cohort, held_out.plan.test_frame
    if (predictors := frame.shape[1]) > MOST_PREDICTORS:
        return None
    models = [model for model in held_out.models if isinstance(model, Opaque)]
    first = first_rows(held_out.index)
    first = first[held_out.fold[first] < len(models)]
    random = np.random.default_rng(held_out.plan.validation.seed)
    chosen = first[np.sort(random.permutation(len(first))[:MOST_ROWS])]
    rows = held_out.index[chosen]
    shuffles = int(np.clip(min(ENOUGH_CELLS // predictors, 2 * MOST_ROWS) // len(rows), 1, MOST_SHUFFLES))
    rises = np.zeros((predictors, len(rows)))
    for k, model in enumerate(models):
        if not len(own := np.flatnonzero(held_out.fold[chosen] == k)):
            continue
        X, y = model.encoding_.transform(frame.iloc[rows[own]]), cohort.y[rows[own]]
        before = _losses(model, X, y, cohort.target.kind)
        shuffled, y = np.tile(X, (shuffles, 1)), np.tile(y, shuffles)
        for p in np.unique(model.encoding_.owners):
            monitor.report((k + p / predictors) / len(models), "Shuffling each predictor")
            columns = model.encoding_.owners == p
            order = np.concatenate([random.permutation(len(own)) for _ in range(shuffles)])
            intact, shuffled[:, columns] = shuffled[:, columns], X[:, columns][order]
            after = _losses(model, shuffled, y, cohort.target.kind)
            rises[p, own] = after.reshape(shuffles, -1).mean(axis=0) - before
            shuffled[:, columns] = intact
    means, patients = rises.mean(axis=1), number_groups(cohort.patients[rows])
    spreads = [np.linalg.norm(np.bincount(patients, each)) for each in rises - means[:, None]]
    errors = np.array(spreads) / len(rows)
    order = np.argsort(-means, kind="stable")
    return Importance(tuple(frame.columns[order]), means[order], errors[order], len(rows), shuffles)


def _losses(model: Opaque, X: Floats, y: Floats, kind: OutcomeKind) -> Floats:
    scores = model.encoded_scores(X)
    if kind is OutcomeKind.CONTINUOUS:
        return (scores[:, 0] - y) ** 2
    return surprise(class_risks(scores)[np.arange(len(y)), y.astype(np.intp)])

"""Validation inside the training rows: each split runs the steps without its held-out patients."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.groups import number_groups
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.calibration import evidence, spread
from skt_desktop.learners.supanova2006.paths import ROUNDING, Step
from skt_desktop.learners.supanova2006.steps import Rows, Search, choose_terms, solve_again
from skt_desktop.learners.supanova2006.terms import term_values

SPLITS = 3
LEAST_EVIDENCE = 2.0
"""In standard errors. With less, the model has no terms."""


def deal_patients(rows: Rows, *, by_class: bool) -> list[Booleans]:
    """Each split's held-out rows. Patients are put in order of their outcome, and dealt like cards.

    Classes are numbered as they first appear, and numbers are ranked in the direction of their first change,
    so names and signs have no say. Ties go by position, which `order_rows` has settled.
    """
    ranks = number_groups(rows.outcome) if by_class else np.unique(rows.outcome, return_inverse=True)[1]
    ranks *= np.sign(ranks[np.argmax(ranks != ranks[0])] - ranks[0])
    means = np.bincount(rows.patients, ranks) / np.bincount(rows.patients)
    split: Integers = np.argsort(np.argsort(means, kind="stable")) % SPLITS
    return [split[rows.patients] == each for each in range(split.max() + 1)]


@dataclass(frozen=True)
class Split:
    """S1's `a` and S2's `path`, from the rows that are not `held_out`."""

    rows: Rows
    held_out: Booleans
    search: Search
    a: Floats
    path: list[Step]

    @classmethod
    def run(cls, rows: Rows, held_out: Booleans, summed: Floats, search: Search, monitor: Monitor) -> Split:
        kept = ~held_out
        a, paths = choose_terms(rows.among(kept), summed[np.ix_(kept, kept)], search, monitor, is_trial=True)
        return cls(rows, held_out, search, a, paths[search.method])

    def predictions(self, monitor: Monitor) -> Floats:
        """S2's for the held-out rows, as (rows, limits, scores), under each limit on terms from 0."""
        chosen = np.unique(np.concatenate([step.chosen for step in self.path]))
        c = np.zeros((len(self.path), len(chosen)))
        for weights, step in zip(c, self.path, strict=True):
            weights[np.searchsorted(chosen, step.chosen)] = step.c
        kernels, terms = self.rows.kernels, self.search.terms(chosen)
        places = kernels.places[:, self.held_out]
        values = term_values(kernels.of_rows(~self.held_out), terms, self.a, places, monitor)
        return c[np.minimum(np.arange(self.search.most + 1), len(c) - 1)] @ values

    def scores(self, limit: int, monitor: Monitor) -> Floats:
        """S3's for the held-out rows, in the standard units of its scores for the other rows."""
        kept, step = self.rows.among(~self.held_out), self.path[: limit + 1][-1]
        terms = self.search.terms(step.chosen)
        ridge = solve_again(kept, terms, step.c, monitor)
        places = self.rows.kernels.places[:, self.held_out]
        scores = step.c @ term_values(kept.kernels, terms, ridge.a, places, monitor)
        return (scores - ridge.fitted.mean(axis=0)) / spread(ridge.fitted)


def best_limit(splits: Sequence[Split], monitor: Monitor) -> int:
    """The limit whose held-out predictions correlate best with the outcome, or 0 if chance would do as well.

    S2's squared error would mislead: its weights are too large for new patients, and S3 shrinks them again.
    """
    y = np.concatenate([split.rows.among(split.held_out).centred for split in splits])
    parts = [split.predictions(monitor) for split in splits]
    predicted = np.concatenate([part - part.mean(axis=0) for part in parts])
    sizes = np.linalg.norm(y) * np.sqrt(np.einsum("ils,ils->l", predicted, predicted))
    correlations = np.einsum("ils,is->l", predicted, y) / np.where(sizes > 0, sizes, np.inf)
    best = int(np.argmax(correlations >= correlations.max() - ROUNDING))
    patients = np.concatenate([split.rows.patients[split.held_out] for split in splits])
    return best if evidence(predicted[:, best], y, patients) > LEAST_EVIDENCE else 0

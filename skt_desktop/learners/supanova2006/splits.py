"""Validation inside the training rows: each split runs the steps without its held-out patients."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.groups import number_groups
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.supanova2006.candidates import Candidates
from skt_desktop.learners.supanova2006.paths import Step
from skt_desktop.learners.supanova2006.steps import Rows, choose_terms, solve_again
from skt_desktop.learners.supanova2006.terms import term_values

SPLITS = 3


def deal_patients(rows: Rows, *, by_class: bool) -> list[Booleans]:
    """Each split's held-out rows. Patients are put in order of their outcome, and dealt like cards.

    Classes are numbered as they first appear, so their names have no say.
    """
    outcome = rows.y @ np.arange(1, rows.y.shape[1] + 1)
    outcome = number_groups(outcome) if by_class else outcome
    means = np.bincount(rows.patients, outcome) / np.bincount(rows.patients)
    split: Integers = np.argsort(np.argsort(means, kind="stable")) % SPLITS
    return [split[rows.patients] == each for each in range(split.max() + 1)]


@dataclass(frozen=True)
class Split:
    """S1's `a` and S2's `path`, from the rows that are not `held_out`."""

    rows: Rows
    held_out: Booleans
    candidates: Candidates
    a: Floats
    path: list[Step]

    @classmethod
    def run(
        cls,
        rows: Rows,
        held_out: Booleans,
        candidates: Candidates,
        summed: Floats,
        method: str,
        limit: int,
        monitor: Monitor,
    ) -> "Split":
        kept = ~held_out
        a, paths = choose_terms(rows.among(kept), candidates, summed[kept][:, kept], [method], limit, monitor)
        return cls(rows, held_out, candidates, a, paths[method])

    def errors(self, limit: int, monitor: Monitor) -> Floats:
        """S2's squared error for each held-out row, under each limit from 0 to `limit`."""
        kept = self.rows.among(~self.held_out)
        chosen = np.unique(np.concatenate([step.chosen for step in self.path]))
        c = np.zeros((len(self.path), len(chosen)))
        for weights, step in zip(c, self.path, strict=True):
            weights[np.searchsorted(chosen, step.chosen)] = step.c
        terms = [self.candidates.term(j) for j in chosen]
        values = term_values(kept.kernels, terms, self.a, self.rows.kernels.places[:, self.held_out], monitor)
        y = self.rows.y[self.held_out] - kept.y.mean(axis=0)
        errors = np.sum((y[:, None] - c @ values) ** 2, axis=2)
        return errors[:, np.minimum(np.arange(limit + 1), len(self.path) - 1)]

    def scores(self, limit: int, monitor: Monitor) -> Floats:
        """S3's scores for the held-out rows, less their mean over the other rows."""
        kept, step = self.rows.among(~self.held_out), self.path[: limit + 1][-1]
        terms = [self.candidates.term(j) for j in step.chosen]
        a = solve_again(kept, terms, step.c, monitor)
        scores = step.c @ term_values(kept.kernels, terms, a, self.rows.kernels.places, monitor)
        return scores[self.held_out] - scores[~self.held_out].mean(axis=0)


def best_limit(splits: Sequence[Split], most: int, monitor: Monitor) -> int:
    """The limit on terms with the least held-out error."""
    return int(np.argmin(sum(split.errors(most, monitor).sum(axis=0) for split in splits)))

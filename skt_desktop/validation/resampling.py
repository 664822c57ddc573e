"""Resamples of whole patients. The same seed gives the same resamples."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.tables.cohort import Cohort
from skt_desktop.validation.folds import check_folds

RESAMPLES = 1000
MOST_UNITS = 2000
"""More patients than this are resampled in as many random bundles, which vary just as they do."""


@dataclass(frozen=True, eq=False)
class Resamples:
    """`counts` says how often each unit was drawn, as (units, resamples), and `units` which is each row's."""

    counts: Floats
    units: Integers

    @staticmethod
    def of(patients: Integers, seed: int) -> Resamples:
        count = int(patients.max()) + 1
        if count > MOST_UNITS:
            patients = (np.random.default_rng(seed).permutation(count) % MOST_UNITS)[patients]
        return Resamples(_counts(min(count, MOST_UNITS), seed), patients)

    def take(self, rows: Integers | slice) -> Resamples:
        return Resamples(self.counts, self.units[rows])

    def totals(self, *values: Floats | Booleans) -> Floats:
        """Each one's sum over the rows drawn, as (values, resamples)."""
        return np.array([np.bincount(self.units, each, len(self.counts)) for each in values]) @ self.counts

    def tallies(self, bins: Integers, count: int) -> Floats:
        """How many of the rows drawn lie in each bin, as (bins, resamples)."""
        units = len(self.counts)
        return (
            np.bincount(bins * units + self.units, minlength=count * units).reshape(count, -1) @ self.counts
        )


@lru_cache(maxsize=2)
def _counts(units: int, seed: int) -> Floats:
    draws = np.random.default_rng(seed).integers(units, size=(RESAMPLES, units))
    cells = draws * RESAMPLES + np.arange(RESAMPLES)[:, None]
    return np.bincount(cells.ravel(), minlength=units * RESAMPLES).reshape(units, -1).astype(float)


def bootstrap_rows(cohort: Cohort, seed: int) -> Iterator[Integers]:
    """Endless training sets, each of as many patients drawn with replacement, with all their rows.

    One that lacks a class, has one outcome only or leaves nobody out is drawn again.
    """
    check_folds(cohort, 2)
    random, count = np.random.default_rng(seed), int(cohort.together.max()) + 1
    while True:
        copies = np.bincount(random.integers(count, size=count), minlength=count)[cohort.together]
        drawn = cohort.y[copies > 0]
        has_all = all((drawn == value).any() for value in range(len(cohort.target.levels)))
        if has_all and np.ptp(drawn) and not copies.all():
            yield np.arange(len(copies)).repeat(copies)

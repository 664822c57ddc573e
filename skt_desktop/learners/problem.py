"""Training rows after the shared preprocessing, and the splits of them that tuning and calibration use."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.dealing import deal
from skt_desktop.core.groups import number_groups
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.learners.estimator import Training

SEED = 0
FEWEST_OF_A_CLASS = 50


@dataclass(frozen=True)
class Problem:
    """`X` is (rows, columns), and `y` is as in `Training`.

    A continuous `y` is z-scored: the outcome is `origin + unit * y`.
    """

    X: Floats
    y: Floats
    kind: OutcomeKind
    patients: Integers
    origin: float = 0.0
    unit: float = 1.0

    @classmethod
    def of(cls, training: Training, X: Floats) -> Problem:
        if training.kind is not OutcomeKind.CONTINUOUS:
            return cls(X, training.y, training.kind, training.patients)
        origin, unit = float(training.y.mean()), float(training.y.std()) or 1.0
        return cls(X, (training.y - origin) / unit, training.kind, training.patients, origin, unit)

    @property
    def is_continuous(self) -> bool:
        return self.kind is OutcomeKind.CONTINUOUS

    @property
    def patient_count(self) -> int:
        return int(self.patients.max()) + 1

    @cached_property
    def outcome(self) -> Floats:
        """One value for each row: a class is its position."""
        return self.y.argmax(axis=1).astype(float) if self.kind is OutcomeKind.CLASSES else self.y[:, 0]

    @property
    def indicators(self) -> Floats:
        """A 0/1 column for every class, even where there are two."""
        return np.hstack([1 - self.y, self.y]) if self.kind is OutcomeKind.BINARY else self.y

    @property
    def _members(self) -> Booleans:
        """Each class's rows. A continuous outcome counts as one class."""
        return np.ones((1, len(self.X)), dtype=bool) if self.is_continuous else self.indicators.T == 1

    def held_out(self, folds: int) -> Booleans:
        """Which rows each split holds out, as (splits, rows). A patient's rows stay together.

        The patients of a class that one fold would take whole are never held out, so every split can learn
        every class. With too few patients there may be no split at all.
        """
        fold = deal(self.outcome, self.patients, self.kind, folds, SEED)
        for rows in self._members:
            if not np.ptp(fold[rows]):
                fold[np.isin(self.patients, self.patients[rows])] = -1
        return np.unique(fold[fold >= 0])[:, None] == fold

    def sample(self, most: int) -> Problem:
        """About `most` rows at random, with enough left of a rare class to tune on."""
        if len(self.X) <= most:
            return self
        draw = np.random.default_rng(SEED).permutation(len(self.X))
        kept = draw < most
        for rows in self._members:
            kept |= np.isin(draw, np.sort(draw[rows])[:FEWEST_OF_A_CLASS])
        return replace(self, X=self.X[kept], y=self.y[kept], patients=number_groups(self.patients[kept]))

    def as_error(self, mean_loss: Floats) -> Floats:
        """A likelihood's mean loss as the log loss, or as the RMSE in the outcome's units."""
        return self.unit * np.sqrt(2 * mean_loss) if self.is_continuous else mean_loss

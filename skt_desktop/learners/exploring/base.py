"""What the four methods share: their scikit-learn face, and the settings that several of them have."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.groups import number_groups
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.settings import Amount, Choice, WholeNumber, check_settings
from skt_desktop.learners.estimator import TableEstimator
from skt_desktop.learners.exploring.space import learn_space
from skt_desktop.learners.inputs import as_frame

POWER = Amount(
    "Minkowski p",
    "How distance is measured. 2 is the straight line. 1 adds up the columns’ differences, and gives "
    "outliers less pull. The higher it is, the more the largest difference alone decides.",
    low=1,
    high=1000,
    advanced=True,
)
SEED = WholeNumber("Seed", "Decides what is drawn at random.", low=0, high=999_999_999, advanced=True)


@dataclass(frozen=True, eq=False)
class Step:
    """Where the centres or nodes are, as (places, columns). A run of steps begins at `number` 0.

    A map's first step has the pairs of nodes that are `linked`.
    """

    places: Floats
    number: int
    caption: str
    linked: Integers | None = None


@dataclass(eq=False, repr=False)
class Explorer(TransformerMixin, TableEstimator):
    scaling: Annotated[
        str,
        Choice(
            "Scaling",
            "Z-scores give each column the same weight. Keep the units only where all columns share them.",
            options=("z-scores", "none"),
            captions={"none": "none: keep the units"},
            advanced=True,
        ),
    ] = "z-scores"

    def fit(self, X: Any, y: Any = None, groups: Any = None, monitor: Monitor = UNWATCHED) -> Self:
        """`y` is not used. `groups` names each row's patient, lest repeated rows pass for a cluster."""
        self._fit(X, groups, monitor)
        return self

    def fit_transform(
        self, X: Any, y: Any = None, groups: Any = None, monitor: Monitor = UNWATCHED
    ) -> Floats:
        return self.training_scores(self._fit(X, groups, monitor), monitor)

    def transform(self, X: Any) -> Floats:
        return self.project(self._places(X))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return np.array(self.outputs_, dtype=object)

    def learn(self, X: Floats, patients: Integers, monitor: Monitor) -> None:
        """From a matrix that is centred already. It sets `outputs_`, the names of what `project` gives."""
        raise NotImplementedError

    def project(self, X: Floats) -> Floats:
        raise NotImplementedError

    def training_scores(self, X: Floats, monitor: Monitor) -> Floats:
        """`project`, of the very matrix that it learned from."""
        return self.project(X)

    def _fit(self, X: Any, groups: Any, monitor: Monitor) -> Floats:
        check_settings(self)
        frame = as_frame(self, X, reset=True)
        if groups is not None:
            check_consistent_length(frame, groups)
        self.space_, places = learn_space(frame, is_scaled=self.scaling != "none", monitor=monitor)
        self.columns_ = self.space_.names(self._names())
        self.learn(places, np.arange(len(places)) if groups is None else number_groups(groups), monitor)
        return places

    def _places(self, X: Any) -> Floats:
        frame = self._checked(X)
        return self.space_.transform(frame)


def some_rows(count: int, most: int, seed: int = 0) -> Integers:
    """All of them, or else `most` at random, in order."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(seed).choice(count, most, replace=False, shuffle=False))

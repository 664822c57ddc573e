"""A fitted model with all that is needed to use it and to judge it, and none of its table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.learners.registry import Learner
from skt_desktop.tables.admission import Input
from skt_desktop.tables.dataset import Step
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.target import Target
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.held_out import Source
from skt_desktop.validation.predictions import class_from_risks

BINS = 20
TAIL = 0.005


@dataclass(frozen=True, eq=False)
class Distribution:
    """Of the predictions for the patients on whom a model was validated. `percentiles` run from 1 to 99."""

    percentiles: Floats
    edges: Floats
    counts: Integers

    @staticmethod
    def of(predicted: Floats, *, are_risks: bool) -> Distribution:
        low, high = np.quantile(predicted, [TAIL, 1 - TAIL])
        low, high = (0, min(np.ceil(high * 10) / 10 or 0.1, 1)) if are_risks else (low, high)
        counts, edges = np.histogram(predicted.clip(low, high), BINS, (low, high))
        return Distribution(np.percentile(predicted, np.arange(1, 100)), edges, counts)

    def share_below(self, value: float) -> float:
        """A tie counts as half."""
        below, up_to = np.sum(self.percentiles < value), np.sum(self.percentiles <= value)
        return float(below + up_to) / 200 + 0.005


@dataclass(frozen=True, eq=False)
class Provenance:
    """`counts` are the training rows of each class, or all of them. The texts hold no identifier.

    `digests` are the SHA-256 of the files learned from, and `whole` the table's rows that had the outcome,
    with its mean, any that were held out included.
    """

    table: str
    made_on: str
    counts: Integers
    outcome_mean: float
    digests: tuple[str, ...]
    whole: tuple[int, float]
    summary: str
    cautions: tuple[str, ...]
    recipe: tuple[str, ...]
    settings: tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class OutcomeModel:
    """`inputs` are the predictors that it uses. `expected`, `missing` and `changes` say how to read a table.

    `sources` are what each column that a change makes was made from.
    `distributions` has one for each score. `holdings` says what it keeps of single patients, if anything.
    """

    title: str
    learner: Learner
    estimator: Any
    target: Target
    outcome_unit: str
    inputs: tuple[Input, ...]
    expected: Expected
    missing: tuple[str, ...]
    changes: tuple[Step, ...]
    sources: Mapping[str, tuple[Input, ...]]
    patient_column: str | None
    threshold: float | None
    threshold_source: Source
    estimates: tuple[Estimate, ...]
    distributions: tuple[Distribution, ...]
    provenance: Provenance
    holdings: str = ""

    def classes_of(self, predicted: Floats) -> Integers:
        """Each row's place among the target's levels, by the rule that the validation used."""
        if self.threshold is not None:
            return (predicted >= self.threshold).astype(np.intp)
        return class_from_risks(predicted, self.provenance.counts / self.provenance.counts.sum())


def widened(estimator: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """With gaps for the columns that it was offered and does not use."""
    return frame.reindex(columns=estimator.feature_names_in_)

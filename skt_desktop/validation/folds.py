"""Stratified folds that keep each patient's rows together."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import SettingError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.settings import WholeNumber, check_settings
from skt_desktop.core.text import counted
from skt_desktop.tables.cohort import Cohort

STRATA = 10


@dataclass(frozen=True)
class Validation:
    folds: Annotated[
        int,
        WholeNumber(
            "Validation",
            "The patients are dealt into this many groups. Each group is scored by a model built "
            "from the others alone.",
            low=2,
            high=20,
            suffix="-fold cross-validation",
        ),
    ] = 5
    seed: Annotated[
        int,
        WholeNumber(
            "Random seed",
            "Decides how the patients are dealt into folds. The same seed gives the same result.",
            low=0,
            high=999_999_999,
            advanced=True,
        ),
    ] = 0

    def __post_init__(self) -> None:
        check_settings(self)


def check_folds(cohort: Cohort, folds: int) -> None:
    """Every fold needs a patient of each class, or two patients where the outcome is continuous."""
    target = cohort.target
    if target.levels:
        with_label = {
            label: np.count_nonzero(np.bincount(cohort.together[cohort.y == value]))
            for value, label in enumerate(target.levels)
        }
        label = min(with_label, key=with_label.__getitem__)
        most = int(with_label[label])
        found = f"{counted(most, 'patient')} with {target.column} = {label}"
    else:
        patients = int(cohort.together.max()) + 1
        most = patients // 2
        found = counted(patients, "patient")
    if folds > most:
        remedy = f"Use at most {most} folds, or add patients." if most >= 2 else "Add more patients."
        if target.classes:
            remedy += " If that class is a slip, correct it; a rare class can be merged with another."
        raise SettingError(f"Only {found}: too few for {folds} folds. {remedy}")


def assign_folds(cohort: Cohort, validation: Validation) -> Integers:
    """Each row's fold, from 0: patients are shuffled within strata of the outcome, and dealt like cards.

    scikit-learn's splitters do not stratify groups on a continuous outcome. Naming the other class as
    the event gives the same folds, so the result is the mirror image.
    """
    check_folds(cohort, validation.folds)
    means = np.bincount(cohort.together, cohort.y) / np.bincount(cohort.together)
    if cohort.target.kind is OutcomeKind.BINARY:
        strata = np.abs(means - cohort.y[0])
    elif cohort.target.classes:
        strata = _rarest_class(cohort)
    else:
        count = max(min(STRATA, len(means) // (2 * validation.folds)), 1)
        strata = np.searchsorted(np.sort(means), means) * count // len(means)
    order = np.lexsort([np.random.default_rng(validation.seed).random(len(means)), strata])
    fold = np.empty(len(means), dtype=np.intp)
    fold[order] = np.arange(len(means)) % validation.folds
    _check_every_class_is_learned(cohort, fold[cohort.together])
    return fold[cohort.together]


def _rarest_class(cohort: Cohort) -> Integers:
    """For each patient, the rank of the rarest class among their rows: that one most needs spreading."""
    ranks = np.argsort(np.argsort(cohort.class_shares, kind="stable"))
    rarest = np.full(cohort.together.max() + 1, len(ranks))
    np.minimum.at(rarest, cohort.together, ranks[cohort.y.astype(np.intp)])
    return rarest


def _check_every_class_is_learned(cohort: Cohort, fold: Integers) -> None:
    """Patients with rows of several classes can leave one class wholly in one fold."""
    for value, label in enumerate(cohort.target.levels):
        if not np.ptp(fold[cohort.y == value]):
            raise SettingError(
                f"All patients with {cohort.target.column} = {label} fell in one fold, so its model could "
                "not learn that class. Change the random seed or the number of folds."
            )

"""Stratified folds that keep each patient's rows together."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.dealing import deal
from skt_desktop.core.errors import SettingError
from skt_desktop.core.settings import WholeNumber, check_settings
from skt_desktop.core.text import counted
from skt_desktop.tables.cohort import Cohort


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
    """Each row's fold, from 0."""
    check_folds(cohort, validation.folds)
    fold = deal(cohort.y, cohort.together, cohort.target.kind, validation.folds, validation.seed)
    _check_every_class_is_learned(cohort, fold)
    return fold


def _check_every_class_is_learned(cohort: Cohort, fold: Integers) -> None:
    """Patients with rows of several classes can leave one class wholly in one fold."""
    for value, label in enumerate(cohort.target.levels):
        if not np.ptp(fold[cohort.y == value]):
            raise SettingError(
                f"All patients with {cohort.target.column} = {label} fell in one fold, so its model could "
                "not learn that class. Change the random seed or the number of folds."
            )

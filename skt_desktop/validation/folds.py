"""Stratified folds that keep each patient's rows together."""

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.dealing import deal
from skt_desktop.core.errors import SettingError
from skt_desktop.core.groups import count_groups
from skt_desktop.core.text import counted
from skt_desktop.tables.cohort import Cohort


def most_folds(cohort: Cohort) -> tuple[int, str]:
    """Every fold needs a patient of each class, or two patients where the outcome is continuous.

    The text names the patients that set the limit.
    """
    target = cohort.target
    if not target.levels:
        patients = count_groups(cohort.together)
        return patients // 2, counted(patients, "patient")
    most, label = min(
        (
            (count_groups(cohort.together[cohort.y == value]), label)
            for value, label in enumerate(target.levels)
        ),
        key=lambda each: each[0],
    )
    return most, f"{counted(most, 'patient')} with {target.column} = {label}"


def check_folds(cohort: Cohort, folds: int) -> None:
    most, found = most_folds(cohort)
    if folds > most:
        remedy = f"Use at most {most} folds, or add patients." if most >= 2 else "Add more patients."
        if cohort.target.classes:
            remedy += " If that class is a slip, correct it; a rare class can be merged with another."
        raise SettingError(f"Only {found}: too few for {folds} folds. {remedy}")


def assign_folds(cohort: Cohort, folds: int, seed: int) -> Integers:
    """Each row's fold, from 0."""
    check_folds(cohort, folds)
    fold = deal(cohort.y, cohort.together, cohort.target.kind, folds, seed)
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

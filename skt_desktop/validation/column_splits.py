"""Folds, sites or a test set, as a column of the table gives them."""

from dataclasses import replace

import numpy as np

from skt_desktop.core.arrays import Booleans, Integers
from skt_desktop.core.errors import SettingError
from skt_desktop.core.groups import count_groups, first_rows, join_groups
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.names import words_of
from skt_desktop.tables.recipe.privacy import is_private
from skt_desktop.tables.repeats import WIDESPREAD, alike_rows
from skt_desktop.tables.roles import Roles

MOST_FOLDS = 100
_TRAINING = {"train", "training", "trainset", "dev", "development", "derivation", "discovery", "learning"}
_TESTING = {"test", "testing", "testset", "val", "valid", "validation", "holdout", "hold", "held", "external"}
_NO_AND_YES = (["0", "1"], ["false", "true"], ["no", "yes"], ["n", "y"])


def column_folds(dataset: Dataset, roles: Roles, cohort: Cohort) -> tuple[Integers, tuple[str, ...]]:
    """Each row's fold, from 0, and the folds' names."""
    if roles.split is None or roles.split not in dataset.columns:
        raise SettingError("Choose the column to split the patients by.")
    name = roles.split
    if name in (roles.outcome, roles.patient):
        role = "outcome" if name == roles.outcome else "patient column"
        raise SettingError(f"'{name}' is the {role}, so it cannot split the patients. Choose another column.")
    column = dataset.columns[name].take(cohort.positions)
    if column.gaps:
        raise SettingError(
            f"'{name}' is empty in {counted(column.gaps, 'row')}, which would be in no fold. Fill those "
            "cells, or filter the rows out."
        )
    if not 2 <= column.distinct <= MOST_FOLDS:
        raise SettingError(
            f"'{name}' has {counted(column.distinct, 'value')}, and a split needs from 2 to {MOST_FOLDS}. "
            "Choose another column."
        )
    cells = column.cells.spelled()
    fold, names = cells.codes, tuple(cells.texts)
    if straddling := count_groups(cohort.patients[_straddling(cohort.patients, fold)]):
        by = f"by '{roles.patient}'" if roles.patient else "since their rows are alike"
        raise SettingError(
            f"'{name}' splits the rows of {counted(straddling, 'patient')} ({by}), "
            "so a model would be tested on patients that it had seen. Give each patient one value there or, "
            "if they are different people, different identifiers."
        )
    if is_private(dataset, (name,)) and max(map(len, names)) > 2:
        names = tuple(str(place + 1) for place in range(len(names)))
    return fold, names


def _straddling(groups: Integers, fold: Integers) -> Booleans:
    """The rows that are not in the fold of their group's first."""
    return fold != fold[first_rows(groups)][groups]


def with_copies_known(cohort: Cohort, fold: Integers, column: str) -> Cohort:
    """The column itself hides that a row is another's copy. A stray copy is kept from its twin's model."""
    together = join_groups(cohort.together, alike_rows(cohort.predictors, cohort.positions, cohort.y))
    if not (copies := int(_straddling(together, fold).sum())):
        return replace(cohort, together=together)
    found = f"{counted(copies, 'row')} repeating one that has another '{column}'"
    if copies >= WIDESPREAD * len(fold):
        raise SettingError(
            f"The table has {found}, so a model would be tested on rows that it had seen. Remove the copies."
        )
    note = f"The table has {found}. No model that scored such a row learned from its twin."
    return replace(cohort, together=together, notes=(*cohort.notes, note))


def tested_values(column: str, names: tuple[str, ...]) -> Booleans | None:
    """Which of the values mark test rows, if the column says train or test and does not number folds."""
    trains, tests = (np.array([bool(side & {*words_of(n)}) for n in names]) for side in (_TRAINING, _TESTING))
    if trains.any() and len(names) > 2 and tests.any():
        raise SettingError(
            f"'{column}' has {listed(names)}. Merge them into one set for training and one for testing: "
            "any tuning happens inside the training set."
        )
    if len(names) > 2:
        return None
    for marks, is_test in ((trains, False), (tests, True)):
        if marks.sum() == 1:
            return marks == is_test
    words, keys = set(words_of(column)), [name.casefold() for name in names]
    if (
        sorted(keys) in _NO_AND_YES
        and "fold" not in words
        and bool(words & _TRAINING) != bool(words & _TESTING)
    ):
        return (np.array(keys) == max(keys)) == bool(words & _TESTING)
    return None

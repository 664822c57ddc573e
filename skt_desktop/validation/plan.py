"""Which rows each model of a validation learns from, and which it scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Integers
from skt_desktop.core.dealing import set_aside
from skt_desktop.core.errors import SettingError
from skt_desktop.core.groups import count_groups
from skt_desktop.core.settings import checked_in_force
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.external import External, line_up
from skt_desktop.tables.roles import Roles
from skt_desktop.validation.column_splits import column_folds, tested_values, with_copies_known
from skt_desktop.validation.folds import assign_folds
from skt_desktop.validation.resampling import bootstrap_rows
from skt_desktop.validation.schemes import BOOTSTRAP, COLUMN, FILE, REPEATED, SHARE, SITES, Validation

MOST_PREDICTIONS = 20_000_000
LEFT_OUT_OF_A_BOOTSTRAP = 0.368


@dataclass(frozen=True, eq=False)
class Plan:
    """The final model learns from `cohort`. `tested` is the same, unless patients were set apart to test it.

    Each prediction is of the row `index` of `tested`, by the model of its `fold`. Each fold has a name and a
    round: measures are taken over a round's predictions, and averaged over the rounds. Predictions are in
    the order of their rounds.
    """

    validation: Validation
    cohort: Cohort
    tested: Cohort
    index: Integers
    fold: Integers
    names: tuple[str, ...]
    rounds: Integers
    external: External | None = None

    @property
    def is_separate(self) -> bool:
        """Whether the final model is itself the one that is scored."""
        return self.tested is not self.cohort

    @property
    def tests_another_cohort(self) -> bool:
        """Whether the test patients may differ from the training patients by more than chance."""
        return self.is_separate and self.validation.scheme != SHARE

    @property
    def scores_rows_once(self) -> bool:
        return self.validation.scheme not in (REPEATED, BOOTSTRAP)

    @property
    def noun(self) -> str:
        """What a fold is called."""
        return {BOOTSTRAP: "bootstrap", SITES: "site"}.get(self.validation.scheme, "fold")

    @property
    def round_noun(self) -> str:
        return "repeat" if self.validation.scheme == REPEATED else self.noun

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.cohort.frame()

    @cached_property
    def test_frame(self) -> pd.DataFrame:
        return self.tested.frame() if self.is_separate else self.frame

    def training_rows(self) -> Iterator[Integers]:
        """For each fold in turn."""
        if self.validation.scheme == BOOTSTRAP:
            yield from islice(bootstrap_rows(self.cohort, self.validation.seed), len(self.names))
            return
        for k in range(len(self.names)):
            yield np.flatnonzero(
                _apart_from(self.cohort, self.index[(self.fold == k) & (not self.is_separate)])
            )


def make_plan(
    validation: Validation, dataset: Dataset, roles: Roles, cohort: Cohort, test: Dataset | None = None
) -> Plan:
    checked_in_force(Validation, vars(validation), cohort.target.kind)
    scheme = validation.scheme
    if scheme == FILE:
        if test is None:
            raise SettingError("Choose the test file: a table of other patients, with the same columns.")
        external = line_up(test, dataset, roles, cohort, own_numbering=validation.numbering == "separate")
        return separate_plan(validation, cohort, external.cohort, external)
    if scheme == SHARE:
        is_test = set_aside(cohort.y, cohort.together, cohort.target.kind, validation.share, validation.seed)
        return _divided(validation, cohort, is_test, "Change the share, or use cross-validation.")
    if scheme in (COLUMN, SITES):
        return _by_column(validation, cohort, *column_folds(dataset, roles, cohort))
    return _bootstrapped(validation, cohort) if scheme == BOOTSTRAP else dealt(validation, cohort)


def dealt(validation: Validation, cohort: Cohort) -> Plan:
    """The first repeat has the folds that plain cross-validation would."""
    folds, repeats = validation.folds, validation.repeats if validation.scheme == REPEATED else 1
    _check_size(repeats * len(cohort.y), "repeats")
    seeds = [validation.seed + r * 10**9 for r in range(repeats)]
    fold = np.concatenate([r * folds + assign_folds(cohort, folds, seed) for r, seed in enumerate(seeds)])
    names = tuple(map(str, range(1, folds + 1))) * repeats
    index = np.tile(np.arange(len(cohort.y)), repeats)
    return Plan(validation, cohort, cohort, index, fold, names, np.arange(repeats).repeat(folds))


def _bootstrapped(validation: Validation, cohort: Cohort) -> Plan:
    count, rows = validation.bootstraps, np.arange(len(cohort.y))
    _check_size(count * len(rows) * LEFT_OUT_OF_A_BOOTSTRAP, "bootstraps")
    left = [np.delete(rows, drawn) for drawn in islice(bootstrap_rows(cohort, validation.seed), count)]
    fold, names = np.arange(count).repeat(list(map(len, left))), tuple(map(str, range(1, count + 1)))
    return Plan(validation, cohort, cohort, np.concatenate(left), fold, names, np.arange(count))


def _by_column(validation: Validation, cohort: Cohort, fold: Integers, names: tuple[str, ...]) -> Plan:
    cohort = with_copies_known(cohort, fold, validation.column)
    if validation.scheme == COLUMN and (is_test := tested_values(validation.column, names)) is not None:
        return _divided(validation, cohort, is_test[fold], f"Correct '{validation.column}'.")
    for k, name in enumerate(names):
        remedy = "Merge some of its values, or choose another validation."
        _check_learnable(
            cohort, _apart_from(cohort, fold == k), f"Without {validation.column} = {name}", remedy
        )
    rounds = np.arange(len(names)) * (validation.scheme == SITES)
    index = np.argsort(rounds[fold], kind="stable")
    return Plan(validation, cohort, cohort, index, fold[index], names, rounds)


def _apart_from(cohort: Cohort, rows: Booleans | Integers) -> Booleans:
    """The rows that are neither these, nor copies of them."""
    return np.bincount(cohort.together[rows], minlength=len(cohort.y))[cohort.together] == 0


def _divided(validation: Validation, cohort: Cohort, is_test: Booleans, remedy: str) -> Plan:
    is_training = _apart_from(cohort, is_test)
    _check_learnable(cohort, is_training, "Without the test patients", remedy)
    if count_groups(cohort.together[is_test]) < 2:
        raise SettingError(f"Fewer than 2 patients are left to test on. {remedy}")
    return separate_plan(validation, cohort.among(is_training), cohort.among(is_test))


def separate_plan(
    validation: Validation, cohort: Cohort, tested: Cohort, external: External | None = None
) -> Plan:
    rows = np.arange(len(tested.y))
    return Plan(validation, cohort, tested, rows, 0 * rows, ("test",), np.zeros(1, dtype=np.intp), external)


def _check_learnable(cohort: Cohort, kept: Booleans, without: str, remedy: str) -> None:
    target, y = cohort.target, cohort.y[kept]
    for value, label in enumerate(target.levels):
        if not (y == value).any():
            raise SettingError(f"{without}, no patient has {target.column} = {label} to learn from. {remedy}")
    if count_groups(cohort.together[kept]) < 2 or not np.ptp(y):
        raise SettingError(f"{without}, too few patients are left to learn '{target.column}' from. {remedy}")


def _check_size(predictions: float, what: str) -> None:
    if predictions > MOST_PREDICTIONS:
        raise SettingError(
            f"So many {what} of this table would make over {MOST_PREDICTIONS:,} predictions. Use fewer, or "
            "plain cross-validation, which is precise on a table this large."
        )

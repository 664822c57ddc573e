"""Held-out performance within groups of patients, and whether the groups differ by more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.special import logit

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import SettingError
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.explanation import MISSING
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recipe.privacy import is_private
from skt_desktop.tables.roles import Roles
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.folds import most_folds
from skt_desktop.validation.group_tests import are_alike
from skt_desktop.validation.held_out import HeldOut
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.measures import BY_GROUP, measures_of

MOST_GROUPS = 30
MOST_NUMBERS = 6
FEWEST_TESTED = 10
"""Patients of each class, or twice as many with a continuous outcome, for a group to enter the test."""


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    held_out: HeldOut
    estimates: tuple[Estimate, ...]

    @cached_property
    def size(self) -> int:
        """Its patients in the smallest class, or half of them all where the outcome is continuous."""
        return most_folds(self.held_out.scored_cohort())[0]

    @property
    def is_small(self) -> bool:
        return self.size < FEWEST_TESTED


@dataclass(frozen=True, eq=False)
class Subgroups:
    """`p` tests that the leading measure is the same in all the groups that are not small."""

    column: str
    groups: tuple[Group, ...]
    p: float


def grouping_columns(dataset: Dataset, roles: Roles) -> list[str]:
    """Those whose values may be printed, and that make few enough groups."""
    return [
        column.name
        for column in dataset.columns.values()
        if column.name not in (roles.outcome, roles.patient)
        and column.distinct + bool(column.gaps) > 1
        and (column.kind is ColumnKind.NUMBER or column.distinct <= MOST_GROUPS)
        and not is_private(dataset, (column.name,))
    ]


def grouping_column(table: Dataset, roles: Roles, name: str) -> Column:
    if (column := table.column(name)).name not in grouping_columns(table, roles):
        raise SettingError(
            f"'{column.name}' cannot make subgroups. Choose a number, or from 2 to {MOST_GROUPS} categories, "
            "other than the outcome and any identifier, date or free text."
        )
    return column


def by_column(held_out: HeldOut, column: Column, monitor: Monitor) -> Subgroups:
    """`column` is of the table that the tested rows came from."""
    start = held_out.plan.external.start if held_out.plan.external else 0
    codes, names = _groups(column.take(held_out.cohort.positions - start))
    return _compared(held_out, column.name, codes[held_out.index], names, monitor)


def by_site(held_out: HeldOut, monitor: Monitor) -> Subgroups:
    plan = held_out.plan
    return _compared(held_out, plan.validation.column, held_out.fold, plan.names, monitor)


def _groups(column: Column) -> tuple[Integers, list[str]]:
    """A number with many values is cut into thirds, at round values."""
    if not column.is_numeric or column.distinct <= MOST_NUMBERS:
        cells = column.cells.spelled()
        return cells.codes % (len(cells.texts) + 1), [*cells.texts, MISSING]
    values = np.asarray(column.array)
    low, first, second, high = np.nanquantile(values, [0.05, 1 / 3, 2 / 3, 0.95])
    decimals = 1 - int(np.floor(np.log10(high - low or np.nanmax(np.abs(values)))))
    cuts = np.unique(np.round([first, second], decimals))
    texts = [cell_text(cut) for cut in cuts.tolist()]
    between = [f"over {lower} to {upper}" for lower, upper in pairwise(texts)]
    codes = np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))
    return codes, [f"up to {texts[0]}", *between, f"over {texts[-1]}", MISSING]


def _compared(
    held_out: HeldOut, column: str, codes: Integers, names: Sequence[str], monitor: Monitor
) -> Subgroups:
    measures = measures_of(held_out.target.kind, BY_GROUP)
    parts = {names[k]: held_out.among(codes == k) for k in np.unique(codes).tolist()}
    groups = tuple(Group(name, own, estimates_of(own, measures, monitor)) for name, own in parts.items())
    # On these scales an estimate's variance depends little on its value.
    scale = logit if held_out.target.levels else np.log
    tested = [g for g in groups if not g.is_small and 0 < g.estimates[0].value < measures[0].limits[1]]
    if len(tested) < 2:
        return Subgroups(column, groups, np.nan)
    values = np.array([group.estimates[0].value for group in tested])
    variances = np.array([np.nanvar(group.held_out.value(measures[0], resampled=True)) for group in tested])
    slopes = 1 / (values * (1 - values)) if held_out.target.levels else 1 / values
    sizes = np.array([group.size for group in tested], dtype=float)
    p = are_alike(scale(values), variances * slopes**2 * sizes / (sizes - 1), sizes - 1)
    return Subgroups(column, groups, float(p))

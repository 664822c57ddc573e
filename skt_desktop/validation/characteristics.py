"""Who the patients are, group by group, with the test that suits each column and false-discovery control."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from skt_desktop.core.arrays import Floats, Integers
from skt_desktop.core.distances import row_blocks
from skt_desktop.core.groups import first_rows
from skt_desktop.core.libraries import stats
from skt_desktop.core.monitor import Monitor
from skt_desktop.learners.inputs import quantiles_of
from skt_desktop.tables.cohort import Cohort
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recipe.privacy import is_private
from skt_desktop.validation.group_tests import independence, kruskal_wallis, moments, spearman, welch
from skt_desktop.validation.plan import Plan
from skt_desktop.validation.predictions import ratio

MOST_COUNTED_NUMBERS = 5
MOST_LEVELS = 10
MOST_EXACT_TESTS = 500
MOST_SKEW = 1.0
FEWEST_FOR_MEANS = 15
CELLS_AT_ONCE = 500_000
OTHER = "(all others)"


@dataclass(frozen=True, eq=False)
class Variable:
    """With `levels`, the values are positions among them."""

    name: str
    values: Floats
    levels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Characteristic:
    """`figures` has a column for everyone, and then one for each group. `known` counts their values.

    Its rows are the counts of the `levels`; or a mean and SD; or a median and the two quartiles. `effect` is
    the standardised difference between two groups, or the rank correlation with a continuous outcome, whose
    median in each level is in `medians`. `q` is `p` adjusted by Benjamini and Hochberg's method.
    """

    name: str
    levels: tuple[str, ...]
    figures: Floats
    known: Floats
    test: str
    p: float
    effect: float = np.nan
    medians: tuple[float, ...] = ()
    q: float = np.nan


@dataclass(frozen=True, eq=False)
class Characteristics:
    """`sizes` counts everyone, and then each of the `groups`. A patient is their first row."""

    groups: tuple[str, ...]
    sizes: Integers
    lines: tuple[Characteristic, ...]


def by_outcome(dataset: Dataset, cohort: Cohort, monitor: Monitor) -> Characteristics:
    first = first_rows(cohort.patients)
    variables, y = _variables(dataset, cohort.predictors, cohort.positions[first]), cohort.y[first]
    if levels := cohort.target.levels:
        return _described(variables, levels, y.astype(np.intp), None, monitor)
    return _described([Variable(cohort.target.column, y), *variables], (), 0 * first, y, monitor)


def by_cohort(dataset: Dataset, plan: Plan, monitor: Monitor) -> Characteristics:
    """The patients that the model learned from, against those that tested it."""
    cohorts, target = (plan.cohort, plan.tested), plan.cohort.target
    firsts = [first_rows(each.patients) for each in cohorts]
    positions = np.concatenate([each.positions[first] for each, first in zip(cohorts, firsts, strict=True)])
    y = np.concatenate([each.y[first] for each, first in zip(cohorts, firsts, strict=True)])
    variables = [
        Variable(target.column, y, target.levels),
        *_variables(dataset, plan.tested.predictors, positions),
    ]
    return _described(
        variables, ("Training", "Test"), np.repeat([0, 1], list(map(len, firsts))), None, monitor
    )


def _variables(dataset: Dataset, columns: Sequence[Column], positions: Integers) -> list[Variable]:
    """Identifiers, dates and free text are not described, even as predictors or under another type."""
    variables = []
    for column in (each for each in columns if not is_private(dataset, (each.name,))):
        if column.kind is ColumnKind.NUMBER and column.distinct > MOST_COUNTED_NUMBERS:
            variables.append(Variable(column.name, np.asarray(column.array)[positions]))
        else:
            cells = column.cells.take(positions).spelled()
            kept = np.sort(
                np.argsort(-cells.counts, kind="stable")[: MOST_LEVELS - (len(cells.texts) > MOST_LEVELS)]
            )
            places = np.append(np.full(len(cells.texts), float(len(kept))), np.nan)
            places[kept] = np.arange(len(kept))
            levels = (*cells.texts[kept], *[OTHER] * (len(kept) < len(cells.texts)))
            variables.append(Variable(column.name, places[cells.codes], levels))
    return variables


def _described(
    variables: Sequence[Variable],
    groups: tuple[str, ...],
    codes: Integers,
    y: Floats | None,
    monitor: Monitor,
) -> Characteristics:
    """`y` is a continuous outcome, which takes the place of groups, and is then the first variable."""
    members = 1.0 * (codes == np.arange(len(groups))[:, None])
    numbers = [each for each in variables if not each.levels]
    found = {line.name: line for line in _numbers(numbers, members, y, monitor)}
    may_be_exact = len(variables) - len(numbers) <= MOST_EXACT_TESTS
    for each in variables:
        monitor.check()
        if each.levels:
            found[each.name] = _counts(each, members, y, may_be_exact=may_be_exact)
    lines = [found[each.name] for each in variables]
    if y is not None:
        lines[0] = replace(lines[0], test="", p=np.nan, effect=np.nan)
    p = np.array([line.p for line in lines])
    q = p.copy()
    q[~np.isnan(p)] = stats.false_discovery_control(p[~np.isnan(p)])
    sizes = np.append(len(codes), members.sum(axis=1)).astype(np.intp)
    return Characteristics(
        groups, sizes, tuple(replace(line, q=own) for line, own in zip(lines, q, strict=True))
    )


def _numbers(
    variables: Sequence[Variable], members: Floats, y: Floats | None, monitor: Monitor
) -> Iterator[Characteristic]:
    """Means and Welch's test where the values are not skewed and no group is small, and otherwise ranks."""
    sets = np.vstack([np.ones(members.shape[1]), members])
    for some in row_blocks(len(variables), sets.shape[1], CELLS_AT_ONCE):
        monitor.check()
        own = variables[some]
        X = np.array([each.values for each in own])
        known, means, variances = moments(X, sets)
        centred = np.nan_to_num(X - means[:, :1])
        skew = ratio(np.vecdot(centred * centred, centred), known[:, 0] * variances[:, 0] ** 1.5)
        by_means = (
            (np.abs(skew) < MOST_SKEW) & (known >= FEWEST_FOR_MEANS).all(axis=1) & (variances > 0).all(axis=1)
        )
        effect, p = np.full((2, len(X)), np.nan)
        if y is not None:
            (effect, p), tests = spearman(X, y), ("Spearman", "Spearman")
        else:
            tests = ("Mann–Whitney" if len(members) == 2 else "Kruskal–Wallis", "Welch")
            p[by_means], p[~by_means] = welch(X[by_means], members), kruskal_wallis(X[~by_means], members)
        if len(members) == 2:
            effect = ratio(means[:, 2] - means[:, 1], np.sqrt(variances[:, 1:].mean(axis=1)))
        quartiles = iter(np.stack([_quartiles(X[~by_means][:, rows > 0]) for rows in sets], axis=-1))
        for j, each in enumerate(own):
            figures = np.array([means[j], np.sqrt(variances[j])]) if by_means[j] else next(quartiles)
            test = "" if np.isnan(p[j]) else tests[int(by_means[j])]
            yield Characteristic(each.name, (), figures, known[j], test, p[j], effect[j])


def _quartiles(X: Floats) -> Floats:
    """The median, then the lower and upper quartiles. The padding makes them NaN for an empty group."""
    ordered = np.sort(np.pad(X, ((0, 0), (0, 1)), constant_values=np.nan), axis=1)
    return quantiles_of(ordered, np.array([0.5, 0.25, 0.75]))


def _counts(variable: Variable, members: Floats, y: Floats | None, *, may_be_exact: bool) -> Characteristic:
    in_level = 1.0 * (variable.values == np.arange(len(variable.levels))[:, None])
    counts = np.column_stack([in_level.sum(axis=1), in_level @ members.T])
    line = Characteristic(variable.name, variable.levels, counts, counts.sum(axis=0), "", np.nan)
    if y is not None:
        (p,) = kruskal_wallis(np.where(np.isnan(variable.values), np.nan, y)[None], in_level)
        test = "" if np.isnan(p) else "Mann–Whitney" if len(in_level) == 2 else "Kruskal–Wallis"
        medians = tuple(float(np.median(y[rows > 0])) if rows.any() else np.nan for rows in in_level)
        return replace(line, test=test, p=p, medians=medians)
    test, p = independence(counts[:, 1:].astype(np.intp), may_be_exact=may_be_exact)
    return replace(line, test=test, p=p, effect=_distance(counts[:, 1:]) if len(members) == 2 else np.nan)


def _distance(counts: Floats) -> float:
    """The standardised difference of shares (Yang and Dalton, 2012). Only two levels give it a sign."""
    if not counts.any(axis=0).all():
        return np.nan
    first, second = (counts / counts.sum(axis=0)).T
    sign = np.sign(second[1] - first[1]) if len(counts) == 2 else 1
    if not (first * second).any():
        return sign * np.inf
    covariance = sum(np.diag(each) - np.outer(each, each) for each in (first, second)) / 2
    return float(
        sign * np.sqrt(max((second - first) @ np.linalg.pinv(covariance, 1e-10) @ (second - first), 0))
    )

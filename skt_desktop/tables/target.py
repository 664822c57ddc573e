"""The outcome as it will be modelled: its kind, and its event or its classes."""

from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError, EventNotNamedError
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.numbers import is_number, readings
from skt_desktop.tables.roles import Roles

MOST_NUMBERED_CLASSES = 5
MOST_CLASSES = 10
NEARLY_ALL = 0.95
EVENT_AGAINST = {("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no")}


@dataclass(frozen=True)
class Target:
    """`classes` are named only where there are three or more."""

    column: str
    kind: OutcomeKind
    event: str = ""
    non_event: str = ""
    is_simulated: bool = False
    classes: tuple[str, ...] = ()

    @property
    def levels(self) -> tuple[str, ...]:
        """What the outcome's codes 0, 1, ... stand for. A continuous outcome has none."""
        return (self.non_event, self.event) if self.kind is OutcomeKind.BINARY else self.classes

    @property
    def label(self) -> str:
        """What is predicted, as every output names it."""
        label = f"{self.column} = {self.event}" if self.event else self.column
        return f"{label} (simulated)" if self.is_simulated else label


def outcome_kind(column: Column, continuous: bool | None) -> OutcomeKind:
    if continuous is None and column.is_numeric and column.distinct > 2:
        # Two values and a few strays are a binary outcome with a mistake in it, even if a stray is 0.5.
        few = column.distinct <= MOST_NUMBERED_CLASSES
        is_nearly_binary = few and sum(sorted(column.histogram)[-2:]) >= NEARLY_ALL * sum(column.histogram)
        continuous = not is_nearly_binary and (not few or bool((column.values.dropna() % 1).any()))
    if continuous:
        return OutcomeKind.CONTINUOUS
    return OutcomeKind.BINARY if column.distinct == 2 else OutcomeKind.CLASSES


def class_counts(column: Column) -> dict[str, int]:
    return {
        cell_text(value): int(count) for value, count in column.values.value_counts().sort_index().items()
    }


def find_event(column: Column, named: str | None) -> str | None:
    """The label that the user named or, failing that, the one that plainly means yes."""
    labels = {category_key(label): label for label in class_counts(column)}
    if named is None:
        return next((labels[yes] for yes, no in EVENT_AGAINST if {yes, no} == set(labels)), None)
    if column.is_numeric and is_number(named):
        named = cell_text(next(iter(readings(named).values())))
    if category_key(named) not in labels:
        raise DataError(
            f"'{column.name}' has no value '{named}'. Its values are {listed([*labels.values()])}."
        )
    return labels[category_key(named)]


def resolve_target(dataset: Dataset, roles: Roles) -> Target:
    if roles.outcome is None:
        raise DataError("Choose the outcome: the column to predict.")
    column = dataset.columns[roles.outcome]
    if column.distinct < 2:
        found = "no values" if column.distinct == 0 else "the same value in every row"
        raise DataError(f"The outcome '{column.name}' has {found}. Choose a column that varies.")
    if roles.outcome == roles.patient:
        raise DataError(f"'{column.name}' is both the outcome and the patient column. Change one of them.")
    kind = outcome_kind(column, roles.continuous)
    if kind is OutcomeKind.CONTINUOUS and not column.is_numeric:
        raise DataError(f"The outcome '{column.name}' holds text, so it cannot be continuous. Use classes.")
    if kind is not OutcomeKind.BINARY:
        if roles.event is not None:
            raise DataError(f"The outcome '{column.name}' is not binary, so it has no event. Name none.")
        classes = _classes(column) if kind is OutcomeKind.CLASSES else ()
        return Target(column.name, kind, is_simulated=dataset.is_simulated, classes=classes)
    first, second = class_counts(column)
    event = find_event(column, roles.event)
    if event is None:
        raise EventNotNamedError(f"Which value of '{column.name}' is the event: '{first}' or '{second}'?")
    return Target(column.name, kind, event, first if event == second else second, dataset.is_simulated)


def _classes(column: Column) -> tuple[str, ...]:
    if column.distinct > MOST_CLASSES:
        remedy = (
            "If they are amounts, set the type to continuous; otherwise merge some."
            if column.is_numeric
            else "Merge some, or choose another outcome."
        )
        raise DataError(
            f"'{column.name}' has {column.distinct:,} different values, and SKT models at most "
            f"{MOST_CLASSES} classes. {remedy}"
        )
    counts = class_counts(column)
    if lone := [label for label, count in counts.items() if count == 1]:
        amounts = " If the values are amounts, set the type to continuous." if column.is_numeric else ""
        raise DataError(
            f"'{column.name}' has {column.distinct} classes, with a single row for {listed(lone, most=3)}. "
            f"Correct it if it is a slip, or else merge it with another class or empty the cell.{amounts}"
        )
    return tuple(counts)


def outcome_values(column: Column, target: Target) -> Floats:
    """The outcome in every row: a number, or its position in `target.levels`. A gap is NaN."""
    if target.kind is OutcomeKind.CONTINUOUS:
        return column.values.to_numpy()
    codes, levels = column.values.factorize()
    return np.array([*(target.levels.index(cell_text(level)) for level in levels), np.nan])[codes]

"""What each column is for, and the safe choices that a table starts with."""

from dataclasses import dataclass, replace
from enum import Enum

from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.names import Person, names_person


class Role(Enum):
    PREDICTOR = "predictor"
    OUTCOME = "outcome"
    PATIENT = "patient"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class Roles:
    """`event` and `continuous` are None until the user overrides what the outcome's values suggest."""

    outcome: str | None = None
    event: str | None = None
    continuous: bool | None = None
    patient: str | None = None
    left_out: frozenset[str] = frozenset()

    def of(self, column: Column) -> Role:
        if column.name == self.outcome:
            return Role.OUTCOME
        if column.name == self.patient:
            return Role.PATIENT
        return Role.LEFT_OUT if column.name in self.left_out or column.distinct < 2 else Role.PREDICTOR

    def with_outcome(self, name: str) -> "Roles":
        return self if name == self.outcome else replace(self, outcome=name, event=None, continuous=None)


def default_roles(dataset: Dataset) -> Roles:
    columns = dataset.columns.values()
    # Short of a sure name, a column that repeats beats one that only numbers the rows.
    candidates = [
        (
            person is not Person.SURELY,
            c.distinct + c.gaps == dataset.row_count,
            person,
            c.gaps > 0,
            c.distinct,
            c.name,
        )
        for c in columns
        if c.kind is ColumnKind.IDENTIFIER and (person := names_person(c.name)) is not None
    ]
    return Roles(
        patient=min(candidates)[-1] if candidates else None,
        left_out=frozenset(c.name for c in columns if c.kind not in (ColumnKind.NUMBER, ColumnKind.CATEGORY)),
    )


def why_left_out(column: Column) -> str:
    if column.distinct < 2:
        return "no values" if column.distinct == 0 else "one value only"
    return "by choice" if column.kind in (ColumnKind.NUMBER, ColumnKind.CATEGORY) else column.kind.value

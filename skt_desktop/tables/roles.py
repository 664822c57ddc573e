"""The user's choices of what columns are for, and the patient column that a table starts with."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import RECORDING, holds_features
from skt_desktop.tables.names import Person, names_person


@dataclass(frozen=True)
class Roles:
    """`event` and `continuous` are None until the user overrides what the outcome's values suggest.

    `used` are predictors despite their type, and `brought_back` despite giving this outcome away. `split`
    is the column that decides the validation's folds.
    """

    outcome: str | None = None
    event: str | None = None
    continuous: bool | None = None
    patient: str | None = None
    left_out: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()
    brought_back: frozenset[str] = frozenset()
    split: str | None = None

    def with_outcome(self, name: str | None) -> Roles:
        if name == self.outcome:
            return self
        return replace(self, outcome=name, event=None, continuous=None, brought_back=frozenset())

    def leaving_out(self, names: Iterable[str]) -> Roles:
        names = set(names)
        return replace(
            self,
            left_out=self.left_out | names,
            used=self.used - names,
            brought_back=self.brought_back - names,
        )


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
        patient=min(candidates)[-1] if candidates else RECORDING if holds_features(dataset) else None
    )

"""Each column's role, from the user's choices, its type and what it gives away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from weakref import WeakKeyDictionary

from skt_desktop.tables.checks.giveaways import FOLLOW_UP, find_giveaways
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import holds_features, is_feature
from skt_desktop.tables.names import names_diagnostics
from skt_desktop.tables.roles import Roles

FROM_FOLLOW_UP = "it was made from a follow-up time, which is known only afterwards"
_LATER = (FOLLOW_UP, FROM_FOLLOW_UP)
_GIVEAWAYS: WeakKeyDictionary[Dataset, dict[str, dict[str, str]]] = WeakKeyDictionary()


class Role(Enum):
    PREDICTOR = "predictor"
    OUTCOME = "outcome"
    PATIENT = "patient"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class Assignment:
    """`giveaways` says why each column that gives the outcome away does so.

    In a table that `is_measured` from recordings, only the T-wave features start as predictors: the rest
    describe the recording and its beat, or are diagnoses that may restate the outcome.
    """

    roles: Roles
    giveaways: Mapping[str, str]
    is_measured: bool = False

    def of(self, column: Column) -> Role:
        if column.name == self.roles.outcome:
            return Role.OUTCOME
        if column.name == self.roles.patient:
            return Role.PATIENT
        return Role.LEFT_OUT if self.why_left_out(column) else Role.PREDICTOR

    def why_left_out(self, column: Column) -> str:
        """Empty for a column that may be a predictor."""
        name, roles = column.name, self.roles
        is_used = name in roles.used
        if name == roles.split:
            return "it splits the patients for validation"
        if not can_predict(column) or (column.distinct == 1 and not is_used):
            return "one value only" if column.distinct else "no values"
        if not is_used and column.kind not in (ColumnKind.NUMBER, ColumnKind.CATEGORY):
            return column.kind.value
        if not is_used and names_diagnostics(name):
            return "pyradiomics diagnostics"
        if self.is_held_back(name):
            return self.giveaways[name]
        if not is_used and self.is_measured and not is_feature(name):
            return "only T-wave features start as predictors"
        return "by choice" if name in roles.left_out else ""

    def is_held_back(self, name: str) -> bool:
        return name in self.giveaways and name not in self.roles.brought_back

    def comes_later(self, name: str) -> bool:
        """Whether it is held back as a follow-up time, which need have no tie to the outcome."""
        return self.giveaways.get(name) in _LATER

    def using(self, columns: Sequence[Column]) -> Roles:
        """The roles with these as predictors, overriding only what stands in each one's way."""
        plain = Assignment(Roles(), {}, self.is_measured)
        names = {column.name for column in columns}
        return replace(
            self.roles,
            left_out=self.roles.left_out - names,
            used=self.roles.used | {column.name for column in columns if plain.why_left_out(column)},
            brought_back=self.roles.brought_back | names.intersection(self.giveaways),
        )

    def predictors(self, dataset: Dataset) -> tuple[Column, ...]:
        return tuple(column for column in dataset.columns.values() if self.of(column) is Role.PREDICTOR)


def can_predict(column: Column) -> bool:
    """Two values will do, and so will one beside gaps, as a tick box gives."""
    return column.distinct > 1 or (column.distinct == 1 and column.gaps > 0)


def assign(dataset: Dataset, roles: Roles) -> Assignment:
    """The search for giveaways is made once for each outcome of a dataset."""
    if roles.outcome is None:
        return assign_at_once(dataset, roles)
    known = _GIVEAWAYS.setdefault(dataset, {})
    if roles.outcome not in known:
        known[roles.outcome] = _giveaways(dataset, dataset.columns[roles.outcome])
    return assign_at_once(dataset, roles)


def assign_at_once(dataset: Dataset, roles: Roles) -> Assignment:
    """With only the giveaways that have been found already."""
    return Assignment(
        roles, _GIVEAWAYS.get(dataset, {}).get(roles.outcome or "", {}), holds_features(dataset)
    )


def _giveaways(dataset: Dataset, outcome: Column) -> dict[str, str]:
    """A giveaway stays one after a filter, a merge or a change of type hides the evidence, and for an
    outcome that is made from this one.
    """
    found = find_giveaways(dataset, outcome.name)
    if dataset.unedited and outcome.name in dataset.unedited.columns:
        found = {**assign(dataset.unedited, Roles(outcome.name)).giveaways, **found}
    if outcome.sources:
        found = _giveaways(dataset, dataset.columns[outcome.sources[0]]) | found
    found |= dict.fromkeys(outcome.sources, "the outcome was made from it")
    for column in dataset.columns.values():
        if outcome.name in column.sources:
            found[column.name] = "it was made from the outcome"
        elif held := [source for source in column.sources if source in found]:
            telling = next((source for source in held if found[source] not in _LATER), None)
            found[column.name] = (
                f"it was made from '{telling}', which gives the outcome away" if telling else FROM_FOLLOW_UP
            )
    found.pop(outcome.name, None)
    return found

"""Which classes a file may name, and where. No name from a file is ever imported."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, get_args, get_type_hints, is_protocol

from sklearn.base import BaseEstimator

Choices = Mapping[str, type]
"""The classes that may stand in one place, by their bare names."""


@dataclass(frozen=True)
class Catalogue:
    """For values that hold code, such as a measure. Only what identifies one is saved."""

    identify: Callable[[Any], Any]
    find: Callable[[Any], Any]


@dataclass(frozen=True)
class Vocabulary:
    """A field may hold the dataclasses and enumerations that its annotation names.

    One that is annotated `Any`, or with a protocol, may hold any of `anywhere`. An estimator may hold the
    `records` that its classes list.
    """

    anywhere: tuple[type, ...]
    catalogues: Mapping[type, Catalogue]
    _known: dict[type, dict[str, Choices]] = field(default_factory=dict)

    def fields_of(self, owner: type) -> dict[str, Choices]:
        if owner not in self._known:
            hints = get_type_hints(owner)
            self._known[owner] = {
                each.name: self.choices([hints[each.name]]) for each in dataclasses.fields(owner)
            }
        return self._known[owner]

    def parts_of(self, estimator: type) -> Choices:
        return self.choices(
            [Any, *(each for base in estimator.__mro__ for each in vars(base).get("records", ()))]
        )

    def choices(self, hints: Iterable[Any]) -> Choices:
        found: dict[str, type] = {}
        for hint in hints:
            if hint is Any or (isinstance(hint, type) and is_protocol(hint)):
                found |= {each.__name__: each for each in self.anywhere}
            elif isinstance(hint, type) and (
                dataclasses.is_dataclass(hint) or issubclass(hint, Enum | BaseEstimator)
            ):
                found[hint.__name__] = hint
            else:
                found |= self.choices(get_args(hint))
        return found

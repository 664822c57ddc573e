"""What a model that chose its terms one at a time tells the reports about that choice."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from skt_desktop.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Selection:
    """The sparse vector c, and how S2 came to it.

    `terms` are those of the `candidates` whose weight in `c` is above zero, in the order chosen; the
    constant is the empty term. `errors[method][k]` is S2's squared error on the training rows with k
    terms, over that with none. It has both greedy methods, and the `method` that was used.
    """

    terms: tuple[tuple[str, ...], ...]
    c: Floats
    candidates: int
    method: str
    errors: Mapping[str, Floats]
    limit: int
    is_limit_validated: bool


@runtime_checkable
class HasSelection(Protocol):
    """`terms_` are the terms that predictions use: not the constant, nor any that calibration silenced."""

    selection_: Selection
    terms_: list[tuple[str, ...]]

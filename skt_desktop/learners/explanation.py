"""What a readable model tells the reports about itself."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from skt_desktop.core.arrays import Floats

Grid = Floats | tuple[str, ...]
MISSING = "(missing)"
SDS_FOR_95_PERCENT = 1.96
GRID_POINTS = {1: 201, 2: 31, 3: 21}
"""The points along each number in an effect of one, two or three predictors."""


def number_label(value: float) -> str:
    """A number as the name of a category, with enough digits to tell it from its neighbours."""
    return f"{value:.15g}"


@dataclass(frozen=True)
class Effect:
    """One term's contribution to the prediction, in log-odds or in the outcome's units.

    `values` and `sd` have one axis for each predictor, along that predictor's grid of numbers or
    categories. `missing` is the value and sd of a gap in a lone number, where the model learned one.
    With three or more classes, each of them has a last axis for the class. A model that does not know
    its uncertainty gives NaN for each sd.
    """

    predictors: tuple[str, ...]
    grids: tuple[Grid, ...]
    values: Floats
    sd: Floats
    missing: tuple[Floats, Floats] | None = None


@runtime_checkable
class HasTerms(Protocol):
    """A fitted sum of terms, strongest first. The shares add up to 1."""

    terms_: list[tuple[str, ...]]
    term_shares_: Floats
    intercept_: Floats

    def contributions(self, X: Any) -> Floats: ...


@runtime_checkable
class HasEffects(HasTerms, Protocol):
    def effects(self) -> list[Effect]: ...


@dataclass(frozen=True)
class Response:
    """The prediction along one predictor's `grid`, as (places, scores): a risk, or the outcome's value.

    `low` and `high` are its 95% interval, or NaN where the model has none.
    """

    predictor: str
    grid: Grid
    values: Floats
    low: Floats
    high: Floats


@runtime_checkable
class HasProjection(Protocol):
    """`transform` gives the rows' places on a few axes, which have these shares of the classes' spread."""

    axis_shares_: Floats

    def transform(self, X: Any) -> Floats: ...

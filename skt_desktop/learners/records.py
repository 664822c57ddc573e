"""What a learner tells the reports about how its fit went."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from skt_desktop.core.arrays import Floats

TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Tuning:
    """`errors` has an axis for each of the settings in `names`, along its grid, and is NaN where untried.

    An error is the log loss, or the RMSE in the outcome's units. `scheme` says on which rows, as in "on
    patients left out one at a time".
    """

    names: tuple[str, ...]
    grids: tuple[Floats, ...]
    errors: Floats
    scheme: str

    @property
    def best(self) -> tuple[int, ...]:
        """Of near ties, the first. Each grid starts at its simplest model."""
        errors = np.nan_to_num(self.errors, nan=np.inf)
        first = np.argmax(errors <= errors.min() * (1 + TIE))
        return tuple(map(int, np.unravel_index(first, errors.shape)))

    @property
    def chosen(self) -> tuple[float, ...]:
        return tuple(float(grid[place]) for grid, place in zip(self.grids, self.best, strict=True))


@dataclass(frozen=True, eq=False)
class History:
    """The error after each epoch, on the rows trained on and on those held out. `label` names the network."""

    training: Floats
    validation: Floats
    label: str


@dataclass(frozen=True, eq=False)
class Account:
    """`variant` is the kind of fit where the data decide it, and `notes` are sentences for the report."""

    notes: tuple[str, ...] = ()
    variant: str = ""
    tuning: Tuning | None = None
    history: History | None = None
    has_converged: bool = True


@runtime_checkable
class HasAccount(Protocol):
    account_: Account


def inner_scheme(splits: int) -> str:
    if splits == 1:
        return "on patients set aside from the training rows"
    return f"by {splits}-fold cross-validation within the training rows"

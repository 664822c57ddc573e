"""Steps that make a yes-or-no column, to be the outcome."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Booleans, Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted
from skt_desktop.tables.cells import cell_text
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Change, Dataset, Scope
from skt_desktop.tables.recipe.conditions import WITHOUT_VALUES, ConditionalStep, matches
from skt_desktop.tables.recipe.replay import with_columns


def _with_flag(dataset: Dataset, name: str, yes: Booleans, no: Booleans, sources: tuple[str, ...]) -> Dataset:
    if not name.strip() or dataset.unused_name(name) != name:
        cause = f"There is already a column '{name}'" if name.strip() else "The new column has no name"
        raise DataError(f"{cause}. Give it another name.")
    flags = pd.Categorical.from_codes(np.select([yes, no], [1, 0], -1), pd.Index(["no", "yes"], dtype=str))
    column = Column(
        name, ColumnKind.CATEGORY, flags.remove_unused_categories(), sources=sources, is_made=True
    )
    return with_columns(dataset, [column])


@dataclass(frozen=True)
class MakeBinary(ConditionalStep):
    """Yes where the condition holds. A gap stays a gap, unless the condition is about gaps."""

    scope: ClassVar[Scope] = Scope.COLUMNS
    name: str

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        column, holds = self.test(dataset)
        known = column.values.notna().to_numpy() | (self.condition.comparison in WITHOUT_VALUES)
        yes, no = holds & known, ~holds & known
        unknown = f", and {np.sum(~known):,} missing" if not known.all() else ""
        counts = f"{yes.sum():,} yes, {no.sum():,} no{unknown}."
        return _with_flag(dataset, self.name, yes, no, (column.name,)), Change(
            self,
            f"Made '{self.name}', which is yes where {self.condition}: {counts}",
            f"Made '{self.name}' from '{column.name}': {counts}",
            (column.name,),
            self.condition.absent(column),
        )


@dataclass(frozen=True)
class EventBy:
    """Whether `column` took the value `event` by the time `horizon`.

    `time` runs to the event or else to the last follow-up. Where it always runs to the last follow-up,
    `event_time` names the column that times the event. An event-free patient followed for less than the
    horizon gets a gap.
    """

    scope: ClassVar[Scope] = Scope.COLUMNS
    column: str
    event: str
    time: str
    horizon: float
    name: str
    event_time: str | None = None

    @property
    def sources(self) -> tuple[str, ...]:
        return self.column, self.time, *filter(None, [self.event_time])

    def sort_rows(self, dataset: Dataset) -> tuple[Booleans, Booleans, Booleans, Booleans]:
        """The rows that become yes, that become no, that have an outcome and a time, and with the event."""
        status = dataset.column(self.column)
        had_event = matches(status, [self.event])
        times = _times(dataset.column(self.time))
        if self.event_time:
            times = np.where(had_event, _times(dataset.column(self.event_time)), times)
        known = status.values.notna().to_numpy() & (times >= 0)
        yes = known & had_event & (times <= self.horizon)
        no = known & ~yes & (times >= self.horizon)
        return yes, no, known, had_event

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        if not 0 < self.horizon < np.inf:
            raise DataError("Give a time above zero.")
        yes, no, known, had_event = self.sort_rows(dataset)
        late, short, blank = (int(rows.sum()) for rows in (no & had_event, known & ~yes & ~no, ~known))
        timing = f", with events timed by '{self.event_time}'" if self.event_time else ""
        parts = [
            f"Made '{self.name}', which is yes where {self.column} = {self.event} while '{self.time}' is at "
            f"most {cell_text(float(self.horizon))}{timing}: {yes.sum():,} yes and {no.sum():,} no.",
            late and f"Among the no's, {late:,} had the event later.",
            short and f"That leaves out {counted(short, 'row')} followed for less without the event.",
            blank and f"Left out {counted(blank, 'row')} with no outcome, no time or a time below zero.",
        ]
        text = " ".join(part for part in parts if part)
        sources = tuple(dataset.column(name).name for name in self.sources)
        return _with_flag(dataset, self.name, yes, no, sources), Change(self, text)


def _times(column: Column) -> Floats:
    if not column.is_numeric:
        raise DataError(f"'{column.name}' does not hold numbers. Choose a column of follow-up times.")
    return np.asarray(column.array)

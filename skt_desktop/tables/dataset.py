"""An opened table."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Protocol

import pandas as pd

from skt_desktop.core.arrays import Integers
from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.columns import Column
from skt_desktop.tables.reading import Reading
from skt_desktop.tables.recordings.collection import Recordings
from skt_desktop.tables.repeats import Repeats, carry_repeats, find_repeats


class Scope(Enum):
    """What a step changes. New patients need the changes to columns, and no others."""

    COLUMNS = auto()
    ROWS = auto()
    OTHER_TABLE = auto()


class Step(Protocol):
    """One of the user's changes to a table."""

    scope: ClassVar[Scope]

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]: ...


@dataclass(frozen=True)
class Change:
    """A step with what it did. `public` says the same without any value.

    Reports print that unless `quotes` lists the columns whose values `text` holds, and none is private.
    `absent` are values that the step named and no row had, and `doubtful` columns that it brought
    together though they seem differently coded.
    """

    step: Step
    text: str
    public: str = ""
    quotes: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    doubtful: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Dataset:
    """`recipe` made it from `origin`, the table as it was read, on which `notes` comment.

    `rows` are the rows' places in that table, ascending from 0; those of the `appended` tables follow on.
    `unedited` has the other tables brought in, and no filter or column change. `recordings` are
    those that it was measured from.
    """

    name: str
    columns: dict[str, Column]
    rows: Integers
    notes: tuple[str, ...] = ()
    reading: Reading | None = None
    credit: str = ""
    is_simulated: bool = False
    recipe: tuple[Change, ...] = ()
    origin: Dataset | None = None
    unedited: Dataset | None = None
    appended: tuple[Dataset, ...] = ()
    other_paths: tuple[Path, ...] = ()
    recordings: Recordings | None = None

    @property
    def row_count(self) -> int:
        return len(self.rows)

    @property
    def path(self) -> Path | None:
        return self.reading.source if self.reading and isinstance(self.reading.source, Path) else None

    @property
    def paths(self) -> tuple[Path, ...]:
        """Every file that it draws on."""
        own = (self.path,) if self.path else self.recordings.paths if self.recordings else ()
        return (*own, *self.other_paths)

    @property
    def home(self) -> Path | None:
        """Its file, or the folder of its recordings."""
        return self.recordings.home if self.recordings else self.path

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(change.step for change in self.recipe)

    @cached_property
    def repeats(self) -> Repeats | None:
        """Stands in for the patient column where there is none."""
        own = find_repeats([column for column in self.columns.values() if not column.is_made])
        if self.origin is None:
            return own
        # Rows that were alike in their own file stay together, whatever the recipe did to the evidence.
        parts = [(table.row_count, table.repeats) for table in (self.origin, *self.appended)]
        return carry_repeats(own, parts, self.rows)

    def frame(self) -> pd.DataFrame:
        """Floats and categories, with dates written as year-month-day."""
        return pd.DataFrame({name: column.array for name, column in self.columns.items()})

    def taking(self, positions: Integers, monitor: Monitor) -> Dataset:
        """Only those rows."""
        columns = {}
        for name, column in self.columns.items():
            monitor.check()
            columns[name] = column.take(positions)
        return replace(self, columns=columns, rows=self.rows[positions])

    def find(self, name: str) -> Column | None:
        """The column of this name, or else the only one whose name differs in case or spaces."""
        if name in self.columns:
            return self.columns[name]
        alike = self.namesakes(name)
        return alike[0] if len(alike) == 1 else None

    def namesakes(self, name: str) -> list[Column]:
        return self._by_key.get(category_key(name), [])

    def column(self, name: str) -> Column:
        if (column := self.find(name)) is None:
            choices = listed(list(self.columns), most=15)
            raise DataError(f"'{self.name}' has no column '{name}'. Its columns are {choices}.")
        return column

    def unused_name(self, wanted: str) -> str:
        name, copy = wanted, 1
        while category_key(name) in self._by_key:
            name = f"{wanted} ({(copy := copy + 1)})"
        return name

    @cached_property
    def _by_key(self) -> dict[str, list[Column]]:
        groups: dict[str, list[Column]] = {}
        for name, column in self.columns.items():
            groups.setdefault(category_key(name), []).append(column)
        return groups

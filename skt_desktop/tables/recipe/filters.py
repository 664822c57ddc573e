"""The step that keeps some patients."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted
from skt_desktop.tables.dataset import Change, Dataset, Scope
from skt_desktop.tables.recipe.conditions import WITHOUT_VALUES, ConditionalStep


@dataclass(frozen=True)
class Filter(ConditionalStep):
    scope: ClassVar[Scope] = Scope.ROWS

    def apply(self, dataset: Dataset, monitor: Monitor) -> tuple[Dataset, Change]:
        column, holds = self.test(dataset)
        if not holds.any():
            raise DataError(f"There is no row where {self.condition}. Choose another condition.")
        kept = dataset.taking(np.flatnonzero(holds), monitor)
        counts = f"kept {kept.row_count:,} of {counted(len(holds), 'row')} and left out {np.sum(~holds):,}"
        gaps = (
            0 if self.condition.comparison in WITHOUT_VALUES else column.gaps - kept.columns[column.name].gaps
        )
        unknown = f", of which {gaps:,} had no value there" if gaps else ""
        change = Change(
            self,
            f"The filter {self.condition} {counts}{unknown}.",
            f"A filter {counts}.",
            absent=self.condition.absent(column),
        )
        return kept, change

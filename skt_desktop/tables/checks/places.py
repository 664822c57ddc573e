"""Where in the table a concern's values are. This is for the screen only."""

import numpy as np

from skt_desktop.core.arrays import Booleans
from skt_desktop.core.text import listed
from skt_desktop.tables.checks.columns import RARE_ROWS
from skt_desktop.tables.checks.concerns import Concern, Topic
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.recipe.conditions import matches

MOST_VALUES = 6
MOST_ROWS = 5


def whereabouts(dataset: Dataset, concern: Concern) -> str:
    """A sentence with the rows' numbers, as the Data tab has them, or nothing."""
    if len(concern.columns) != 1:
        return ""
    column = dataset.columns[concern.columns[0]]
    if concern.topic is Topic.OUTLIER and concern.codes:
        found = [
            f"{code} ({_rows(dataset, matches(column, [code]))})" if place <= MOST_VALUES else code
            for place, code in enumerate(concern.codes)
        ]
        return f"Found: {listed(found, MOST_VALUES, quote='')}."
    if concern.topic is Topic.MISSING_CODE:
        rows = matches(column, concern.codes)
    elif concern.topic is Topic.RARE_CATEGORY:
        counts = column.values.value_counts()
        rows = column.values.isin(counts.index[counts < RARE_ROWS]).to_numpy()
    else:
        return ""
    return f"See {_rows(dataset, rows)}." if rows.any() else ""


def _rows(dataset: Dataset, found: Booleans) -> str:
    numbers = [str(number) for number in (dataset.rows[np.flatnonzero(found)] + 1).tolist()]
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers, MOST_ROWS, quote='')}"

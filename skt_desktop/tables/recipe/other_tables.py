"""What appending and joining share."""

from dataclasses import replace

import pandas as pd

from skt_desktop.tables.categories import category_keys
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.dataset import Dataset


def drawing_on(dataset: Dataset, other: Dataset, verb: str) -> Dataset:
    return replace(
        dataset,
        notes=(*dataset.notes, *(f"In the {verb} table: {note}" for note in other.notes)),
        other_paths=(*dataset.other_paths, *other.paths),
        is_simulated=dataset.is_simulated or other.is_simulated,
    )


def comparable_labels(first: Cells, second: Cells) -> tuple[pd.Index, pd.Index]:
    """Keys for two columns' identifiers, which are equal where they mean one patient."""
    mine, theirs = (pd.Index(category_keys(cells.texts), dtype=str) for cells in (first, second))
    # A spreadsheet drops the zeros in front of 007, which matters only beside another patient 7.
    bare, other_bare = (keys.str.replace(r"^0+(?=\d+$)", "", regex=True) for keys in (mine, theirs))
    return (bare, other_bare) if bare.is_unique and other_bare.is_unique else (mine, theirs)

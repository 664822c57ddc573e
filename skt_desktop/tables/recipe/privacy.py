"""What a report may say of a recipe."""

from collections.abc import Sequence

from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Dataset

PRIVATE_KINDS = (ColumnKind.IDENTIFIER, ColumnKind.TEXT, ColumnKind.DATE)


def is_private(dataset: Dataset, names: Sequence[str]) -> bool:
    """Whether the columns' values could name a patient, now or before the recipe changed their type."""
    tables = dataset, dataset.unedited or dataset
    return any((c := table.find(name)) and c.kind in PRIVATE_KINDS for table in tables for name in names)


def reported_recipe(dataset: Dataset, patient: str | None, *, quotes_nothing: bool = False) -> list[str]:
    return [
        change.text
        if not change.public
        or (
            change.quotes
            and not quotes_nothing
            and patient not in change.quotes
            and not is_private(dataset, change.quotes)
        )
        else change.public
        for change in dataset.recipe
    ]

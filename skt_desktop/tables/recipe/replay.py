"""Running a recipe."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import listed
from skt_desktop.tables.columns import Column
from skt_desktop.tables.dataset import Dataset, Scope, Step


def with_steps(dataset: Dataset, steps: Sequence[Step], monitor: Monitor = UNWATCHED) -> Dataset:
    """The table as it was read, after these steps and no others."""
    done = len(dataset.recipe)
    if tuple(steps[:done]) != dataset.steps:
        dataset, done = dataset.origin or dataset, 0
    for step in steps[done:]:
        changed, change = step.apply(dataset, monitor)
        for column in changed.columns.values():
            monitor.check()
            column.summary  # noqa: B018 - worked out here, off the window's thread
        if change.absent:
            absence = f"No row has {listed(change.absent)}."
            change = replace(change, text=f"{change.text} {absence}")
        unedited = None if step.scope is Scope.OTHER_TABLE else dataset.unedited or dataset
        dataset = replace(
            changed, recipe=(*dataset.recipe, change), origin=dataset.origin or dataset, unedited=unedited
        )
    return dataset


def with_columns(dataset: Dataset, columns: Iterable[Column]) -> Dataset:
    """Each takes the place of the column of its name, or else comes last."""
    return replace(dataset, columns=dataset.columns | {column.name: column for column in columns})

"""Adding and removing a recipe's steps, and the steps that new patients need."""

from collections.abc import Sequence

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.dataset import Dataset, Step
from skt_desktop.tables.recipe.other_tables import Append, Join
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.recipe.replay import with_steps

OTHER_TABLES = (Append, Join)
NEW_COLUMNS = (MakeBinary, EventBy)


def with_step(dataset: Dataset, step: Step, monitor: Monitor = UNWATCHED) -> Dataset:
    """Other tables come in first, so that every filter and column change holds for their patients too."""
    steps = dataset.steps
    place = (
        sum(isinstance(each, OTHER_TABLES) for each in steps)
        if isinstance(step, OTHER_TABLES)
        else len(steps)
    )
    return with_steps(dataset, (*steps[:place], step, *steps[place:]), monitor)


def without_step(dataset: Dataset, step: Step, monitor: Monitor = UNWATCHED) -> Dataset:
    try:
        return with_steps(dataset, [each for each in dataset.steps if each is not step], monitor)
    except DataError as error:
        raise DataError(f"A later step needs this one, so remove that first. Without it: {error}") from None


def column_changes(dataset: Dataset) -> tuple[Step, ...]:
    """What a model takes along from the recipe: no filter, and no other table."""
    return tuple(step for step in dataset.steps if step.is_column_change)


def for_new_patients(table: Dataset, changes: Sequence[Step]) -> Dataset:
    """Applies a model's column changes. A column is made only where the table has what it is made from."""
    for step in changes:
        if not isinstance(step, NEW_COLUMNS) or (
            all(map(table.find, step.sources)) and not table.find(step.name)
        ):
            table = with_steps(table, (*table.steps, step))
    return table

"""Adding and removing a recipe's steps, and the steps that new patients need."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skt_desktop.core.errors import DataError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import category_key
from skt_desktop.tables.dataset import Dataset, Scope, Step
from skt_desktop.tables.recipe.append import Append
from skt_desktop.tables.recipe.column_changes import DeclareMissing, MergeCategories, SetType
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.recipe.outcomes import EventBy, MakeBinary
from skt_desktop.tables.recipe.privacy import is_private
from skt_desktop.tables.recipe.replay import with_steps

NEW_COLUMNS = (MakeBinary, EventBy)


def with_step(
    dataset: Dataset, step: Step, monitor: Monitor = UNWATCHED, *, replacing: Step | None = None
) -> Dataset:
    steps = [step if each is replacing else each for each in dataset.steps]
    if replacing is None:
        steps.insert(_place(step, steps), step)
    changed = with_steps(dataset, steps, monitor)
    if isinstance(step, SetType):
        for name in step.columns:
            if dataset.column(name).distinct and not changed.column(name).distinct:
                raise DataError(f"No cell of '{name}' is a {step.kind.value}. Choose another type.")
    return changed


def _place(step: Step, steps: list[Step]) -> int:
    """A step goes before those that must see what it does, and otherwise last."""
    tables = sum(each.scope is Scope.OTHER_TABLE for each in steps)
    match step:
        case Append():
            # A join serves the new site too, unless that site's table has its columns already.
            needing = (
                i
                for i, each in enumerate(steps)
                if isinstance(each, Join)
                and not any(step.other.find(name) for name in each.other.columns if name != each.other_key)
            )
            last_append = max((i for i, each in enumerate(steps) if isinstance(each, Append)), default=-1)
            return next((i for i in needing if i > last_append), tables)
        case Join():
            return tables
        case DeclareMissing():
            made = [i for i, each in enumerate(steps) if _makes_values_for(each, step)]
            users = (
                i
                for i, each in enumerate(steps)
                if isinstance(each, (*NEW_COLUMNS, Filter)) and set(each.sources) & set(step.columns)
            )
            return next((i for i in users if i > max(made, default=-1)), len(steps))
    return len(steps)


def _makes_values_for(earlier: Step, step: DeclareMissing) -> bool:
    if isinstance(earlier, MergeCategories):
        return earlier.column in step.columns and category_key(earlier.into) in map(category_key, step.codes)
    return isinstance(earlier, NEW_COLUMNS) and earlier.name in step.columns


def without_step(dataset: Dataset, step: Step, monitor: Monitor = UNWATCHED) -> Dataset:
    """Refused if a later step would then fail, or would no longer find a value that it names."""
    changed = dataset.origin or dataset
    for place, before in enumerate(dataset.recipe, start=1):
        if before.step is not step:
            needed = DataError(f"Step {place} of the recipe needs this one. Remove step {place} first.")
            try:
                changed = with_steps(changed, (*changed.steps, before.step), monitor)
            except DataError:
                raise needed from None
            if step.scope is Scope.COLUMNS and set(changed.recipe[-1].absent) - set(before.absent):
                raise needed
    return changed


def difference(old: Dataset, new: Dataset) -> str:
    """The step that one recipe has and the other lacks."""
    added = [change.text for change in new.recipe if change.step not in old.steps]
    lost = [change.text for change in old.recipe if change.step not in new.steps]
    if old.recordings is not new.recordings:
        return "the window of a recording was changed."
    return " ".join(added or lost) or ("" if old is new else "a change to how the file is read.")


def column_changes(dataset: Dataset, names: Iterable[str]) -> tuple[Step, ...]:
    """What a model takes along from the recipe to get these columns' values: no filter, and no other table.

    It has its own types and units. A step that quotes a patient's own value or identifier stays behind.
    """
    needed = set(names)
    kept: list[Step] = []
    for step in reversed(dataset.steps):
        match step:
            case DeclareMissing(are_outliers=False) if own := tuple(
                filter(needed.__contains__, step.columns)
            ):
                kept.append(replace(step, columns=own))
            case MergeCategories() if step.column in needed:
                kept.append(step)
            case MakeBinary() | EventBy() if step.name in needed and not _names_patients(dataset, step):
                needed.update(step.sources)
                kept.append(step)
    return tuple(reversed(kept))


def _names_patients(dataset: Dataset, step: MakeBinary | EventBy) -> bool:
    is_about_gaps = isinstance(step, MakeBinary) and not step.condition.values
    return is_private(dataset, step.sources[:1]) and not is_about_gaps


def for_new_patients(table: Dataset, changes: Sequence[Step]) -> Dataset:
    """Applies a model's column changes. A column is made only where the table has what it is made from."""
    for step in changes:
        if not isinstance(step, NEW_COLUMNS) or (
            all(map(table.find, step.sources)) and not table.find(step.name)
        ):
            table = with_steps(table, (*table.steps, step))
    return table

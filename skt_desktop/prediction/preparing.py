"""A model's changes to columns, made on a table of new patients."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from skt_desktop.core.errors import DataError
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.tables.admission import Input, Objection, objections
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.new_patients import conformed, respelled
from skt_desktop.tables.recipe.column_changes import DeclareMissing, MergeCategories
from skt_desktop.tables.recipe.editing import NEW_COLUMNS, for_new_patients


@dataclass(frozen=True, eq=False)
class NewPatients:
    """`doubts` are, for each column that was made, the refusals of the columns that it was made from.

    Without them, a value that training never had would quietly count as 'no'.
    """

    table: Dataset
    doubts: Mapping[str, tuple[Objection, ...]]


def prepared_for(model: OutcomeModel, table: Dataset) -> NewPatients:
    """A column that cannot be made is simply not there."""
    doubts = {}
    for step in model.changes:
        if isinstance(step, MergeCategories):
            table = respelled(table, [step.column], step.categories)
        elif isinstance(step, DeclareMissing):
            table = respelled(table, step.columns, step.codes)
        before = table
        with suppress(DataError):
            table = for_new_patients(table, [step])
        if isinstance(step, NEW_COLUMNS) and table is not before:
            doubts[step.name] = tuple(
                each for known in model.sources[step.name] for each in _doubts(before, known)
            )
    return NewPatients(table, doubts)


def _doubts(table: Dataset, known: Input) -> Iterator[Objection]:
    values, unread = conformed(table, known)
    if unread:
        yield unread
    for each in objections(known, values, among=values.notna().to_numpy()):
        if each.refuses or known.is_two_valued:
            yield replace(each, refuses=True)

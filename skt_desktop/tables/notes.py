"""What was skipped, changed or left out of a table. A note holds names and counts, never a cell's value."""

from collections import defaultdict

import numpy as np

from skt_desktop.core.groups import join_groups, number_groups
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.assignment import Assignment, Role
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import unmeasured, unmeasured_note
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.timed_outcome import timing_step


def table_notes(dataset: Dataset, assignment: Assignment) -> list[str]:
    roles = assignment.roles
    notes = [*dataset.notes, *_repeat_notes(dataset, roles), *filter_notes(dataset)]
    outcome = dataset.columns.get(roles.outcome or "")
    if outcome and outcome.gaps:
        cause = " Most were followed for too short a time." if _lacks_follow_up(dataset, outcome) else ""
        notes.append(
            f"Left out {counted(outcome.gaps, 'row')} with no value for the outcome '{outcome.name}'.{cause}"
        )
    if empty := count_unmeasured(dataset, roles.outcome):
        notes.append(unmeasured_note(empty))
    notes += left_out_notes(dataset, assignment)

    predictors, kept = assignment.predictors(dataset), None
    if outcome and (outcome.gaps or empty):
        kept = np.flatnonzero(outcome.cells.filled() & ~unmeasured(dataset))
    gaps = {
        c.name: c.gaps if kept is None else int(np.sum(~c.cells.filled(kept))) for c in predictors if c.gaps
    }
    if gappy := [name for name, count in gaps.items() if count]:
        notes.append(
            f"{counted(sum(gaps.values()), 'missing value')} in {listed(gappy)}. "
            "No row is left out for a missing predictor."
        )
    if rare := [c.name for c in predictors if c.kind is ColumnKind.CATEGORY and c.rarest == 1]:
        notes.append(
            f"A category with a single row in {listed(rare)}. "
            "While that row is held out, it is scored with the column's average effect."
        )
    return notes


def count_unmeasured(dataset: Dataset, outcome: str | None) -> int:
    """Among the rows that have the outcome."""
    rows = np.flatnonzero(unmeasured(dataset))
    return int(dataset.columns[outcome].cells.filled(rows).sum()) if outcome in dataset.columns else len(rows)


def filter_notes(dataset: Dataset) -> list[str]:
    filtered = (dataset.unedited or dataset).row_count - dataset.row_count
    return [f"Left out {counted(filtered, 'row')} by the recipe's filters."] if filtered else []


def left_out_notes(dataset: Dataset, assignment: Assignment) -> list[str]:
    left_out = defaultdict(list)
    for column in dataset.columns.values():
        if assignment.of(column) is Role.LEFT_OUT:
            left_out[assignment.why_left_out(column)].append(column.name)
    return [f"Left out {counted(len(v), 'column')} ({why}): {listed(v)}." for why, v in left_out.items()]


def _lacks_follow_up(dataset: Dataset, outcome: Column) -> bool:
    step = timing_step(dataset, outcome.name)
    return (
        step is not None
        and 2 * sum(dataset.columns[name].gaps for name in outcome.sources[:2]) < outcome.gaps
    )


def _repeat_notes(dataset: Dataset, roles: Roles) -> list[str]:
    if roles.patient is None:
        if not (repeats := dataset.repeats):
            return []
        treatment = "are taken as one patient" if repeats.are_widespread else "stay together in one fold"
        return [
            f"{counted(repeats.count, 'row')} {repeats.likeness} to an earlier one. Such rows {treatment}."
        ]
    column = dataset.columns[roles.patient]
    notes = []
    if column.gaps:
        notes.append(f"{counted(column.gaps, 'row')} with no '{column.name}', each taken as one patient.")
    if dataset.repeats:
        patients = number_groups(column.values)
        if joined := int(patients.max() - join_groups(patients, dataset.repeats.groups).max()):
            notes.append(
                f"{counted(joined, 'patient')} with rows {dataset.repeats.likeness} to those of another "
                f"'{column.name}'. Such patients stay together in one fold."
            )
    if column.distinct + column.gaps < dataset.row_count:
        notes.append(f"'{column.name}' repeats. Each patient's rows stay together in one fold.")
    return notes

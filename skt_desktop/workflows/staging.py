"""What comes before any exploring: the table as points, with the outcome that colours them."""

from dataclasses import replace

import numpy as np

from skt_desktop.core.errors import DataError, EventNotNamedError
from skt_desktop.core.groups import count_groups, join_groups, number_groups
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.outcomes import OutcomeKind
from skt_desktop.core.text import counted, listed
from skt_desktop.learners.exploring.base import some_rows
from skt_desktop.learners.exploring.space import check_size, learn_space
from skt_desktop.reporting.exploring.scene import Outcome, Scene
from skt_desktop.tables.assignment import assign
from skt_desktop.tables.cohort import frame_of, row_patients
from skt_desktop.tables.columns import ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import unmeasured, unmeasured_note
from skt_desktop.tables.notes import filter_notes, left_out_notes
from skt_desktop.tables.roles import Roles
from skt_desktop.tables.target import Target, class_counts, outcome_values, resolve_target

FEWEST_POINTS = 3
MOST_ROWS_FOR_COLUMNS = 5000


def stage(dataset: Dataset, roles: Roles, monitor: Monitor, *, is_scaled: bool) -> Scene:
    """Every row is kept, with or without an outcome, but for a recording that gave no numbers."""
    assignment, left_out = assign(dataset, roles), filter_notes(dataset)
    if (is_empty := unmeasured(dataset)).any():
        left_out.append(unmeasured_note(int(is_empty.sum())))
        dataset = dataset.taking(np.flatnonzero(~is_empty), monitor)
    if not (predictors := assignment.predictors(dataset)):
        raise DataError("No column is left to explore. Include a predictor that varies.")
    if dataset.row_count < FEWEST_POINTS:
        raise DataError(
            f"The table has {counted(dataset.row_count, 'row')}. Exploring takes {FEWEST_POINTS} or more."
        )
    check_size(dataset.row_count, len(predictors))
    space, X = learn_space(frame_of(predictors), is_scaled=is_scaled, monitor=monitor)
    patients = number_groups(row_patients(dataset, roles))
    together = join_groups(patients, dataset.repeats.groups) if dataset.repeats else patients
    outcome, outcome_notes = _outcome(dataset, roles)
    notes = [*dataset.notes, *left_out, *left_out_notes(dataset, assignment), *outcome_notes]
    used = set(space.owners.tolist())
    if idle := [column.name for p, column in enumerate(predictors) if p not in used]:
        notes.append(
            f"Left out {counted(len(idle), 'column')} (one value, but for gaps or lone rows): {listed(idle)}."
        )
    if gappy := {c.name: c.gaps for p, c in enumerate(predictors) if c.gaps and p in used}:
        notes.append(
            f"{counted(sum(gappy.values()), 'missing value')} in {listed([*gappy])}. A missing number "
            "stands at its column’s mean, and a missing category is one more category unless it is rare."
        )
    if rare := [c.name for c in predictors if c.kind is ColumnKind.CATEGORY and c.rarest == 1]:
        notes.append(f"A category with a single row in {listed(rare)}. That row stands at the column’s mean.")
    return Scene(
        dataset,
        roles,
        predictors,
        space,
        X,
        X,
        False,
        together,
        count_groups(patients),
        outcome,
        tuple(notes),
    )


def with_columns_as_points(scene: Scene) -> Scene:
    """Two z-scored columns with a correlation of r then lie √(2 - 2r) apart."""
    if len(scene.names) < FEWEST_POINTS:
        raise DataError(
            f"Grouping the columns takes {FEWEST_POINTS} or more. Include more predictors, or group the "
            "patients."
        )
    rows = some_rows(len(scene.X), MOST_ROWS_FOR_COLUMNS)
    points = scene.X[rows].T / np.sqrt(len(rows) - 1)
    notes = [f"The columns were compared on {len(rows):,} rows, drawn at random."] * (
        len(rows) < len(scene.X)
    )
    return replace(scene, points=points - points.mean(axis=0), by_columns=True, notes=(*scene.notes, *notes))


def _outcome(dataset: Dataset, roles: Roles) -> tuple[Outcome | None, list[str]]:
    if roles.outcome is None:
        return None, []
    column = dataset.columns[roles.outcome]
    try:
        target = resolve_target(dataset, roles)
    except EventNotNamedError:
        classes = tuple(class_counts(column))
        target = Target(column.name, OutcomeKind.CLASSES, is_simulated=dataset.is_simulated, classes=classes)
    except DataError:
        return None, [f"'{column.name}' could not be modelled as it stands, so it only colours the points."]
    notes = [
        f"{counted(column.gaps, 'row')} with no value for the outcome, which are explored like the others."
    ] * bool(column.gaps)
    return Outcome(target, outcome_values(column, target)), notes

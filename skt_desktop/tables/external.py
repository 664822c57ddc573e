"""A separate file of test patients, prepared as the model's own table was and lined up with it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from skt_desktop.core.arrays import Booleans, Floats, Integers
from skt_desktop.core.errors import SettingError, SharedPatientsError, SktError
from skt_desktop.core.groups import number_groups
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.cohort import Cohort, row_patients
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset, Scope
from skt_desktop.tables.features import unmeasured
from skt_desktop.tables.kinds import read_again
from skt_desktop.tables.new_patients import outcome_codes
from skt_desktop.tables.recipe.editing import for_new_patients
from skt_desktop.tables.recipe.filters import Filter
from skt_desktop.tables.recipe.other_tables import comparable_labels
from skt_desktop.tables.recipe.replay import with_steps
from skt_desktop.tables.repeats import alike_rows
from skt_desktop.tables.roles import Roles, default_roles
from skt_desktop.tables.target import Target


@dataclass(frozen=True, eq=False)
class External:
    """The cohort's predictors hold the model's table first, and `dataset` from position `start` on.

    `unusable` says why the file cannot supply a predictor. `copies` counts the rows left out for repeating
    one of the model's table. It `is_checked` for shared patients unless that table was not at hand.
    """

    dataset: Dataset
    cohort: Cohort
    start: int
    unusable: Mapping[str, str]
    copies: int
    is_checked: bool = True


def line_up(
    test: Dataset, dataset: Dataset, roles: Roles, cohort: Cohort, *, own_numbering: bool
) -> External:
    try:
        table, notes = _prepared(test, dataset)
    except SktError as error:
        raise SettingError(f"The recipe does not fit the test file '{test.name}'. {error}") from None
    y = _outcomes(table, cohort.target, dataset.columns[cohort.target.column].unit)
    patient = found.name if (found := table.find(roles.patient or "")) else default_roles(table).patient
    if roles.patient and patient and not own_numbering:
        _check_no_patient_is_shared(dataset.columns[roles.patient], table.columns[patient], test.name)
    if roles.patient and not patient:
        if cohort.has_repeats and not own_numbering:
            raise SharedPatientsError(
                f"Patients have several rows, and the test file '{test.name}' has no column "
                f"'{roles.patient}' to say whose its rows are. Add it, or else say that each file numbers "
                "its own patients."
            )
        notes.append(
            f"It has no '{roles.patient}', so only a row that repeats a training row could be known as that "
            "patient’s."
        )

    stacked = [_stacked(column, table, notes) for column in cohort.predictors]
    unusable = {column.name: why for column, why in stacked if why}
    if len(unusable) == len(stacked):
        raise SettingError(
            f"The test file '{test.name}' has none of the predictors, such as {listed([*unusable], most=3)}. "
            "Name its columns alike."
        )
    columns, start = tuple(column for column, _ in stacked), dataset.row_count
    rows = np.flatnonzero(~np.isnan(y) & ~unmeasured(table))
    is_copy = _copies([c for c in columns if c.name not in unusable], cohort, start + rows, y[rows])
    if is_copy.all() or _is_one_table(dataset, test):
        raise SettingError(
            f"The rows of '{test.name}' are those that the model learns from. Choose a file of other "
            "patients."
        )
    rows = rows[~is_copy]
    patients = number_groups(row_patients(table, Roles(patient=patient))[rows])
    target = replace(cohort.target, is_simulated=cohort.target.is_simulated or test.is_simulated)
    tested = Cohort(
        target, y[rows], start + rows, table.rows[rows], patients, patients, columns, tuple(notes)
    )
    return External(table, tested, start, unusable, int(is_copy.sum()))


def _is_one_table(first: Dataset, second: Dataset) -> bool:
    one, other = (table.reading and (table.reading.digest, table.reading.found) for table in (first, second))
    return one is not None and one == other


def _prepared(table: Dataset, dataset: Dataset) -> tuple[Dataset, list[str]]:
    """A filter says whom the model is for, so it applies too, unless it only picked the model's own site."""
    notes = list(table.notes)
    for place, step in enumerate(dataset.steps, start=1):
        if step.scope is Scope.COLUMNS:
            table = for_new_patients(table, [step])
        elif isinstance(step, Filter):
            if not table.find(step.condition.column):
                notes.append(f"It lacks the column of the filter in step {place}, which was not applied.")
            elif not step.test(table)[1].any():
                notes.append(
                    f"The filter in step {place} would keep none of its rows, so it was not applied."
                )
            else:
                table = with_steps(table, (*table.steps, step))
    return table, notes


def _outcomes(table: Dataset, target: Target, unit: str) -> Floats:
    where = f"the test file '{table.name}'"
    if (column := table.find(target.column)) is None or not column.distinct:
        raise SettingError(f"The outcome '{target.column}' is not in {where}. Add it there, under that name.")
    if not target.levels:
        if column.has_another_unit(unit):
            raise SettingError(f"In {where}, '{column.name}' is in {column.unit}, not {unit}. Convert it.")
        if not column.is_numeric:
            raise SettingError(f"In {where}, the outcome '{column.name}' holds text. Give it numbers.")
        return np.asarray(column.array)
    y, unknown = outcome_codes(column, target.levels)
    if unknown:
        raise SettingError(
            f"In {where}, '{column.name}' has {listed([*unknown], most=3)}, but the model knows "
            f"{listed(target.levels, most=10)}. Code the outcome alike in both files."
        )
    return y


def _check_no_patient_is_shared(ours: Column, theirs: Column, name: str) -> None:
    known, new = comparable_labels(ours.cells.spelled(), theirs.cells.spelled())
    if shared := int(new.isin(known).sum()):
        raise SharedPatientsError(
            f"The test file '{name}' shares {counted(shared, 'value')} of '{ours.name}' with the table. If "
            "they are the same patients, remove them from one file. Otherwise say that each file numbers "
            "its own patients."
        )


def _stacked(ours: Column, table: Dataset, notes: list[str]) -> tuple[Column, str]:
    """Our column over the file's, or else over gaps and with the reason."""
    theirs, why = table.find(ours.name), ""
    if theirs is None:
        why = "is not in it"
    elif theirs.has_another_unit(ours.unit):
        why = f"is in {theirs.unit} there, and in {ours.unit} in the table"
    elif ours.is_numeric and not theirs.is_numeric:
        why = "does not hold numbers there"
        with suppress(SktError):
            numbers, own = read_again(theirs, theirs.cells, ColumnKind.NUMBER)
            if 2 * (numbers.gaps - theirs.gaps) <= table.row_count - theirs.gaps:
                theirs, why = numbers, ""
                notes += own
    if why or theirs is None:
        return ours.take(np.append(np.arange(len(ours.array)), np.full(table.row_count, -1))), why
    if ours.is_numeric:
        return replace(ours, array=np.concatenate([ours.array, theirs.array]), strays=None), ""
    cells = replace(Cells.stacked([ours.cells, theirs.cells.spelled()]), is_ordered=True)
    return read_again(ours, cells, ours.kind)[0], ""


def _copies(columns: list[Column], cohort: Cohort, positions: Integers, y: Floats) -> Booleans:
    """Which of the file's rows repeat one that the model learns from, beyond what chance explains."""
    groups = alike_rows(columns, np.append(cohort.positions, positions), np.append(cohort.y, y))
    return np.isin(groups[len(cohort.y) :], groups[: len(cohort.y)])

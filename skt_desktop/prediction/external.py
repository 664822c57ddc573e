"""A saved model judged on a table that has the outcome."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import DataError
from skt_desktop.core.groups import number_groups
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.core.text import listed
from skt_desktop.prediction.model import OutcomeModel
from skt_desktop.prediction.preparing import NewPatients
from skt_desktop.prediction.scoring import Scores
from skt_desktop.tables.cohort import Cohort, row_patients
from skt_desktop.tables.columns import FEW_NUMBERS, Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.external import External
from skt_desktop.tables.new_patients import outcome_codes
from skt_desktop.tables.roles import Roles, default_roles
from skt_desktop.validation.estimates import Estimate
from skt_desktop.validation.held_out import HeldOut, Source
from skt_desktop.validation.intervals import estimates_of
from skt_desktop.validation.measures import MEASURES, class_measures
from skt_desktop.validation.plan import separate_plan
from skt_desktop.validation.schemes import FILE, Validation

FEWEST_PATIENTS = 10
TELLING_EXTREMES = 4
MOST_STRAYS = 0.05
"""A greater share of unknown outcomes is another coding, and the rest would be no fair sample."""


@dataclass(frozen=True, eq=False)
class ExternalValidation:
    """`without_outcome` counts the scored rows that had none, or one that the model does not know."""

    held_out: HeldOut
    estimates: tuple[Estimate, ...]
    class_estimates: Mapping[str, tuple[Estimate, ...]]
    without_outcome: int


def patient_column(model: OutcomeModel, table: Dataset) -> Column | None:
    return table.find(model.patient_column or "") or table.columns.get(default_roles(table).patient or "")


def outcomes_in(model: OutcomeModel, patients: NewPatients) -> Floats | None:
    """As a cohort has them, or None if the table has none."""
    target, column = model.target, patients.table.find(model.target.column)
    if column is None or not column.distinct:
        return None
    if not target.levels:
        if column.has_another_unit(model.outcome_unit):
            raise DataError(f"'{column.name}' is in {column.unit}, not {model.outcome_unit}. Convert it.")
        if not column.is_numeric:
            raise DataError(f"'{column.name}' holds text. Give it numbers.")
        return np.asarray(column.array)
    if doubts := patients.doubts.get(target.column):
        is_doubtful = np.any([each.rows for each in doubts], axis=0)
        if is_doubtful.sum() > max(MOST_STRAYS * len(is_doubtful), 1):
            raise DataError(f"{doubts[0].full_text}, so the outcome cannot be made. Code it as in training.")
        column = column.emptied(is_doubtful)
    y, unknown = outcome_codes(column, target.levels)
    if sum(unknown.values()) > max(MOST_STRAYS * (len(y) - column.gaps), 1):
        raise DataError(
            f"'{column.name}' has {listed([*unknown], most=3)}, but the model knows "
            f"{listed(target.levels, most=10)}. Code the outcome as in training."
        )
    return y


def validate(
    model: OutcomeModel, table: Dataset, scores: Scores, y: Floats, monitor: Monitor = UNWATCHED
) -> ExternalValidation:
    monitor.report(0, "Validating")
    if _is_training_table(model, table, scores, y):
        raise DataError(
            "The table seems to hold the patients that the model learned from, who flatter it. "
            "Score a table of other patients."
        )
    rows, patient = np.flatnonzero(~np.isnan(y) & ~scores.is_refused), patient_column(model, table)
    patients = row_patients(table, Roles(patient=patient.name if patient else None))[rows]
    if len(np.unique(patients)) < FEWEST_PATIENTS:
        raise DataError(f"Fewer than {FEWEST_PATIENTS} patients have both a prediction and an outcome.")
    patients = number_groups(patients)
    target = model.target
    if not np.ptp(y[rows]):
        raise DataError(f"Every scored row has the same '{target.column}'. Check how it is coded.")
    tested = Cohort(target, y[rows], rows, table.rows[rows], patients, patients, (), ())
    threshold = None if model.threshold_source is Source.SHARE else model.threshold
    plan = separate_plan(
        Validation(FILE, threshold=threshold),
        _trained_on(model),
        tested,
        External(table, tested, 0, {}, 0, is_checked=False),
    )
    held_out = HeldOut(plan, plan.index, plan.fold, scores.predicted[rows])
    return ExternalValidation(
        held_out,
        estimates_of(held_out, MEASURES[target.kind], monitor),
        {name: estimates_of(held_out, class_measures(k), monitor) for k, name in enumerate(target.classes)},
        int(np.sum(np.isnan(y) & ~scores.is_refused)),
    )


def _trained_on(model: OutcomeModel) -> Cohort:
    """The measures need only the training outcome's shares, so its counts stand in for its rows."""
    counts = model.provenance.counts
    rows = np.arange(counts.sum())
    return Cohort(
        model.target, np.arange(len(counts), dtype=float).repeat(counts), rows, rows, rows, rows, (), ()
    )


def _is_training_table(model: OutcomeModel, table: Dataset, scores: Scores, y: Floats) -> bool:
    """A model keeps no rows to compare, but their file's digest, their number and mean, and extremes.

    A table that has every extreme, several of them in only a row or two, holds those rows among others.
    """
    known, facts = ~np.isnan(y), model.provenance
    if table.reading and table.reading.digest in facts.digests:
        return True
    numbers = [each for each in model.inputs if each.kind is not ColumnKind.CATEGORY]
    frame = scores.frame[known]
    if not all(frame[each.name].isin([end]).any() for each in numbers for end in (each.low, each.high)):
        return False
    tallies = np.array([facts.whole, (facts.counts.sum(), facts.outcome_mean)])
    is_alike = np.isclose(tallies, [known.sum(), y[known].mean()], rtol=1e-9).all(axis=1).any()
    fine = [each for each in numbers if frame[each.name].nunique() > FEW_NUMBERS]
    rare = sum(frame[each.name].eq(end).sum() <= 2 for each in fine for end in (each.low, each.high))
    return bool(is_alike or rare >= TELLING_EXTREMES)

"""Patients with several rows, and rows that were entered twice."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from skt_desktop.core.arrays import Integers
from skt_desktop.core.groups import number_groups
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.checks.concerns import Concern, Topic
from skt_desktop.tables.checks.evidence import as_numbers
from skt_desktop.tables.checks.vocabulary import name_words
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset

UNLIKELY = 0.01
# Related columns agree together more often than independent ones, so a match must be far beyond chance.
ALLOWANCE_FOR_RELATED = 10
MOST_COLUMNS = 200
SAMPLE_ROWS = 10_000

_FOR_LIFE = {"sex", "gender", "dob", "birth", "birthdate", "birthday", "race", "ethnicity"}
_NOT_THE_PATIENTS = {"child", "baby", "infant", "weight", "donor", "partner", "doctor", "surgeon"}


def row_concerns(dataset: Dataset, patient: str | None) -> tuple[Concern, ...]:
    if dataset.row_count < 2:
        return ()
    found = list(_duplicates(dataset, patient))
    if patient is not None:
        return (*_repeated(dataset, patient), *found)
    repeats = dataset.repeats
    if repeats is not None and repeats.count > _copies(list(dataset.columns.values()))[1]:
        text = (
            f"The table has {counted(repeats.count, 'row')} so like an earlier one that they may be the "
            "same patient's. Such rows are kept in one fold; choose the patient column if there is one."
        )
        found.insert(0, Concern(Topic.REPEATED_PATIENTS, (), text))
    return tuple(found)


def _repeated(dataset: Dataset, patient: str) -> Iterator[Concern]:
    patients = number_groups(dataset.columns[patient].values)
    sizes = np.bincount(patients)
    if sizes.max() == 1:
        return
    several = int(np.count_nonzero(sizes > 1))
    have = "has" if several == 1 else "have"
    text = (
        f"By '{patient}', {several:,} of {counted(len(sizes), 'patient')} {have} "
        f"more than one row ({sizes.max():,} at most). Each patient's rows are kept in one fold."
    )
    yield Concern(Topic.REPEATED_PATIENTS, (patient,), text)
    names, clashing = [], np.zeros(len(sizes), dtype=bool)
    for column in dataset.columns.values():
        words = set(name_words(column))
        if words & _FOR_LIFE and not words & _NOT_THE_PATIENTS and len(who := _disagreeing(column, patients)):
            names.append(column.name)
            clashing[who] = True
    if names:
        text = (
            f"The rows of {counted(int(clashing.sum()), 'patient')} disagree in {listed(names)}. "
            f"Check '{patient}' for a mistyped identifier, or for one that two people share."
        )
        yield Concern(Topic.REPEATED_PATIENTS, (patient, *names), text)


def _disagreeing(column: Column, patients: Integers) -> Integers:
    values = as_numbers(column, slice(None))
    known = ~np.isnan(values)
    values, patients = values[known], patients[known]
    one_each = np.zeros(patients.max(initial=0) + 1)
    one_each[patients] = values
    return patients[values != one_each[patients]]


def _duplicates(dataset: Dataset, patient: str | None) -> Iterator[Concern]:
    columns = list(dataset.columns.values())
    labels = [c for c in columns if c.kind is ColumnKind.IDENTIFIER or c.name == patient]
    data = [c for c in columns if c.kind is not ColumnKind.IDENTIFIER and c.name != patient]
    rows, alike = _copies(data)
    if not alike:
        return
    exact = _copies(labels + data, rows)[1] if labels else alike
    is_beyond_chance = _beyond_chance(data, rows, alike)
    if exact and (labels or is_beyond_chance or dataset.repeats is not None):
        text = (
            f"The table has {counted(exact, 'exact copy', 'exact copies')} of an earlier row. "
            "Remove any that were entered twice."
        )
        yield Concern(Topic.DUPLICATE_ROWS, (), text)
    # Two visits of one patient with the same findings are not one patient under two identifiers.
    same_patient = exact if patient is None else _copies([dataset.columns[patient], *data], rows)[1]
    if alike > same_patient and is_beyond_chance:
        names = tuple(column.name for column in labels)
        text = (
            f"The table has {counted(alike - same_patient, 'row')} the same as an earlier one in everything "
            f"but {listed(names)}. Check whether a patient was entered twice."
        )
        yield Concern(Topic.DUPLICATE_ROWS, names, text)


def _copies(columns: list[Column], rows: Integers | None = None) -> tuple[Integers, int]:
    """Which of these rows have a twin in all the columns, and how many of them repeat an earlier one."""
    if not columns:
        return np.zeros(0, dtype=np.intp), 0
    rows = np.arange(len(columns[0].values)) if rows is None else rows
    identity = np.zeros(len(rows), dtype=np.intp)
    for column in sorted(columns, key=lambda column: -column.distinct):
        codes = pd.factorize(as_numbers(column, rows), use_na_sentinel=False)[0]
        identity = pd.factorize(identity * len(rows) + codes)[0]
        has_twin = np.bincount(identity)[identity] > 1
        rows, identity = rows[has_twin], identity[has_twin]
        if not len(rows):
            break
        identity = pd.factorize(identity)[0]
    return rows, len(rows) - len(np.unique(identity))


def _beyond_chance(columns: list[Column], twins: Integers, copies: int) -> bool:
    """Whether rows like these are too unusual for so many copies. Rows of gaps are not unusual."""
    n = len(columns[0].values)
    twins = twins[:: len(twins) // SAMPLE_ROWS + 1]
    log_share = np.zeros(len(twins))
    for column in sorted(columns, key=lambda column: -column.distinct)[:MOST_COLUMNS]:
        everyone = np.sort(as_numbers(column, slice(None, None, n // SAMPLE_ROWS + 1)))
        values = as_numbers(column, twins)
        sharing = everyone.searchsorted(values, "right") - everyone.searchsorted(values)
        log_share += np.where(np.isnan(values), 0, np.log(np.maximum(sharing - 1, 1) / len(everyone)))
    pairs_by_chance = n * n / 2 * ALLOWANCE_FOR_RELATED * math.exp(np.median(log_share))
    return bool(pdtrc(copies - 1, pairs_by_chance) < UNLIKELY)

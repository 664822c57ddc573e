"""The table of diagnoses: finding it among a folder's files, and adding its columns to the recordings'."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from skt_desktop.core.errors import DataError, FileError, SktError, UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import RECORDING, STATUS, holds_features
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.kinds import read_column
from skt_desktop.tables.names import words_of
from skt_desktop.tables.numbers import Notation
from skt_desktop.tables.reading import AS_FOUND
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.recipe.other_tables import comparable_labels
from skt_desktop.tables.recordings.finding import TABLES, TEXT
from skt_desktop.tables.recordings.formats import SUFFIXES

MOST_TRIED = 12
MOST_BYTES = 20_000_000
_TELLING = re.compile(
    r"label|diagnos|outcome|clinical|metadata|database|cohort|patients|feature", re.IGNORECASE
)
_KEY_WORDS = {"recording", "record", "file", "filename"}
_SUFFIX = re.compile(rf"([ _.-]mcg)?({'|'.join(map(re.escape, (*SUFFIXES, *TEXT)))})$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Diagnoses:
    """The column `key` of `table` names `matched` of the recordings."""

    table: Dataset
    key: str
    matched: int


def identifiers(name: str, texts: Sequence[str]) -> Column:
    return read_column(name, Cells.of(np.array(texts, dtype=object)), Notation(), ColumnKind.IDENTIFIER)[0]


def tables_among(paths: Sequence[Path], monitor: Monitor) -> dict[Path, Dataset | None]:
    """The files that are tables and no recordings, with None for one that could not be read.

    A recording's name nearly always has a number in it, so other text files are the only ones tried.
    """
    likely = [
        path
        for path in paths
        if path.suffix.lower() in TABLES
        and (path.suffix.lower() not in TEXT or _TELLING.search(path.stem) or not re.search(r"\d", path.stem))
    ]
    likely.sort(key=lambda path: not _TELLING.search(path.stem))
    tables: dict[Path, Dataset | None] = {path: None for path in likely if path.suffix.lower() not in TEXT}
    for path in likely[:MOST_TRIED]:
        try:
            table = read_dataset(path, AS_FOUND, monitor) if path.stat().st_size < MOST_BYTES else None
        except SktError, OSError:
            table = None
        if (
            path in tables
            or (_TELLING.search(path.stem) and not (table and _is_long(table)))
            or (table and not _is_signals(table))
        ):
            tables[path] = table
    return tables


def _is_long(table: Dataset) -> bool:
    """Samples in a file such as 'cohort_a_7.csv', which has no column of whole numbers or of text."""
    return (
        _is_signals(table)
        and table.row_count > 100
        and not any(c.distinct <= 10 for c in table.columns.values() if c.distinct > 1)
    )


def _is_signals(table: Dataset) -> bool:
    texts = sum(
        not column.is_numeric and column.kind is not ColumnKind.DATE for column in table.columns.values()
    )
    return (
        not holds_features(table) and table.row_count > 50 and (texts == 0 or 4 * texts < len(table.columns))
    )


def read_diagnoses(path: Path, names: Sequence[str], monitor: Monitor) -> Diagnoses:
    try:
        table = read_dataset(path, AS_FOUND, monitor)
    except UnsettledError as error:
        raise FileError(f"{error} First write a clean copy of '{path.name}' with 'skt read --out'.") from None
    if found := matching(table, names):
        return found
    raise DataError(
        f"No column of '{path.name}' names the recordings, such as {listed(names, most=2)}. Add a column "
        f"'{RECORDING}' with their names, each once."
    )


def matching(table: Dataset, names: Sequence[str]) -> Diagnoses | None:
    """By the column that names most of them, or one that is called after them. A file's name will do."""
    own, keeps_folders = identifiers(RECORDING, names).cells, any("/" in name for name in names)
    found = []
    for place, column in enumerate(table.columns.values()):
        is_called_so = bool(_KEY_WORDS.intersection(words_of(column.name)))
        if column.distinct + column.gaps < table.row_count and not is_called_so:
            continue
        cells = column.cells.spelled()
        texts = [_SUFFIX.sub("", text.replace("\\", "/")) for text in cells.texts]
        cells = cells.renamed(
            np.array([text if keeps_folders else text.rpartition("/")[2] for text in texts], dtype=object)
        )
        mine, theirs = comparable_labels(own, cells)
        if count := int(mine.isin(theirs).sum()):
            key = read_column(column.name, cells, Notation(), ColumnKind.IDENTIFIER)[0]
            found.append((is_called_so, count, -place, key))
    if not found:
        return None
    _, count, _, key = max(found, key=lambda each: each[:3])
    if key.distinct + key.gaps < table.row_count:
        raise DataError(f"'{key.name}' repeats in '{table.name}'. Keep one row for each recording.")
    return Diagnoses(replace(table, columns=table.columns | {key.name: key}), key.name, count)


def with_diagnoses(dataset: Dataset, diagnoses: Diagnoses, monitor: Monitor) -> Dataset:
    joined = Join(diagnoses.table, RECORDING, diagnoses.key).apply(dataset, monitor)[0]
    unused = diagnoses.table.row_count - diagnoses.matched
    note = (
        f"The diagnoses were matched by '{diagnoses.key}' to {diagnoses.matched:,} of "
        f"{counted(dataset.row_count, 'recording')}, and {unused:,} of their rows went unused."
    )
    added = (column for name, column in joined.columns.items() if name not in dataset.columns)
    return replace(
        joined, columns=with_diagnosis_columns(dataset, added).columns, notes=(*joined.notes, note)
    )


def with_diagnosis_columns(dataset: Dataset, added: Iterable[Column]) -> Dataset:
    """Near the start, where they are found without scrolling past the features."""
    columns, place = [*dataset.columns.values()], [*dataset.columns].index(STATUS) + 1
    columns[place:place] = added
    return replace(dataset, columns={column.name: column for column in columns})

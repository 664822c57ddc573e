"""The table of diagnoses: finding it among a folder's files, and adding its columns to the recordings'."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from skt_desktop.core.errors import DataError, FileError, SettingError, SktError, UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.core.text import counted, listed
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import RECORDING, STATUS, holds_features
from skt_desktop.tables.files.reader import read_dataset
from skt_desktop.tables.reading import AS_FOUND
from skt_desktop.tables.recipe.join import Join
from skt_desktop.tables.recordings.finding import TABLES, TEXT, Sources
from skt_desktop.tables.recordings.matching import Diagnoses, matching

MOST_TRIED = 12
MOST_BYTES = 20_000_000
_TELLING = re.compile(
    r"label|diagnos|outcome|clinical|metadata|database|cohort|patients|feature", re.IGNORECASE
)


def tables_among(paths: Sequence[Path], monitor: Monitor) -> dict[Path, Dataset | None]:
    """The files that may be tables and no recordings, with None for one that could not be read.

    A recording's name nearly always has a number in it, so other text files are the only ones tried.
    """
    tables: dict[Path, Dataset | None] = {
        path: None for path in paths if path.suffix.lower() in set(TABLES) - set(TEXT)
    }
    texts = [p for p in paths if p.suffix.lower() in TEXT and (is_telling(p) or not re.search(r"\d", p.stem))]
    sizes = {path: path.stat().st_size for path in (*tables, *texts) if path.is_file()}
    for path in sorted(sizes, key=lambda path: (not is_telling(path), sizes[path]))[:MOST_TRIED]:
        with suppress(SktError):
            if sizes[path] < MOST_BYTES:
                tables[path] = read_dataset(path, AS_FOUND, monitor)
    return tables


def is_telling(path: Path) -> bool:
    return bool(_TELLING.search(path.stem))


def is_signals(table: Dataset) -> bool:
    texts = sum(
        not column.is_numeric and column.kind is not ColumnKind.DATE for column in table.columns.values()
    )
    return (
        not holds_features(table) and table.row_count > 50 and (texts == 0 or 4 * texts < len(table.columns))
    )


def read_diagnoses(path: Path, sources: Sources, monitor: Monitor) -> Diagnoses:
    try:
        table = read_dataset(path, AS_FOUND, monitor)
    except UnsettledError as error:
        raise FileError(f"{error} First write a clean copy of '{path.name}' with 'skt read --out'.") from None
    if found := matching(table, sources):
        return found
    raise DataError(
        f"No column of '{path.name}' names the recordings, such as {listed([*sources], most=2)}. Add a "
        f"column '{RECORDING}' with their names, each once."
    )


def best_of(tables: Sequence[Dataset], sources: Sources) -> Diagnoses | None:
    """Features that SKT wrote earlier name every recording too, but are no diagnoses."""
    found = [each for table in tables if not holds_features(table) and (each := matching(table, sources))]
    found = [each for each in found if 2 * each.matched >= min(len(sources), each.table.row_count)]
    if len(found) > 1:
        names = listed([each.table.name for each in found])
        raise SettingError(f"{names} could each be the table of diagnoses. Choose one.")
    return next(iter(found), None)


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

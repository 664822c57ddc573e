"""Which column of a table names the recordings, and which recording each of its rows is about."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from skt_desktop.core.errors import DataError
from skt_desktop.core.text import category_key, listed
from skt_desktop.tables.columns import Column, ColumnKind
from skt_desktop.tables.dataset import Dataset
from skt_desktop.tables.features import RECORDING
from skt_desktop.tables.kinds import column_of
from skt_desktop.tables.names import names_identifier, words_of
from skt_desktop.tables.recordings.finding import Sources, without_role

MOST_FOLDERS = 4
_KEY_WORDS = {"recording", "record", "file", "filename"}


@dataclass(frozen=True, eq=False)
class Diagnoses:
    """The column `key` of `table` names `matched` of the recordings, as they are named themselves."""

    table: Dataset
    key: str
    matched: int
    unmatched: tuple[str, ...]


def matching(table: Dataset, sources: Sources) -> Diagnoses | None:
    """Raises DataError where two columns would pair the rows with the recordings differently."""
    known = _spellings(sources)
    found = {
        column: names
        for column in table.columns.values()
        if _may_name(column, table.row_count) and any(names := _names_in(column, known))
    }
    counts = {column: sum(map(bool, names)) for column, names in found.items()}
    likely = [column for column in found if 2 * counts[column] >= max(counts.values())]
    if not likely:
        return None
    key = max(
        likely,
        key=lambda column: (column.name.casefold() == RECORDING, counts[column], _is_called_so(column)),
    )
    rivals = [
        column.name
        for column in likely
        if _is_called_so(column) >= _is_called_so(key)
        and any(a and b and a != b for a, b in zip(found[column], found[key], strict=True))
    ]
    if rivals and key.name.casefold() != RECORDING:
        raise DataError(
            f"In '{table.name}', {listed([key.name, *rivals])} could each name the recordings. "
            f"Rename the right one '{RECORDING}'."
        )
    if repeats := [name for name, count in Counter(found[key]).items() if name and count > 1]:
        raise DataError(
            f"'{table.name}' has several rows for {listed(repeats, most=3)}. Keep one for each recording."
        )
    unmatched = tuple(sorted(sources.keys() - set(found[key])))
    column = column_of(key.name, [name or None for name in found[key]], ColumnKind.IDENTIFIER)
    return Diagnoses(
        replace(table, columns=table.columns | {key.name: column}), key.name, counts[key], unmatched
    )


def _is_called_so(column: Column) -> bool:
    return not _KEY_WORDS.isdisjoint(words_of(column.name))


def _may_name(column: Column, rows: int) -> bool:
    """Numbers must be called identifiers, since a row's number or an age would match numbered files too."""
    is_named = _is_called_so(column) or names_identifier(column.name)
    return is_named or (not column.is_numeric and 2 * column.distinct > rows)


def _key(text: str) -> str:
    return category_key(text.replace("\\", "/")).removeprefix("./")


def _spellings(sources: Sources) -> dict[str, str]:
    """The recording that each way of writing a name or a file stands for, where that is only one."""
    owns = {name: {_key(each) for each in _ways(name, sources)} for name in sources}
    counts = Counter(way for ways in owns.values() for way in ways)
    return {way: name for name, ways in owns.items() for way in ways if counts[way] == 1} | {
        _key(name): name for name in sources
    }


def _ways(name: str, sources: Sources) -> Iterator[str]:
    bare, path = PurePosixPath(name).name, sources[name][0].path
    # A spreadsheet drops the zeros in front of 007.
    yield bare.lstrip("0") or "0" if bare.isdecimal() else bare
    for own in (bare, without_role(bare), path.stem, path.name):
        folders = path.parent.parts[-MOST_FOLDERS:]
        yield from ("/".join([*folders[start:], own]) for start in range(len(folders) + 1))


def _names_in(column: Column, known: dict[str, str]) -> list[str]:
    """Each row's recording, or "". Folders count, unless they are all another computer's."""
    cells = column.cells.spelled()
    keys = [_key(text) for text in cells.texts]
    for texts in (keys, [key.rpartition("/")[2] for key in keys]):
        names = [known.get(key) or known.get(key.lstrip("0") if key.isdecimal() else "", "") for key in texts]
        if any(names):
            break
    return np.array([*names, ""], dtype=object)[cells.codes].tolist()

"""Telling a table's headings from its title and its first patients, and joining them into names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from skt_desktop.core.errors import FileError, UnsettledError
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.expected import Expected
from skt_desktop.tables.files.likeness import SAMPLE_COLUMNS, Profile
from skt_desktop.tables.names import names_person
from skt_desktop.tables.numbers import GAP_CODES, is_gap_among_numbers
from skt_desktop.tables.reading import Row, rows_text

MOST_TITLE_ROWS = 100
MOST_LOWER_HEADINGS = 3


@dataclass(frozen=True)
class Merged:
    """Cells that a spreadsheet shows as one: their row numbers, and their columns' places."""

    rows: range
    columns: range


@dataclass(frozen=True)
class Header:
    """`rows` gave the names, and `remarks` are units or labels under them. Data follow the row `last`."""

    names: list[str]
    last: int
    rows: tuple[Row, ...] = ()
    remarks: tuple[Row, ...] = ()
    notes: list[str] = field(default_factory=list)


def find_header(
    top: Sequence[Row], merged: Sequence[Merged], given: tuple[int, ...] | None, name: str
) -> Header:
    if not top:
        raise FileError(f"'{name}' is empty. Open a table with column names and a row for each patient.")
    if given:
        return _as_given(top, merged, given, name)
    fullest = max(row.filled for row in top)
    profile = Profile(top)

    def may_be_text(row: Row) -> bool:
        likeness = profile.compare(row)
        return likeness.unlike > 0 or likeness.like == 0 or 2 * row.filled <= fullest

    def may_be_names(row: Row) -> bool:
        likeness = profile.compare(row)
        return 2 * row.filled > fullest and (likeness.unlike > likeness.like or likeness.counts_up)

    # Some sheets number their columns in a row above the names.
    is_numbered = len(top) > 2 and profile.compare(top[0]).counts_up and profile.compare(top[1]).words > 2
    is_numbered = is_numbered and not profile.compare(top[1]).like and top[0].filled < top[1].filled
    above_data = [*top[:is_numbered], *takewhile(may_be_text, top[is_numbered:MOST_TITLE_ROWS])]
    if given is None and not above_data and _numbers_columns(top[0]):
        return Header(top[0].cells, top[0].number, (top[0],))
    candidates = [i for i, row in enumerate(above_data) if may_be_names(row)]
    if given is not None or not candidates:
        first = 0 if given is not None else next((i for i, r in enumerate(top) if profile.compare(r).like), 0)
        return _without_names(top, first)

    def merit(i: int) -> tuple[bool, int]:
        # A column that numbers the rows often has no name.
        filled = top[i].filled + (not top[i].cells[0].strip())
        return profile.compare(top[i]).like == 0, min(filled, fullest)

    best = max(map(merit, candidates))
    tied = [i for i in candidates if merit(i) == best]
    # Of rows that could equally be the names, one above an empty row is a title.
    tied = [i for i in tied if top[tied[-1]].number - top[i].number == tied[-1] - i]
    main = next((i for i in tied if _names_a_person(top[i])), tied[0])
    return _around(top, main, merged, profile)


def as_expected(header: Header, top: Sequence[Row], expected: Expected) -> Header:
    """The row that names most of a model's columns, where the guess names fewer or swallows a patient."""
    if not expected.kinds:
        return header
    best = max(top[:MOST_TITLE_ROWS], key=lambda row: expected.count_among(row.cells))
    lead = expected.count_among(best.cells) - expected.count_among(header.names)
    swallowed = (row for row in top if best.number < row.number <= header.last)
    if lead > 0 or (lead == 0 and any(expected.is_patient(row, best.cells) for row in swallowed)):
        return Header(_joined([best], ()), best.number, (best,), notes=_skipped(top.index(best)))
    return header


def _names_a_person(row: Row) -> bool:
    return any(names_person(cell) is not None for cell in row.cells[:SAMPLE_COLUMNS])


def _as_given(top: Sequence[Row], merged: Sequence[Merged], given: tuple[int, ...], name: str) -> Header:
    rows = tuple(row for row in top if row.number in given)
    if not rows or given[-1] > top[-1].number:
        raise UnsettledError(
            f"'{name}' has no column names in row {rows_text(given)}. Choose rows near its top.",
            "header",
        )
    return Header(_joined(rows, merged), given[-1], rows, notes=_skipped(top.index(rows[0])))


def _without_names(top: Sequence[Row], first: int) -> Header:
    width = Counter(len(row.cells) for row in top[first:]).most_common(1)[0][0]
    notes = [*_skipped(first), "The table has no column names, so its columns are numbered from 0."]
    return Header([str(j) for j in range(width)], top[first].number - 1, notes=notes)


def _numbers_columns(row: Row) -> bool:
    return len(row.cells) > 3 and any(
        row.cells == [str(j + start) for j in range(len(row.cells))] for start in (0, 1)
    )


def _around(top: Sequence[Row], main: int, merged: Sequence[Merged], profile: Profile) -> Header:
    """A neighbouring row of text is part of the names if it tells apart columns that would share one."""

    def told_apart(rows: Sequence[Row]) -> int:
        return len(set(filter(None, _joined(rows, merged))))

    def is_heading(row: Row) -> bool:
        likeness, names = profile.compare(row), top[main]
        if row.filled == row.extent == 1:
            return False
        if told_apart([names, row]) > told_apart([names]):
            is_under_names = not row.cells[0].strip() and bool(names.cells[0].strip()) and likeness.counts_up
            if is_under_names or (likeness.unlike >= 2 and likeness.unlike > 10 * likeness.like):
                return True
        if not any(not is_gap_among_numbers(cell) for cell in row.cells):
            # Dashes alone.
            return any(category_key(cell) not in GAP_CODES for cell in row.cells)
        return likeness.words > 10 * likeness.like

    def is_group(row: Row) -> bool:
        """Each of its cells is merged over some of the columns."""
        starts = {each.columns[0] for each in merged if each.rows[0] == row.number}
        filled = {j for j, cell in enumerate(row.cells) if cell.strip()}
        return filled <= starts and (len(filled) > 1 or min(filled) > 0)

    lower = list(takewhile(is_heading, top[main + 1 :][:MOST_LOWER_HEADINGS]))
    rows, last = [top[main]], [top[main], *lower][-1].number
    lower = [row for row in lower if row.cells != top[main].cells]
    if lower and told_apart([*rows, *lower]) > told_apart(rows):
        rows, lower = [*rows, *lower], []
    for upper in reversed(top[:main]):
        helps = is_group(upper) or told_apart([upper, *rows]) > told_apart(rows)
        likeness = profile.compare(upper)
        helps = helps and not (likeness.counts_up and likeness.like > 2)
        if not helps or upper.filled == upper.extent == 1 or upper.number != rows[0].number - 1:
            break
        rows.insert(0, upper)

    notes = _skipped(top.index(rows[0]))
    if len(rows) > 1:
        notes.append(f"Joined {len(rows)} rows of headings into the column names.")
    if lower:
        notes.append(f"Took {counted(len(lower), 'row')} of text under the column names as units or labels.")
    likeness = profile.compare(top[main])
    if len(rows) == 1 and likeness.like >= max(likeness.unlike, 1):
        notes.append(f"Took row {top[main].number} for the column names, though it holds numbers.")
    return Header(_joined(rows, merged), last, tuple(rows), tuple(lower), notes)


def _joined(rows: Sequence[Row], merged: Sequence[Merged]) -> list[str]:
    """An upper heading covers the cells merged with it, or else those after it whose names repeat."""
    width = max(len(row.cells) for row in rows)
    names = [""] * width
    for row in reversed(rows):
        cells = [" ".join(cell.split()) for cell in row.cells] + [""] * (width - len(row.cells))
        spans = [each.columns for each in merged if each.rows[0] == row.number and len(each.columns) > 1]
        covering = {j: span[0] for span in spans for j in span if span[0] >= 0}
        counts = Counter(names)
        for j in range(1, width):
            is_covered = j in covering if spans else names[j] and counts[names[j]] > 1
            if is_covered and not cells[j] and (names[j] or row is rows[-1] is rows[0]):
                cells[j] = cells[j - 1]
        names = [f"{upper} {lower}".strip() for upper, lower in zip(cells, names, strict=True)]
    return names


def _skipped(count: int) -> list[str]:
    return [f"Skipped {counted(count, 'row')} above the table."] if count else []

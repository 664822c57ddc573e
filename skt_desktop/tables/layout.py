"""Finding the table among a file's rows: its header, and what stands above and below it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile, zip_longest

from skt_desktop.core.errors import FileError
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.delimited import Row
from skt_desktop.tables.numbers import GAP_CODES, is_number

SAMPLE_ROWS = 200
MOST_HEADER_ROWS = 3
SUMMARY_WORD = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average|median|sd|count):?")


@dataclass(frozen=True)
class Grid:
    """Every row has a cell for each name."""

    names: list[str]
    rows: list[list[str]]
    notes: list[str]


def find_table(rows: list[Row], file_name: str) -> Grid:
    top = _header_position(rows[:SAMPLE_ROWS])
    header, body = rows[top], rows[top + 1 :]
    if _filled(header) < 2:
        raise FileError(
            f"'{file_name}' has only one column. Separate columns with commas, semicolons, tabs or '|'."
        )
    notes = [f"Skipped {counted(top, 'line')} above the column names."] if top else []

    numeric = _number_columns(body, len(header.cells))
    if numeric and all(is_number(header.cells[j]) for j in numeric):
        raise FileError(f"'{file_name}' has values where the column names should be. Add a row of names.")
    lower = list(takewhile(lambda row: _is_heading(row, numeric), body[:MOST_HEADER_ROWS]))
    body = body[len(lower) :]
    names = header.cells
    if lower and len(set(names[: _extent(header)])) < _extent(header):
        names = [" ".join(parts) for parts in zip_longest(names, *(row.cells for row in lower), fillvalue="")]
        notes.append(f"Joined {len(lower) + 1} lines of headings into the column names.")
    elif lower:
        notes.append(f"Skipped {counted(len(lower), 'line')} of text, such as units, under the column names.")

    count = len(body)
    while body and _is_footer(body[-1], header):
        body.pop()
    if len(body) < count:
        notes.append(f"Skipped {counted(count - len(body), 'line')} of notes or totals under the table.")
    count = len(body)
    body = [row for row in body if row.cells != header.cells]
    if len(body) < count:
        notes.append(f"Skipped {counted(count - len(body), 'repeat')} of the column names.")
    if not body:
        raise FileError(f"'{file_name}' has column names but no rows. Add a row for each patient.")
    return _squared(Row(header.line, names), body, notes, file_name)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _extent(row: Row) -> int:
    return max(j for j, cell in enumerate(row.cells) if cell.strip()) + 1


def _header_position(rows: list[Row]) -> int:
    """The first row that is as long as most rows, and more than half filled. A title is neither."""
    extent = Counter(_extent(row) for row in rows).most_common(1)[0][0]
    fullest = max(_filled(row) for row in rows)
    for position, row in enumerate(rows):
        if len(row.cells) >= extent and 2 * _filled(row) > fullest:
            return position
        if sum(map(is_number, row.cells)) * 2 > fullest:
            break
    return 0


def _number_columns(rows: list[Row], width: int) -> list[int]:
    """Positions where most of the rows' values are numbers."""
    found = []
    for j in range(width):
        cells = [row.cells[j] for row in rows[:30] if j < len(row.cells) and not _is_gap(row.cells[j])]
        if 2 * sum(map(is_number, cells)) > len(cells):
            found.append(j)
    return found


def _is_gap(cell: str) -> bool:
    return category_key(cell) in GAP_CODES


def _is_heading(row: Row, numeric: list[int]) -> bool:
    """Whether it has words where most number columns have numbers."""
    cells = [row.cells[j] for j in numeric if j < len(row.cells) and not _is_gap(row.cells[j])]
    words = sum(not is_number(cell) for cell in cells)
    return words >= 2 and 2 * words > len(cells)


def _is_footer(row: Row, header: Row) -> bool:
    """A summary row, or a remark that stands alone or was split at a comma."""
    first = next(cell for cell in row.cells if cell.strip())
    if SUMMARY_WORD.fullmatch(category_key(first)):
        return True
    is_remark = _filled(row) == 1 or (_filled(row) == 2 and len(row.cells) < _extent(header))
    return is_remark and first == row.cells[0] and not is_number(first)


def _squared(header: Row, body: list[Row], notes: list[str], file_name: str) -> Grid:
    width = len(header.cells)
    named = _extent(header)
    short = 0
    for row in body:
        if len(row.cells) > width and _extent(row) > width:
            raise FileError(
                f"Line {row.line} of '{file_name}' has {_extent(row)} cells, but there are {width} column "
                "names. Name every column, and put quotation marks around text that holds the separator."
            )
        if len(row.cells) != width:
            short += len(row.cells) < named
            row.cells[:] = row.cells[:width] + [""] * (width - len(row.cells))
    if short:
        notes.append(f"{counted(short, 'row')} ended early; the last cells were read as missing.")

    kept = [j for j, name in enumerate(header.cells) if name.strip() or any(r.cells[j].strip() for r in body)]
    names: dict[str, None] = {}
    for j in kept:
        name = given = " ".join(header.cells[j].split()) or f"Column {j + 1}"
        copy = 1
        while name in names:
            name = f"{given} ({(copy := copy + 1)})"
        if copy > 1:
            notes.append(f"A further column named '{given}' is called '{name}'.")
        names[name] = None
    cells = [row.cells if len(kept) == width else [row.cells[j] for j in kept] for row in body]
    return Grid(list(names), cells, notes)

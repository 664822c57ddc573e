"""Finding the table among a file's rows, and squaring it off."""

import re
from collections import Counter
from dataclasses import dataclass

from skt_desktop.core.errors import FileError
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.delimited import Row
from skt_desktop.tables.header import split_header
from skt_desktop.tables.numbers import is_number

SUMMARY_WORD = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|count|mean|average|median|m(in|ax)(imum)?"
    r"|sd|std|st(d|andard)?\.? ?dev(iation)?)[.:]?"
)


@dataclass(frozen=True)
class Grid:
    """Every row has a cell for each name."""

    names: list[str]
    rows: list[list[str]]
    notes: list[str]


def find_table(rows: list[Row], file_name: str) -> Grid:
    header, body, notes = split_header(rows, file_name)
    count = len(body)
    while body and _ends_in_footer(body, header):
        body.pop()
    if len(body) < count:
        notes.append(f"Skipped {counted(count - len(body), 'line')} of notes or totals under the table.")
    count = len(body)
    body = [row for row in body if row.cells != header.cells]
    if len(body) < count:
        notes.append(f"Skipped {counted(count - len(body), 'repeat')} of the column names.")
    if not body:
        raise FileError(f"'{file_name}' has column names but no rows. Add a row for each patient.")
    return _squared(header, body, notes, file_name)


def _ends_in_footer(body: list[Row], header: Row) -> bool:
    """A summary row, or a remark that stands alone or was split at a comma."""
    row = body[-1]
    place, first = next((j, cell) for j, cell in enumerate(row.cells) if cell.strip())
    is_remark = row.filled == 1 or (row.filled == 2 and len(row.cells) < header.extent)
    if not (
        SUMMARY_WORD.fullmatch(category_key(first)) or (is_remark and place == 0 and not is_number(first))
    ):
        return False
    # 'SD' and 'total' are also a response and a resection, but then other patients have them too.
    return not any(other.cells[place : place + 1] == [first] for other in body[:-1])


def _squared(header: Row, body: list[Row], notes: list[str], file_name: str) -> Grid:
    width = len(header.cells)
    named = header.extent
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    short = 0
    for row in body:
        # A spare separator in a few rows may be a decimal comma that pushed every later cell along.
        if len(row.cells) > width and (row.extent > width or len(row.cells) > usual):
            raise FileError(
                f"Line {row.line} of '{file_name}' has {len(row.cells)} cells, but there are {width} column "
                "names. Name every column, and put quotation marks around text that holds the separator."
            )
        if len(row.cells) != width:
            short += len(row.cells) < named
            row.cells[:] = row.cells[:width] + [""] * (width - len(row.cells))
    if 2 * short > len(body) and usual == 1:
        raise FileError(f"'{file_name}' is not a table: most lines have one cell. Save the table as CSV.")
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

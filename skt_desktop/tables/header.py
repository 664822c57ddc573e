"""Telling a table's headings from its title and its first patients.

A heading is unlike the cells below it: a word above numbers, or a label that its column never holds.
"""

from dataclasses import dataclass
from itertools import takewhile, zip_longest

from skt_desktop.core.errors import FileError
from skt_desktop.core.text import category_key, counted
from skt_desktop.tables.delimited import Row
from skt_desktop.tables.numbers import GAP_CODES, is_gap_among_numbers, is_number

TOP_ROWS = 30
SAMPLE_ROWS = 60
SAMPLE_COLUMNS = 200
MOST_LOWER_HEADINGS = 3


@dataclass(frozen=True)
class _Likeness:
    """Of a row's cells that can be judged, how many are like their columns and how many are not."""

    like: int
    unlike: int


class _Columns:
    """What the columns hold, judged on a sample of rows."""

    def __init__(self, rows: list[Row]) -> None:
        self._numeric: set[int] = set()
        self._labels: dict[int, list[str]] = {}
        columns = zip_longest(*(row.cells[:SAMPLE_COLUMNS] for row in rows[:SAMPLE_ROWS]), fillvalue="")
        for j, column in enumerate(columns):
            cells = [category_key(cell) for cell in column if not is_gap_among_numbers(cell)]
            if cells and 2 * sum(map(is_number, cells)) >= len(cells):
                self._numeric.add(j)
            elif len(cells) >= 6 and 2 * len(set(cells)) <= len(cells):
                self._labels[j] = cells

    def compare(self, row: Row) -> _Likeness:
        verdicts = [
            is_number(cell) if j in self._numeric else self._labels[j].count(category_key(cell)) > 2
            for j, cell in enumerate(row.cells[:SAMPLE_COLUMNS])
            if (j in self._numeric or j in self._labels) and not is_gap_among_numbers(cell)
        ]
        return _Likeness(sum(verdicts), len(verdicts) - sum(verdicts))


def split_header(rows: list[Row], file_name: str) -> tuple[Row, list[Row], list[str]]:
    """The column names, the rows below them, and notes on the lines that were skipped."""
    columns = _Columns(rows)
    fullest = max(row.filled for row in rows[:SAMPLE_ROWS])
    if fullest < 2:
        raise FileError(
            f"'{file_name}' has only one column. Separate columns with commas, semicolons, tabs or '|'."
        )

    def may_be_text(row: Row) -> bool:
        likeness = columns.compare(row)
        return likeness.unlike > 0 or likeness.like == 0 or 2 * row.filled <= fullest

    above_data = list(takewhile(may_be_text, rows[:TOP_ROWS]))
    wide_enough = [i for i, row in enumerate(above_data) if 2 * row.filled > fullest]
    if not wide_enough:
        raise FileError(f"'{file_name}' has values where the column names should be. Add a row of names.")
    top = max(wide_enough, key=lambda i: (columns.compare(rows[i]).like == 0, rows[i].filled >= fullest - 1))
    header = rows[top]
    notes = [f"Skipped {counted(top, 'line')} above the column names."] if top else []

    def is_heading(row: Row) -> bool:
        likeness = columns.compare(row)
        # Units can be as sparse as one word, or only dashes.
        words = sum(not is_gap_among_numbers(cell) for cell in row.cells)
        is_units = words == likeness.unlike and any(category_key(cell) not in GAP_CODES for cell in row.cells)
        return is_units or (likeness.unlike >= 2 and likeness.unlike > 10 * likeness.like)

    lower = list(takewhile(is_heading, rows[top + 1 :][:MOST_LOWER_HEADINGS]))
    if lower and len(set(header.cells[: header.extent])) < header.extent:
        parts = zip_longest(header.cells, *(row.cells for row in lower), fillvalue="")
        header = Row(header.line, [" ".join(each) for each in parts])
        notes.append(f"Joined {len(lower) + 1} lines of headings into the column names.")
    elif lower:
        notes.append(f"Skipped {counted(len(lower), 'line')} of text, such as units, under the column names.")
    return header, rows[top + 1 + len(lower) :], notes

"""Telling notes and totals under a table from its last patients."""

import re

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.text import category_key
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.files.body import Body
from skt_desktop.tables.numbers import is_gap_among_numbers, is_number, readings

MOST_ROWS = 50
SAMPLE = 50
SUMMARY_WORD = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|count|n|mean|average|avg|mittelwert|moyenne|median"
    r"|m(in|ax)(imum)?|sd|std|st(d|andard)?\.? ?dev(iation)?)( ?\(.*\))?[.:]?"
)


def count_footer(body: Body, rows: Integers) -> int:
    """How many of the last of `rows`, the body's rows that hold anything, are no patient's."""
    jumps = np.flatnonzero(np.diff(rows) > 1)
    near_end = jumps[jumps >= len(rows) - MOST_ROWS]
    # An empty row sets the last rows apart only in a table that is not itself broken up by them.
    apart = int(near_end[0]) + 1 if 0 < len(near_end) == len(jumps) else len(rows)
    end = len(rows)
    while end > max(len(rows) - MOST_ROWS, 1) and _is_footer(body, rows[:end], is_apart=end > apart):
        end -= 1
    return len(rows) - end


def _is_footer(body: Body, rows: Integers, *, is_apart: bool) -> bool:
    """Whether the last of the rows is."""
    last, above = int(rows[-1]), rows[:-1]
    leading = next((cells for cells in body.columns if cells.filled(above[:SAMPLE]).any()), body.columns[0])
    start = leading.text_at(last).strip()
    if is_number(start) and not is_apart:
        return False
    filled = [(cells, text) for cells in body.columns if (text := cells.text_at(last).strip())]
    words = [
        (cells, text) for cells, text in filled if not is_number(text) and not is_gap_among_numbers(text)
    ]
    # 'SD' and 'total' are also a response and a resection, but then other patients have them too.
    if any((cells.codes[above] == cells.codes[last]).any() for cells, _ in words):
        return False
    if SUMMARY_WORD.fullmatch(category_key(filled[0][1])):
        return True
    is_sparse = len(filled) <= max(len(body.columns) // 2, 1)
    is_cut_short = body.lengths is not None and body.lengths[last] < np.median(body.lengths[above[-SAMPLE:]])
    if words and (len(words) == len(filled) or (is_cut_short and len(filled) == 2 and not is_number(start))):
        is_prose = is_apart or not _is_like(start, leading, above)
        return (is_sparse and is_prose) or is_cut_short or (is_prose and _are_all_numbers(words, above))
    is_out_of_place = not _is_like(start, leading, above) and any(
        _is_like(x, leading, above) for x in ("1", "P1")
    )
    lacks_label = is_out_of_place if start else bool(leading.filled(above[:SAMPLE]).all())
    return lacks_label and ((is_sparse and (is_apart or bool(start))) or _adds_up(filled, above))


def _shape(text: str) -> tuple[bool, bool]:
    return is_number(text), any(letter.isdigit() for letter in text) and " " not in text


def _is_like(text: str, cells: Cells, rows: Integers) -> bool:
    """Whether it is a number or a code, as others in that column are. Among names, any text may be one."""
    shapes = {_shape(cells.text_at(row).strip()) for row in rows[:SAMPLE].tolist() if cells.text_at(row)}
    return any(_shape(text)) and _shape(text) in shapes


def _are_all_numbers(words: list[tuple[Cells, str]], rows: Integers) -> bool:
    """Whether words stand in columns that otherwise hold numbers, in at least two places."""
    return sum(_is_like("1", cells, rows) for cells, _ in words) >= 2


def _adds_up(filled: list[tuple[Cells, str]], rows: Integers) -> bool:
    """Whether most of the row's numbers are their columns' sums or means."""
    verdicts = []
    for cells, text in filled:
        if (found := readings(text)) and not np.isnan(numbers := cells.numbers[rows]).all():
            summaries = np.nansum(numbers), np.nanmean(numbers)
            is_summary = np.isclose(list(found.values()), np.c_[list(summaries)], rtol=0.002).any()
            verdicts.append(is_summary and np.nanmin(numbers) < np.nanmax(numbers))
    return len(rows) > 2 and bool(2 * sum(verdicts) > len(verdicts))

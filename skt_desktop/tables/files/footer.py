"""Telling notes, totals and section headings from patients."""

import re

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.text import category_key
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.columns import FEW_NUMBERS
from skt_desktop.tables.files.body import Body
from skt_desktop.tables.files.likeness import has_digit
from skt_desktop.tables.numbers import is_gap_among_numbers, is_number, readings

MOST_ROWS = 50
SAMPLE = 50
MOST_SECTION_WORDS = 200
_ENDING = r"( ?\(.*\))?[.:]?"
PLAIN_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|summe|gesamt|mean|average|mittelwert|moyenne|median|minimum|maximum"
    rf"|st(d|andard)?\.? ?dev(iation)?)( [\w =±+/-]+)?{_ENDING}"
)
# These are also a name, initials or a response.
SHORT_SUMMARY = re.compile(rf"(sum|count|n|avg|min|max|sd|std|sem?|iqr|range){_ENDING}")


class Remarks:
    """Judges the rows of one body. `rows` are those that hold anything.

    The leading column is the first that holds anything. Where it holds numbers or codes, as an identifier
    does, a word in it is out of place.
    """

    def __init__(self, body: Body, rows: Integers) -> None:
        self._body, self._rows = body, rows
        first = rows[:SAMPLE]
        self._leading = next((cells for cells in body.columns if cells.filled(first).any()), body.columns[0])
        labels = [self._leading.text_at(row).strip() for row in first.tolist()]
        self._shapes = {_shape(label) for label in labels[: len(labels) // 2 + 1]}
        self._is_always_labelled = all(labels[: len(labels) // 2 + 1])
        # Stages such as T1 and T2 have digits too, and Tx is one of them.
        is_text = not any(map(is_number, labels))
        are_stages = is_text and len(self._leading.texts) <= min(FEW_NUMBERS, 0.7 * len(rows))
        self._holds_codes = 2 * sum(map(has_digit, labels)) > sum(map(bool, labels)) and not are_stages
        jumps = np.flatnonzero(np.diff(rows) > 1)
        # An empty row sets the last rows apart only in a table that is not itself broken up by them.
        is_unbroken = len(jumps) > 0 and jumps[0] >= len(rows) - MOST_ROWS and len(jumps) <= 3
        self._apart = int(jumps[0]) + 1 if is_unbroken else len(rows)

    def count_footer(self) -> int:
        """A footer runs from a total or a remark that no patient follows."""
        count = len(self._rows)
        end = count
        for place in reversed(range(max(count - MOST_ROWS, 1), count)):
            if self._is_remark(place):
                is_heading = place < self._apart and place + 1 < end and self._is_labelled(place + 1)
                end = end if is_heading else place
            elif self._is_patient(place):
                break
        return count - end

    def find_sections(self, rows: Integers) -> Integers:
        """Of these rows, the subtotals and the lone headings, such as 'Arm B' among numbered patients."""
        if not self._holds_codes or not len(self._leading.texts):
            return rows[:0]
        texts = self._leading.texts
        words = self._leading.words if len(texts) > MOST_SECTION_WORDS else texts
        words = [word for word in words[:MOST_SECTION_WORDS] if not self._is_code(word)]
        if not words:
            return rows[:0]
        suspects = rows[np.append(np.isin(texts, words), False)[self._leading.codes[rows]]]
        others = np.zeros(len(suspects), dtype=int)
        for cells in self._body.columns:
            others += cells.filled(suspects)
        is_total = [bool(PLAIN_SUMMARY.fullmatch(category_key(self._leading.text_at(r)))) for r in suspects]
        is_few = 3 * len(suspects) < len(rows) and self._is_always_labelled
        return suspects[
            ((others == 1) | np.array(is_total, dtype=bool)) & (is_few and len(self._body.columns) > 2)
        ]

    def _cells(self, place: int) -> list[tuple[Cells, str]]:
        row = int(self._rows[place])
        return [(cells, text) for cells in self._body.columns if (text := cells.text_at(row).strip())]

    def _start(self, place: int) -> str:
        return self._leading.text_at(int(self._rows[place])).strip()

    def _is_code(self, text: str) -> bool:
        return is_number(text) or (has_digit(text) and (" " not in text or _shape(text) in self._shapes))

    def _is_labelled(self, place: int) -> bool:
        """Whether the row starts as a patient's would."""
        start = self._start(place)
        if not start:
            return not self._is_always_labelled
        if self._holds_codes:
            return self._is_code(start)
        return not (PLAIN_SUMMARY.fullmatch(key := category_key(start)) or SHORT_SUMMARY.fullmatch(key))

    def _is_sparse(self, place: int) -> bool:
        return len(self._cells(place)) <= max(len(self._body.columns) // 2, 1)

    def _has_usual_word(self, place: int) -> bool:
        """Whether it shares a category with the patients above. Two rows labelled 'Mean' do not count."""
        row, above = self._rows[place], self._rows[: min(place, self._apart)]
        return any(
            cells.codes[row] >= 0
            and not is_number(text)
            and not is_gap_among_numbers(text)
            and not (cells is self._leading and self._holds_codes and not self._is_code(text))
            and bool((cells.codes[above] == cells.codes[row]).any())
            for cells, text in self._cells(place)
        )

    def _is_patient(self, place: int) -> bool:
        """Sparse rows that stand apart may be a key or a summary, whatever they start with."""
        if place >= self._apart and self._is_sparse(place):
            return False
        return self._is_labelled(place) or (not self._is_sparse(place) and self._has_usual_word(place))

    def _is_remark(self, place: int) -> bool:
        start, is_apart = self._start(place), place >= self._apart
        if (self._holds_codes and self._is_code(start)) or is_number(start) or self._has_usual_word(place):
            return False
        filled, above = self._cells(place), self._rows[:place]
        key = category_key(filled[0][1])
        if PLAIN_SUMMARY.fullmatch(key) and (
            self._holds_codes or " " not in key or is_apart or _adds_up(filled, above)
        ):
            return True
        if SHORT_SUMMARY.fullmatch(key):
            return self._holds_codes or is_apart or _adds_up(filled, above, any_way=True)
        numbers = sum(is_number(text) for _, text in filled)
        lengths = self._body.lengths
        is_short = lengths is not None and lengths[self._rows[place]] < np.median(lengths[above[-SAMPLE:]])
        # A line of prose is cut at its commas.
        if is_short and (not numbers or (len(filled) == 2 and (self._holds_codes or " " in start))):
            return True
        if not numbers:
            over_numbers = sum(not np.isnan(cells.numbers[above[:SAMPLE]]).all() for cells, _ in filled)
            return self._is_sparse(place) or (is_apart and not self._is_labelled(place)) or over_numbers > 1
        if self._is_labelled(place):
            return False
        return (self._is_sparse(place) and (is_apart or bool(start))) or _adds_up(filled, above)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))


def _adds_up(filled: list[tuple[Cells, str]], rows: Integers, *, any_way: bool = False) -> bool:
    """Whether most of the row's numbers are their columns' sums or means, or with `any_way` any summary."""
    verdicts = []
    for cells, text in filled:
        seen = cells.numbers[rows]
        if (found := readings(text)) and len(seen := seen[~np.isnan(seen)]) > 2:
            summaries: list[float] = [seen.sum(), seen.mean()]
            summaries += [seen.min(), seen.max(), seen.std(ddof=1), len(seen)] if any_way else []
            decimals = len(re.split("[.,]", text)[-1]) if re.search("[.,]", text) else 0
            error = np.abs(np.subtract.outer(list(found.values()), summaries)).min()
            is_close = error <= max(0.51 * 10.0**-decimals, 1e-9 * abs(summaries[0])) and np.ptp(seen) > 0
            # A patient's whole number is often the rounded mean.
            verdicts.append(is_close and (any_way or not np.isin(list(found.values()), seen).any()))
    return bool(2 * sum(verdicts) > len(verdicts))

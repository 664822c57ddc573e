"""How like the cells below it a row is. A heading is a word above numbers, dates or codes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from skt_desktop.core.text import category_key
from skt_desktop.tables.dates import look_like_dates
from skt_desktop.tables.numbers import amount, is_gap_among_numbers
from skt_desktop.tables.reading import Row

SAMPLE_ROWS = 40
SAMPLE_COLUMNS = 60


@dataclass(frozen=True)
class Likeness:
    """Counts of a row's cells: like their columns, words out of place, and labels that others lack.

    A rare label is weak evidence, since a patient may have one. `counts_up` is whether all the cells that
    are alike are numbers in order, as doses or years that name columns are.
    """

    like: int
    words: int
    rare: int
    counts_up: bool

    @property
    def unlike(self) -> int:
        return self.words + self.rare


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_amount(text: str) -> bool:
    return amount(text) is not None


def _is_date(text: str) -> bool:
    return look_like_dates([text])


class Profile:
    """What the columns hold, judged on the last of some rows."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._tests = {}
        self._labels: dict[int, Counter[str]] = {}
        for j, column in enumerate(zip_longest(*(row.cells[:SAMPLE_COLUMNS] for row in rows), fillvalue="")):
            cells = [cell for cell in column[-SAMPLE_ROWS:] if not is_gap_among_numbers(cell)]
            passed = (
                t for t in (_is_amount, _is_date, has_digit) if cells and 2 * sum(map(t, cells)) >= len(cells)
            )
            test = next(passed, None)
            if test in (None, has_digit) and len(cells) >= 6 and 2 * len(set(cells)) <= len(cells):
                self._labels[j] = Counter(map(category_key, column))
            elif test and (test is not has_digit or len(cells) > 2):
                self._tests[j] = test

    def compare(self, row: Row) -> Likeness:
        like = words = rare = 0
        numbers = []
        for j, cell in enumerate(row.cells[:SAMPLE_COLUMNS]):
            if is_gap_among_numbers(cell):
                continue
            if j in self._labels:
                is_usual = self._labels[j][category_key(cell)] > 2
                like, rare = like + is_usual, rare + (not is_usual)
            elif j in self._tests:
                passes = self._tests[j](cell)
                like, words = like + passes, words + (not passes)
                if (number := amount(cell)) is not None and self._tests[j] is _is_amount:
                    numbers.append(number)
        # A short run may repeat under several upper headings.
        run = list(dict.fromkeys(numbers))
        is_ordered = (
            len({a < b for a, b in pairwise(run)}) < 2 and run * (len(numbers) // (len(run) or 1)) == numbers
        )
        return Likeness(like, words, rare, like == len(numbers) and is_ordered and (len(run) > 1 or like < 2))

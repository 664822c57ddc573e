"""How like the cells below it a row is. A heading is a word above numbers, or a label found nowhere else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from skt_desktop.core.text import category_key
from skt_desktop.tables.dates import look_like_dates
from skt_desktop.tables.numbers import is_gap_among_numbers, is_number, readings, split_unit
from skt_desktop.tables.reading import Row

SAMPLE_ROWS = 40
SAMPLE_COLUMNS = 60


@dataclass(frozen=True)
class Likeness:
    """Of a row's cells that can be judged, how many are like their columns and how many are not.

    `counts_up` is whether all that are alike are numbers in order, as doses or years that name columns are.
    """

    like: int
    unlike: int
    counts_up: bool


class Profile:
    """What the columns hold, judged on the last of some rows."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._numeric: set[int] = set()
        self._dated: set[int] = set()
        self._labels: dict[int, Counter[str]] = {}
        columns = zip_longest(*(row.cells[:SAMPLE_COLUMNS] for row in rows[-SAMPLE_ROWS:]), fillvalue="")
        for j, column in enumerate(columns):
            cells = [category_key(cell) for cell in column if not is_gap_among_numbers(cell)]
            if cells and 2 * sum(map(is_number, split_unit(cells)[0])) >= len(cells):
                self._numeric.add(j)
            elif cells and 2 * sum(look_like_dates([cell]) for cell in cells) >= len(cells):
                self._dated.add(j)
            elif len(cells) >= 6 and 2 * len(set(cells)) <= len(cells):
                self._labels[j] = Counter(cells)

    def compare(self, row: Row) -> Likeness:
        verdicts, numbers = [], []
        for j, cell in enumerate(row.cells[:SAMPLE_COLUMNS]):
            if is_gap_among_numbers(cell):
                continue
            if j in self._numeric:
                found = readings(split_unit([cell.strip()] * 3)[0][0])
                numbers += list(found.values())[:1]
                verdicts.append(bool(found))
            elif j in self._dated:
                verdicts.append(look_like_dates([cell]))
            elif j in self._labels:
                verdicts.append(self._labels[j][category_key(cell)] > 2)
        like = sum(verdicts)
        is_ordered = len({a < b for a, b in pairwise(numbers)}) < 2 and len(set(numbers)) == len(numbers)
        return Likeness(like, len(verdicts) - like, like == len(numbers) and is_ordered)

"""Reading numbers as people write them: either decimal mark, thousands marks, percentages and limits."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import FileError
from skt_desktop.core.text import category_key

GAP_CODES = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "<na>", "null", "?", "."}
    | {"#n/a", "#nv", "#ref!", "#value!", "#div/0!", "#num!", "#name?", "#null!"}
)
# Among words these are categories, as '-' is beside '+'.
NO_NUMBER = frozenset({"-", "--", "–", "—", "unknown", "missing", "not done", "n.d.", "nd"})
LIMIT_SIGNS = ("<", ">", "≤", "≥")

_DECORATION = re.compile(r"^(?:[<>]=?|[≤≥])\s*|\s*%$|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_NUMBER = r"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+)(?:\{mark}\d*)?|\{mark}\d+)(?:e[-+]?\d+)?"
_OTHER_MARK = {".": ",", ",": "."}
_PATTERNS = {
    mark: re.compile(_NUMBER.format(mark=mark, thousands=other)) for mark, other in _OTHER_MARK.items()
}
_AMOUNT = re.compile(r"([-+<>≤≥]?\d[\d.,]*)(\s*%|\s+[^\W\d_][\w/²³]{0,7})")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)")


def readings(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that can read it."""
    text = _DECORATION.sub("", category_key(cell).replace("−", "-"))
    if _INFINITE.fullmatch(text):
        return dict.fromkeys(_PATTERNS, math.inf)
    return {
        mark: float(text.replace(_OTHER_MARK[mark], "").replace(mark, "."))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def is_gap_among_numbers(cell: str) -> bool:
    key = cell.strip().lower()
    return key in GAP_CODES or key in NO_NUMBER


def split_unit(cells: Sequence[str]) -> tuple[Sequence[str], str]:
    """Take off a unit that several amounts carry and nothing contradicts, as in '40 Gy'."""
    if not (cells and _AMOUNT.fullmatch(cells[0])) and not any("%" in cell for cell in cells[:100]):
        return cells, ""
    amounts = [_AMOUNT.fullmatch(cell) for cell in cells]
    units = {amount[2].strip() for amount in amounts if amount}
    if len({unit.casefold() for unit in units}) > 1 or sum(map(bool, amounts)) <= 2:
        return cells, ""
    return [amount[1] if amount else cell for amount, cell in zip(amounts, cells, strict=True)], min(units)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells prove, by values such as 2,5 that only one mark can read."""
    proven = {mark for cell in cells if len(found := readings(cell)) == 1 for mark in found}
    return proven.pop() if len(proven) == 1 else None


def parse_numbers(cells: Sequence[str], column: str, file_mark: str | None, separator: str) -> Floats:
    """Each cell's value, or NaN. The column's own decimal mark outranks the rest of the file's."""
    point_is_likely = file_mark == "." or (file_mark is None and separator != ";")
    # Python's float also reads "1_000", which no table means as a number.
    if point_is_likely and "_" not in "".join(cells):
        with suppress(ValueError):
            return np.array(cells, dtype=float)

    mark = decimal_mark(cells) or file_mark
    values = np.full(len(cells), np.nan)
    for i, cell in enumerate(cells):
        found = readings(cell)
        if len(set(found.values())) == 1:
            values[i] = next(iter(found.values()))
        elif found and mark is None and ("," in cell or not point_is_likely):
            raise FileError(
                f"In column '{column}', '{cell.strip()}' could be {min(found.values(), key=abs):g} or "
                f"{max(found.values(), key=abs):g}. Save the table with decimal points, commas between "
                "columns and no thousands marks."
            )
        elif found:
            values[i] = found[mark or "."]
    return values

"""Reading numbers as people write them: either decimal mark, thousands marks, percentages and limits."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from skt_desktop.core.arrays import Floats
from skt_desktop.core.text import category_key

MISSING_CODES = ("NA", "n/a", "n.a.", "NaN", "<NA>", "null", "?", ".")
ERROR_CODES = (
    *("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!", "#SPILL!", "#CALC!"),
    *("#NV", "#BEZUG!", "#WERT!", "#ZAHL!", "#VALEUR!", "#N/D", "#N/B"),
)
GAP_CODES = frozenset(code.casefold() for code in ("", *MISSING_CODES, *ERROR_CODES))
# Among words these are categories, as '-' is beside '+'.
NO_NUMBER = frozenset({"-", "--", "–", "—", "unknown", "missing", "not done", "n.d.", "nd"})
ENOUGH_PROOFS = 3
FEWEST_WITH_UNIT = 3
LIMIT_SIGNS = ("<", ">", "≤", "≥")

_DECORATION = re.compile(r"^(?:[<>]=?|[≤≥])\s*|\s*%$|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_NUMBER = r"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+)(?:\{mark}\d*)?|\{mark}\d+)(?:e[-+]?\d+)?"
_OTHER_MARK = {".": ",", ",": "."}
_PATTERNS = {
    mark: re.compile(_NUMBER.format(mark=mark, thousands=other)) for mark, other in _OTHER_MARK.items()
}
_GLUED_UNITS = "c?Gy|[mck]m|[mµk]g|m[lL]|cc|mmHg|°C"
_AMOUNT = re.compile(rf"((?:[-+]|[<>≤≥]=? ?)?\d[\d.,]*)(\s*%|\s+[^\W\d_][\w/²³]{{0,7}}|{_GLUED_UNITS})")
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)")


@dataclass(frozen=True)
class Notation:
    """How a file writes numbers and dates. None is what it does not show.

    A mark that the user chose reads every cell; one that the file showed yields to a column's own.
    """

    decimal: str | None = None
    is_chosen: bool = False
    point_is_likely: bool = True
    day_first: bool | None = None


UNKNOWN_NOTATION = Notation()


@lru_cache(maxsize=4096)
def readings(cell: str) -> Mapping[str, float]:
    """The cell's value under each decimal mark that can read it."""
    text = _DECORATION.sub("", category_key(cell).replace("−", "-").removeprefix("'"))
    if _INFINITE.fullmatch(text):
        return dict.fromkeys(_PATTERNS, math.inf)
    return {
        mark: float(text.replace(_OTHER_MARK[mark], "").replace(mark, "."))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }


def is_number(cell: str) -> bool:
    return bool(readings(cell))


def amount(cell: str) -> float | None:
    """One reading of a number that may carry a unit."""
    found = readings(cell) or readings(match[1] if (match := _AMOUNT.fullmatch(cell.strip())) else "")
    return min(found.values(), default=None)


def is_gap_among_numbers(cell: str) -> bool:
    key = cell.strip().lower()
    return key in GAP_CODES or key in NO_NUMBER


def split_unit(cells: Sequence[str], fewest: int = FEWEST_WITH_UNIT) -> tuple[Sequence[str], str]:
    """Take off a unit that at least `fewest` amounts carry and nothing contradicts, as in '40 Gy'."""
    if not any(cell[-1:] == "%" or _AMOUNT.fullmatch(cell) for cell in cells[:100]):
        return cells, ""
    amounts = [_AMOUNT.fullmatch(cell) for cell in cells]
    units = {amount[2].strip() for amount in amounts if amount}
    if len({unit.casefold() for unit in units}) != 1 or (sum(map(bool, amounts)) < fewest and units != {"%"}):
        return cells, ""
    return [amount[1] if amount else cell for amount, cell in zip(amounts, cells, strict=True)], min(units)


def _proofs(cells: Iterable[str]) -> Counter[str]:
    """Counts the values, such as 2,5, that only one mark can read."""
    marked = (cell for cell in cells if "." in cell or "," in cell)
    return Counter(mark for cell in marked if len(found := readings(cell)) == 1 for mark in found)


def _proven(proofs: Counter[str], enough: int) -> str | None:
    """A slip of the hand proves nothing, and does not outweigh a habit."""
    mark = max(_PATTERNS, key=proofs.__getitem__)
    return mark if proofs[mark] >= max(enough, 1, 5 * proofs[_OTHER_MARK[mark]]) else None


def shared_mark(columns: Iterable[tuple[Sequence[str], int]]) -> str | None:
    """The decimal mark that a file's number columns show, from each one's texts and its count of cells."""
    proofs: Counter[str] = Counter()
    for texts, count in columns:
        cells = [text for text in texts if not is_gap_among_numbers(text)]
        own, count = _proofs(cells), count - len(texts) + len(cells)
        if _proven(own, min(ENOUGH_PROOFS, count)) and sum(map(is_number, cells)) >= 0.8 * len(cells):
            proofs += own
        if proofs.total() > 100 * ENOUGH_PROOFS:
            break
    return _proven(proofs, 1)


@dataclass(frozen=True)
class Parsed:
    """`values` has NaN for text. `ambiguous` is a cell with two values and nothing to settle it.

    `borrowed` counts the cells read with a thousands mark only because other columns have decimals.
    """

    values: Floats
    ambiguous: str = ""
    borrowed: int = 0


def parse_numbers(cells: Sequence[str], notation: Notation) -> Parsed:
    proofs = Counter[str]()
    if not notation.is_chosen and (notation.decimal != "." or "," in "".join(cells)):
        proofs = _proofs(cells)
    marked = sum("." in cell or "," in cell for cell in cells) if proofs else 0
    own = _proven(proofs, min(ENOUGH_PROOFS, (marked + 1) // 2))
    mark = own or notation.decimal
    trusts_point = notation.point_is_likely and not proofs[","]
    values, twofold = np.full(len(cells), np.nan), []
    if mark == "." or (mark is None and trusts_point):
        values[:] = pd.to_numeric(np.array(cells, dtype=object), errors="coerce")
    for i in np.flatnonzero(np.isnan(values)).tolist():
        found = readings(cells[i])
        if notation.is_chosen:
            values[i] = found.get(str(mark), np.nan)
        elif found:
            values[i] = found.get(mark or ".", min(found.values()))
            twofold += [cells[i]] if len(set(found.values())) > 1 and not own else []
    if mark is None:
        return Parsed(values, next((cell for cell in twofold if "," in cell or not trusts_point), ""))
    thousands = [cell for cell in twofold if mark not in cell]
    # Outside a file of semicolons, 7.301 is far more often a pH than a count.
    is_doubtful = thousands and (proofs[_OTHER_MARK[mark]] or (mark == "," and notation.point_is_likely))
    return Parsed(values, thousands[0] if is_doubtful else "", len(thousands))

"""Reading numbers as people write them: either decimal mark, thousands marks, percentages and limits."""

import math
import re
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
LIMIT_SIGNS = ("<", ">", "≤", "≥")

_DECORATION = re.compile(r"^(?:[<>]=?|[≤≥])\s*|\s*%$|(?<=\d)[\s'’](?=\d{3}(?!\d))")
_NUMBER = r"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\{thousands}\d{{3}})+)(?:\{mark}\d*)?|\{mark}\d+)(?:e[-+]?\d+)?"
_OTHER_MARK = {".": ",", ",": "."}
_PATTERNS = {
    mark: re.compile(_NUMBER.format(mark=mark, thousands=other)) for mark, other in _OTHER_MARK.items()
}
_GLUED_UNITS = "c?Gy|[mck]m|[mµk]g|m[lL]|cc|mmHg|°C"
_AMOUNT = re.compile(rf"([-+<>≤≥]?\d[\d.,]*)(\s*%|\s+[^\W\d_][\w/²³]{{0,7}}|{_GLUED_UNITS})")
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


def is_gap_among_numbers(cell: str) -> bool:
    key = cell.strip().lower()
    return key in GAP_CODES or key in NO_NUMBER


def split_unit(cells: Sequence[str]) -> tuple[Sequence[str], str]:
    """Take off a unit that amounts carry and nothing contradicts, as in '40 Gy'."""
    if not any(cell[-1:] == "%" or _AMOUNT.fullmatch(cell) for cell in cells[:100]):
        return cells, ""
    amounts = [_AMOUNT.fullmatch(cell) for cell in cells]
    units = {amount[2].strip() for amount in amounts if amount}
    if len({unit.casefold() for unit in units}) != 1 or (sum(map(bool, amounts)) <= 2 and units != {"%"}):
        return cells, ""
    return [amount[1] if amount else cell for amount, cell in zip(amounts, cells, strict=True)], min(units)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these cells prove, by values such as 2,5 that only one mark can read."""
    marked = (cell for cell in cells if "." in cell or "," in cell)
    proven = {mark for cell in marked if len(found := readings(cell)) == 1 for mark in found}
    return proven.pop() if len(proven) == 1 else None


def parse_numbers(cells: Sequence[str], notation: Notation) -> tuple[Floats, str]:
    """Each cell's value or NaN, and the first cell, if any, that has two values and nothing to settle it."""
    mark = notation.decimal
    if not notation.is_chosen and (mark != "." or "," in "".join(cells)):
        mark = decimal_mark(cells) or mark
    values, ambiguous = np.full(len(cells), np.nan), ""
    if mark == "." or (mark is None and notation.point_is_likely):
        values[:] = pd.to_numeric(np.array(cells, dtype=object), errors="coerce")
    for i in np.flatnonzero(np.isnan(values)).tolist():
        found = readings(cells[i])
        if notation.is_chosen:
            values[i] = found.get(str(mark), np.nan)
        elif found:
            values[i] = found.get(mark or ".", min(found.values()))
            if mark is None and len(set(found.values())) > 1:
                is_open = "," in cells[i] or not notation.point_is_likely
                ambiguous = ambiguous or (cells[i] if is_open else "")
    return values, ambiguous

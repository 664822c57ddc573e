"""Reading a column as numbers, though some of its cells are limits, words or carry a unit."""

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.core.errors import UnsettledError
from skt_desktop.core.text import counted
from skt_desktop.tables.cells import Cells
from skt_desktop.tables.columns import FEW_NUMBERS, Column, ColumnKind
from skt_desktop.tables.numbers import (
    FEWEST_WITH_UNIT,
    LIMIT_SIGNS,
    NO_NUMBER,
    Notation,
    is_number,
    parse_numbers,
    readings,
    split_unit,
)

AS_GOOD_AS_INFINITE = 1e100
SAMPLE = 200
FEW_CELLS = 0.1


def read_amounts(
    name: str, cells: Cells, notation: Notation, *, must: bool = False
) -> tuple[Column, list[str]] | None:
    """A number column with its notes, or None if the cells are not numbers and need not be."""
    values, notes = cells.numbers, []
    strays, unit = None, ""
    if len(cells.texts):
        if not must and _is_plainly_text(cells):
            return None
        texts = [text.strip() for text in cells.texts]
        # Where the cells must be numbers, a unit on all of them is one, however few they are.
        is_all_text = must and np.isnan(values).all()
        bare, unit = split_unit(texts, min(FEWEST_WITH_UNIT, len(texts)) if is_all_text else FEWEST_WITH_UNIT)
        parsed = parse_numbers(bare, notation)
        numbers = parsed.values
        is_text = np.isnan(numbers)
        is_limit = np.array([text.startswith(LIMIT_SIGNS) for text in texts]) & ~is_text
        values = np.where(cells.codes < 0, values, numbers[cells.codes])
        if not must and not _are_mostly_numbers(cells, values, texts, is_text, is_limit):
            return None
        if parsed.ambiguous:
            raise _ambiguity(name, parsed.ambiguous)
        counts = cells.counts
        changes = [
            (is_text, "of text among the numbers, read as missing"),
            (is_limit, "beyond a limit, such as '<2', read as the limit"),
        ]
        notes = [f"{counted(counts[at].sum(), 'cell')} {what}" for at, what in changes if at.any()]
        strays = cells.without_texts(~is_text & ~is_limit) if notes else None
        if parsed.borrowed:
            notes.append("read with thousands marks, since other columns show the decimal mark")
        if unit:
            notes.append(f"the unit '{unit}' was taken off its numbers")
        if unit == "%":
            values = _in_percent(values, cells, texts, notes)
    if (infinite := np.abs(values) > AS_GOOD_AS_INFINITE).any():
        values = np.where(infinite, np.nan, values)
        notes.append(f"{counted(infinite.sum(), 'cell')} with an infinite value, read as missing")
    return Column(name, ColumnKind.NUMBER, np.ascontiguousarray(values), unit=unit, strays=strays), notes


def _is_plainly_text(cells: Cells) -> bool:
    """Many different texts, and hardly a number among a sample of them."""
    if len(cells.texts) <= SAMPLE or (cells.codes < 0).mean() > 0.5:
        return False
    sample = split_unit([text.strip() for text in cells.texts[:: len(cells.texts) // SAMPLE]])[0]
    return sum(map(is_number, sample)) < FEW_CELLS * len(sample)


def _are_mostly_numbers(
    cells: Cells, values: Floats, texts: list[str], is_text: np.ndarray, is_limit: np.ndarray
) -> bool:
    """Among many different numbers, a few words or limits are stray cells. Among few, they are categories.

    Limits alone are strays among few numbers too, unless those run on as '0', '1', '2' and '>2' do.
    """
    is_word = is_text & np.array([text.lower() not in NO_NUMBER for text in texts])
    plain = np.unique(values[~np.isnan(values) & ~cells.by_row(is_limit, False)])
    odd = int(is_word.sum() + is_limit.sum())
    if not odd:
        return len(plain) > 0
    if is_word.any() or len(plain) < 2:
        return len(plain) > max(odd, FEW_NUMBERS)
    return len(plain) > FEW_NUMBERS // 2 or bool((plain % 1).any() or np.ptp(plain) > 2 * len(plain) > 4)


def _in_percent(values: Floats, cells: Cells, texts: list[str], notes: list[str]) -> Floats:
    """A spreadsheet holds a cell that shows 45% as 0.45, which may stand beside the text '45%'."""
    is_marked = cells.holding(text.endswith("%") for text in texts)
    bare = values[~is_marked & ~np.isnan(values)]
    if not (len(bare) and (bare % 1).any() and _is_hundredth(bare, values[is_marked])):
        return values
    notes.append(f"{counted(len(bare), 'fraction')} beside percentages, multiplied by 100")
    return np.where(is_marked, values, np.round(values * 100, 12))


def _is_hundredth(fractions: Floats, percentages: Floats) -> bool:
    usual = np.median(np.abs(fractions))
    return bool(usual < 2 and 20 * usual < np.median(np.abs(percentages)))


def _ambiguity(name: str, cell: str) -> UnsettledError:
    small, large = sorted(readings(cell).values(), key=abs)
    return UnsettledError(
        f"In column '{name}', '{cell}' could be {small:g} or {large:g}. Choose the decimal mark.", "decimal"
    )

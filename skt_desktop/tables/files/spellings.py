"""Which of a text file's columns must be parsed as text, so that they keep their spelling."""

import re
from collections.abc import Iterator

import numpy as np

from skt_desktop.tables.cells import Cells
from skt_desktop.tables.kinds import CODE, MANY_ROWS
from skt_desktop.tables.names import names_identifier

LONGEST_WHOLE = 1e15
FEW_LABELS = 10
_TRUTH = re.compile(r"true|false", re.IGNORECASE)
# Not a code for a missing value, nor infinity: pandas would then make the categories numbers.
_WORD = re.compile(r"^(?!n/?a$|nan$|n.a.$|null$|inf(inity)? *$)[a-z]", re.IGNORECASE | re.MULTILINE)
_PLAIN = re.compile(r"(?:(?:0|[1-9]\d{0,14})(?:\n|$))++")


def text_columns(
    names: list[str], sample: Iterator[tuple[str, ...]], rows: int
) -> tuple[dict[int, str], dict[int, int]]:
    """Those whose spelling pandas would lose, such as 007 and TRUE, and those of a few words.

    A long table's identifiers are left as numbers if its first ones are plain. Where those are equally
    long, the least number of that length is given too: a smaller one had zeros in front.
    """
    types, least = {}, {}
    for j, (name, cells) in enumerate(zip(names, sample, strict=False)):
        joined = "\n".join(cells)
        if rows > MANY_ROWS and names_identifier(name) and _PLAIN.fullmatch(joined):
            if len(lengths := set(map(len, cells))) == 1 and max(lengths) > 1:
                least[j] = 10 ** (max(lengths) - 1)
        elif names_identifier(name) or CODE.search(joined) or _TRUTH.search(joined):
            types[j] = "object"
        elif _WORD.search(joined) and len(set(cells)) <= FEW_LABELS:
            types[j] = "category"
    return types, least


def lost_spelling(cells: Cells, least: int | None) -> bool:
    """Whether pandas took one piece of the file for numbers and another for text, or spoilt a code."""
    if len(cells.texts):
        return bool((cells.codes < 0).any() and not np.isnan(cells.numbers).all())
    if least and np.fmin.reduce(cells.numbers) < least:
        return True
    return bool(LONGEST_WHOLE < np.fmax.reduce(cells.numbers) < LONGEST_WHOLE**2)

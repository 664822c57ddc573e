"""Finding what separates a text file's cells."""

import re
from collections import Counter

from skt_desktop.core.libraries import clevercsv

USUAL = ["\t", ";", "|", ","]
# These occur in prose too, so they count only if they cut nearly all lines alike.
UNUSUAL = ["~", "^", ":", " "]
ALIKE = 0.9
SAMPLE_CHARACTERS = 30_000
SAMPLE_LINES = 60
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*"')
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)


def find_separator(start: str) -> str:
    start = start[:SAMPLE_CHARACTERS]
    if hint := _HINT.match(start.lstrip().partition("\n")[0]):
        return hint[1]
    lines = [line for line in start.splitlines() if line.strip()][:SAMPLE_LINES]
    bare = [line.strip(" ") for line in _QUOTED.sub("x", "\n".join(lines)).splitlines()]
    # Decimal commas can make the comma look as regular as a rarer mark, so that one wins a tie.
    alike = {mark: _cut_alike(bare, mark) for mark in USUAL + UNUSUAL}
    best, odd = max(USUAL, key=alike.__getitem__), max(UNUSUAL, key=alike.__getitem__)
    is_regular = {mark: alike[mark] >= max(ALIKE * len(bare), 2) for mark in (best, odd)}
    if (
        is_regular[odd]
        and not any(mark in bare[0] for mark in USUAL)
        and alike[odd] > alike[best] + (odd != " ")
    ):
        return odd
    if is_regular[best] and (best != "," or alike[","] > 1 + max(alike[mark] for mark in USUAL[:-1])):
        return best
    present = [mark for mark in USUAL if 2 * sum(mark in line for line in bare) > len(bare)]
    if len(present) == 1 or (is_regular[best] and best in bare[0]):
        return present[0] if len(present) == 1 else best
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=present or USUAL)
    return dialect.delimiter if dialect and dialect.delimiter else next(iter(present), ",")


def _cut_alike(lines: list[str], mark: str) -> int:
    """How many lines the mark cuts into the same number of cells."""
    counts = Counter(len(line.split()) - 1 if mark == " " else line.count(mark) for line in lines)
    return max((times for cuts, times in counts.items() if cuts), default=0)

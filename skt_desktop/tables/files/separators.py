"""Finding what separates a text file's cells."""

import csv
import re
from collections import Counter

import clevercsv

USUAL = [",", ";", "\t", "|"]
# These occur in prose too, so they count only if they cut nearly all lines alike.
UNUSUAL = ["~", "^", ":", " "]
ALIKE = 0.9
SAMPLE_CHARACTERS = 30_000
SAMPLE_LINES = 60
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)


def find_separator(start: str) -> str:
    lines = [line for line in start[:SAMPLE_CHARACTERS].splitlines() if line.strip()][:SAMPLE_LINES]
    if lines and (hint := _HINT.match(lines[0])):
        return hint[1]
    # Decimal commas and titles can make the comma look as regular as a rarer mark that is in every line.
    for mark in ("\t", ";"):
        if _cuts_alike(lines, mark):
            return mark
    present = [mark for mark in USUAL if 2 * sum(mark in line for line in lines) > len(lines)]
    if " " in "".join(lines[:1]) and _cuts_alike(lines, " ") and not _cuts_alike(lines, ","):
        present = [mark for mark in present if mark in lines[0]]
    if not present and (mark := next((each for each in UNUSUAL if _cuts_alike(lines, each)), "")):
        return mark
    if len(present) == 1:
        return present[0]
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=present or USUAL)
    return dialect.delimiter if dialect and dialect.delimiter else next(iter(present), ",")


def _cuts_alike(lines: list[str], mark: str) -> bool:
    if not any(mark in line for line in lines):
        return False
    rows = csv.reader((line.strip(" ") for line in lines), delimiter=mark, skipinitialspace=True)
    lengths = [len(row) for row in rows]
    usual, count = Counter(lengths).most_common(1)[0]
    return usual > 1 and len(lengths) > 1 and count >= ALIKE * len(lines) and max(lengths[:5]) >= usual

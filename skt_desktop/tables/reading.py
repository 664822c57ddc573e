"""What the user can say about how to read a file, and the record of how it was read."""

import codecs
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skt_desktop.core.errors import SettingError, UnsettledError
from skt_desktop.core.text import join_values
from skt_desktop.tables.numbers import MISSING_CODES

SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
DECIMAL_NAMES = {".": "point", ",": "comma"}
DATE_ORDER_NAMES = {True: "day first", False: "month first"}
ENCODING_NAMES = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "cp1253": "Greek (Windows)",
    "cp1254": "Turkish (Windows)",
    "cp1255": "Hebrew (Windows)",
    "cp1256": "Arabic (Windows)",
    "cp1257": "Baltic (Windows)",
    "cp1258": "Vietnamese (Windows)",
    "cp874": "Thai (Windows)",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
    "mac-roman": "Western (Macintosh)",
    "cp850": "Western (DOS)",
}


@dataclass(frozen=True)
class Pasted:
    """A table from the clipboard."""

    text: str
    name: str = "Pasted table"


Source = Path | Pasted


@dataclass(frozen=True)
class Options:
    """None leaves an option for SKT to find.

    `header` numbers the rows of headings from 1, and is empty where there are none. `last_row` is the last
    row of data. `missing` lists every code for a missing value, besides an empty cell and an error.
    """

    sheet: str | None = None
    header: tuple[int, ...] | None = None
    last_row: int | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    missing: tuple[str, ...] = MISSING_CODES


AS_FOUND = Options()


@dataclass(frozen=True)
class Row:
    """`number` counts the file's rows from 1, as a spreadsheet does."""

    number: int
    cells: list[str]

    @cached_property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def extent(self) -> int:
        """Its length, without any empty cells at the end."""
        return next((j + 1 for j in reversed(range(len(self.cells))) if self.cells[j].strip()), 0)


@dataclass(frozen=True)
class Reading:
    """`given` are the user's options, and `found` those in force, as far as the reading got.

    `adjustable` names the options that this format has. `top` holds its first rows as text, and `first_row`
    is the first of data. `needs_a_look` is whether anything was guessed, skipped or changed. `digest` is
    the SHA-256 of the file's bytes, or of the pasted text.
    """

    source: Source
    format: str
    given: Options
    found: Options
    adjustable: tuple[str, ...]
    sheets: tuple[str, ...] = ()
    top: tuple[Row, ...] = ()
    first_row: int | None = None
    needs_a_look: bool = False
    digest: str = ""

    def settings(self) -> list[tuple[str, str]]:
        """How the file was read, as labelled lines."""
        found = self.found
        header = "" if found.header is None else rows_text(found.header) or "none"
        lines = [
            ("Format", self.format),
            ("Sheet", found.sheet or ""),
            ("Encoding", ENCODING_NAMES.get(found.encoding or "", found.encoding or "")),
            ("Separator", SEPARATOR_NAMES.get(found.separator or "", found.separator or "")),
            ("Decimal mark", DECIMAL_NAMES.get(found.decimal or "", "")),
            ("Dates", "" if found.day_first is None else DATE_ORDER_NAMES[found.day_first]),
            ("Header rows", header),
            ("Data rows", f"{self.first_row}-{found.last_row}" if self.first_row else ""),
            ("Missing codes", "" if found.missing == MISSING_CODES else join_values(found.missing) or "none"),
        ]
        return [(label, text) for label, text in lines if text]


class UnsettledReading(UnsettledError):
    """With what was understood so far, for a preview."""

    def __init__(self, error: UnsettledError, reading: Reading) -> None:
        super().__init__(str(error), error.option)
        self.reading = reading


def rows_text(rows: tuple[int, ...]) -> str:
    return f"{rows[0]}-{rows[-1]}" if len(rows) > 1 else "".join(map(str, rows))


def parse_rows(text: str) -> tuple[int, ...]:
    """'3' is one row, '3-4' two, and 'none' or '0' no row."""
    if text.strip().lower() in ("none", "0"):
        return ()
    found = re.fullmatch(r"\s*([1-9]\d{0,3})\s*(?:[-–,]\s*([1-9]\d{0,3})\s*)?", text)
    if not found or not (rows := tuple(range(int(found[1]), int(found[2] or found[1]) + 1))):
        raise SettingError(f"'{text}' does not name the header rows. Write them as 1, 3-4 or none.")
    return rows


def parse_encoding(text: str) -> str:
    try:
        "a".encode(text)
    except LookupError:
        raise SettingError(f"There is no encoding '{text}'. Try utf-8, utf-16, cp1252 or cp1250.") from None
    return codecs.lookup(text).name

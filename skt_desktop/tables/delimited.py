"""A delimited text file as rows of cells, whatever its encoding and separator."""

import csv
import io
from dataclasses import dataclass
from pathlib import Path

import chardet
import clevercsv

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Monitor

MOST_MEGABYTES = 200
SEPARATORS = [",", ";", "\t", "|"]
# Unicode, and what Excel writes. A table's lone 'µ' or '³' is too little to choose among all encodings,
# or even between the Western and the Central European one.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1251", "cp1252", "cp1253", "cp932", "cp949", "gb18030"),
]
SAMPLE_CHARACTERS = 30_000
OTHER_FORMATS = {".xlsx", ".xlsm", ".xls", ".ods", ".sav", ".dta", ".sas7bdat", ".xpt"}


@dataclass(frozen=True)
class Row:
    """`line` is where the row ends in the file, counted from 1."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def extent(self) -> int:
        """Its length, without any empty cells at the end."""
        return max(j for j, cell in enumerate(self.cells) if cell.strip()) + 1


@dataclass(frozen=True)
class Delimited:
    """`rows` are those that hold anything."""

    rows: list[Row]
    separator: str
    notes: tuple[str, ...]


def read_rows(path: Path, monitor: Monitor) -> Delimited:
    text, encoding = _read_text(path)
    separator = _find_separator(text)
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    try:
        for cells in reader:
            if reader.line_num % 500 == 0:
                monitor.report(stream.tell() / len(text), "reading the rows")
            if _swallows_rows(cells, separator):
                raise csv.Error
            if "".join(cells).strip():
                rows.append(Row(reader.line_num, cells))
    except csv.Error:
        line = rows[-1].line + 1 if rows else 1
        raise FileError(
            f"'{path.name}' has a stray quotation mark on or after line {line}. "
            "Remove it, or save the table again as CSV."
        ) from None
    if not rows:
        raise FileError(f"'{path.name}' is empty. Open a table with column names and a row for each patient.")
    guess = f"Read as {encoding} text, which is a guess. If letters look wrong, save the file as UTF-8 CSV."
    return Delimited(rows, separator, () if encoding.lower().startswith(("ascii", "utf")) else (guess,))


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Two stray quotation marks, such as dittos, make one cell of all the rows between them."""
    joined = "".join(cells)
    separators_of_whole_rows = joined.count("\n") * (len(cells) - 1)
    return 1 < separators_of_whole_rows <= joined.count(separator)


def _read_text(path: Path) -> tuple[str, str]:
    if path.suffix.lower() in OTHER_FORMATS:
        raise FileError(f"SKT does not read {path.suffix} files. Save '{path.name}' as CSV, and open that.")
    try:
        if path.stat().st_size > MOST_MEGABYTES * 1e6:
            raise FileError(f"'{path.name}' is over {MOST_MEGABYTES} MB. Save fewer rows or columns.")
        data = path.read_bytes()
    except OSError as error:
        raise FileError(f"Cannot open '{path}': {error.strerror}. Check its name and permissions.") from None
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise FileError(f"'{path.name}' is not a text table. Save the table as CSV, and open that.")
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        raise FileError(f"'{path.name}' holds damaged text. Save the table again as UTF-8 CSV.") from None


def _find_separator(text: str) -> str:
    # NUL is left by some database exports, and clevercsv refuses it.
    sample = "\n".join(text[:SAMPLE_CHARACTERS].replace("\0", "").splitlines()[:50])
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
    return dialect.delimiter if dialect and dialect.delimiter else ","

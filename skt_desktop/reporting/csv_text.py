"""A table as CSV, unrounded, and safe to open in a spreadsheet."""

import re
from codecs import BOM_UTF8
from typing import Any

import pandas as pd

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.numbers import is_number

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
LIKE_A_DATE = re.compile(
    r"\d\d?[-/]\d\d?([-/]\d{1,4})?|(jan|feb|mar|march|apr|sep|sept|oct|nov|dec)-?\d\d?", re.I
)
"""A stage such as 1-2, or a gene such as SEPT2, which a spreadsheet would turn into a date."""
CELLS_AT_ONCE = 10_000
FEWEST_ROWS_AT_ONCE = 20


def csv_bytes(
    table: pd.DataFrame, monitor: Monitor = UNWATCHED, *, is_plain: bool = False, has_semicolons: bool = False
) -> bytes:
    """Written a little at a time, since pandas holds the interpreter while it formats numbers.

    `is_plain` is for a table to be read again, with no byte-order mark. Semicolons come with decimal commas.
    """
    written = _as_text if is_plain else _with_comma if has_semicolons else _as_label
    table = table.rename(columns=written)
    for name in table.columns[[dtype.kind == "O" for dtype in table.dtypes]]:
        column = table[name].astype(object)
        if changed := {cell: new for cell in column.dropna().unique() if (new := written(cell)) != cell}:
            table[name] = column.map(changed).astype(object).fillna(column)
    # pandas gives its decimal mark to NumPy's floats only.
    table = table.astype({name: float for name, dtype in table.dtypes.items() if dtype == "Float64"})
    marks: dict[str, Any] = {"sep": ";", "decimal": ","} if has_semicolons else {}
    step, pieces = max(CELLS_AT_ONCE // (len(table.columns) or 1), FEWEST_ROWS_AT_ONCE), []
    for start in range(0, len(table) or 1, step):
        monitor.report(start / (len(table) or 1), "writing")
        text = table.iloc[start : start + step].to_csv(
            index=False, header=not start, lineterminator="\r\n", **marks
        )
        pieces.append(text.encode())
    # Excel needs the byte-order mark to read accents; plain ASCII is spared it, for simpler readers.
    return b"".join(pieces if is_plain or all(piece.isascii() for piece in pieces) else [BOM_UTF8, *pieces])


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.startswith(FORMULA_STARTS) and not is_number(cell)
    return f"'{cell}" if is_formula else cell


def _as_label(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and LIKE_A_DATE.fullmatch(cell) else _as_text(cell)


def _with_comma(cell: Any) -> Any:
    """A category such as '1.5' too, which a spreadsheet that expects commas would take for a date."""
    is_decimal = isinstance(cell, float) or (isinstance(cell, str) and re.fullmatch(r"-?\d+\.\d+", cell))
    return str(cell).replace(".", ",") if is_decimal else _as_label(cell)

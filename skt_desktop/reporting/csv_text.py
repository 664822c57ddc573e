"""A table as CSV, unrounded, and safe to open in a spreadsheet."""

from codecs import BOM_UTF8
from typing import Any

import pandas as pd

from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.tables.numbers import is_number

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
CELLS_AT_ONCE = 10_000
FEWEST_ROWS_AT_ONCE = 20


def csv_bytes(table: pd.DataFrame, monitor: Monitor = UNWATCHED, *, is_plain: bool = False) -> bytes:
    """Written a little at a time, since pandas holds the interpreter while it formats numbers.

    `is_plain` leaves out the byte-order mark whatever the text.
    """
    table = table.rename(columns=_as_text)
    for name in table.columns[[dtype.kind == "O" for dtype in table.dtypes]]:
        column = table[name].astype(object)
        if unsafe := {cell: safe for cell in column.dropna().unique() if (safe := _as_text(cell)) != cell}:
            table[name] = column.map(unsafe).astype(object).fillna(column)
    step, pieces = max(CELLS_AT_ONCE // len(table.columns), FEWEST_ROWS_AT_ONCE), []
    for start in range(0, len(table) or 1, step):
        monitor.report(start / (len(table) or 1), "writing")
        text = table.iloc[start : start + step].to_csv(index=False, header=not start, lineterminator="\r\n")
        pieces.append(text.encode())
    # Excel needs the byte-order mark to read accents; plain ASCII is spared it, for simpler readers.
    return b"".join(pieces if is_plain or all(piece.isascii() for piece in pieces) else [BOM_UTF8, *pieces])


def _as_text(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.startswith(FORMULA_STARTS) and not is_number(cell)
    return f"'{cell}" if is_formula else cell

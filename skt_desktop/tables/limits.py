"""The largest table that SKT opens."""

from skt_desktop.core.errors import FileError

MOST_ROWS = 5_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 250_000_000
MOST_GIGABYTES = 4
# calamine sets this one.
MOST_SHEET_CELLS = 100_000_000


def too_large(name: str, what: str) -> FileError:
    return FileError(f"'{name}' has {what}, which is past SKT's limit. Save a part of it, and open that.")


def check_size(name: str, rows: int, columns: int) -> None:
    limits = [
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ]
    for count, most, what in limits:
        if count > most:
            raise too_large(name, f"over {most:,} {what}")


def check_bytes(name: str, size: int) -> None:
    if size > MOST_GIGABYTES * 1e9:
        raise too_large(name, f"over {MOST_GIGABYTES} GB")

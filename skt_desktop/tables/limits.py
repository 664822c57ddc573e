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


def check_limit(name: str, count: float, most: int, what: str) -> None:
    if count > most:
        raise too_large(name, f"over {most:,} {what}")


def check_size(name: str, rows: int, columns: int) -> None:
    check_limit(name, rows, MOST_ROWS, "rows")
    check_limit(name, columns, MOST_COLUMNS, "columns")
    check_limit(name, rows * columns, MOST_CELLS, "cells")


def check_bytes(name: str, size: int) -> None:
    check_limit(name, size / 1e9, MOST_GIGABYTES, "GB")

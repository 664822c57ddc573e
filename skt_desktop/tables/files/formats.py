"""Telling a file's format from its first bytes, since its name may lie."""

from enum import Enum
from io import BytesIO
from typing import BinaryIO

from skt_desktop.core.errors import FileError
from skt_desktop.tables.limits import check_bytes
from skt_desktop.tables.reading import Pasted, Source


class Format(Enum):
    TEXT = "Delimited text"
    WORKBOOK = "Spreadsheet"
    SPSS = "SPSS"
    STATA = "Stata"
    SAS = "SAS"
    SAS_TRANSPORT = "SAS transport"


SUFFIXES = {
    Format.TEXT: (".csv", ".tsv", ".tab", ".txt", ".dat", ".data"),
    Format.WORKBOOK: (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    Format.SPSS: (".sav", ".zsav"),
    Format.STATA: (".dta",),
    Format.SAS: (".sas7bdat",),
    Format.SAS_TRANSPORT: (".xpt",),
}
_STARTS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): Format.WORKBOOK,
    (b"$FL2", b"$FL3"): Format.SPSS,
    (b"<stata_dta>",): Format.STATA,
    (bytes(12) + b"\xc2\xea\x81\x60",): Format.SAS,
    (b"HEADER RECORD*******LIB",): Format.SAS_TRANSPORT,
}
_NOT_TABLES = {
    (b"%pdf",): "a PDF document",
    (b"\x89png", b"\xff\xd8\xff", b"gif8", b"ii*\0", b"mm\0*"): "a picture",
    (b"\x1f\x8b", b"7z\xbc", b"rar!"): "a compressed archive",
    (b"<!doctype", b"<html", b"<table", b"<?xml", b"<meta", b"<head"): "a web page or XML",
    (b"{", b"[{", b"[\n", b"[\r"): "JSON or rich text",
}


def open_bytes(source: Source) -> BinaryIO:
    return BytesIO(source.text.encode(errors="replace")) if isinstance(source, Pasted) else source.open("rb")


def identify(source: Source) -> Format:
    if isinstance(source, Pasted):
        return Format.TEXT
    check_bytes(source.name, source.stat().st_size)
    with source.open("rb") as file:
        start = file.read(256)
    for marks, found in _STARTS.items():
        if start.startswith(marks):
            return found
    if start[8:17] == b"ENCRYPTED":
        raise protected(source.name)
    bare = start.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    for marks, what in _NOT_TABLES.items():
        if bare.startswith(marks):
            raise FileError(f"'{source.name}' is {what}, not a table. Save the table as Excel or CSV.")
    # Older Stata files have no mark, and a damaged file may have lost its own.
    if b"\0" in start and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return next((each for each, ends in SUFFIXES.items() if source.suffix.lower() in ends), Format.TEXT)
    return Format.TEXT


def cannot_open(name: str | Source, error: OSError) -> FileError:
    return FileError(f"Cannot open '{name}': {error.strerror}. Check its name and permissions.")


def protected(name: str) -> FileError:
    return FileError(f"'{name}' is protected by a password. Save a copy without one, and open that.")


def damaged(name: str, kind: str) -> FileError:
    return FileError(
        f"'{name}' is damaged, or is not {kind}. Save it again from the program that made it, "
        "or open an earlier copy."
    )

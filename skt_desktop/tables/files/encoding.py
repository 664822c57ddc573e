"""The encoding of a text file."""

import codecs
from io import TextIOWrapper
from typing import BinaryIO

import chardet

from skt_desktop.core.errors import FileError
from skt_desktop.tables.reading import ENCODING_NAMES

# What Windows and Excel write. Among all encodings, a table's lone 'µ' or '³' is too little to go on.
CANDIDATES = [
    *("ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32"),
    *(name for name in ENCODING_NAMES if name not in ("cp850", "cp1258")),
]
BLOCK_BYTES = 1 << 20
ENOUGH_BYTES = 50_000


def find_encoding(file: BinaryIO, name: str) -> str:
    """chardet is shown only the lines that tell encodings apart, which pages of digits would drown."""
    telling = bytearray()
    while len(telling) < ENOUGH_BYTES and (block := file.read(BLOCK_BYTES) + file.readline()):
        if not block.isascii() or b"\0" in block:
            lines = block.splitlines(keepends=True)
            telling += b"".join(line for line in lines if not line.isascii() or b"\0" in line)
    found = chardet.detect(telling, include_encodings=CANDIDATES)["encoding"]
    if found is None:
        raise FileError(f"'{name}' is not a table, or is damaged. Save the table as Excel or CSV.")
    found = codecs.lookup(found).name
    return {"ascii": "utf-8", "utf-8-sig": "utf-8", "big5": "cp950"}.get(found, found)


class TextStream(TextIOWrapper):
    """Text without byte-order marks, the NULs that some databases leave, or DOS's end-of-file mark."""

    def read(self, size: int | None = -1, /) -> str:
        return _cleaned(super().read(size))

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return _cleaned(super().readline(size))


def _cleaned(text: str) -> str:
    return text.replace("\ufeff", "").replace("\0", "").replace("\x1a", "")

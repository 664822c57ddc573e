"""Reading back a PDF that Qt wrote: its pages' text, its fonts and its lines. It suits no other PDF."""

import re
import zlib
from functools import cached_property

import numpy as np

from skt_desktop.core.arrays import Floats
from skt_desktop.selftest.check import Mismatch

_OBJECT = re.compile(rb"(\d+) 0 obj\n(.*?)(?:stream\n(.*?)\n?endstream\s*)?endobj\n", re.DOTALL)
_POINT = r"(-?[\d.]+) (-?[\d.]+) [ml]\n"


class Pdf:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(b"%PDF-") or not data.rstrip().endswith(b"%%EOF"):
            raise Mismatch("It is not a whole PDF file.")
        found = _OBJECT.findall(data)
        self._entries = {number.decode(): entries.decode("latin-1") for number, entries, _ in found}
        self._streams = {number.decode(): stream for number, _, stream in found}

    @cached_property
    def pages(self) -> list[str]:
        """Each one's drawing instructions."""
        numbers = re.findall(r"/Contents (\d+) 0 R", "".join(self._entries.values()))
        return list(map(self._stream, numbers))

    @property
    def fonts(self) -> set[str]:
        """The names of those whose outlines are in the file."""
        described = r"/FontName /\w+\+(\S+).*?/FontFile2 (\d+) 0 R"
        found = (re.search(described, entries, re.DOTALL) for entries in self._entries.values())
        return {font[1] for font in found if font and self._stream(font[2])}

    def text(self, page: str) -> str:
        """As a reader would copy it, but with no spaces, since a line may break at any."""
        letters: list[str] = []
        codes: list[str] = []
        for font, glyph in re.findall(r"/F(\d+) [\d.]+ Tf|<([\dA-F]{4})> Tj", page):
            if font:
                codes = self._codes[font]
            else:
                letters.append(codes[int(glyph, 16)])
        return "".join("".join(letters).split())

    def line(self, colour: str) -> Floats:
        """The corners, as (points, 2), of the first line in that colour. y runs down the page."""
        wanted = np.array(list(bytes.fromhex(colour[1:]))) / 255
        stroke = rf"([\d. ]+) SCN\n[^\n]* d\n((?:{_POINT})+)S\n"
        for found in re.finditer(stroke, "".join(self.pages)):
            if np.allclose(np.array(found[1].split(), dtype=float), wanted, atol=1e-3):
                return np.array(re.findall(_POINT, found[2]), dtype=float)
        return np.empty((0, 2))

    @cached_property
    def _codes(self) -> dict[str, list[str]]:
        """For each font, the character of each glyph."""
        fonts: dict[str, list[str]] = {}
        for font, entries in self._entries.items():
            if table := re.search(r"/ToUnicode (\d+) 0 R", entries):
                codes = fonts[font] = []
                ranges = self._stream(table[1]).partition("beginbfrange")[2]
                for first, last, run, listed in re.findall(
                    r"<(\w+)> ?<(\w+)> ?(?:<(\w+)>|\[(.*?)\])", ranges
                ):
                    count = int(last, 16) - int(first, 16) + 1
                    own = [int(code, 16) for code in re.findall(r"\w+", listed)]
                    codes += map(chr, own or range(int(run, 16), int(run, 16) + count))
        return fonts

    def _stream(self, number: str) -> str:
        stream = self._streams[number]
        is_packed = "/FlateDecode" in self._entries[number]
        # The line end before `endstream` cannot be told from a last byte, which is only part of a checksum.
        return (zlib.decompressobj().decompress(stream) if is_packed else stream).decode("latin-1")

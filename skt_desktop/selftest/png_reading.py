"""Reading back a PNG's pixels, without the library that wrote them."""

import struct
import zlib
from collections.abc import Generator

import numpy as np

from skt_desktop.core.arrays import Integers
from skt_desktop.core.monitor import Progress
from skt_desktop.selftest.check import Mismatch

SIGNATURE = b"\x89PNG\r\n\x1a\n"
RGB = (8, 2, 0, 0, 0)
"""A header's depth, colour type, compression, filtering and interlacing."""


def red_of(data: bytes) -> Generator[Progress, None, Integers]:
    """Each pixel's red, as (rows, columns). It yields often, so that the window can stay alive.

    A filter predicts a pixel from those to its left and above it (the PNG specification, section 9), so each
    diagonal can be undone at once.
    """
    chunks = _chunks(data)
    width, height, *form = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    if tuple(form) != RGB:
        raise Mismatch("It is not a plain RGB picture.")
    lines = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, 1 + 3 * width)
    filters, stored = lines[:, 0], lines[:, 1::3]
    red = np.zeros((height + 1, width + 1), dtype=np.int16)
    for diagonal in range(height + width - 1):
        y = np.arange(max(diagonal - width + 1, 0), min(diagonal + 1, height))
        x = diagonal - y
        left, up, corner = red[y + 1, x], red[y, x + 1], red[y, x]
        near = np.array([left, up, corner])
        paeth = np.choose(np.abs(left + up - corner - near).argmin(axis=0), near)
        red[y + 1, x + 1] = (
            stored[y, x] + np.choose(filters[y], [0, left, up, (left + up) // 2, paeth])
        ) % 256
        yield Progress(diagonal / (height + width), "Reading the picture")
    return red[1:, 1:].astype(np.intp)


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """Those of one kind are joined."""
    if not data.startswith(SIGNATURE):
        raise Mismatch("It is not a PNG file.")
    chunks: dict[bytes, bytes] = {}
    place = len(SIGNATURE)
    while place < len(data):
        length, kind = struct.unpack_from(">I4s", data, place)
        chunks[kind] = chunks.get(kind, b"") + data[place + 8 : place + 8 + length]
        place += length + 12
    return chunks

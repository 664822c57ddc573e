"""The ZIP that projects and models share. Nothing is unpacked until its size has been checked."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from skt_desktop import __version__
from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import Cancelled, Monitor

VERSION = 2
HEADER, CONTENT = "header.json", "content.json"
NUMBER_TYPES = ("bool", "uint8", "int8", "int16", "int32", "int64", "float32", "float64")
MOST_LISTING_BYTES = MOST_HEADER_BYTES = 2**16
WORTH_PACKING_BYTES = 2**23
"""Larger contents are stored as they are, which is many times quicker."""
MOST_PACKED_BYTES = 2**25
"""So that no small file can unpack into a huge one."""
PIECE_BYTES = 2**22
GB, MB = 10**9, 10**6


@dataclass(frozen=True)
class Format:
    noun: str
    suffix: str
    most_bytes: int
    most_content_bytes: int

    @property
    def name(self) -> str:
        return f"SKT {self.noun}"


PROJECT = Format("project", ".sktproj", 16 * GB, 400 * MB)
MODEL = Format("model", ".sktmodel", 2 * GB, 50 * MB)


class Refusal(FileError):
    """What a file is refused for, other than damage."""


def format_of(path: str | Path) -> Format | None:
    return next((each for each in (PROJECT, MODEL) if Path(path).suffix.lower() == each.suffix), None)


def write_archive(
    file: IO[bytes],
    kind: Format,
    content: object,
    pools: Mapping[str, Sequence[NDArray[Any]]],
    monitor: Monitor,
) -> None:
    """Each pool's arrays are written end to end, as one flat array of the type that names the pool."""
    text = json.dumps(content, allow_nan=False, separators=(",", ":")).encode()
    total = len(text) + sum(each.nbytes for arrays in pools.values() for each in arrays)
    if total > kind.most_bytes - MB or len(text) > kind.most_content_bytes:
        raise FileError(f"This {kind.noun} is too large to save. Delete some runs, or use a smaller table.")
    members: dict[str, Iterable[bytes]] = {CONTENT: [text]}
    members |= {f"{name}.npy": _npy_pieces(name, arrays) for name, arrays in pools.items()}
    packing = zipfile.ZIP_DEFLATED if total < WORTH_PACKING_BYTES else zipfile.ZIP_STORED
    digests, done = {}, 0
    with zipfile.ZipFile(file, "w", packing, compresslevel=1) as archive:
        for name, pieces in members.items():
            digest = hashlib.sha256()
            with archive.open(name, "w", force_zip64=total > GB) as member:
                for piece in pieces:
                    monitor.report(min((done := done + len(piece)) / total, 1), f"Saving the {kind.noun}")
                    digest.update(piece)
                    member.write(piece)
            digests[name] = digest.hexdigest()
        header = {"format": kind.name, "version": VERSION, "written_by": __version__, "sha256": digests}
        archive.writestr(HEADER, json.dumps(header, indent=1))


def _npy_pieces(name: str, arrays: Sequence[NDArray[Any]]) -> Iterator[bytes]:
    dtype, piece = np.dtype(name).newbyteorder("<"), io.BytesIO()
    shape = (sum(each.size for each in arrays),)
    np.lib.format.write_array_header_1_0(piece, {"descr": dtype.str, "fortran_order": False, "shape": shape})
    step = PIECE_BYTES // dtype.itemsize
    for array in arrays:
        flat = array.reshape(-1)
        for start in range(0, len(flat), step):
            piece.write(flat[start : start + step].astype(dtype, copy=False).tobytes())
            if piece.tell() >= PIECE_BYTES:
                yield piece.getvalue()
                piece = io.BytesIO()
    yield piece.getvalue()


@contextmanager
def refusing_damage(path: Path, kind: Format) -> Iterator[None]:
    """Whatever goes wrong in making sense of a file is the file's fault."""
    try:
        with np.errstate(all="ignore"):
            yield
    except Refusal, Cancelled:
        raise
    except (FileNotFoundError, PermissionError) as error:
        raise FileError(f"Cannot open '{path}': {error.strerror}. Check its name and permissions.") from None
    except MemoryError:
        raise FileError(
            f"'{path.name}' needs more memory than this computer has free. Close other programs."
        ) from None
    except Exception:  # noqa: BLE001 - the boundary of untrusted content
        raise FileError(
            f"'{path.name}' is damaged, cut short or not an {kind.name}. Copy it again from where it came, "
            "or open a backup."
        ) from None


class _Guarded(io.BufferedReader):
    """zipfile reads the whole list of members in one call, however long it is said to be."""

    most: int | None = MOST_LISTING_BYTES

    def read(self, size: int | None = -1, /) -> bytes:
        _require(self.most is None or (size or 0) <= 2 * self.most)
        return super().read(size)


def read_archive(path: Path, kind: Format, monitor: Monitor) -> tuple[Any, dict[str, NDArray[Any]]]:
    """The content, and the pools by the name of their type. Call it while `refusing_damage`."""
    size = path.stat().st_size
    _require(path.is_file())
    if size > kind.most_bytes:
        raise _oversized(path, kind)
    with _Guarded(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
        file.most = None
        members = {each.filename: each for each in archive.infolist()}
        _require(all(m.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members.values()))
        _require(members[HEADER].file_size <= MOST_HEADER_BYTES)
        header = _parsed(_whole(archive, members[HEADER]))
        _check_header(header, path, kind)
        digests, total = header["sha256"], sum(each.file_size for each in members.values())
        _require(len(members) == len(archive.infolist()) and members.keys() == {HEADER, *digests})
        if total > max(size, MOST_PACKED_BYTES) or members[CONTENT].file_size > kind.most_content_bytes:
            raise _oversized(path, kind)
        unpacked, done = {}, 0
        for name, digest in digests.items():
            info = members[name]
            part = monitor.part(done / total, (done := done + info.file_size) / total)
            unpacked[name] = _unpacked(archive, info, digest, part)
    content = _parsed(unpacked.pop(CONTENT).tobytes())
    return content, {name.removesuffix(".npy"): _pool(name, data) for name, data in unpacked.items()}


def _whole(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """`ZipFile.read` would inflate all that is there before it looked at the stated size."""
    with archive.open(info) as member:
        return member.read(info.file_size)


def _check_header(header: Any, path: Path, kind: Format) -> None:
    if other := next(
        (each for each in (PROJECT, MODEL) if each is not kind and each.name == header["format"]), None
    ):
        remedy = (
            "Open it in the window, and save the model from there"
            if other is PROJECT
            else "Rename it to end in .sktmodel"
        )
        raise Refusal(f"'{path.name}' is an {other.name}, not a {kind.noun}. {remedy}.")
    _require(header["format"] == kind.name and type(header["version"]) is int and header["version"] > 0)
    if header["version"] > VERSION:
        raise Refusal(
            f"'{path.name}' was saved by a newer SKT, in version {header['version']} of the format. This one "
            f"reads up to version {VERSION}. Update SKT to open it."
        )


def _unpacked(
    archive: zipfile.ZipFile, info: zipfile.ZipInfo, expected: str, monitor: Monitor
) -> NDArray[np.uint8]:
    data, digest = np.empty(info.file_size, dtype=np.uint8), hashlib.sha256()
    with archive.open(info) as member:
        for start in range(0, len(data), PIECE_BYTES):
            monitor.report(start / len(data), "Opening")
            piece = member.read(min(PIECE_BYTES, len(data) - start))
            data[start : start + PIECE_BYTES] = np.frombuffer(piece, dtype=np.uint8)
            digest.update(piece)
    _require(digest.hexdigest() == expected)
    return data


def _pool(name: str, data: NDArray[np.uint8]) -> NDArray[Any]:
    """A view of the member's own bytes, so its header cannot ask for memory."""
    start = io.BytesIO(data[:MOST_HEADER_BYTES].tobytes())
    _require(np.lib.format.read_magic(start) == (1, 0))
    shape, _, dtype = np.lib.format.read_array_header_1_0(start)
    _require(dtype.name in NUMBER_TYPES and name == f"{dtype.name}.npy")
    pool = data[start.tell() :].view(dtype)
    _require(pool.shape == shape)
    return pool


def _parsed(text: bytes) -> Any:
    return json.loads(text, parse_constant=lambda _: _require(False))


def _oversized(path: Path, kind: Format) -> Refusal:
    return Refusal(
        f"'{path.name}' is larger, or would unpack to more, than any {kind.noun} that SKT writes. Copy it "
        "again from where it came, or open a backup."
    )


def _require(holds: bool) -> None:
    if not holds:
        raise zipfile.BadZipFile

"""Writing files so that a failure leaves earlier ones whole, and no input is replaced."""

import errno
import os
import shutil
import uuid
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.tables.dataset import Dataset

Writer = Callable[[IO[bytes]], None]


def check_targets(paths: Iterable[Path], inputs: Sequence[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            if path.is_dir():
                raise FileError(f"'{path}' is a folder. Choose another name or place.")
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise FileError(
                    f"Writing '{path}' would replace a table that is in use. Choose another name or place."
                )


def export_table(
    dataset: Dataset,
    path: Path,
    inputs: Sequence[Path],
    monitor: Monitor = UNWATCHED,
    *,
    has_semicolons: bool = False,
) -> None:
    """The table as SKT holds it, as plain UTF-8 CSV."""
    check_targets([path], inputs)
    frame = dataset.frame()
    whole = {
        name: "Int64"
        for name, column in dataset.columns.items()
        if column.is_numeric and not ((column.values % 1 > 0) | (column.values.abs() > 1e15)).any()
    }
    write_files(
        {
            path: csv_bytes(
                frame.astype(whole), monitor, is_plain=not has_semicolons, has_semicolons=has_semicolons
            )
        },
        inputs,
        monitor,
    )


def write_files(
    contents: Mapping[Path, bytes | Writer],
    inputs: Sequence[Path],
    monitor: Monitor = UNWATCHED,
    *,
    is_private: bool = False,
) -> None:
    """Write every file beside its target first, and only then move them all into place.

    A private file can be read by its owner alone, from its first byte.
    """
    check_targets(contents, inputs)
    # A link is written through, not replaced.
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    drafts = {
        path: target.with_name(f"{_draft_prefix(target)}{uuid.uuid4().hex}.tmp")
        for path, target in targets.items()
    }
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                # Finds a file that is read-only, or that Excel holds open, before any other is replaced.
                path.open("ab").close()
            _remove_drafts(targets[path])
            drafts[path].touch(0o600 if is_private else 0o666, exist_ok=False)
            if path.exists() and not is_private:
                shutil.copymode(path, drafts[path])
            with drafts[path].open("wb") as file:
                file.write(data) if isinstance(data, bytes) else data(file)
                file.flush()
                os.fsync(file.fileno())
        monitor.check()
        for path, draft in drafts.items():
            draft.replace(targets[path])
    except OSError as error:
        reason = "Not a folder" if isinstance(error, FileExistsError) else error.strerror
        remedy = (
            "Free some space, or choose another disk. Any earlier file is unchanged."
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            else "Choose a folder that you can write to, and close the file if another program has it open."
        )
        raise FileError(f"Cannot write '{path}': {reason}. {remedy}") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _draft_prefix(target: Path) -> str:
    return f".skt-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_drafts(target: Path) -> None:
    """Those of a process that was killed while it wrote this file. They may hold patient data."""
    for draft in target.parent.glob(f"{_draft_prefix(target)}*.tmp"):
        with suppress(OSError):
            draft.unlink()

"""Writing files so that a failure leaves earlier ones whole, and no input is replaced."""

import os
import shutil
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from skt_desktop.core.errors import FileError
from skt_desktop.core.monitor import UNWATCHED, Monitor
from skt_desktop.reporting.csv_text import csv_bytes
from skt_desktop.tables.dataset import Dataset


def check_targets(paths: Iterable[Path], inputs: Sequence[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            if path.is_dir():
                raise FileError(f"'{path}' is a folder. Choose another name or place.")
            if any(source.exists() and path.samefile(source) for source in inputs):
                raise FileError(
                    f"Writing '{path}' would replace a table that is in use. Choose another name or place."
                )


def export_table(dataset: Dataset, path: Path, inputs: Sequence[Path], monitor: Monitor = UNWATCHED) -> None:
    """The table as SKT holds it, as plain UTF-8 CSV."""
    check_targets([path], inputs)
    frame = dataset.frame()
    whole = {
        name: "Int64"
        for name, column in dataset.columns.items()
        if column.is_numeric and not ((column.values % 1 > 0) | (column.values.abs() > 1e15)).any()
    }
    write_files({path: csv_bytes(frame.astype(whole), monitor, is_plain=True)}, inputs, monitor)


def write_files(contents: Mapping[Path, bytes], inputs: Sequence[Path], monitor: Monitor = UNWATCHED) -> None:
    """Write every file beside its target first, and only then move them all into place."""
    check_targets(contents, inputs)
    drafts = {path: path.with_name(f".skt-{uuid.uuid4().hex}.tmp") for path in contents}
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                # Finds a file that is read-only, or that Excel holds open, before any other is replaced.
                path.open("ab").close()
            with drafts[path].open("wb") as file:
                if path.exists():
                    shutil.copymode(path, drafts[path])
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        monitor.check()
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        reason = "Not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise FileError(
            f"Cannot write '{path}': {reason}. Choose a folder that you can write to, "
            "and close the file if another program has it open."
        ) from None
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()

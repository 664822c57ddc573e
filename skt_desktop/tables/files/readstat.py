"""pyreadstat, in a process of its own, since a damaged file can crash it and lose the user's work."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from skt_desktop.core.errors import FileError, SktError, UnsettledError
from skt_desktop.core.monitor import Monitor
from skt_desktop.tables.limits import check_size

POLL_SECONDS = 0.05


def read_apart(path: Path, reader: str, settings: dict[str, Any], monitor: Monitor) -> tuple[Any, Any] | None:
    """What pyreadstat's function `reader` gives, or None if the file is damaged."""
    command = [sys.executable, "-P", "-m", __name__]  # packaging/frozen.py answers the same line.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipe, order = subprocess.PIPE, pickle.dumps((path, reader, settings))
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
    ) as child:
        try:
            reply = None
            while reply is None:
                monitor.check()
                sending, order = order or None, b""
                with suppress(subprocess.TimeoutExpired):
                    reply = child.communicate(sending, timeout=POLL_SECONDS)[0]
        finally:
            child.kill()
    # The child is SKT's own code, and the file's content reaches this only as numbers and text.
    result = pickle.loads(reply) if child.returncode == 0 else None
    if isinstance(result, str):
        raise (
            FileError(result)
            if result
            else UnsettledError(f"The text in '{path.name}' cannot be read. Choose its encoding.", "encoding")
        )
    return result


def _read(path: Path, reader: str, settings: dict[str, Any]) -> tuple[Any, Any]:
    """It is given an open file, since its own way of opening one fails on some Windows paths."""
    import pyreadstat

    def call(function: str, source: Path, **options: Any) -> tuple[Any, Any]:
        with source.open("rb") as file:
            return getattr(pyreadstat, function)(file, **options)

    about = call(reader, path, metadataonly=True, **settings)[1]
    check_size(path.name, about.number_rows or 0, about.number_columns)
    frame, about = call(reader, path, **settings)
    # SAS keeps value labels in a catalogue beside the table.
    beside = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
    if reader == "read_sas7bdat" and (catalogue := next(filter(Path.is_file, beside), None)):
        sets = call("read_sas7bcat", catalogue, encoding=settings["encoding"])[1].value_labels
        about.variable_value_labels = {name: sets.get(key) for name, key in about.variable_to_label.items()}
    return frame, about


def answer() -> None:
    """Writes the table, a refusal's words, or '' for text that cannot be decoded. Any other fault exits."""
    result: object
    try:
        result = _read(*pickle.load(sys.stdin.buffer))
    except SktError as error:
        result = str(error)
    except Exception as error:  # noqa: BLE001 - the child's entry point
        if not (isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error)):
            # Not raised: in a frozen windowed program that would bring up a message box.
            sys.exit(1)
        result = ""
    pickle.dump(result, sys.stdout.buffer, protocol=pickle.HIGHEST_PROTOCOL)


if __name__ == "__main__":
    answer()

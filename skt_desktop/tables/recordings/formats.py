"""Telling recordings from tables by their names."""

from pathlib import Path

WFDB, EDF = (".hea",), (".edf", ".bdf")
DESCRIPTION = (".toml",)
SUFFIXES = (*WFDB, *EDF, *DESCRIPTION)


def are_recordings(source: str | Path) -> bool:
    """A lone text file is a table, unless it is opened as a recording."""
    return Path(source).suffix.lower() in SUFFIXES or (source != "" and Path(source).is_dir())
